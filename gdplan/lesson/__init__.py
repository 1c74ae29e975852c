"""A lesson's settings, and its file."""
