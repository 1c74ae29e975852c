"""What the opening card shows: a title, and a descent among bare contours."""

from collections.abc import Iterator

import numpy as np

from gdcore.landscape.field import Field
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Vignette, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import paragraph, text
from gdmanim.parts.maps.path import spaced
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, ramp_colours


class Backdrop(Part):
    def __init__(self, picture: Box, landscape: Landscape, playhead: Playhead, theme: Theme) -> None:
        self.window = window = landscape.window(picture.width / picture.height)
        field = Field.sample(landscape.objective, window, 121)
        levels = landscape.levels_in(field, 13)
        shades = ramp_colours(theme.surface_ramp, np.linspace(0.3, 1, len(levels)))
        route = Route.of(playhead.trajectory, window)

        def pixels(points: np.ndarray) -> np.ndarray:
            return picture.at(0, 1) + window.share(points) * (picture.width, -picture.height)

        def draw_path() -> Iterator[Mark]:
            trail = pixels(np.vstack([route.points[: route.count_until(playhead())], playhead.params]))
            yield Lines([trail], Role.INK, 5, halo=2)
            yield Dots(spaced(pixels(playhead.trajectory.params[: playhead.step + 1]), 18), 7, Role.INK)
            yield Ball(trail[-1], 20, opacity=float(picture.padded(-20).holds(trail[-1])))

        contours = [
            Lines([pixels(line) for line in field.contour(level)], tuple(shade), 3.5)
            for level, shade in zip(levels, shades, strict=True)
        ]
        super().__init__(None, fixed(*contours, Vignette(picture.padded(4), 170)), Part(draw_path, clip=picture))


def title_block(room: Box, heading: Phrase, about: Phrase) -> Part:
    for size in (104, 84, 68, 54, 42):
        title = text(heading, size, bold=True, width=room.width)
        if title.ink.height < 0.42 * room.height and title.ink.width <= room.width:
            break
    subject = paragraph(about, (44, 36), room.width, 5)
    top = room.centre[1] - (title.ink.height + subject.ink.height + 48) / 2
    first = label(title, (room.left, top), 0, 0)
    return fixed(first, label(subject, (room.left, first.box.bottom + 48), 0, 0, Role.MUTED))
