"""Accuracy beside the loss: why a descent follows the one and not the other."""

from typing import NamedTuple

import numpy as np

from gdcore import AnyFit
from gdcore.arrays import Array

STAIRS, SAMPLES = 8, 241


class Mistakes(NamedTuple):
    missed: int  # rows of class 1 that are given class 0
    false_alarms: int


def logit(probability: float) -> float:
    """The score whose sigmoid this is."""
    return float(np.log(probability / (1 - probability)))


def mistakes(scores: Array, classes: Array, threshold: float) -> Mistakes:
    """Where class 1 is chosen from this probability upward."""
    chosen = scores >= logit(threshold)
    return Mistakes(int((~chosen & (classes == 1)).sum()), int((chosen & (classes == 0)).sum()))


def slide(fit: AnyFit, params: Array) -> Array:
    """Points that differ from this one in the last parameter alone: either way, until a few rows turn right or wrong.

    That parameter is an intercept, where there is one. The given point is the middle one.
    """

    def are_right(point: Array) -> np.ndarray:
        return np.asarray(fit.predicted_classes(point, fit.data.x) == fit.data.y)

    way = np.eye(1, fit.size, fit.size - 1)[0]
    before, wanted = are_right(params), min(STAIRS, fit.rows // 2)
    for reach in fit.axis_reach[-1] * np.geomspace(1e-6, 30, 60):
        if sum((are_right(params + side * reach * way) != before).sum() for side in (-1, 1)) >= wanted:
            break
    return params + reach * (np.arange(SAMPLES) / (SAMPLES // 2) - 1)[:, None] * way


def settled_from(accuracies: Array, rows: int) -> int:
    """The first place from which the accuracy stays within a hundredth, or one row, of where it ends.

    Where it hardly moves at all, one row is much of its chart, so it must also stay within a fifth of its range.
    """
    near = min(max(0.01, 1 / rows), np.ptp(accuracies) / 5)
    apart = np.flatnonzero(np.abs(accuracies - accuracies[-1]) > near + 1e-12)
    return int(apart[-1]) + 1 if len(apart) else 0
