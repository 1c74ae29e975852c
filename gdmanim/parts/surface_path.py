"""A descent on the 3D surface: the ball, its trail, its shadow and the step arrow on the floor."""

from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Array, Mask
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.marks import Arrows, Ball, Dots, Ink, Lines, Mark, Shapes, circle, runs
from gdmanim.engine.part import Part
from gdmanim.parts.map_path import exit_marks, spaced
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.stage3d import Stage3D
from gdplan.geometry.route import Route, height_at
from gdplan.language.phrases import Phrase
from gdplan.look import Role

FAINT = 0.28  # the opacity of whatever the surface hides
BALL_RADIUS, DROP_HEIGHT = 17.0, 0.22


class SurfacePath(Part):
    def __init__(self, stage: Stage3D, route: Route, playhead: Playhead, leaves: Phrase, ink: Ink = Role.INK) -> None:
        super().__init__()
        self.stage, self.route, self.playhead, self.leaves, self.ink = stage, route, playhead, leaves, ink
        self.places = stage.on_surface(route.points, route.losses)
        self.ball_ink = Role.LOSS if ink is Role.INK else ink
        self.landed, self.aimed = Dial(), Dial()
        # Drawn twice: in full under the surface, which then hides what it should, and faintly over it.
        self.floor = Part(lambda: self._draw_floor(1.0), clip=stage.room).hidden()
        ghost = Part(lambda: self._draw_floor(FAINT), clip=stage.room)
        ghost.shown = self.floor.shown
        self.trail = Part(self._draw_trail, clip=stage.room)
        self.ball = Part(self._draw_ball).hidden()
        stage.under.add(self.floor)
        stage.over.add(ghost, self.trail)
        self.add(self.ball)

    def _here(self) -> Array | None:
        """The ball's place, or None while it is out of view."""
        route, step = self.route, self.playhead()
        if (
            step > route.steps[-1]
            or not route.inside[min(int(np.searchsorted(route.steps, step)), len(route.steps) - 1)]
        ):
            return None
        return self.stage.on_surface(self.playhead.params, height_at(self.playhead.trajectory, step))

    def _so_far(self) -> tuple[Array, Mask]:
        count, here = self.route.count_until(self.playhead()), self._here()
        places, inside = self.places[:count], self.route.inside[:count]
        return (places, inside) if here is None else (np.vstack([places, here]), np.append(inside, True))

    def _draw_trail(self) -> Iterator[Mark]:
        if not self.playhead():
            return
        places, inside = self._so_far()
        pixels, hidden = self.stage.lens(places), self.stage.hides_path(places)
        joined = np.convolve(hidden, [1, 1, 1])[1:-1] > 0
        yield Lines(runs(pixels, inside & joined), self.ink, 3.5, opacity=FAINT, tag="hidden-trail")
        yield Lines(runs(pixels, inside & ~hidden), self.ink, 4.5, halo=1.2, tag="trail")
        count = self.route.count_until(self.playhead())
        steps = np.flatnonzero((self.route.is_step & self.route.inside)[:count])
        marks = spaced(pixels[steps], 15)
        yield Dots(marks[~hidden[steps[: len(marks)]]], 5.5, self.ink, Role.BACKGROUND, tag="step-marks")

    def _draw_floor(self, opacity: float) -> Iterator[Mark]:
        stage, lens, here = self.stage, self.stage.lens, self._here()
        places, inside = self._so_far()
        yield Lines(
            runs(lens(places * (1, 1, 0)), inside),
            self.ink,
            2.5,
            dash=() if opacity == 1 else (2, 9),
            opacity=0.8 * max(opacity, 0.5),
            tag="floor-trail",
        )
        if here is None:
            return
        plumb = lens(np.array([here, here * (1, 1, 0)]))
        yield Lines([plumb], Role.LOSS, 3.5, opacity=max(opacity, 0.45), tag="drop")
        yield Shapes(
            [circle(plumb[1], 15, np.sin(lens.viewpoint.elevation))],
            Role.LOSS,
            opacity=max(opacity, 0.45),
            tag="shadow",
        )
        trajectory, step = self.playhead.trajectory, self.playhead.taking
        if self.aimed() and step < trajectory.steps:
            tail, tip = trajectory.params[step : step + 2]
            tip = tail + (tip - tail) * self.aimed() * stage.terrain.window.share_inside(tail, tip)
            ends = lens(stage.terrain.place(np.array([tail, tip]), 0.0))
            visible = phase(float(np.linalg.norm(ends[1] - ends[0])), 6, 14)
            yield Arrows(ends, self.ink, 7, opacity=max(opacity, 0.6) * visible, tag="step-arrow")

    def _draw_ball(self) -> Iterator[Mark]:
        stage, route, here = self.stage, self.route, self._here()
        if here is not None:
            raised = here + np.array([0, 0, DROP_HEIGHT * (1 - self.landed())])
            centre = np.maximum(stage.lens(raised), (0, stage.room.top))
            radius = BALL_RADIUS * (1 + 0.3 * stage.closeness())
            yield Ball(centre, radius, self.ball_ink, opacity=0.45 if stage.hides(raised[None])[0] else 1, tag="ball")
        elif route.leaves and self.playhead() > route.steps[route.last_inside]:
            leaving = stage.lens(self.places[: route.last_inside + 1])
            yield from exit_marks(leaving, self.ball_ink)
            if self.leaves:
                yield stage.name_point(self.leaves, leaving[-1], leaving, Role.LOSS)
