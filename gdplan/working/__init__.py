"""Arithmetic that is worked out on screen."""
