"""Mobjects that show gradient descent."""

from gdmanim.engine.view import View
from gdmanim.surface.loss_surface import LossSurface

__all__ = ["LossSurface", "View"]
