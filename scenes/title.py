"""The opening card."""

from collections.abc import Iterator

import numpy as np

from gdcore.landscape.field import Field
from gdmanim.engine.box import Box
from gdmanim.engine.dial import pause
from gdmanim.engine.marks import Ball, Dots, Lines, Mark, Vignette, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import paragraph, text
from gdmanim.parts.map_path import spaced
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.look import Role, ramp_colours
from gdplan.plans.title import TitlePlan


class TitleCard(LectureScene[TitlePlan]):
    def construct(self) -> None:
        plan = self.plan
        words_room, picture = self.layout.body._replace(top=30).columns(0.52, 0.48, gap=10)
        picture = picture.inset(right=-30)
        window = plan.landscape.window(picture.width / picture.height)
        field = Field.sample(plan.landscape.objective, window, 121)
        levels = plan.landscape.levels_in(field, 13)
        shades = ramp_colours(self.look.theme.surface_ramp, np.linspace(0.3, 1, len(levels)))
        route, playhead = Route.of(plan.trajectory, window), Playhead(plan.trajectory)

        def pixels(points: np.ndarray) -> np.ndarray:
            return picture.at(0, 1) + window.share(points) * (picture.width, -picture.height)

        def draw_path() -> Iterator[Mark]:
            trail = pixels(np.vstack([route.points[: route.count_until(playhead())], playhead.params]))
            yield Lines([trail], Role.INK, 5, halo=2)
            yield Dots(spaced(pixels(plan.trajectory.params[: playhead.step + 1]), 18), 7, Role.INK)
            yield Ball(trail[-1], 20, opacity=float(picture.padded(-20).holds(trail[-1])))

        contours = [
            Lines([pixels(line) for line in field.contour(level)], tuple(shade), 3.5)
            for level, shade in zip(levels, shades, strict=True)
        ]
        self.heading.hidden()
        self.add(
            fixed(*contours, Vignette(picture.padded(4), 170)), Part(draw_path, clip=picture), self._words(words_room)
        )
        self.beat("welcome", pause(0.4), playhead.fast_forward(window, 4.0))

    def _words(self, room: Box) -> Part:
        room = room.inset(left=30)
        for size in (104, 84, 68, 54, 42):
            title = text(self.plan.frame.title, size, bold=True, width=room.width)
            if title.ink.height < 0.42 * room.height and title.ink.width <= room.width:
                break
        subject = paragraph(self.labels["subject"], (44, 36), room.width, 5)
        top = room.centre[1] - (title.ink.height + subject.ink.height + 48) / 2
        first = label(title, (room.left, top), 0, 0)
        return fixed(first, label(subject, (room.left, first.box.bottom + 48), 0, 0, Role.MUTED))
