"""Array types and small numeric helpers."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]


def frozen(values: ArrayLike) -> Array:
    """A read-only copy."""
    array = np.array(values, dtype=np.float64)
    array.setflags(write=False)
    return array


def magnitude(value: float) -> int:
    """The power of ten of the first digit; 0 for zero."""
    return math.floor(math.log10(abs(value))) if value else 0


def round_significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits - 1}e}")


def round_within(value: float, slack: float) -> float:
    """The number with the fewest digits that lies within `slack` of `value`."""
    if abs(value) <= slack:
        return 0.0
    candidates = (round_significant(value, digits) for digits in range(1, 18))
    return next(rounded for rounded in candidates if abs(rounded - value) <= slack)


def lengths_of(vectors: Array) -> Array:
    """Along the last axis, without the overflow of squaring."""
    return np.asarray(np.hypot.reduce(np.abs(vectors), axis=-1))


def distances_along(path: Array) -> Array:
    """How far each point is from the first, following the path."""
    return np.append(0, np.cumsum(lengths_of(np.diff(path, axis=0))))


def triangular_root(columns: Array, row_factors: Array | None = None, beside: Array | None = None) -> Array:
    """The square R for which RᵀR = AᵀA. A is the columns, each row times its factor, and one more `beside` them."""
    width = columns.shape[1] + (beside is not None)
    root, height = np.zeros((width, width)), max(4 * width, 100_000 // width)
    for first in range(0, len(columns), height):  # in blocks, which is quicker and copies less
        rows = slice(first, first + height)
        block = columns[rows] if row_factors is None else columns[rows] * row_factors[rows, None]
        block = block if beside is None else np.column_stack([block, beside[rows]])
        root = np.asarray(np.linalg.qr(np.vstack([root, block]), mode="r"))
    return root
