"""The four moves of a step, as cards that light up in turn."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Card, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import LINE_PITCH, Text, text
from gdmanim.parts.derived import derived
from gdmanim.parts.writing.blocks import name_over
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, mix
from gdplan.plans.one_step import STAGES

STAGE_ROLES = (Role.PREDICTION, Role.LOSS, Role.INK, Role.RATE)
PADDING, WAY_BACK = 12, 30


class _Loop(Part):
    """Each card is lit while `current` is at its index, on any lap. `all_lit` lights them together."""

    def __init__(self, labels: Mapping[str, Phrase], theme: Theme, narrowest: float, widest: float) -> None:
        super().__init__()
        self.theme, self.current, self.all_lit = theme, Dial(), Dial()
        self.names = _names([labels[stage] for stage in STAGES], widest - 2 * PADDING)
        self.card_width = max(narrowest, *(name.width + 2 * PADDING for name in self.names))

    def _card(self, index: int, box: Box) -> Part:
        theme, role, name = self.theme, STAGE_ROLES[index], self.names[index]
        middle = box.centre - (0, LINE_PITCH * name.size * (name.lines - 1) / 2)

        def draw() -> Iterator[Mark]:
            lit = max(self.all_lit(), derived(self.current, lambda at: max(0, 1 - abs((at - index + 2) % 4 - 2))))
            fill = mix(theme[Role.BACKGROUND], theme[role], 0.05 + 0.2 * lit)
            yield Card(
                box, fill, mix(theme[Role.RULE], theme[role], 0.35 + 0.65 * lit), 2.5 + 1.5 * lit, 18, tag="card"
            )
            yield label(name, middle, tag="stage")

        return Part(draw)


class LoopRow(_Loop):
    """Along the top of the room, of which it leaves `under`. The way back lights up as it is `returning`."""

    def __init__(self, room: Box, labels: Mapping[str, Phrase], theme: Theme) -> None:
        super().__init__(labels, theme, 0.15 * room.width, room.width / 4 - 60)
        self.returning = Dial()
        height = 66 if all(name.lines == 1 for name in self.names) else 96
        width, middle = self.card_width, room.top + WAY_BACK + height / 2
        cards = [
            Box.centred((x, middle), width, height)
            for x in np.linspace(room.left + width / 2 + 3, room.right - width / 2 - 3, len(STAGES))
        ]
        self.under = room._replace(top=cards[0].bottom + 36)
        onward = np.array([[one.padded(14).at(1, 0.5), two.padded(14).at(0, 0.5)] for one, two in pairwise(cards)])
        start, end = cards[-1].at(0.5, 0) - (0, 8), cards[0].at(0.5, 0) - (0, 6)
        turns = np.array([[start[0], room.top - 4], [end[0], room.top - 4]])

        def draw_way_back() -> Iterator[Mark]:
            share = self.returning()
            yield Lines([np.vstack([start, turns])], Role.RULE, 3)
            if share:
                yield Lines([np.array([start, turns[0], turns[0] + share * (turns[1] - turns[0])])], Role.INK, 4.5)
            yield Arrows(np.array([turns[1], end]), Role.INK if share == 1 else Role.RULE, 4.5, halo=0)

        self.add(fixed(Arrows(onward, Role.MUTED, 4, halo=0)), Part(draw_way_back), *map(self._card, range(4), cards))


class LoopRing(_Loop):
    def __init__(self, room: Box, labels: Mapping[str, Phrase], theme: Theme) -> None:
        super().__init__(labels, theme, 220, max(220, room.width / 2 - 36))
        width = self.card_width
        ring = Box.centred(room.centre, min(room.width - width - 10, width + 200), 340)
        cards = [Box.centred(corner, width, 92) for corner in ring.corners]
        sides = (((1, 0.5), (0, 0.5)), ((0.5, 1), (0.5, 0)), ((0, 0.5), (1, 0.5)), ((0.5, 0), (0.5, 1)))
        ends = np.array(
            [
                [one.padded(12).at(*out), two.padded(12).at(*into)]
                for (one, two), (out, into) in zip(pairwise([*cards, cards[0]]), sides, strict=True)
            ]
        )
        self.add(fixed(Arrows(ends, Role.MUTED, 4.5, halo=0)), *map(self._card, range(4), cards))


def _names(phrases: Sequence[Phrase], width: float) -> list[Text]:
    """At one size. What is too long for a line even at the smallest takes two, and after that loses its end."""
    size = next((size for size in (BODY + 2, BODY) if all(text(each, size).width <= width for each in phrases)), SMALL)
    return [name_over(2, each, size, width, centred=True) for each in phrases]
