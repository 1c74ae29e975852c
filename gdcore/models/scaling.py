"""Rescaling a model's terms, and carrying a fit back to the data's own units."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.errors import unknown

SCALES = ("auto", "none", "min-max", "standard")
READABLE_CONDITION = 100.0  # past this ratio of curvatures, a bowl is a ravine


@dataclass(frozen=True, eq=False)
class Line:
    """prediction = terms · weights + intercept"""

    weights: Array
    intercept: float


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (term − offset) / spread, per term."""

    name: str
    offset: Array
    spread: Array

    def apply(self, terms: Array) -> Array:
        scaled = terms - self.offset
        scaled /= self.spread
        return scaled

    def undo(self, scaled: Array) -> Array:
        return scaled if self is AS_IT_IS else scaled * self.spread + self.offset

    def in_data_units(self, line: Line) -> Line:
        weights = line.weights / self.spread
        return Line(weights, float(line.intercept - weights @ self.offset))


AS_IT_IS = Scaling("none", np.zeros(1), np.ones(1))


def is_near_unit_size(columns: Array) -> bool:
    """As a network needs its inputs and its targets."""
    spread = columns.std(axis=0)
    return bool(((spread > 0.35) & (spread < 2) & (np.abs(columns.mean(axis=0)) <= 1.2 * spread)).all())


def scaling_named(name: str, terms: Array) -> Scaling:
    if name == "none":
        return Scaling(name, np.zeros(terms.shape[1]), np.ones(terms.shape[1]))
    if name not in SCALES[2:]:
        raise unknown("scale", name, SCALES)
    offset, spread = (terms.min(axis=0), np.ptp(terms, axis=0)) if name == "min-max" else (terms.mean(0), terms.std(0))
    return Scaling(name, offset, np.where(spread > 0, spread, 1.0))


def scalings_to_try(name: str, terms: Array, moving: Mask) -> list[Scaling]:
    """For auto: the mildest that leaves a bowl rather than a ravine, and then the strongest to fall back on."""
    if name != "auto":
        return [scaling_named(name, terms)]
    standard = scaling_named("standard", terms)
    for mild in (scaling_named(each, terms) for each in (("none", "min-max") if terms.shape[1] == 1 else ("none",))):
        scaled = mild.apply(terms)
        sums = scaled.sum(axis=0)[None]
        moments = np.block([[scaled.T @ scaled, sums.T], [sums, np.full((1, 1), len(terms))]])
        values = np.linalg.eigvalsh(moments[np.ix_(moving, moving)])
        if values[-1] < READABLE_CONDITION * values[0]:
            return [mild, standard]
    return [standard]
