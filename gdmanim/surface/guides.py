"""What a lecture puts on and around the surface: a probe, the data, the rule, and shade for words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Unpack

import cairo
import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause
from gdmanim.engine.layout import BODY, Layout
from gdmanim.engine.marks import Dots, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.staging import rooms_for
from gdmanim.engine.view import View, Wording
from gdmanim.fit_plot import FitPlot
from gdmanim.parts.writing.blocks import formulas_in
from gdmanim.parts.writing.flow import extent, flow, placed
from gdmanim.surface.path import path_on
from gdmanim.surface.stage import Stage3D
from gdplan.explainers.explainer import Definition
from gdplan.geometry.scatter import Scatter
from gdplan.language.phrases import Phrase, number, words
from gdplan.look import Role, Theme
from gdplan.panel import Descent

WIDEST_RULE, TALLEST_DATA = 500, 496  # a taller plot takes a second ruler, which a narrow one has no room for


class Rooms(NamedTuple):
    """The surface has the `whole` room, or keeps `beside` what stands `aside`."""

    whole: Box
    beside: Box
    aside: Box

    @classmethod
    def of(cls, layout: Layout, numbers: Sequence[View]) -> "Rooms":
        hero: View = View(room=layout.body)
        body = rooms_for(layout, hero, {"numbers": numbers})[hero]
        width = round(max(400, 0.245 * layout.frame.width))
        aside = Box.centred((body.right - width / 2, body.centre[1]), width, min(TALLEST_DATA, body.height))
        whole = body.padded(30, 0)  # the tip of a rim needs less margin than text
        return cls(whole, whole._replace(right=aside.left - 24), Box(*map(round, aside)))


class Probe(Part):
    """The ball before its descent, which walks between `stops` over its place on the floor.

    `lifted` takes it from the ground to the path's own start, which may lie above.
    """

    def __init__(self, stage: Stage3D, stops: Array) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.stops, self.reached, self.lifted = stage, stops, Dial(), Dial()

    def among(self, values: Array) -> Array:
        """From a row for each stop, the row for where it has got to."""
        return np.array([np.interp(self.reached(), range(len(values)), column) for column in values.T])

    def tour(self, seconds: float = 1.0) -> Animation:
        stops = range(1, len(self.stops))
        return in_turn(*(move for stop in stops for move in (pause(0.2), self.reached.to(stop, seconds))))

    def _draw(self) -> Iterator[Mark]:
        stage, path = self.stage, path_on(self.stage)
        if not path.route.inside[0]:
            return
        place = np.nan_to_num(stage.ground.on_ground(self.among(self.stops)))
        ends = stage.pixels(np.array([place * (1, 1, 0), place]))
        yield Lines([ends], Role.INK, 3, dash=(1, 10), opacity=0.8)
        yield Dots(ends[0], 6, Role.INK, opacity=0.8)
        yield from path.ball_marks(place + self.lifted() * (path.places[0] - place), stage.swept() > 0)


def subject_view(
    subject: Scatter | Definition, notes: Sequence[Phrase], params: Callable[[], Array], **wording: Unpack[Wording]
) -> View:
    """The data with the fit of `params`, or a function's formula."""
    if isinstance(subject, Scatter):
        plot = FitPlot(subject, params, **wording)
        plot.notes = tuple(notes)
        return plot
    return View(
        lambda room, _: formulas_in(room, subject.pieces, 48, 0.25), room=wording["room"], theme=wording["theme"]
    )


def rule_card(aside: Box, descent: Descent, rate: Phrase, theme: Theme) -> View:
    """The update rule and its rate, one line under another. A long rule reaches out of its room, to the left."""
    pieces = [*descent.rule, (*rate, *words(" = "), *number(descent.rate_at(0), Role.RATE))]
    size = BODY + 14 if len(pieces) <= 3 else BODY + 2
    marks = flow(
        pieces, max(aside.width - 40, WIDEST_RULE), size, 1e4, leading=(0.9 if len(pieces) <= 3 else 0.6) * size
    )
    marks = placed(marks, aside.padded(-20), 0.5 if extent(marks).width < aside.width - 40 else 1)
    box = Box(*map(round, extent(marks).padded(12)))
    return View(lambda *_: fixed(*marks), room=box, theme=theme)


def scrims(layout: Layout) -> Part:
    """Keeps the heading and the caption readable while a close-up runs under them."""
    edges = [(layout.body.top + 70, layout.body.top - 20)]
    if layout.caption.height > 2 * BODY:
        edges.append((layout.caption.top - 70, layout.caption.top + 50))
    return Part(None, *(fixed(Scrim(layout.frame, *each)) for each in edges), shown=False).set_z_index(1)


@dataclass(eq=False)
class Scrim(Mark):
    """The background, fading in from the edge `clear` to the edge `covered`, for words that a close-up runs under."""

    frame: Box
    clear: float
    covered: float

    def bounds(self) -> Box | None:
        above = self.covered < self.clear
        return self.frame._replace(bottom=self.clear) if above else self.frame._replace(top=self.clear)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        fade = cairo.LinearGradient(0, self.clear, 0, self.covered)
        for stop, cover in ((0, 0), (0.25, 0.14), (0.7, 0.8), (1, 1)):
            fade.add_color_stop_rgba(stop, *theme[Role.BACKGROUND][::-1], cover)
        context.set_source(fade)
        context.paint()
