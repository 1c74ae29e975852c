"""What each kind of dot stands for, in a line over a plot."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import shortened, text
from gdplan.language.phrases import Phrase

SAMPLE_ROOM, KEY_LINE = 58, 40
#: A name, what draws its sample at a point, and its tag.
Entry = tuple[Phrase, Callable[[Array], Iterable[Mark]], str]


def key_width(entries: Sequence[Entry]) -> float:
    return sum(text(name, SMALL).width + SAMPLE_ROOM for name, _, _ in entries)


def key_parts(entries: Sequence[Entry], room: Box) -> list[Part]:
    """One for each entry, from the right end of the room's top edge leftward."""
    widths = np.array([text(name, SMALL).width for name, _, _ in entries])
    spare = room.width - SAMPLE_ROOM * len(entries) + 24
    longest = max(cap for cap in (0, *range(40, 2000, 20)) if not cap or np.minimum(widths, cap).sum() <= spare)

    def part(entry: Entry, right: float) -> tuple[Part, float]:
        name = shortened(entry[0], SMALL, max(longest, 40))

        def draw() -> Iterator[Mark]:
            yield label(name, (right, room.top), 1, 0, tag=entry[2])
            yield from entry[1](np.array([[right - name.width - 20, room.top + 13]]))

        return Part(draw), right - name.width - SAMPLE_ROOM

    parts, right = [], room.right
    for entry in entries:
        made, right = part(entry, right)
        parts.append(made)
    return parts
