"""What the opening card shows: a title, and a descent on bare ground or through bare rows."""

from collections.abc import Iterator

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdcore.landscape.field import Field
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Shapes, Vignette, label, runs
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import paragraph, text
from gdmanim.parts.maps.path import spaced
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.rows.boundary import BoundaryPlot
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.plots.chart import part_way
from gdplan.geometry.route import Route, height_at
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, mix, ramp_colours
from gdplan.plans.title import Bending, Sorting


class Backdrop(Part):
    """Contours with the path across them; for one parameter, the curve with the ball on it."""

    def __init__(self, picture: Box, landscape: Landscape, playhead: Playhead, theme: Theme) -> None:
        self.picture, self.playhead, trajectory = picture, playhead, playhead.trajectory
        lone = landscape.objective.size == 1
        #: Over the parameters, and as drawn.
        self.window = landscape.core if lone else landscape.window(picture.width / picture.height)
        self.view = Window.around(landscape.profile().grid(2).reshape(-1, 2), 0.1) if lone else self.window
        self.route = Route.of(trajectory, self.window)
        ground = self._curve(landscape, theme) if lone else self._contours(landscape, theme)
        super().__init__(
            None, fixed(*ground, Vignette(picture.padded(4), 150), clip=picture), Part(self._draw_path, clip=picture)
        )

    def _pixels(self, points: Array, losses: Array | None = None) -> Array:
        places = np.column_stack([points, losses]) if points.shape[1] == 1 and losses is not None else points
        return self.picture.at(0, 1) + self.view.share(places) * (self.picture.width, -self.picture.height)

    def _contours(self, landscape: Landscape, theme: Theme) -> Iterator[Mark]:
        field = Field.sample(landscape.objective, self.window, 121)
        levels = landscape.levels_in(field, 13)
        shades = ramp_colours(theme.surface_ramp, np.linspace(0.3, 1, len(levels)))
        glow = theme.surface_ramp[3 if theme.is_light else 1]
        for level in levels[:-2]:
            yield Shapes([self._pixels(ring) for ring in field.region_below(level)], glow, holes=True, opacity=0.05)
        for level, shade in zip(levels, shades, strict=True):
            ink = mix(tuple(shade), theme[Role.INK], 0.25 if theme.is_light else 0.0)
            yield Lines([self._pixels(line) for line in field.contour(level)], ink, 3.5)

    def _curve(self, landscape: Landscape, theme: Theme) -> Iterator[Mark]:
        points = np.linspace(*self.view.span(0), 400)[:, None]
        pixels = self._pixels(points, landscape.objective.value(points))
        paths, floor = runs(pixels, np.isfinite(pixels[:, 1])), self.picture.bottom
        under = [np.vstack([path, (path[-1, 0], floor), (path[0, 0], floor)]) for path in paths]
        yield Shapes(under, theme.surface_ramp[2], opacity=0.2)
        yield Lines(paths, theme.surface_ramp[-1 if theme.is_light else 3], 7, tag="ground")

    def _draw_path(self) -> Iterator[Mark]:
        route, trajectory, now = self.route, self.playhead.trajectory, self.playhead()
        passed, stops = route.count_until(now), slice(int(min(now, route.steps[-1])) + 1)
        trail = self._pixels(route.points[:passed], route.losses[:passed])
        if now <= route.steps[-1]:
            trail = np.vstack([trail, self._pixels(self.playhead.params[None], height_at(trajectory, np.array([now])))])
        yield Lines([trail], Role.INK, 5, halo=2)
        yield Dots(spaced(self._pixels(trajectory.params[stops], trajectory.losses[stops]), 18), 7, Role.INK)
        if now <= route.steps[-1] and self.picture.padded(-20).holds(trail[-1]):
            yield Ball(trail[-1], 20, tag="ball")


def bending_curve(picture: Box, bending: Bending, stage: Dial) -> Part:
    window = Window.around(bending.dots, 0.12)

    def pixels(points: Array) -> Array:
        return picture.at(0, 1) + window.share(points) * (picture.width, -picture.height)

    def draw() -> Iterator[Mark]:
        curve = np.column_stack([bending.x, part_way(bending.curves, stage())])
        yield Lines([pixels(curve)], Role.PREDICTION, 8, tag="line")
        yield Dots(pixels(bending.dots), 13 if len(bending.dots) < 40 else 7, Role.INK, Role.BACKGROUND, tag="rows")

    return Part(draw, clip=picture)


def turning_boundary(picture: Box, sorting: Sorting, stage: Dial) -> Part:
    plot = BoundaryPlot(picture, sorting.scatter, lambda: part_way(sorting.params, stage()), ruler=False)
    plot.axes.hidden()
    plot.errors.hidden()
    plot.held_out.hidden()
    plot.behind.add(fixed(Vignette(plot.axes.box.padded(4), 110), clip=plot.axes.box.padded(2)))
    return plot


def title_block(room: Box, heading: Phrase, about: Phrase) -> Part:
    for size in (104, 84, 68, 54, 42):
        title = text(heading, size, bold=True, width=room.width)
        if title.ink.height < 0.42 * room.height and title.ink.width <= room.width:
            break
    lines = -(-text(about, 44).width // room.width)
    even = min(room.width, text(about, 44).width / lines + 110)  # so that no word is left alone on the last line
    subject = paragraph(about, (44, 36), even, 5)
    top = room.centre[1] - (title.ink.height + subject.ink.height + 48) / 2
    first = label(title, (room.left, top), 0, 0)
    return fixed(first, label(subject, (room.left, first.box.bottom + 48), 0, 0, Role.MUTED))
