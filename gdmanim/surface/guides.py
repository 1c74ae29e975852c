"""What a lecture puts on and around the surface: a probe, the numbers, the rule, and shade for words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import cairo
import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause
from gdmanim.engine.layout import BODY, Layout
from gdmanim.engine.marks import Card, Dots, Lines, Mark, circle
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.flow import extent, flow, placed
from gdmanim.parts.writing.readouts import readouts
from gdmanim.surface.stage import Stage3D
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase, words
from gdplan.look import PARAMETER_ROLES, Role, Theme
from gdplan.panel import Descent

ROW = 56


class Probe(Part):
    """A point that walks between `stops`, on the surface and tied to its place on the floor."""

    def __init__(self, stage: Stage3D, stops: Array) -> None:
        super().__init__(self._draw, shown=False)
        self.stage, self.stops, self.reached = stage, stops, Dial()

    def params(self) -> Array:
        return np.array([np.interp(self.reached(), range(len(self.stops)), column) for column in self.stops.T])

    def tour(self, seconds: float = 1.6) -> Animation:
        stops = range(1, len(self.stops))
        return in_turn(*(move for stop in stops for move in (self.reached.to(stop, seconds), pause(0.4))))

    def _draw(self) -> Iterator[Mark]:
        place = np.nan_to_num(self.stage.ground.on_ground(self.params()))
        centre, foot = self.stage.pixels(np.array([place, place * (1, 1, 0)]))
        yield Lines([np.array([foot, centre])], Role.INK, 3, dash=(1, 10), opacity=0.7)
        yield Dots(foot, 5, Role.INK, opacity=0.7)
        yield Lines([circle(centre, 17)], Role.INK, 5, halo=2.5)
        yield Dots(centre, 7, Role.INK, Role.BACKGROUND)


class Plate(Part):
    """Words on a card, which can lie over the surface. Hidden at first."""

    def __init__(self, box: Box, content: Part, edge: Role | None = None) -> None:
        super().__init__(lambda: [Card(box, Role.BACKGROUND, edge, opacity=0.9)], content, shown=False)
        self.box = box


def step_numbers(room: Box, descent: Descent, labels: Mapping[str, Phrase], playhead: Playhead) -> Plate:
    """The step and the two parameters, down the room's right side from its top."""
    params, styles = descent.trajectory.params, descent.styles.params
    rows: list[tuple[Phrase, Role, Callable[[], str]]] = [
        (labels["step"], Role.INK, lambda: to_decimals(playhead.step, 0)),
        (labels["w"], PARAMETER_ROLES[0], lambda: styles[0](params[playhead.step, 0])),
        (labels["b"], PARAMETER_ROLES[1], lambda: styles[1](params[playhead.step, 1])),
    ]
    widest = max(
        digits(styles[axis](extreme(params[:, axis])), BODY).width for axis in (0, 1) for extreme in (min, max)
    )
    box = Box(room.right - np.clip(widest + 80, 250, room.width), room.top, room.right, room.top + ROW * len(rows))
    return Plate(box.padded(20, 8), readouts(box, rows, BODY))


def rule_card(room: Box, descent: Descent, rate: Phrase) -> Plate:
    """The update rule and its rate, one line under another in the room's top right corner."""
    marks = flow([*descent.rule, (*rate, *words(f" = {descent.lr}"))], room.width, BODY + 6, room.width, leading=24)
    marks = placed(marks, room, 1, 0)
    return Plate(extent(marks).padded(20), fixed(*marks), Role.GRID)


def scrims(layout: Layout) -> Part:
    """Keeps the heading and the caption readable while a close-up runs under them."""
    edges = [(layout.body.top + 110, layout.body.top - 30)]
    if layout.caption.height > 2 * BODY:
        edges.append((layout.caption.top - 70, layout.caption.top + 50))
    return Part(None, *(fixed(Scrim(layout.frame, *each)) for each in edges), shown=False)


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
        for stop, cover in ((0, 0), (0.25, 0.14), (0.7, 0.7), (1, 0.85)):
            fade.add_color_stop_rgba(stop, *theme[Role.BACKGROUND][::-1], cover)
        context.set_source(fade)
        context.paint()
