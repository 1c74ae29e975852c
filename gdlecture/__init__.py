"""Lecture videos about gradient descent, from your own data and hyperparameters."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gdlecture.api import Lecture, render

__all__ = ["Lecture", "render"]


def __getattr__(name: str) -> Any:
    """Loads the API on first use: the command line and the workers start without it."""
    if name not in __all__:
        raise AttributeError(name)
    from gdlecture import api

    return getattr(api, name)
