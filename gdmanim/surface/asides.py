"""What a lecture puts beside the surface: the data, or the rule."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Unpack

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY, Layout
from gdmanim.engine.part import fixed
from gdmanim.engine.staging import rooms_for
from gdmanim.engine.view import View, Wording
from gdmanim.fit_plot import FitPlot
from gdmanim.parts.writing.blocks import formulas_in
from gdmanim.parts.writing.flow import extent, flow, placed
from gdplan.explainers.explainer import Definition
from gdplan.geometry.plots.scatter import Scatter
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
