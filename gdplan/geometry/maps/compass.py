"""The ways that a first step could go."""

from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory
from gdcore.arrays import Array
from gdplan.geometry.maps.map_ground import shifts

AIMED, APART = np.radians(8), np.radians(22)  # nearer than these, two ways are as one, and too near to draw both
REACH, SIDEWAYS = 0.37, 0.2  # the room that it needs, in heights of the map


@dataclass(frozen=True, eq=False)
class Compass:
    """Directions are unit vectors of the parameters, so they are true only where the axes share one scale."""

    downhill: Array
    ways: Array  # to choose from, in order around the start; one is `downhill`, and the last may aim at the minimum
    miss: float | None  # the angle from `downhill` to the minimum, if that lies on this ground

    @classmethod
    def of(cls, run: Trajectory) -> "Compass | None":
        """None where the ground at the start is level."""
        start, problem = run.params[0], run.objective
        gradient = run.ground_at(0).gradient(start)
        if not gradient.any() or not run.gradients[0].any():
            return None
        angle, miss = np.arctan2(-gradient[1], -gradient[0]), None
        if len(problem.lowest_points) == 1 and not shifts(run) and (way := problem.optimum.params - start).any():
            miss = float((np.arctan2(way[1], way[0]) - angle + np.pi) % (2 * np.pi) - np.pi)
        turns = np.radians([-70, -35, 0])  # the middle one of three would be too easy a guess
        if miss is not None and abs(miss) >= np.pi / 2:
            turns = np.sign(miss) * np.radians([0, 35, 70])
        if miss is not None and APART < abs(miss) < np.pi / 2:
            turns = np.array([0, miss / 2, miss] if abs(miss) > 2.2 * APART else [-miss, 0, miss])
        ways = np.column_stack([np.cos(angle + turns), np.sin(angle + turns)])
        return cls(ways[turns == 0][0], ways, miss)

    @property
    def steepness(self) -> Array:
        """Of each way, as a share of the steepest."""
        return self.ways @ self.downhill

    @property
    def verdict(self) -> str:
        return "" if self.miss is None else "aimed" if abs(self.miss) < AIMED else "aside"

    def room(self, height: float) -> Array:
        """Offsets from the start that must be in view, on a map of this height."""
        around = SIDEWAYS * np.array([[1, 1], [-1, -1]])
        return height * np.vstack([REACH * self.ways, -REACH * self.downhill, around])
