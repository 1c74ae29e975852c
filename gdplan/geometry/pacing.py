"""How screen time is shared among the steps of a descent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array

SAMPLES = 240


@dataclass(frozen=True, eq=False)
class FastForward:
    """The step to show at each share of a fast-forward."""

    shares: Array
    steps: Array

    @classmethod
    def of(cls, trajectories: Sequence[Trajectory], window: Window, first: int, last: int) -> "FastForward":
        if len(window.size) != trajectories[0].objective.size:  # a slice's window says nothing of the other parameters
            window = Window.around(trajectories[0].params[:60], at_least=0.1 * trajectories[0].objective.axis_reach)
        return cls.watching(
            lambda steps: np.clip(window.share([each.at(steps) for each in trajectories]), -0.2, 1.2), first, last
        )

    @classmethod
    def watching(cls, on_screen: Callable[[Array], Array], first: int, last: int) -> "FastForward":
        """Most time goes where things visibly move, and the rest lets the pace rise steadily.

        `on_screen` gives their places at some steps: things × steps × coordinates.
        """
        if last <= first:
            return cls(np.array([0.0, 1.0]), np.full(2, float(last)))
        counts = np.geomspace(1, last - first + 1, SAMPLES) - 1
        steps = first + np.unique(np.append(counts, np.linspace(0, last - first, SAMPLES // 4)).round()).astype(float)
        moved = np.linalg.norm(np.diff(on_screen(steps), axis=1), axis=2).sum(axis=0)
        counted = np.diff(np.log(steps - first + 6))
        time = 0.55 * moved / (moved.sum() or 1.0) + 0.45 * counted / counted.sum()
        return cls(np.append(0, np.cumsum(time) / time.sum()), steps)

    def step_at(self, share: float) -> float:
        return float(self.steps[-1] if share >= 1 else np.interp(share, self.shares, self.steps))

    def seconds(self, longest: float) -> float:
        return float(min(longest, 0.5 * (self.steps[-1] - self.steps[0])))
