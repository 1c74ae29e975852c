"""A pair of axes with round ticks, whose view can glide from one window to another."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from gdcore import Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import SMALL, TICK
from gdmanim.engine.marks import Lines, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import LINE_PITCH, Text, digits, name_within
from gdmanim.parts.writing.blocks import name_over
from gdplan.language.numerals import ticks
from gdplan.language.phrases import Phrase, plain
from gdplan.look import Role

TITLE_ROOM, TICK_ROOM, TICK_LENGTH = 46, 42, 7
TALLEST_WORD = 0.95  # above the baseline, as a share of the font's size
Ticks = dict[float, str]


def ticks_along(span: tuple[float, float], length: float, *, whole: bool = False, gap: float = 44) -> Ticks:
    """As many as fit side by side. They close up where there would be only one, which is no scale."""

    def spare(found: Ticks) -> float:
        return length * np.ptp(list(found)[:2]) / (span[1] - span[0]) - widest(found) if len(found) > 1 else -np.inf

    usual = max(2, min(9, int(length / 90)))
    for counts, least in ((range(usual, 1, -1), gap), (range(2, usual + 4), 16)):
        for most in counts:
            if spare(found := ticks(*span, most, whole=whole)) >= least:
                return found
    return dict([*ticks(*span, 2, whole=whole).items()][:1])


def ticks_up(span: tuple[float, float], length: float) -> Ticks:
    """At least two where they can stand clear of each other: one number is no scale."""
    counts = range(max(3, min(8, int(length / 70))), max(4, int(length / 30) + 1))
    return next((found for most in counts if len(found := ticks(*span, most)) > 1), ticks(*span, 3))


def widest(found: Ticks) -> float:
    return max((digits(content, TICK).width for content in found.values()), default=0)


class Axes(Part):
    """Fills `room` with a plot and its labels. `windows` are the views that `zoom_to` visits.

    `above` is the width to keep free beside the y title, and the height under it.
    """

    def __init__(
        self,
        room: Box,
        windows: Sequence[Window],
        x_title: Phrase,
        y_title: Phrase,
        *,
        y_ticks: Sequence[Ticks] | None = None,
        whole_x: bool = False,
        grid: bool = True,
        gutter: float | None = None,
        above: tuple[float, float] = (0, 0),
    ) -> None:
        super().__init__(self._draw)
        self.room, self.windows, self.grid = room, windows, grid
        self.view = Dial()
        self.subject = plain(x_title)  # enough to tell what it is a plot of
        across, up = (
            self._title(title, width) for title, width in ((x_title, room.width), (y_title, room.width - above[0]))
        )
        under, over = (LINE_PITCH * SMALL * (title.lines - 1) for title in (across, up))
        # A symbol with a raised index is taller than any word.
        taller_across, taller_up = (max(0.0, -title.ink.top - TALLEST_WORD * SMALL) for title in (across, up))
        plot = room.inset(
            top=TITLE_ROOM + above[1] + over + 2 * taller_up,
            bottom=TICK_ROOM + (TITLE_ROOM - 8 + under + 2 * taller_across if x_title else 0),
        )
        self.y_ticks = y_ticks or [ticks_up(window.span(1), plot.height) for window in windows]
        self.gutter = gutter or max(map(widest, self.y_ticks)) + 16
        self.box = Box(*map(round, plot.inset(left=self.gutter)))
        self.x_ticks = [ticks_along(window.span(0), self.box.width, whole=whole_x) for window in windows]
        middle = min(self.box.centre[0], room.right - across.width / 2)
        self.titles = (
            label(up, (room.left, room.top + taller_up), 0, 0),
            label(across, (middle, room.bottom - 6 - under), 0.5, 1),
        )

    def _title(self, phrase: Phrase, width: float) -> Text:
        """A tall plot gives a long name a second line."""
        return name_over(2, phrase, SMALL, width) if self.room.height > 440 else name_within(phrase, SMALL, width)

    @property
    def window(self) -> Window:
        index, share = divmod(self.view(), 1)
        here = self.windows[int(index)]
        return here.toward(self.windows[int(index) + 1], share) if share else here

    def zoom_to(self, index: int, seconds: float = 1.4) -> Animation:
        return self.view.to(index, seconds)

    def presence(self, index: int) -> float:
        """1 in that view, fading to 0 half-way to its neighbours."""
        return 1 - phase(abs(self.view() - index), 0.2, 0.5)

    def pixels(self, points: ArrayLike, window: Window | None = None) -> Array:
        box = self.box
        return (window or self.window).share(points) * (box.width, -box.height) + (box.left, box.bottom)

    def _draw(self) -> Iterator[Mark]:
        box, index = self.box, round(self.view())
        opacity = self.presence(index)
        for axis, found in enumerate((self.x_ticks[index], self.y_ticks[index])):
            values = np.array(list(found))
            places = np.round(self.pixels(np.column_stack([values, values]))[:, axis])
            for place, content in zip(places.tolist(), found.values(), strict=True):
                if box[axis] - 1 <= place <= box[axis + 2] + 1:
                    yield from self._tick(axis, place, content, opacity)
        yield Lines([box.corners[[0, 3, 2]]], Role.RULE, 2)
        yield from self.titles

    def _tick(self, axis: int, place: float, content: str, opacity: float) -> Iterator[Mark]:
        box, number = self.box, digits(content, TICK)
        if axis == 0:
            foot, far, outward = np.array([place, box.bottom]), (place, box.top), np.array([0, 1])
            middle = min(place, self.room.right + 14 - number.width / 2)
            name = label(number, (middle, box.bottom + 18), 0.5, 0, Role.MUTED, kind="tick", opacity=opacity)
        else:
            foot, far, outward = np.array([box.left, place]), (box.right, place), np.array([-1, 0])
            name = label(number, (box.left - 14, place), 1, 0.5, Role.MUTED, kind="tick", opacity=opacity)
        if self.grid:
            yield Lines([np.array([foot, far])], Role.GRID, 2, opacity=opacity)
        yield Lines([np.array([foot, foot + TICK_LENGTH * outward])], Role.RULE, 2, opacity=opacity)
        yield name


def shaped_axes(
    room: Box, titles: Sequence[Phrase], windows_for: Callable[[Box], Sequence[Window]], ticked: int | None = None
) -> Axes:
    """For a map, whose windows follow the plot's shape, which follows the tick labels of the first `ticked` of them."""
    gutter, windows = 16.0, windows_for(room)
    while True:
        windows = windows_for(Axes(room, windows, titles[0], titles[1], gutter=gutter).box)
        if (needed := Axes(room, windows[:ticked], titles[0], titles[1]).gutter) <= gutter:
            return Axes(room, windows, titles[0], titles[1], grid=False, gutter=gutter)
        gutter = needed
