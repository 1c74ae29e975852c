"""How many steps each runner took, as bars."""

from collections.abc import Iterator, Mapping
from functools import partial

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Card, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, shortened, text
from gdmanim.parts.ravine.ground import ink_for
from gdplan.language.numerals import to_decimals
from gdplan.look import Role, Theme
from gdplan.plans.momentum import RUNNERS, MomentumPlan


class Tally(Part):
    """One group of bars for the ravine along an axis, and one for it at a slant. Each bar follows a dial."""

    def __init__(
        self, plan: MomentumPlan, aligned: Mapping[str, Dial], slanted: Mapping[str, Dial], room: Box, theme: Theme
    ) -> None:
        super().__init__()
        self.labels, self.theme = plan.frame.labels, theme
        laps = [[plan.laps.get(name + suffix, plan.laps[name]) for name in RUNNERS] for suffix in ("", "_slanted")]
        self.most = max(lap.steps for group in laps for lap in group)
        self.names = [shortened(self.labels[name], SMALL, 0.45 * room.width) for name in RUNNERS]
        self.add(fixed(label(text(self.labels["tally"], SMALL), room[:2], 0, 0, Role.MUTED)))
        rooms = room.inset(top=58, bottom=16).rows(1, 1, gap=34)
        for heading, group, dials, box in zip(("aligned", "slanted"), laps, (aligned, slanted), rooms, strict=True):
            title, *lines = box.rows(*[1] * (len(RUNNERS) + 1))
            self.add(fixed(label(text(self.labels[heading], BODY, bold=True), title.at(0, 0.5), 0)))
            for index, (lap, line) in enumerate(zip(group, lines, strict=True)):
                never = None if lap.finish else lap.steps
                self.add(Part(partial(self._draw_bar, index, dials[RUNNERS[index]], never, line)))

    def _draw_bar(self, index: int, step: Dial, gives_up: int | None, line: Box) -> Iterator[Mark]:
        ink, steps = ink_for(RUNNERS[index], self.theme), int(step() + 1e-9)
        left = line.left + max(name.width for name in self.names) + 20
        room = line.right - left - digits(to_decimals(self.most, 0) + "+", BODY).width - 12
        right, middle = left + room * steps / self.most, line.centre[1]
        yield label(self.names[index], line.at(0, 0.5), 0, ink=ink)
        if steps:
            yield Card(Box(left, middle - 16, max(right, left + 6), middle + 16), ink, radius=3, tag="tally-bar")
        shown = to_decimals(steps, 0) + ("+" if steps == gives_up else "") if steps else "?"
        yield label(digits(shown, BODY), (right + 12, middle), 0, ink=Role.INK if steps else Role.MUTED, tag="tally")
