"""The part of the loss that a picture shows: its window and its contour levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Problem, Trajectory, Window
from gdcore.arrays import Array, round_within
from gdcore.landscape.field import Field, spaced_levels
from gdcore.landscape.framing import axis_units, points_to_show
from gdplan.language.numerals import compact, numeral
from gdplan.run import Run

MAP_TOLERANCE = 12.0  # a valley narrower than this is unreadable at one scale
MAP_MARGIN, MOST_PATH_LEVELS = 0.17, 12


@dataclass(frozen=True, eq=False)
class CloseUp(Window):
    """A closer look, first taken at `step`. With `one_scale` its axes share a scale, whatever the whole map's do."""

    one_scale: bool = False
    step: int = 0


@dataclass(frozen=True, eq=False)
class Landscape:
    objective: Problem
    core: Window  # must be in view; a picture widens it to its own shape
    #: How much of each parameter has the same length. None to fill the picture with `core`.
    units: Array | None
    highest: float  # the highest loss that must be in view
    levels: int | tuple[float, ...] | None
    gathers: bool = False  # its levels, so that many of them close around the minimum

    @classmethod
    def of(
        cls, run: Run, tolerated: float = MAP_TOLERANCE, margin: float = MAP_MARGIN, others: Sequence[Trajectory] = ()
    ) -> "Landscape":
        """Around the run's path, and the `others`. A function keeps its own window."""
        objective = run.objective
        points = np.vstack([run.start, *map(points_to_show, (run.trajectory, *others))])
        some = points[:: len(points) // 2000 + 1] if objective.effort < 100 else points[:60]
        highest = max(float(np.nanmax(objective.value(some))), float(run.trajectory.losses[0]))
        chosen = Window.of(*run.lesson.window) if run.lesson.window else objective.home
        if objective.home:
            highest = max(highest, float(np.nanquantile(objective.value(objective.home.grid(31)), 0.8)))
        if chosen:
            fits_one_scale = objective.size == 2 and 0.4 < chosen.size[0] / chosen.size[1] < 4
            return cls(objective, chosen, np.ones(2) if fits_one_scale else None, highest, _levels(run))
        units = axis_units(objective, tolerated)
        room = margin * (np.ptp(points, axis=0) / units).max() * units
        ends = np.array([run.start, objective.optimum.params])
        # The start and the minimum need room around them, for arrows and labels.
        core = Window.around(np.vstack([points, ends - room, ends + room]), 0.04)
        return cls(objective, core, units, highest, _levels(run))

    def with_levels(self, aspect: float, count: int) -> "Landscape":
        """With its levels chosen now, for a picture of about this shape."""
        field = Field.sample(self.objective, self.window(aspect), 61)
        return replace(self, levels=tuple(self.levels_in(field, count).tolist()))

    def holding(self, points: ArrayLike) -> "Landscape":
        """With these points in view too."""
        return replace(self, core=Window.around(np.vstack([self.core.low, self.core.high, points])))

    @property
    def one_scale(self) -> bool:
        return self.units is not None and bool(self.units[0] == self.units[-1])

    def widened(self, window: Window, aspect: float) -> Window:
        if isinstance(window, CloseUp) and window.one_scale:
            return window.grown_to((aspect, 1.0))
        return window.grown_to(self.core.size if self.units is None else self.units * (aspect, 1.0))

    def window(self, aspect: float) -> Window:
        return self.widened(self.core, aspect)

    def profile(self) -> Window:
        """For one parameter: its stretch across, and the losses to show up."""
        losses = self.objective.value(self.core.grid(200))
        low = float(np.nanmin(losses) if self.objective.optimum.exists else np.nanquantile(losses, 0.04))
        rise = min(float(np.nanmax(losses)) - low, 1.5 * (self.highest - low)) or abs(low) or 1.0
        return Window.of(self.core.span(0), (0.0 if 0.08 * rise < low < rise else low - 0.08 * rise, low + 1.05 * rise))

    def levels_in(self, field: Field, count: int, ceiling: float = np.inf) -> Array:
        """The lesson's own levels, or about `count` round ones."""
        if isinstance(self.levels, tuple):
            return np.array(self.levels)
        if self.gathers:
            return _gathered_levels(self.objective, field, self.levels or count)
        return spaced_levels(self.objective, field, self.levels or count, ceiling)


def _gathered_levels(objective: Problem, field: Field, count: int) -> Array:
    """Evenly spaced rings as far as they close within the field, and ever wider ones beyond."""
    floor, power, losses = objective.optimum.loss, 2.0 if objective.max_stable_lr else 1.4, field.losses
    edge = min(losses[[0, -1]].min(), losses[:, [0, -1]].min())
    closed, furthest = (max(loss - floor, 0.0) ** (1 / power) for loss in (edge, field.span[1]))
    bends = np.linspace(0.01, 3.6, 60)[:, None]  # any more, and the innermost ring is thinner than the grid
    choices = furthest * np.sinh(bends * np.linspace(0, 1, count + 2)) / np.sinh(bends)
    radii = choices[np.abs(choices[:, round(0.35 * count)] - 0.85 * closed).argmin()]
    levels = floor + radii**power
    return np.unique([round_within(*pair) for pair in zip(levels[1:-1], 0.28 * np.diff(levels)[:-1], strict=True)])


def level_names(levels: Array) -> list[str]:
    """Round levels in full; others with just enough digits to tell them apart."""
    write = compact if len(levels) and np.abs(levels).max() >= 1e5 and np.abs(levels).min() >= 1000 else numeral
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
    radii = np.sqrt(np.maximum(losses - run.objective.optimum.loss, 0))
    gap = np.sqrt(max(run.trajectory.losses[0] - run.objective.optimum.loss, 0)) / (4 * MOST_PATH_LEVELS)
    kept = [len(losses) - 1]
    for index in reversed(range(len(losses) - 1)):
        if radii[kept[-1]] - radii[index] > gap and radii[index] > gap / 2:
            kept.append(index)
    return tuple(losses[kept[::-1]].tolist())
