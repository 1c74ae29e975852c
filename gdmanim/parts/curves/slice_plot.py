"""The loss over one parameter, with the current fit's point and tangent on it."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.marks import Arrows, Ball, Dots, Lines, Mark, runs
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
        self.tangent_grown, self.aimed = Dial(), Dial()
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
            stops = self.stops(trajectory, slice(min(playhead.step, TRAIL_STEPS) + 1))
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

    def stops(self, run: Trajectory, steps: slice) -> Array:
        """The pixels at which the run stands at these steps."""
        return self.axes.pixels(np.column_stack([run.params[steps, self.axis], run.losses[steps]]))

    def pixel_of(self, params: Array) -> Array:
        return self.axes.pixels(np.stack([params[..., self.axis], self.objective.value(params)], axis=-1))

    def _ball(self) -> Array:
        playhead = self.playhead
        return self.axes.pixels([playhead.params[self.axis], height_at(playhead.trajectory, playhead())])

    def _draw_curve(self) -> Iterator[Mark]:
        trajectory, window = self.playhead.trajectory, self.axes.window
        # Where the others stand still, so does the curve, and it need not be redrawn.
        others = np.delete(trajectory.params[[0, min(1, trajectory.steps), -1]], self.axis, axis=1)
        params = self.playhead.params if np.ptp(others, axis=0).any() else trajectory.params[0]
        count = 97 if self.objective.convex else 601
        curve = loss_slice(self.objective, params, self.axis, window.span(0), count)
        # A narrow curve gets its samples where it is in view.
        seen = np.flatnonzero((curve[:, 1] <= window.high[1]) | (curve[:, 1] == curve[:, 1].min()))
        if 0 < len(seen) < len(curve) / 3:
            low, high = curve[np.clip([seen[0] - 1, seen[-1] + 1], 0, len(curve) - 1), 0]
            curve = loss_slice(self.objective, params, self.axis, (low, high), count)
        pieces = [self.axes.pixels(piece) for piece in _unbroken(curve, window)]
        yield Lines(pieces, Role.LOSS, 5 if self.large else 4, tag=f"slice{self.axis}")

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
            stops = self.stops(self.playhead.trajectory, slice(60))
            last = max(int(np.logical_and.accumulate(box.holds(stops)).sum()) - 1, 0)
            inside, outside = stops[last], stops[min(last + 1, len(stops) - 1)]
            share = Window.of((box.left, box.right), (box.top + 16, box.bottom)).share_inside(inside, outside)
            yield from exit_marks(np.array([inside, inside + max(share, 1e-6) * (outside - inside)]))


def _unbroken(curve: Array, window: Window) -> list[Array]:
    """The stretches between the gaps where a formula has no value, and the poles where it changes sides."""
    sides = np.sign(curve[:, 1] - np.clip(curve[:, 1], *window.span(1)))
    pieces = np.split(curve, 1 + np.flatnonzero(sides[1:] * sides[:-1] < 0))
    return [run for piece in pieces for run in runs(piece, np.isfinite(piece[:, 1]))]
