"""Accuracy beside the loss: why a descent follows the one and not the other."""

import numpy as np

from gdcore import AnyFit
from gdcore.arrays import Array

STAIRS, SAMPLES = 8, 241


def slide(fit: AnyFit, params: Array) -> Array:
    """Points that differ from this one in the last parameter alone: either way, until a few rows have changed class.

    That parameter is an intercept, where there is one. The given point is the middle one.
    """
    way, x = np.eye(1, fit.size, fit.size - 1)[0], fit.data.x
    before, wanted = fit.predicted_classes(params, x), min(STAIRS, fit.rows // 2)
    for reach in fit.axis_reach[-1] * np.geomspace(1e-6, 30, 60):
        if sum((fit.predicted_classes(params + side * reach * way, x) != before).sum() for side in (-1, 1)) >= wanted:
            break
    return params + reach * (np.arange(SAMPLES) / (SAMPLES // 2) - 1)[:, None] * way


def settled_from(accuracies: Array, rows: int) -> int:
    """The first place from which the accuracy stays within a hundredth, or one row, of where it ends."""
    apart = np.flatnonzero(np.abs(accuracies - accuracies[-1]) > max(0.01, 1 / rows) + 1e-12)
    return int(apart[-1]) + 1 if len(apart) else 0
