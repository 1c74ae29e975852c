"""An objective, with what has been found out about it. That is costly and reusable; a descent on it is cheap."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.curvature import Curvature
from gdcore.arrays import Array
from gdcore.landscape.window import Window
from gdcore.objective import Objective

AGREEMENT = 5e-4  # of a parameter's best value: within this, the two have three digits in common


@dataclass(frozen=True, eq=False)
class Optimum:
    params: Array
    loss: float
    #: False where no lowest point was found. `params` is then only a low point for pictures to look at.
    exists: bool = True
    #: Losses closer than this are the same, for all that the arithmetic can tell.
    noise: float = 0.0

    def ties(self, other: "Optimum") -> bool:
        return abs(self.loss - other.loss) <= max(self.noise, other.noise)


class Problem(Objective):
    optimum: Optimum
    #: Exact for a quadratic loss. For any other, that of the quadratic with the same valley.
    curvature: Curvature
    #: How far from the optimum, in the steep direction, the fit is plainly bad.
    reach: float
    #: Plain descent converges below this rate and diverges above it. None where there is no such limit.
    max_stable_lr: float | None = None
    #: False where the loss has a kink, or is nearly one, at its bottom.
    smooth: bool = True
    #: Whether it is known to have one valley at most. If not, all that is known of it was found by searching.
    convex: bool = True
    #: Whether a missing optimum is proved to be missing, as against not found.
    certain: bool = True
    #: The part of the plane that shows a landscape which is more than one bowl.
    home: Window | None = None
    local_minima: tuple[Optimum, ...] = ()
    #: Where a descent starts unless it is told. None to choose from the curvature.
    usual_start: Array | None = None
    #: False for a network, which has no `curvature`: its settings and its verdicts come from trial runs alone.
    charted: bool = True

    @property
    def identity(self) -> object:
        """What it shares with the copies that `ending_at` makes, where trial runs on one hold for all."""
        return self

    @property
    def bottom_curvature(self) -> Curvature:
        """At the optimum itself, where it decides how fast a descent closes in."""
        return self.curvature

    @property
    def axis_reach(self) -> Array:
        """How far each parameter alone must move to make the fit plainly bad."""
        return self.reach * np.sqrt(self.curvature.highest / self.curvature.along_axes)

    @property
    def lowest_points(self) -> Array:
        """Every point where the loss is lowest; just one, where a whole line of them is."""
        if not self.optimum.exists:
            return np.empty((0, self.size))
        lowest = [each.params for each in self.local_minima if each.ties(self.optimum)]
        return np.array(lowest if 1 < len(lowest) < 9 else [self.optimum.params])

    def resolution(self, best: Array, share: float = AGREEMENT) -> Array:
        """How far each parameter may be from `best` and still read the same, and give the same picture."""
        unit = self.axis_reach if self.convex else np.full(self.size, self.reach)
        least = unit / 20 if self.convex else unit  # a best value of zero has no digits to agree with
        return np.minimum(share * np.maximum(np.abs(best), least), 5e-3 * unit)

    @property
    def uninformed_loss(self) -> float:
        """That of a guess which has learnt nothing, where there is such a thing."""
        return np.inf

    def plainly_bad(self, start: Array) -> float:
        """The size of a loss that nobody would call a fit."""
        return max(abs(float(self.value(start))), self.curvature.highest * self.reach**2)

    def usual_start_for(self, seed: int) -> Array | None:
        return self.usual_start

    def seeded_start(self, seed: int) -> Array | None:
        """A random start, where the model has its own way to draw one."""
        return None

    def steady_lr(self, batch_size: int) -> float:
        """Above this, the steps that single batches give can feed on each other, or stray far from the bottom."""
        return np.inf

    def minimum_near(self, point: Array) -> Optimum | None:
        """The minimum that a descent at this point is at, or else the nearest that is known."""
        return self.optimum if self.optimum.exists else None

    def ending_at(self, point: Array) -> Self:
        """The same problem, whose optimum is the one at this point if that is as low as any."""
        return self

    def on_fewer_rows(self, rows: int) -> Self | None:
        """Much the same loss, from a sample of this many, where that is far quicker."""
        return None

    def point(self, coordinates: ArrayLike) -> Array:
        """The model's parameters at a point of this landscape."""
        return np.asarray(coordinates, dtype=float)

    def other_names(self) -> dict[str, int]:
        """What else people call the parameters."""
        return {}
