"""The part of the loss that a picture shows: its window and its contour levels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore import Objective, Window
from gdcore.arrays import Array
from gdcore.field import Field, spaced_levels
from gdcore.window import axis_units, points_to_show
from gdplan.numerals import compact, numeral
from gdplan.run import Run

MAP_TOLERANCE = 12.0  # a valley narrower than this is unreadable at one scale
MAP_MARGIN, MOST_PATH_LEVELS = 0.17, 12


@dataclass(frozen=True, eq=False)
class Landscape:
    objective: Objective
    core: Window  # must be in view; a picture widens it to its own shape
    units: (
        Array | None
    )  # how much of each parameter has the same length; None to fill the picture with `core`
    highest: float  # the highest loss that must be in view
    levels: int | tuple[float, ...] | None

    @classmethod
    def of(cls, run: Run, tolerated: float = MAP_TOLERANCE, margin: float = MAP_MARGIN) -> "Landscape":
        objective, points = run.fit, points_to_show(run.trajectory)
        units = axis_units(objective, tolerated)
        extent = (np.ptp(points, axis=0) / units).max()
        ends = np.array([run.trajectory.params[0], objective.optimum.params])
        # The start and the minimum need room around them, for arrows and labels.
        roomy = [points, ends - margin * extent * units, ends + margin * extent * units]
        core = Window.around(np.vstack(roomy), 0.04)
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
    low, high = float(field.losses.min()), min(float(field.losses.max()), ceiling)
    # A whole map reaches far up the walls, where the path never goes.
    crowding = 1.45 if ceiling == np.inf and field.window.holds(objective.optimum.params) else 1.0
    return spaced_levels(objective, low, high, count, crowding)


def level_names(levels: Array) -> list[str]:
    """Round levels in full; others with just enough digits to tell them apart."""
    write = (
        compact if len(levels) and np.abs(levels).max() >= 1e5 and np.abs(levels).min() >= 1000 else numeral
    )
    names = [write(level, 12) for level in levels]
    if all(write(level, 9) == name for level, name in zip(levels, names, strict=True)):
        return names
    shorter = ([write(level, digits) for level in levels] for digits in range(3, 12))
    return next((each for each in shorter if len(set(each)) == len(each)), names)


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
