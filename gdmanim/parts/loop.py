"""The four moves of a step, as cards that light up in turn."""

from collections.abc import Iterator

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Card, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, mix

STAGE_ROLES = (Role.PREDICTION, Role.LOSS, Role.INK, Role.RATE)


def stage_card(box: Box, name: Phrase, index: int, current: Dial, theme: Theme) -> Part:
    """Lit while `current` is at its index, on any lap."""
    role = STAGE_ROLES[index]

    def draw() -> Iterator[Mark]:
        lit = max(0.0, 1 - abs((current() - index + 2) % 4 - 2))
        fill = mix(theme[Role.BACKGROUND], theme[role], 0.05 + 0.2 * lit)
        yield Card(box, fill, mix(theme[Role.RULE], theme[role], 0.35 + 0.65 * lit), 2.5 + 1.5 * lit, 18)
        yield label(shortened(name, BODY + 2, box.width - 24), box.centre)

    return Part(draw)
