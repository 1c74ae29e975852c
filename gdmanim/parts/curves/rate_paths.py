"""What the scene on learning rates adds to a map or to a curve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdcore import Trajectory
from gdcore.arrays import Array
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import TITLE
from gdmanim.engine.marks import Arrows, Ball, Dots, Ink, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.curves.hops import hops_of
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.curves.steepest_cut import WIDTH, landings
from gdmanim.parts.maps.chart import MapChart
from gdmanim.parts.maps.path import MapPath
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.language.phrases import Phrase, words
from gdplan.look import Role

Ground = MapChart | SlicePlot


def path_of(ground: Ground, playhead: Playhead, ink: Ink) -> Part:
    if isinstance(ground, SlicePlot):
        return hops_of(ground, playhead, ink)
    route = Route.of(playhead.trajectory, ground.axes.windows[0])
    return MapPath(ground.axes, route, playhead, np.arange(playhead.trajectory.steps + 1), ink, 1.1)


def first_step(ground: Ground, run: Trajectory, stretch: Dial, name: Phrase) -> Part:
    """An arrow the way that the first step goes, whose length is the rate's to set."""
    points = run.at(np.array([0.0, 1.0]))
    if isinstance(ground, SlicePlot):
        points = np.column_stack([points[:, 0], np.full(2, run.losses[0])])
    tail, tip = ground.axes.pixels(points, ground.axes.windows[0])
    way = 0.6 * ground.axes.box.height * (tip - tail) / (np.hypot(*(tip - tail)) or 1.0)
    aside = 60 * np.array([way[1], -way[0]]) / (np.hypot(*way) or 1.0) * (1 if way[0] >= 0 else -1)
    inner = ground.axes.box.padded(-40)

    def draw() -> Iterator[Mark]:
        opacity, place = min(1, 20 * stretch()), np.clip(tail + stretch() * way / 2 + aside, inner[:2], inner[2:])
        yield Arrows(np.array([tail, tail + stretch() * way]), Role.RATE, 9, opacity=opacity)
        yield replace(label(text(words("× ") + name, TITLE + 8), place), opacity=opacity)

    return Part(draw, clip=ground.axes.box)


def heading(ground: Ground, rate: Phrase, verdict: Phrase, ink: Ink) -> Part:
    """Large, in the row of the upper title. Its children are the rate, a question mark, and the verdict."""
    room = ground.axes.room
    left = ground.axes.titles[0].box.right + 40
    name = shortened(verdict, TITLE, room.width / 2, bold=True)
    written = text(rate, TITLE)
    left = max(left, min(ground.axes.box.centre[0] - written.width, room.right - name.width - written.width - 30))
    foot = room.top + 28
    after = left + written.width + 30, foot
    marks = (
        label(written, (left, foot), 0, 1),
        label(text(words("?"), TITLE, bold=True), after, 0, 1, ink),
        label(name, after, 0, 1, ink),
    )
    return Part(None, *(fixed(mark).hidden() for mark in marks))


def verdict_after_title(ground: Ground, verdict: Phrase, ink: Ink) -> Part:
    title = ground.axes.titles[0]
    left = title.box.right + 22
    name = shortened(verdict, title.text.size, ground.axes.room.right + 22 - left)
    return fixed(label(name, (left, ground.axes.room.top), 0, 0, ink))


def cut_line(ground: Ground, line: Array, share: Dial) -> Part:
    """The cut from above, with its ball, and where the steps land at this `share` of the limit."""
    bottom, ball = ground.axes.pixels(line)

    def draw() -> Iterator[Mark]:
        stops = bottom + np.outer(landings(2 * share())[1:], ball - bottom)
        yield Dots(stops, 10, Role.RATE, Role.BACKGROUND, tag="landings")
        yield Ball(ball, 16)

    cut = Lines([bottom + np.outer([-WIDTH, WIDTH], ball - bottom)], Role.LOSS, 5, halo=2, tag="cut")
    return Part(None, fixed(cut, clip=ground.axes.box), Part(draw, clip=ground.axes.box)).hidden()
