"""The pictures of descents in a ravine."""
