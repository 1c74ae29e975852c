"""What the colours of a network's wires mean."""

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.network.marks import Wires
from gdplan.language.phrases import Phrase

SAMPLE, GAP = 70, 60


def sign_key(room: Box, positive: Phrase, negative: Phrase) -> Part:
    names = [text(each, SMALL) for each in (positive, negative)]
    left, middle = room.centre - (sum(SAMPLE + 20 + each.width for each in names) / 2 + GAP / 2, 0)
    marks: list[Mark] = []
    for name, ink in zip(names, Wires.inks, strict=True):
        marks.append(Lines([np.array([[left, middle], [left + SAMPLE, middle]])], ink, 8))
        marks.append(label(name, (left + SAMPLE + 20, middle), 0, ink=ink))
        left += SAMPLE + 20 + name.width + GAP
    return fixed(*marks)
