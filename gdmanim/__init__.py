"""Mobjects that show gradient descent."""

from gdmanim.engine.view import View

__all__ = ["View"]
