"""Rescaling x, and carrying a fitted line back to the data's own units."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import unknown
from gdcore.objective import Curvature

SCALES = ("auto", "none", "min-max", "standard")
READABLE_CONDITION = 100.0


@dataclass(frozen=True, eq=False)
class Line:
    """prediction = x · weights + intercept"""

    weights: Array
    intercept: float


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (x − offset) / spread, per column."""

    name: str
    offset: Array
    spread: Array

    def apply(self, x: Array) -> Array:
        return (x - self.offset) / self.spread

    def in_data_units(self, line: Line) -> Line:
        weights = line.weights / self.spread
        return Line(weights, float(line.intercept - weights @ self.offset))


def moving_columns(x: Array) -> Array:
    """What the two moving parameters multiply: (x, 1), or the two x columns."""
    return x if x.shape[1] == 2 else np.column_stack([x, np.ones(len(x))])


def scaling_named(name: str, x: Array, intercept: bool = True) -> Scaling:
    if name == "auto":
        return _automatic(x, intercept)
    if name == "none":
        return Scaling(name, np.zeros(x.shape[1]), np.ones(x.shape[1]))
    if name == "min-max":
        return Scaling(name, x.min(axis=0), np.ptp(x, axis=0))
    if name == "standard":
        return Scaling(name, x.mean(axis=0), x.std(axis=0))
    raise unknown("scale", name, SCALES)


def _automatic(x: Array, intercept: bool) -> Scaling:
    """The mildest rescaling that leaves a bowl rather than a ravine."""
    if not intercept:
        return scaling_named("none", x)  # shifting x would change the model
    for name in ("none", "min-max") if x.shape[1] == 1 else ("none",):
        scaling = scaling_named(name, x)
        if Curvature.of_root(moving_columns(scaling.apply(x))).condition < READABLE_CONDITION:
            return scaling
    return scaling_named("standard", x)
