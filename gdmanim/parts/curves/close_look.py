"""What is drawn on a loss curve to explain one step: tries, a choice of ways, and the tangent's triangle."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import NUMBER, SMALL, TITLE
from gdmanim.engine.marks import Arrows, Dots, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.curves.slice_plot import SlicePlot
from gdmanim.parts.derived import derived, phase_of
from gdmanim.parts.writing.blocks import formula_lines
from gdplan.language.phrases import Formula, Phrase, words
from gdplan.look import Role

TRIES = 10


def hollow(plot: SlicePlot) -> Box:
    """The free room at the top, between the walls."""
    box, window = plot.axes.box, plot.axes.windows[0]
    curve = loss_slice(plot.objective, plot.playhead.trajectory.params[0], plot.axis, window.span(0))
    pixels = plot.axes.pixels(curve, window)
    clear = pixels[pixels[:, 1] > box.top + 0.34 * box.height, 0]
    middle = np.clip((clear.min() + clear.max()) / 2, box.left + 0.3 * box.width, box.right - 0.3 * box.width)
    return Box(middle - 0.3 * box.width, box.top + 14, middle + 0.3 * box.width, box.top + 0.34 * box.height)


def tries(plot: SlicePlot, counted: Dial, cells: Sequence[Phrase]) -> Part:
    """Ten values tried as `counted` goes to 1, and a line of the table for each whole number that it reaches."""
    window, room = plot.axes.windows[0], hollow(plot)
    span = window.low[0] + window.size[0] * np.array([0.08, 0.92])
    points = loss_slice(plot.objective, plot.playhead.trajectory.params[0], plot.axis, tuple(span), 10 * TRIES - 9)
    points = points[::10]

    def draw() -> Iterator[Mark]:
        dots = plot.axes.pixels(points[: int(derived(counted, lambda at: round(TRIES * min(at, 1))))], window)
        yield Dots(dots[plot.axes.box.holds(dots)], 9, Role.INK, Role.BACKGROUND, tag="tries")
        for line, (size, count) in enumerate(zip(cells[::2], cells[1::2], strict=True)):
            middle, opacity = room.at(0.5, 0) + np.array([0, 50 + 72 * line]), phase_of(counted, line + 0.7, line + 1)
            yield label(text(size, TITLE), middle - (24, 0), 1, ink=Role.MUTED, plate=True, opacity=opacity)
            yield label(text(count, TITLE), middle + np.array([24, 0]), 0, plate=True, opacity=opacity)

    return Part(draw)


def either_way(plot: SlicePlot) -> Part:
    """An arrow to each side of the ball, with a question mark."""

    def draw() -> Iterator[Mark]:
        ball, box = plot.pixel_of(plot.playhead.params), plot.axes.box
        reach = np.clip(min(ball[0] - box.left, box.right - ball[0]) - 56, 70, 230)
        for side in (-1, 1) if box.padded(-120, 0).holds(ball) else ():
            ends = ball + np.outer([26, reach], (side, 0))
            yield Arrows(ends, plot.role, 9)
            yield label(text(words("?"), 64, bold=True), ends[1] + (36 * side, 0), ink=plot.role)

    return Part(draw, shown=False)


def felt(plot: SlicePlot, labels: Mapping[str, Phrase]) -> Part:
    """In the close view, over the ball: the one number that the descent has to go by."""
    written = text(labels["felt"] + words(" = ") + labels["steepness_is"], 64, width=0.8 * plot.axes.box.width)
    return fixed(label(written, plot.axes.box.centre - (0, 140), plate=True)).hidden()


def triangle(plot: SlicePlot, sides: Array, labels: Mapping[str, Phrase]) -> Part:
    """In the close view: a run from the ball, the tangent's rise over it, and their ratio."""
    window = plot.axes.windows[1]
    ball, corner, end = plot.axes.pixels(window.centre + sides * np.array([[0, 0], [1, 0], [1, 1]]), window)
    falls = sides[1] < 0
    ratio = text(labels["steepness"] + words(" = ") + labels["steepness_is"], TITLE, width=plot.axes.box.width / 2 - 60)
    return fixed(
        Lines([np.array([ball + np.array([20, 0]), corner])], plot.role, 5, tag="run"),
        Lines([np.array([corner, end])], Role.LOSS, 5, dash=(10, 11), tag="rise"),
        label(text(labels["run"], NUMBER), ((ball + corner) / 2) + (16, -40 if falls else 40), plate=True),
        label(text(labels["rise"], NUMBER), (corner + end) / 2 + np.array([24, -22]), 0, plate=True),
        label(text(labels["on_tangent"], SMALL), (corner + end) / 2 + np.array([24, 28]), 0, ink=Role.MUTED),
        label(ratio, ball + np.array([-30, 130 if falls else -170]), 1, plate=True),
    ).hidden()


def rule_in_hollow(plot: SlicePlot, rule: Formula, first_step: Formula) -> Part:
    """Its children are the rule, and under it the first step in numbers."""
    room = hollow(plot)
    above = formula_lines(room, [rule], 56, (0.5, 0))
    below = formula_lines(room._replace(top=above.extent.bottom + 22), [first_step], 46, (0.5, 0))
    return Part(None, above.hidden(), below.hidden())


def tighter_curve(plot: SlicePlot, points: Array, name: Phrase) -> Part:
    curve, box = plot.axes.pixels(points, plot.axes.windows[0]), plot.axes.box
    place = curve[len(curve) // 2, 0], box.top + 0.3 * box.height
    return fixed(
        Lines([curve], Role.MUTED, 4, dash=(10, 11), tag="tighter"),
        label(text(name, SMALL), place, ink=Role.MUTED, plate=True),
        clip=box,
    ).hidden()
