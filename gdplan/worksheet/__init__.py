"""What a worksheet asks, and the working of its key."""
