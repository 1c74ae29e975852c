"""How long each runner took to finish, as bars."""

from collections.abc import Iterator, Sequence

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Card, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened, text
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme
from gdplan.plans.race import Runner

BAR, TALLEST_ENTRY, HEADING = 34, 150, 70


class Standings(Part):
    """The quickest is on top. As `grown` is turned the bars grow at one pace, and each stops at its finish."""

    def __init__(self, runners: Sequence[Runner], title: Phrase, room: Box, theme: Theme) -> None:
        super().__init__(self._draw)
        self.title, self.grown = title, Dial()
        self.longest = max(each.spent or 0 for each in runners) or 1
        entries = zip(runners, theme.series, strict=False)
        self.entries = sorted(entries, key=lambda entry: (entry[0].spent is None, entry[0].spent or 0))
        self.box = Box.centred(room.centre, room.width, min(TALLEST_ENTRY * len(runners) + HEADING, room.height))

    def _draw(self) -> Iterator[Mark]:
        box, clock = self.box, self.grown() * self.longest
        yield label(shortened(self.title, SMALL, box.width), box[:2], 0, 0, Role.MUTED)
        endings = [text(runner.ending, BODY) for runner, _ in self.entries]
        unit = (box.width - max(each.width for each in endings) - 20) / self.longest
        lines = box.inset(top=HEADING).rows(*[1] * len(endings))
        for (runner, ink), ending, line in zip(self.entries, endings, lines, strict=True):
            yield label(shortened(runner.name, SMALL, box.width, bold=True), line[:2], 0, 0, ink)
            bar = Box(box.left, line.top + 44, box.left, line.top + 44 + BAR)
            if runner.spent is None:
                yield label(ending, bar.centre, 0, ink=Role.MUTED, tag="standing")
                continue
            bar = bar._replace(right=box.left + max(unit * min(clock, runner.spent), 6))
            arrived = phase(clock - runner.spent, -0.1 * self.longest, 0)
            yield Card(bar, ink, radius=3, tag="standing-bar")
            yield label(ending, (bar.right + 16, bar.centre[1]), 0, opacity=arrived, tag="standing")
