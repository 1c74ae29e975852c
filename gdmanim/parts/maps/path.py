"""A descent drawn on a map: its arrows, its trail, the ball and the landmarks."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdcore import Outcome, Trajectory, outcome_of
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Arrows, Ball, Dots, Ink, Lines, Mark, circle, runs
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.derived import derived
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.placing import along, beside
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase
from gdplan.look import Role

SHORTEST_ARROW = 30  # pixels; shorter steps merge into the trail
MOST_ARROWS = 80


def minimum_marks(centres: Array) -> Iterator[Mark]:
    """A sight, which a ball that arrives sits inside."""
    for centre in np.reshape(centres, (-1, 2)):
        spokes = centre + np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])[:, None] * np.array([[19], [27]])
        yield Lines([circle(centre, 19), *spokes], Role.INK, 3, halo=1.5, tag="minimum")
        yield Dots(centre, 4, Role.INK)


def minimum_sight(chart: MapChart, point: Array) -> Part:
    """Hidden at first."""
    return fixed(*minimum_marks(chart.axes.pixels(point))).hidden()


def landmark_marks(axes: Axes, trajectory: Trajectory, *others: Trajectory) -> Part:
    def draw() -> Iterator[Mark]:
        for start in dict.fromkeys(tuple(each.params[0]) for each in (trajectory, *others)):
            yield Dots(axes.pixels(start), 8, Role.INK, Role.BACKGROUND, tag="start")
        yield from minimum_marks(axes.pixels(trajectory.objective.lowest_points))

    return Part(draw, clip=axes.box)


def exit_marks(path: Array, ink: Ink = Role.LOSS) -> Iterator[Mark]:
    """An arrow in the ball's colour, where the path leaves the picture."""
    way = path[-1] - path[-min(len(path), 3)]
    way = way / np.linalg.norm(way) if way.any() else np.array([0.0, -1.0])
    yield Arrows(np.array([path[-1] - 64 * way, path[-1]]), ink, 9, halo=2, tag="exit")


def spaced(points: Array, gap: float) -> Array:
    """The leading points that stand clear of their predecessors."""
    apart = np.linalg.norm(np.diff(points, axis=0), axis=1) >= gap
    return points[: 1 + min(int(np.logical_and.accumulate(apart).sum()), MOST_ARROWS)]


class MapPath(Part):
    def __init__(
        self,
        axes: Axes,
        route: Route,
        playhead: Playhead,
        arrow_steps: np.ndarray,
        ink: Ink = Role.INK,
        weight: float = 1.0,
    ) -> None:
        super().__init__()
        self.weight, self.ball_ink = weight, Role.LOSS if ink is Role.INK else ink
        self.axes, self.route, self.playhead, self.ink = axes, route, playhead, ink
        self.arrow_steps = arrow_steps[: MOST_ARROWS + 1].astype(float)
        length = np.linalg.norm(np.diff(axes.pixels(route.points[route.inside], axes.windows[0]), axis=0), axis=1).sum()
        boldest = 4 if playhead.trajectory.method.batches else 7  # a jitter or a long zigzag would be a blot
        self.boldness = weight * float(np.interp(length, [2500, 9000], [boldest, 3]))
        self.trail = Part(self._draw_trail, clip=axes.box)
        self.ball = Part(self._draw_ball, clip=axes.box.padded(20))
        self.add(self.trail, self.ball)

    @property
    def reached(self) -> float:
        return derived(self.playhead, lambda step: min(step, float(self.route.steps[-1])))

    def _draw_trail(self) -> Iterator[Mark]:
        trajectory, reached, count = (self.playhead.trajectory, self.reached, self.route.count_until(self.reached))
        if not reached:
            return
        trail = self.axes.pixels(np.vstack([self.route.points[:count], trajectory.at(reached)]))
        near = self.axes.box.padded(200).holds(trail)
        near[1:] |= near[:-1].copy()
        near[:-1] |= near[1:].copy()
        planned = self.axes.pixels(trajectory.at(np.minimum(self.arrow_steps, self.route.steps[-1])))
        begun = self.arrow_steps[:-1] < reached
        tips = self.axes.pixels(trajectory.at(np.minimum(self.arrow_steps[1:], reached)))
        lengths = np.linalg.norm(np.diff(planned, axis=0), axis=1)
        ends = np.stack([planned[:-1], tips], axis=1)
        drawn = begun & (lengths >= SHORTEST_ARROW) & (np.abs(ends).max(axis=(1, 2), initial=0) < 5e4)
        # Bold where it stands for the path, and fine under the arrows, whose heads must show.
        arrowed = self.arrow_steps[int(np.logical_and.accumulate(lengths >= SHORTEST_ARROW).sum())]
        bold = np.append(self.route.steps[:count], reached) >= arrowed
        yield Lines(runs(trail, near), self.ink, min(3, self.boldness), halo=1, tag="trail")
        yield Lines(runs(trail, near & bold), self.ink, self.boldness)
        yield Arrows(ends[drawn], self.ink, max(self.boldness, 4.5 * self.weight), tag="arrows")

    def _draw_ball(self) -> Iterator[Mark]:
        route = self.route
        if route.leaves and derived(self.playhead, lambda step: step > route.steps[route.last_inside]):
            leaving = self.axes.pixels(route.points[: route.last_inside + 1])
            yield from exit_marks(leaving, self.ball_ink)
        elif self.axes.box.padded(2).holds(centre := self.axes.pixels(self.playhead.params)):
            yield Ball(centre, 15 if self.weight >= 1 else 12, self.ball_ink, tag="ball")


class Landmarks(Part):
    """Names for the start, the minimum and the way out. `marks_part` is what they name, for a lower layer."""

    def __init__(
        self, axes: Axes, trajectory: Trajectory, route: Route, labels: Mapping[str, Phrase], taken: Sequence[Box] = ()
    ) -> None:
        super().__init__(shown=False)
        start, best = trajectory.params[0], trajectory.objective.optimum.params
        self.marks_part = landmark_marks(axes, trajectory)
        self.way_out = Part(shown=False)
        places = {"start": start} | ({"minimum": best} if trajectory.objective.optimum.exists else {})
        if outcome_of(trajectory) == Outcome.LOCAL:
            places["local"] = trajectory.params[-1]
        if route.leaves:
            places["leaves"] = route.points[route.last_inside]
        trail = along([axes.pixels(route.points)])
        self.taken = [*taken, *(Box.centred(axes.pixels(point), 54, 54) for point in places.values())]
        for name, point in places.items():
            if axes.window.holds(point):
                ink = Role.LOSS if name == "leaves" else Role.INK
                mark = beside(
                    text(labels[name], SMALL),
                    axes.pixels(point),
                    axes.box,
                    distance=42,
                    points=trail,
                    boxes=self.taken,
                    ink=ink,
                )
                self.taken.append(mark.box.padded(10))
                (self.way_out if name in ("leaves", "local") else self).add(fixed(mark))
        self.add(self.way_out)
