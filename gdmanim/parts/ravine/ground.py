"""A ravine's map, which turns against its axes, with the laps that are run on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from gdcore import Window
from gdcore.arrays import Array, distances_along
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Arrows, Ball, Card, Dots, Ink, Label, Lines, Mark, circle, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.engine.view import Wording
from gdmanim.parts.axes import shaped_axes
from gdmanim.parts.maps.contours import Contours, band_marks, shades_of
from gdmanim.parts.placing import along, beside
from gdmanim.plot import PlotView
from gdplan.geometry.maps.ravine import FINISH, Lap, Pose, turned, uncrowded
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.plans.momentum import RUNNERS, MomentumPlan

SHORTEST_ARROW, MOST_ARROWS = 44, 10


class RavineChart(Part):
    """The axes' `view` is the number of the pose."""

    def __init__(self, room: Box, plan: MomentumPlan, theme: Theme) -> None:
        super().__init__()
        self.plan, self.theme, self.labels = plan, theme, plan.frame.labels
        ravine, titles = plan.ravine, [self.labels[("first", "second")[axis]] for axis in plan.ravine.order]
        laps = [*[()] * (len(plan.poses) - 2), ("rmsprop", "adam"), ("rmsprop_slanted", "adam_slanted")]
        cores = [self._core(*each) for each in zip(plan.poses, laps, strict=True)]
        self.axes = axes = shaped_axes(
            room, titles, lambda box: [core.grown_to((box.width, box.height)) for core in cores], ticked=1
        )
        axes.x_ticks, axes.y_ticks = (
            [found if pose.is_own else {} for found, pose in zip(each, plan.poses, strict=True)]
            for each in (axes.x_ticks, axes.y_ticks)
        )
        self.own_titles, axes.titles = axes.titles, ()  # type: ignore[assignment]
        self.contours = Contours(plan.field, ravine.levels, shades_of(theme, np.linspace(0, 1, len(ravine.levels) + 1)))
        self.points_of_note = Part(self._draw_points, clip=axes.box)
        self.add(Part(self._draw_bands, clip=axes.box), axes, Part(self._draw_titles), self.points_of_note)

    def pixels(self, points: ArrayLike, pose: int | None = None) -> Array:
        """In the pose of that number, or as the ravine lies just now."""
        plan = self.plan
        place = self.axes.view() if pose is None else pose % len(plan.poses)
        numbers = np.arange(len(plan.poses))
        angle = float(np.interp(place, numbers, [each.angle for each in plan.poses]))
        width = np.exp(np.interp(place, numbers, np.log([each.width for each in plan.poses])))
        window = None if pose is None else self.axes.windows[pose]
        return self.axes.pixels(plan.ravine.best + turned(np.asarray(points) * (1, width), angle), window)

    def turn_to(self, pose: int, seconds: float = 2.4) -> Animation:
        return self.axes.zoom_to(pose % len(self.plan.poses), seconds)

    def busy(self, pose: int, laps: Sequence[str]) -> Array:
        """What a label should keep clear of."""
        paths = [self.pixels(self.plan.laps[name].points, pose) for name in laps]
        return np.vstack([along(paths), circle(self.pixels([0, 0], pose), self._ring(pose))[::6]])

    def named(
        self,
        phrase: Phrase,
        point: ArrayLike,
        pose: int,
        ink: Ink,
        *,
        toward: ArrayLike,
        busy: Array | None = None,
        taken: Sequence[Box] = (),
        size: int = SMALL,
    ) -> Label:
        """A label beside a point, on the side of that direction if there is room."""
        anchor = self.pixels(point, pose)
        side = self.pixels(np.add(point, toward), pose) - anchor
        words = text(phrase, size, bold=size > SMALL)
        return beside(words, anchor, self.axes.box, distance=26, prefer=side, points=busy, boxes=taken, ink=ink)

    def _core(self, pose: Pose, laps: Sequence[str]) -> Window:
        ravine = self.plan.ravine
        far, high = ravine.start
        corners = np.array([[1.09 * far, high], [1.07 * far, -high], [0.5 * far, -0.8 * high], [-0.2 * far, 0.0]])
        points = np.vstack([corners * (1, 1.22), *(self.plan.laps[name].points for name in laps)])
        return Window.around(ravine.best + turned(points, pose.angle), 0.025)

    def _ring(self, pose: int | None = None) -> float:
        window = self.axes.window if pose is None else self.axes.windows[pose]
        return float(FINISH * self.plan.ravine.distance * self.axes.box.width / window.size[0])

    def _draw_bands(self) -> Iterator[Mark]:
        yield Card(self.axes.box, self.contours.shades[-1], radius=0)
        distance = self.plan.ravine.distance
        yield from band_marks(self.contours, lambda points: self.pixels(distance * uncrowded(points)), self.theme)

    def _draw_titles(self) -> Iterator[Mark]:
        index = round(self.axes.view())
        opacity, room = self.axes.presence(index), self.axes.room
        neighbour = self.plan.poses[int(np.ceil(self.axes.view())) + int(self.axes.view()) - index]
        if self.plan.poses[index].is_own:
            yield from (replace(title, opacity=opacity) for title in self.own_titles)
            return
        opacity = opacity if neighbour.is_own else 1.0
        yield label(text(self.labels["other_axis"], SMALL), room[:2], 0, 0, opacity=opacity)
        yield label(text(self.labels["one_axis"], SMALL), self.own_titles[1].box.centre, opacity=opacity)
        yield label(text(self.labels["compared"], SMALL), room.at(1, 0), 1, 0, Role.MUTED, opacity=opacity)

    def _draw_points(self) -> Iterator[Mark]:
        centre = self.pixels([0, 0])
        yield Lines([circle(centre, self._ring())], Role.INK, 3, halo=1.5, tag="finish")
        yield Dots(centre, 4, Role.INK)
        yield Dots(self.pixels(self.plan.ravine.start), 9, Role.INK, Role.BACKGROUND, tag="start")


class RavineMap(PlotView[RavineChart]):
    def __init__(self, plan: MomentumPlan, **wording: Unpack[Wording]) -> None:
        super().__init__(None, **wording)
        self.plan = plan

    def plot(self, room: Box, theme: Theme) -> RavineChart:
        return RavineChart(room, self.plan, theme)

    def standing(self) -> None:
        """Its axes may be in another order than those of the maps around it."""


def ink_for(name: str, theme: Theme) -> Ink:
    runner = name.removesuffix("_slanted")
    return theme.series[RUNNERS.index(runner)] if runner in RUNNERS else Role.ERROR


class Lane(Part):
    """One lap, as far as its `step`."""

    def __init__(self, chart: RavineChart, name: str, step: Dial) -> None:
        super().__init__(self._draw, clip=chart.axes.box)
        self.chart, self.name, self.step = chart, name, step
        self.lap, self.ink = chart.plan.laps[name], ink_for(name, chart.theme)
        travelled = distances_along(self.lap.points)[-1] / chart.plan.ravine.distance
        self.boldness = float(np.interp(travelled, [1.5, 7], [7, 3.5]))  # a long zigzag would be a blot

    def _draw(self) -> Iterator[Mark]:
        if not (step := self.step()):
            return
        path = self.chart.pixels(self.lap.until(step))
        yield Lines([path], self.ink, self.boldness, halo=1.5, tag=f"lap-{self.name}")
        ends = np.stack([path[:-1], path[1:]], axis=1)[:MOST_ARROWS]
        lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
        yield Arrows(ends[lengths > SHORTEST_ARROW], self.ink, max(self.boldness, 5), halo=0)
        if self.chart.axes.box.holds(path[-1]):
            yield Ball(path[-1], 14, self.ink, opacity=phase(step, 0, 0.1), tag="ball")


def running(step: Dial, lap: Lap, seconds: float, first: int = 0) -> Animation:
    """To its end, ever faster."""
    span = max(lap.steps - first, 0)
    growth = np.log1p(span / 8)
    return step.along(lambda share: lap.steps if share >= 1 else first + 8 * np.expm1(share * growth), seconds)
