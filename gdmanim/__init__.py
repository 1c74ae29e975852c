"""Mobjects that show gradient descent."""
