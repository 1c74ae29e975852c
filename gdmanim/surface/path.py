"""A descent on the surface: the ball, its shadow and its trail."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from gdcore.arrays import Array, Mask
from gdmanim.engine.dial import Dial
from gdmanim.engine.marks import Ball, Dots, Ink, Lines, Mark, runs
from gdmanim.engine.part import Part
from gdmanim.parts.maps.path import exit_marks, spaced
from gdmanim.surface.blot import Blot
from gdmanim.surface.stage import FAINT, Stage3D
from gdplan.geometry.route import Route
from gdplan.geometry.surface.terrain import Terrain
from gdplan.look import Role

BALL_RADIUS = 21.0  # pixels


class SurfacePath(Part):
    """The route's own losses are its heights, except on ground that shifts, where it lies on the present ground.

    A ball that `hovers` is tied by a line to the ground under or over it.
    """

    def __init__(self, stage: Stage3D, route: Route, step: Dial, ink: Ink = Role.INK, *, hovers: bool = False) -> None:
        super().__init__()
        self.stage, self.route, self.step, self.ink, self.hovers = stage, route, step, ink, hovers
        self.ball_ink = Role.LOSS if ink is Role.INK else ink
        self._places = lru_cache(maxsize=1)(self._places_on)
        self._hidden = lru_cache(maxsize=1)(lambda ground, viewpoint: stage.hides(self._places(ground)))
        self.trail, self.ball = Part(self._draw_trail), Part(self._draw_ball)
        self.add(self.trail, self.ball)

    @property
    def places(self) -> Array:
        return self._places(self.stage.ground)

    @property
    def has_left(self) -> bool:
        return self.route.leaves and self.step() > self.route.steps[self.route.last_inside]

    def here(self) -> Array | None:
        """The place that the ball rests on, or None while it is out of view."""
        route, step = self.route, self.step()
        if self.has_left or not route.inside[min(int(np.searchsorted(route.steps, step)), len(route.steps) - 1)]:
            return None
        return self.at(step)

    def _places_on(self, ground: Terrain) -> Array:
        if self.stage.terrain.keys:
            return ground.on_ground(self.route.points)
        return self.stage.on_surface(self.route.points, self.route.losses)

    def at(self, step: float) -> Array:
        return np.array([np.interp(step, self.route.steps, column) for column in self.places.T])

    def radius(self) -> float:
        rig = self.stage.rig
        size = min(max(rig.whole_room.width / 1100, 0.65), 1.0 if self.ink is Role.INK else 0.8)
        return BALL_RADIUS * size * (1 + 0.35 * rig.closeness())

    def centre(self, place: Array) -> Array:
        """One radius out from the ground, along its normal."""
        stage = self.stage
        normal = np.zeros(3) if self.hovers else stage.ground.normal_under(place)
        return stage.pixels(place) + self.radius() * (stage.lens.viewpoint.axes[:2] @ normal) * (1, -1)

    def _draw_trail(self) -> Iterator[Mark]:
        stage, route = self.stage, self.route
        if self.step() <= 0:
            return
        count, here = route.count_until(self.step()), self.here()
        places, inside = self.places[:count], route.inside[:count]
        if stage.terrain.keys:  # the ground has moved on, and where the path began may now be over the rim
            inside = inside & (stage.ground.share_under(places) <= 1)
        hidden: Mask = self._hidden(stage.ground, stage.lens.viewpoint)[:count] & (not self.hovers)
        if here is not None:
            places, inside, hidden = np.vstack([places, here]), np.append(inside, True), np.append(hidden, hidden[-1])
        pixels = stage.pixels(places)
        # A long, tangled path in a bold line would be a blot.
        width = float(np.clip(6.5 * np.sqrt(2.0 / max(self._length, 1e-9)), 3, 6.5))
        if self.hovers:
            under = stage.pixels(stage.ground.on_ground(route.points[:count]))
            yield Lines(runs(under, inside[:count]), self.ink, 3, dash=(1, 9), opacity=0.8, tag="ground-trail")
        joined = np.convolve(hidden, [1, 1, 1])[1:-1] > 0
        yield Lines(runs(pixels, inside & joined), self.ink, 0.8 * width, opacity=FAINT, tag="hidden-trail")
        yield Lines(runs(pixels, inside & ~hidden), self.ink, width, halo=1.2, tag="trail")
        steps = np.flatnonzero(route.is_step[:count] & inside[:count])
        marks = spaced(pixels[steps], 3.2 * width)
        yield Dots(marks[~hidden[steps[: len(marks)]]], 1.2 * width, self.ink, Role.BACKGROUND, tag="step-marks")

    @cached_property
    def _length(self) -> float:
        ground = self.stage.terrain.place(self.route.points[self.route.inside], 0.0)
        return float(np.linalg.norm(np.diff(ground, axis=0), axis=1).sum())

    def _draw_ball(self) -> Iterator[Mark]:
        stage, here = self.stage, self.here()
        if here is not None:
            yield from self.ball_marks(here)
        elif self.has_left:
            yield from exit_marks(stage.pixels(self.places[: self.route.last_inside + 1]), self.ball_ink)

    def ball_marks(self, here: Array, over_ground: bool = True) -> Iterator[Mark]:
        stage, radius, foot = self.stage, self.radius(), here.copy()
        foot[2] = stage.terrain.height(stage.terrain.loss_at(stage.ground.share_under(here)))
        centre = self.centre(here)
        hidden = over_ground and not self.hovers and stage.hides(here[None])[0]
        if over_ground and np.isfinite(foot[2]) and not hidden:
            shadow, middle = stage.disc(foot, 1.7 * radius), stage.pixels(foot)
            darkness = 0.35 if stage.theme.is_light else 0.7
            # Down and to the right of a ball that rests there, even on a wall that leans over it.
            cast = np.array([0.3 * radius, 0.2 * radius + max(self.centre(foot)[1] - middle[1], 0)])
            yield Blot(shadow + cast, opacity=darkness, tag="shadow")
            if self.hovers:
                yield Lines([np.array([middle, centre])], self.ball_ink, 4, halo=1, tag="tie")
                yield Dots(middle, 6, self.ball_ink, Role.BACKGROUND)
        yield Ball(centre, radius, self.ball_ink, opacity=0.5 if hidden else 1, tag="ball")


def path_on(stage: Stage3D) -> SurfacePath:
    """The first path that has been attached to it."""
    return next(part for part in stage.attached if isinstance(part, SurfacePath))
