"""The part of the loss that a picture shows: its window and its contour levels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore import Objective, Window
from gdcore.arrays import Array
from gdcore.field import Field, spaced_levels
from gdcore.window import axis_units, points_to_show
from gdplan.run import Run

MAP_TOLERANCE = 12.0  # a valley narrower than this is unreadable at one scale
MOST_PATH_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Landscape:
    objective: Objective
    core: Window  # must be in view; a picture widens it to its own shape
    units: Array | None  # how much of each parameter has the same length; None to fill the picture with `core`
    highest: float  # the highest loss that must be in view
    levels: int | tuple[float, ...] | None

    @classmethod
    def of(cls, run: Run, tolerated: float = MAP_TOLERANCE, margin: float = 0.16) -> "Landscape":
        objective, points = run.fit, points_to_show(run.trajectory)
        units = axis_units(objective, tolerated)
        extent = (np.ptp(points, axis=0) / units).max()
        core = Window.around(points, margin, at_least=0.6 * extent * units)
        highest = float(objective.value(points[:400]).max())
        if run.lesson.window is None:
            return cls(objective, core, units, highest, _levels(run))
        chosen = Window.of(*run.lesson.window)
        fits_one_scale = 0.4 < chosen.size[0] / chosen.size[1] < 4
        return cls(objective, chosen, np.ones(2) if fits_one_scale else None, highest, _levels(run))

    @property
    def one_scale(self) -> bool:
        return self.units is not None and bool(self.units[0] == self.units[1])

    def widened(self, window: Window, aspect: float) -> Window:
        return window.grown_to(self.core.size if self.units is None else self.units * (aspect, 1.0))

    def window(self, aspect: float) -> Window:
        return self.widened(self.core, aspect)

    def levels_in(self, field: Field, count: int, ceiling: float = np.inf) -> Array:
        """The lesson's own levels, or about `count` round ones."""
        if isinstance(self.levels, tuple):
            return np.array(self.levels)
        return round_levels(self.objective, field, self.levels or count, ceiling)


def round_levels(objective: Objective, field: Field, count: int, ceiling: float = np.inf) -> Array:
    return spaced_levels(objective, float(field.losses.min()), min(float(field.losses.max()), ceiling), count)


def _levels(run: Run) -> int | tuple[float, ...] | None:
    chosen: int | list[float] | Literal["path"] | None = run.lesson.levels
    if isinstance(chosen, list):
        return tuple(sorted(set(chosen)))
    if chosen != "path":
        return chosen
    losses = np.unique(run.trajectory.losses[:: run.lesson.arrow_every])
    radii = np.sqrt(np.maximum(losses - run.fit.optimum.loss, 0))
    gap = np.sqrt(max(run.trajectory.losses[0] - run.fit.optimum.loss, 0)) / (4 * MOST_PATH_LEVELS)
    kept = [len(losses) - 1]
    for index in reversed(range(len(losses) - 1)):
        if radii[kept[-1]] - radii[index] > gap and radii[index] > gap / 2:
            kept.append(index)
    return tuple(losses[kept[::-1]].tolist())
