"""The loss over one parameter, with the current fit's point and tangent on it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gdcore import Objective, Window
from gdcore.arrays import Array
from gdcore.field import loss_slice
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.phrases import Phrase
from scenes.engine.box import Box
from scenes.engine.dial import Dial
from scenes.engine.marks import Arrows, Ball, Dots, Lines, Mark
from scenes.engine.part import Part
from scenes.parts.axes import Axes
from scenes.parts.playhead import Playhead

TRAIL_STEPS = 8


class SlicePlot(Part):
    """The curve is the true slice through the current parameters, so it moves when the other one does."""

    def __init__(
        self,
        room: Box,
        windows: Sequence[Window],
        titles: tuple[Phrase, Phrase],
        objective: Objective,
        axis: int,
        params: Callable[[], Array],
    ) -> None:
        super().__init__()
        self.objective, self.axis, self.params = objective, axis, params
        self.axes = Axes(room, windows, *titles)
        self.traced, self.tangent_grown = Dial(1), Dial(0)
        box = self.axes.box
        self.large = box.height > 450
        self.curve = Part(self._draw_curve, clip=box)
        self.tangent = Part(self._draw_tangent, clip=box)
        self.point = Part(self._draw_point)
        self.behind = Part()
        self.add(self.axes, self.curve, self.behind, self.tangent, self.point)

    def leave_trail(self, playhead: Playhead) -> Part:
        """Marks where the first steps stood, and joins them."""
        trajectory, box = playhead.trajectory, self.axes.box

        def draw() -> Iterator[Mark]:
            count = min(playhead.step, TRAIL_STEPS) + 1
            stops = self.axes.pixels(
                np.column_stack([trajectory.params[:count, self.axis], trajectory.losses[:count]])
            )
            stops = stops[: 1 + int(np.logical_and.accumulate(box.holds(stops)).sum())]
            if len(stops) > 1 and not box.holds(stops[-1]):  # keep the last leap's direction
                stops[-1] = stops[-2] + (stops[-1] - stops[-2]) * min(
                    1, 2000 / np.abs(stops[-1] - stops[-2]).max()
                )
            yield Lines([stops], Role.MUTED, 2.5, opacity=0.8, tag="hops")
            yield Dots(stops, 6, Role.INK, Role.BACKGROUND)

        self.behind.add(trail := Part(draw, clip=box))
        return trail

    def pixel_of(self, params: Array) -> Array:
        return self.axes.pixels(np.stack([params[..., self.axis], self.objective.value(params)], axis=-1))

    def _draw_curve(self) -> Iterator[Mark]:
        params, (low, high) = self.params(), self.axes.window.span(0)
        here, traced = np.clip(params[self.axis], low, high), self.traced()
        if traced:
            span = (here + traced * (low - here), here + traced * (high - here))
            curve = self.axes.pixels(loss_slice(self.objective, params, self.axis, span))
            yield Lines([curve], Role.LOSS, 5 if self.large else 4, tag=f"slice{self.axis}")

    def _draw_tangent(self) -> Iterator[Mark]:
        params, window, box = self.params(), self.axes.window, self.axes.box
        centre = self.pixel_of(params)
        if self.tangent_grown() and box.padded(1).holds(centre):
            steepness = self.objective.gradient(params)[self.axis]
            direction = np.array([box.width / window.size[0], -steepness * box.height / window.size[1]])
            reach = (
                direction
                / np.linalg.norm(direction)
                * 0.3
                * min(box.width, box.height)
                * self.tangent_grown()
            )
            ends = np.array([centre - reach, centre + reach])
            yield Lines([ends], PARAMETER_ROLES[self.axis], 5, halo=1.5, tag=f"tangent{self.axis}")

    def _draw_point(self) -> Iterator[Mark]:
        centre, box = self.pixel_of(self.params()), self.axes.box
        if box.padded(1).holds(centre):
            yield Ball(centre, 17 if self.large else 13, tag=f"point{self.axis}")
        else:
            inner = box.padded(-14)
            edge = np.clip(centre, inner[:2], inner[2:])
            outward = np.sign(centre - edge) / np.linalg.norm(np.sign(centre - edge))
            yield Arrows(np.array([edge - 54 * outward, edge]), Role.LOSS, 7, tag="exit")
