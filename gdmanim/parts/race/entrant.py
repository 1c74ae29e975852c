"""A runner's line in the row of numbers."""

from collections.abc import Iterator

from gdmanim.engine.box import Box
from gdmanim.engine.bridge import WORDS
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import LINE, SMALL
from gdmanim.engine.marks import Ink, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened, text
from gdmanim.engine.view import View
from gdplan.look import Theme
from gdplan.plans.race import Runner

GAP, LONGEST_NAME = 14, 620


class Entrant(View[Part]):
    """Its name in its colour, and its rate. As `ended` is turned, how it did takes the rate's place."""

    def __init__(self, runner: Runner, ink: Ink) -> None:
        self.name_text, self.ink = shortened(runner.name, SMALL, LONGEST_NAME, bold=True), ink
        self.details, self.ended = [text(each, SMALL) for each in (runner.rate, runner.ending)], Dial()
        self.lit = Dial(1)
        self.wanted_width = self.name_text.width + GAP + max(each.width for each in self.details)
        super().__init__(room=Box(0, 0, self.wanted_width, LINE))
        self.set_z_index(WORDS)

    def build(self, room: Box, theme: Theme) -> Part:
        def draw() -> Iterator[Mark]:
            ended, after = self.ended(), (room.left + self.name_text.width + GAP, room.centre[1])
            detail = label(self.details[round(ended)], after, 0, opacity=abs(2 * ended - 1), tag="entrant")
            for mark in (label(self.name_text, room.at(0, 0.5), 0, ink=self.ink), detail):
                yield mark.dimmed(self.lit())

        return Part(draw)
