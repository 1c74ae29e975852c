"""What a network's diagram holds."""
