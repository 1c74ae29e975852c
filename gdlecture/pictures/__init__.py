"""A run as plain values, for the modules in assets/web/draw to draw. Every number is worked out here."""

from gdlecture.pictures.backdrop import Backdrop
from gdlecture.pictures.palette import palette_css

__all__ = ["Backdrop", "palette_css"]
