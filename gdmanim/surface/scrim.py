"""Shade for the words that a close-up runs under."""

from dataclasses import dataclass

import cairo

from gdmanim.engine.box import Box
from gdmanim.engine.layout import BODY, Layout
from gdmanim.engine.marks import Mark
from gdmanim.engine.part import Part, fixed
from gdplan.look import Role, Theme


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
