"""The map, or the loss curve, with the descents on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Arrows, Ball, Dots, Ink, Label, Lines, Mark, runs
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.engine.view import Wording
from gdmanim.parts.axes import Axes
from gdmanim.parts.derived import derived
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import minimum_marks
from gdmanim.parts.placing import along, beside
from gdmanim.parts.playhead import Playhead
from gdmanim.plot import PlotView
from gdplan.geometry.maps.batch_ground import FIRST_EPOCH, WHOLE, BatchGround
from gdplan.geometry.plots.chart import part_way
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.plans.batches import BatchesPlan

FRESH, RECENT = 12, 45  # steps
SHORTEST_ARROW = 40


def inks_of(plan: BatchesPlan, theme: Theme) -> dict[str, Ink]:
    """Where there are classes, the batches' usual colour is one of theirs."""
    steady = theme.series[3] if plan.scatter.class_names else Role.RATE
    return {"whole": Role.INK, "steady": steady, "decaying": theme.series[1]}


class _CurveChart(Part):
    def __init__(self, room: Box, ground: BatchGround, titles: tuple[Phrase, Phrase]) -> None:
        self.axes = Axes(room, ground.views, *titles)
        curve = np.vstack(ground.curves)
        curve = curve[np.argsort(curve[:, 0])]
        line = Part(lambda: [Lines([self.axes.pixels(curve)], Role.LOSS, 5, tag="curve")], clip=self.axes.box)
        super().__init__(None, self.axes, line)


Chart = MapChart | _CurveChart


class BatchMap(PlotView[Chart]):
    def __init__(self, ground: BatchGround, **wording: Unpack[Wording]) -> None:
        super().__init__(None, **wording)
        self.ground = ground

    def plot(self, room: Box, theme: Theme) -> Chart:
        ground, labels, chart = self.ground, self.labels, None
        if ground.landscape:
            views = [None if view is ground.views[WHOLE] else view for view in ground.views]
            chart = MapChart(room, ground.landscape, (labels["first"], labels["second"]), theme, views)
        shown = chart or _CurveChart(room, ground, (labels["first"], labels["loss"]))

        def draw() -> Iterator[Mark]:
            yield Dots(shown.axes.pixels(ground.at_start.point), 9, Role.INK, Role.BACKGROUND, tag="start")
            yield from minimum_marks(shown.axes.pixels(ground.minima))

        shown.add(Part(draw, clip=shown.axes.box))
        return shown


def settled_step(playhead: Playhead) -> int:
    """One that it has reached, and that seldom changes. A tangle is slow to paint, so the path up to there is kept."""
    last = playhead.trajectory.steps
    stride = max(last // 30, FRESH)
    return int(derived(playhead, lambda step: last if step >= last else step // stride * stride))


class Trail(Part):
    """Once it is `ageing`, only its newest steps are bold, so that the ball can be followed through its own tangle."""

    def __init__(self, chart: Chart, points: Array, playhead: Playhead, ink: Ink, name: str) -> None:
        self.axes, self.stops, self.playhead, self.ink, self.descent = chart.axes, points, playhead, ink, name
        self.ball, self.ageing = Part(self._draw_ball), Dial()
        draws = (self._draw_settled, self._draw_newest) if playhead.trajectory.method.batches else (self._draw_arrows,)
        super().__init__(None, *(Part(draw, clip=self.axes.box) for draw in draws), self.ball)

    def _here(self) -> Array:
        return part_way(self.stops, self.playhead())

    def _since(self, step: int) -> Array:
        return self.axes.pixels(np.vstack([self.stops[max(step, 0) : self.playhead.step + 1], self._here()]))

    def _in_view(self, path: Array) -> list[Array]:
        return runs(path, np.convolve(self.axes.box.padded(60).holds(path), np.ones(3))[1:-1] > 0)

    def _faint(self, path: Array) -> Mark:
        width = float(np.interp(settled_step(self.playhead), [40, 200], [5, 2.5]))
        return Lines(
            self._in_view(path), self.ink, width, opacity=1 - 0.74 * self.ageing(), tag=f"trail-{self.descent}"
        )

    def _draw_settled(self) -> Iterator[Mark]:
        yield self._faint(self.axes.pixels(self.stops[: settled_step(self.playhead) + 1]))

    def _draw_newest(self) -> Iterator[Mark]:
        if not self.playhead():
            return
        if (settled := settled_step(self.playhead)) < self.playhead():
            yield self._faint(self._since(settled))
        for age, width, opacity in ((RECENT, 3.0, 0.6), (FRESH, 5.0, 1.0)):
            path = self._since(self.playhead.step + 2 - age)
            yield Lines(self._in_view(path), self.ink, width, opacity=opacity * self.ageing())

    def _draw_arrows(self) -> Iterator[Mark]:
        if self.playhead() and (paths := self._in_view(self._since(0))):
            yield Lines(paths, self.ink, 3.5, halo=1, tag=f"trail-{self.descent}")
            ends = np.vstack([np.stack([path[:-1], path[1:]], axis=1) for path in paths])
            yield Arrows(ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > SHORTEST_ARROW], self.ink, 8)

    def _draw_ball(self) -> Iterator[Mark]:
        if self.axes.box.holds(centre := self.axes.pixels(self._here())):
            yield Ball(centre, 14, self.ink, tag=f"ball-{self.descent}")


def end_tags(chart: Chart, ends: Sequence[tuple[Phrase, Array, Ink]]) -> Part:
    """A label beside the last point of each path, clear of them all. Hidden at first."""
    axes = chart.axes
    paths = [axes.pixels(points, axes.windows[FIRST_EPOCH]) for _, points, _ in ends]
    marks: list[Label] = []
    busy, balls = along(paths), [Box.centred(path[-1], 44, 44) for path in paths]
    for (phrase, _, ink), path in zip(ends, paths, strict=True):
        taken = [*balls, *(mark.box.padded(10) for mark in marks)]
        words = text(tuple(replace(span, role=None) for span in phrase), BODY, bold=True)
        marks.append(beside(words, path[-1], axes.box, distance=32, points=busy, boxes=taken, ink=ink))
    return fixed(*marks).hidden()
