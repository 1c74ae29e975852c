"""The path of a descent, sampled for drawing."""

from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory, Window
from gdcore.analysis.outcome import overshoots
from gdcore.arrays import Array, Mask

FINEST, MOST_POINTS = 0.008, 2500  # a piece's length as a share of the window


@dataclass(frozen=True, eq=False)
class Route:
    """Points close enough together to follow a surface. A path that runs away ends where it leaves the picture."""

    steps: Array  # fractional between two steps
    points: Array
    losses: Array  # as heights: see `height_at`
    inside: Mask
    leaves: bool

    @classmethod
    def of(cls, trajectory: Trajectory, window: Window, ceiling: float = np.inf) -> "Route":
        steps = drawn_steps(trajectory.steps, 1200)
        within = window.holds(trajectory.at(steps)) & (trajectory.losses[steps.astype(int)] <= ceiling)
        if within[0] and not within.all() and (trajectory.stop == "diverged" or not within[-1]):
            last = int(steps[np.argmin(within)]) - 1
            share = window.share_inside(trajectory.params[last], trajectory.params[last + 1])
            before, after = trajectory.losses[last : last + 2]
            if after > ceiling > before:
                share = min(share, (ceiling - before) / (after - before))
            steps = np.append(steps[steps <= last], last + share * (1 - 1e-9))
        on_screen = np.clip(window.share(trajectory.at(steps)), -1, 2)
        lengths = np.linalg.norm(np.diff(on_screen, axis=0), axis=1)
        # Between two steps that are not neighbours, only the chord is known.
        pieces = np.where(np.diff(steps) > 1, 1, np.ceil(lengths / max(FINEST, lengths.sum() / MOST_POINTS)))
        corners = np.append(0, np.cumsum(np.maximum(pieces, 1)))
        steps = np.interp(np.arange(corners[-1] + 1), corners, steps)
        points, losses = trajectory.at(steps), height_at(trajectory, steps)
        inside = window.holds(points) & (losses <= ceiling)
        leaves = bool(inside.any() and (steps[-1] < trajectory.steps or not inside[-1]))
        return cls(steps, points, losses, inside, leaves)

    def count_until(self, step: float) -> int:
        return int(np.searchsorted(self.steps, step, side="right"))

    @property
    def last_inside(self) -> int:
        return int(np.flatnonzero(self.inside)[-1])

    @property
    def is_step(self) -> Mask:
        return np.asarray(self.steps == np.round(self.steps))


def height_at(trajectory: Trajectory, steps: Array | float) -> Array:
    """The loss under the ball, except that a step which overshoots is a leap, straight to where it lands.

    Drawn through the valley, it would look like a ball that rolls up the far side by inertia.
    """
    ground = trajectory.loss_at(steps)
    before = np.floor(steps).astype(int)
    after = np.minimum(before + 1, trajectory.steps)
    chord = trajectory.losses[before] + (steps - before) * (trajectory.losses[after] - trajectory.losses[before])
    return np.where(overshoots(trajectory.whole, before), np.fmax(ground, chord), ground)


def drawn_steps(last: int, most: int) -> Array:
    """Every step of a short run; of a long one, the first steps and ever fewer of the rest."""
    if last <= most:
        return np.arange(last + 1.0)
    third = most // 3
    later = np.round(np.geomspace(third, last - 1, third))
    # In pairs, so that a zigzag still shows both of its sides.
    return np.unique(np.concatenate([np.arange(third), later, later + 1]))
