"""A network's arithmetic, forward and back."""
