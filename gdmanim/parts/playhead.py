"""Where a descent has got to on screen."""

import math

from manim import Animation

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, in_turn, pause
from gdmanim.parts.derived import derived
from gdplan.geometry.pacing import FastForward


class Playhead(Dial):
    """A fractional step. Pictures glide between steps; numbers belong to the last step reached."""

    def __init__(self, trajectory: Trajectory, clock: Dial | None = None) -> None:
        """Playheads on one `clock` move together, each stopping at its own last step."""
        self.trajectory, self.clock = trajectory, clock or Dial()

    @property
    def value(self) -> float:
        return min(max(self.clock.value, 0), self.trajectory.steps)

    @value.setter
    def value(self, step: float) -> None:
        self.clock.value = step

    @property
    def taking(self) -> int:
        """The step that the ball is on its way from; at rest, the one that it last came from."""
        return int(derived(self, lambda value: max(math.ceil(value - 1e-9) - 1, 0)))

    @property
    def step(self) -> int:
        """What reads only this is not redrawn while the picture glides between two steps."""
        return int(derived(self, lambda value: math.floor(value + 1e-9)))

    @property
    def params(self) -> Array:
        return self.trajectory.at(self())

    def one_by_one(self, steps: range | list[int], seconds: float = 0.8, quickening: float = 0.88) -> Animation:
        moves = []
        for index, step in enumerate(steps):
            length = seconds * quickening**index
            moves += [self.to(step, length), pause(0.4 * length)]
        return in_turn(*moves)

    def fast_forward(self, window: Window, seconds: float = 5.0, first: int | None = None) -> Animation:
        """To the end of the run, from step `first` or from where the last beat left off."""
        sweep = FastForward.of([self.trajectory], window, self.step if first is None else first, self.trajectory.steps)
        return self.along(sweep.step_at, sweep.seconds(seconds))


class Relay(Playhead):
    """The first of two playheads, until `handed_over` is turned."""

    def __init__(self, first: Playhead, second: Playhead) -> None:
        self.playheads, self.handed_over = (first, second), Dial()

    @property
    def trajectory(self) -> Trajectory:  # type: ignore[override]
        return self.playheads[self.handed_over() > 0].trajectory

    @property
    def clock(self) -> Dial:  # type: ignore[override]
        return self.playheads[self.handed_over() > 0].clock
