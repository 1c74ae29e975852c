"""The loss from above: windows, levels, and the ground under a path."""
