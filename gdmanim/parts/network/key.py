"""What a network's wires and dots mean."""

from collections.abc import Mapping

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Dots, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import shortened
from gdmanim.parts.network.marks import Wires
from gdplan.language.phrases import Phrase
from gdplan.look import Role

SAMPLE, DOT, BESIDE, GAP = 44, 20, 14, 40


def wire_key(room: Box, labels: Mapping[str, Phrase]) -> Part:
    entries = [("positive", SAMPLE, Wires.inks[0]), ("negative", SAMPLE, Wires.inks[1]), ("bias", DOT, Role.MUTED)]
    taken = sum(sample + BESIDE + GAP for _, sample, _ in entries) - GAP
    names = [shortened(labels[name], SMALL, (room.width - taken) / len(entries)) for name, *_ in entries]
    left, middle = room.centre - ((taken + sum(each.width for each in names)) / 2, 0)
    marks: list[Mark] = []
    for name, (kind, sample, ink) in zip(names, entries, strict=True):
        ends = np.array([[left, middle], [left + sample, middle]])
        marks.append(Dots(ends.mean(axis=0)[None], DOT / 2, ink) if kind == "bias" else Lines([ends], ink, 8))
        marks.append(label(name, (left + sample + BESIDE, middle), 0, ink=ink))
        left += sample + BESIDE + name.width + GAP
    return fixed(*marks)
