"""The loss over one parameter, with the current fit's point and tangent on it."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.marks import Arrows, Ball, Dots, Lines, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.axes import Axes
from gdmanim.parts.maps.path import exit_marks
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import height_at
from gdplan.language.phrases import Phrase
from gdplan.look import Role

TRAIL_STEPS, GHOSTS = 8, 4


class SlicePlot(Part):
    """The curve is the true slice through the current parameters, so it moves when the others do."""

    def __init__(
        self,
        room: Box,
        windows: Sequence[Window],
        titles: tuple[Phrase, Phrase],
        axis: int,
        playhead: Playhead,
        role: Role,
    ) -> None:
        super().__init__()
        self.objective, self.axis, self.playhead = playhead.trajectory.objective, axis, playhead
        self.axes = Axes(room, windows, *titles)
        self.role = self.tangent_ink = role
        self.traced, self.tangent_grown, self.aimed = Dial(1), Dial(), Dial()
        box = self.axes.box
        self.large = box.height > 450
        self.curve = Part(self._draw_curve, clip=box)
        self.tangent = Part(self._draw_tangent, clip=box)
        self.point = Part(self._draw_point)
        self.behind = Part()
        self.add(self.axes, self.curve, self.behind, self.tangent, self.point)

    def leave_trail(self, playhead: Playhead, ghosts: bool = False) -> Part:
        """Marks where the first steps stood, and joins them; with `ghosts`, keeps their curves too."""
        trajectory, box = playhead.trajectory, self.axes.box

        def draw() -> Iterator[Mark]:
            count = min(playhead.step, TRAIL_STEPS) + 1
            stops = self.axes.pixels(np.column_stack([trajectory.params[:count, self.axis], trajectory.losses[:count]]))
            stops = stops[: 1 + int(np.logical_and.accumulate(box.holds(stops)).sum())]
            if len(stops) > 1 and not box.holds(stops[-1]):  # keep the last leap's direction
                stops[-1] = stops[-2] + (stops[-1] - stops[-2]) * min(1, 2000 / np.abs(stops[-1] - stops[-2]).max())
            for params in trajectory.params[: len(stops) - 1][:GHOSTS] if ghosts else ():
                yield Lines(
                    [self.axes.pixels(loss_slice(self.objective, params, self.axis, self.axes.window.span(0)))],
                    Role.LOSS,
                    2.5,
                    opacity=0.4,
                )
            yield Lines([stops], Role.MUTED, 2.5, opacity=0.8, tag="hops")
            yield Dots(stops, 6, Role.INK, Role.BACKGROUND)

        self.behind.add(trail := Part(draw, clip=box))
        return trail

    def aim_steps(self) -> Part:
        """An arrow for the step being taken, along the parameter alone, which grows as `aimed` does."""

        def draw() -> Iterator[Mark]:
            head, aimed = self.playhead, self.aimed()
            tail, tip = self.pixel_of(head.trajectory.params[head.taking : head.taking + 2])[[0, -1]]
            ends = np.array([tail, (tail[0] + aimed * (tip[0] - tail[0]), tail[1])])
            yield Arrows(ends, self.role, 6, opacity=min(1, 5 * aimed))

        self.tangent_ink = Role.INK  # the parameter's colour is the arrow's
        self.behind.add(arrow := Part(draw))
        return arrow

    def pixel_of(self, params: Array) -> Array:
        return self.axes.pixels(np.stack([params[..., self.axis], self.objective.value(params)], axis=-1))

    def _ball(self) -> Array:
        playhead = self.playhead
        return self.axes.pixels([playhead.params[self.axis], height_at(playhead.trajectory, playhead())])

    def _draw_curve(self) -> Iterator[Mark]:
        params, (low, high) = self.playhead.params, self.axes.window.span(0)
        here, traced = np.clip(params[self.axis], low, high), self.traced()
        if traced:
            span = (here + traced * (low - here), here + traced * (high - here))
            curve = loss_slice(self.objective, params, self.axis, span)
            # A narrow curve gets its samples where it is in view.
            seen = np.flatnonzero((curve[:, 1] <= self.axes.window.high[1]) | (curve[:, 1] == curve[:, 1].min()))
            if len(seen) < len(curve) / 3:
                span = tuple(curve[np.clip([seen[0] - 1, seen[-1] + 1], 0, len(curve) - 1), 0])
                curve = loss_slice(self.objective, params, self.axis, span)
            curve = self.axes.pixels(curve)
            yield Lines([curve], Role.LOSS, 5 if self.large else 4, tag=f"slice{self.axis}")

    def _draw_tangent(self) -> Iterator[Mark]:
        params, window, box = self.playhead.params, self.axes.window, self.axes.box
        centre = self.pixel_of(params)
        on_curve = 1 - phase(float(np.abs(self._ball() - centre).max()), 1, 14)
        if self.tangent_grown() and box.padded(1).holds(centre):
            steepness = self.objective.gradient(params)[self.axis]
            direction = np.array([box.width / window.size[0], -steepness * box.height / window.size[1]])
            reach = direction / np.linalg.norm(direction) * 0.36 * min(box.width, box.height) * self.tangent_grown()
            ends = np.array([centre - reach, centre + reach])
            yield Lines([ends], self.tangent_ink, 5, halo=1.5, opacity=on_curve, tag=f"tangent{self.axis}")

    def _draw_point(self) -> Iterator[Mark]:
        centre, box = self._ball(), self.axes.box
        if box.padded(1).holds(centre):
            yield Ball(centre, 17 if self.large else 13, tag=f"point{self.axis}")
        else:
            stops = self.axes.pixels(
                np.column_stack([self.playhead.trajectory.params[:60, self.axis], self.playhead.trajectory.losses[:60]])
            )
            last = max(int(np.logical_and.accumulate(box.holds(stops)).sum()) - 1, 0)
            inside, outside = stops[last], stops[min(last + 1, len(stops) - 1)]
            share = Window.of((box.left, box.right), (box.top, box.bottom)).share_inside(inside, outside)
            yield from exit_marks(np.array([inside, inside + share * (outside - inside)]))
