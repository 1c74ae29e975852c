"""Numbers and phrases in the form that JSON can hold."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Window
from gdcore.arrays import magnitude
from gdplan.language.locales import Locale
from gdplan.language.phrases import Phrase, localised

Picture = dict[str, Any]


def numbers(values: ArrayLike, digits: int = 6) -> list[Any]:
    """Nested lists, to so many significant digits, with None for what is not finite."""
    array = np.asarray(values, dtype=float)
    short = [float(f"{each:.{digits}g}") if math.isfinite(each) else None for each in array.ravel().tolist()]
    return np.array(short, dtype=object).reshape(array.shape).tolist()


def digits_within(window: Window) -> int:
    """Enough to place a point to a fraction of a pixel, however far from zero the window lies."""
    return 5 + max(magnitude(float((np.abs(window.centre) / window.size).max())), 0)


def spans_of(window: Window) -> list[list[float]]:
    return np.column_stack([window.low, window.high]).tolist()


def written(phrase: Phrase, locale: Locale | None = None) -> list[tuple[str, str]]:
    """Each piece's text, and the style classes of its colour and its type."""
    pieces = []
    for span in localised(phrase, locale):
        classes = [span.role.name.lower()] if span.role else []
        pieces.append((span.text, " ".join([*classes, "symbol"] if span.maths else classes)))
    return pieces
