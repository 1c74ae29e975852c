"""What the scenes share: plots, panels, maps and text."""
