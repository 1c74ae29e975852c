"""The chain from a parameter to the loss: nodes, the links between them, and a nudge that travels."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Card, Dots, Label, Lines, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, maths, shortened, text
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role, Theme, mix
from gdplan.plans.chain_rule import Quantity

NODE_HEIGHT = 124


class Chain(Part):
    """`built` counts the nodes shown, `pulse` is the nudge's place, and `swapped` changes the first node.

    It stands `drop` lower, alone on the stage, until it is `raised`.
    """

    def __init__(
        self,
        room: Box,
        nodes: Sequence[Quantity],
        other_first: Quantity,
        links: Sequence[Formula],
        theme: Theme,
        drop: float,
    ) -> None:
        super().__init__()
        self.theme, self.drop, self.left = theme, drop, room.left
        #: The nodes as they stand now, for the numbers under them.
        self.numbers: Callable[[], Sequence[Quantity]] = lambda: nodes
        #: Whether the brackets show before a nudge has reached them.
        self.always_explained = False
        self.numbers_lower = 0.0  # to clear a fraction that hangs under its link
        self.built, self.pulse = Dial(1), Dial(-1)
        self.raised, self.swapped, self.values_shown = Dial(), Dial(), Dial()
        for size in range(50, SMALL - 1, -2):
            widths = [max(maths(node.definition, size).width + 0.8 * size, 2.3 * size) for node in nodes]
            gaps = [max(maths(link, size).width + 0.9 * size, 1.9 * size) for link in links]
            if (spare := room.width - 50 - sum(widths) - sum(gaps)) >= 0:
                break
        self.size = size
        lefts = room.left + 25 + np.cumsum([0, *np.add(widths[:-1], gaps) + spare / len(gaps)])
        top = room.top + 58
        self.boxes = [
            Box(left, top, left + width, top + NODE_HEIGHT) for left, width in zip(lefts.tolist(), widths, strict=True)
        ]
        self.add(*(self._node(index, node, other_first if index == 0 else None) for index, node in enumerate(nodes)))
        self.add(Part(self._draw_pulse))

    def explain_nudges(self, one_row: Phrase, all_rows: Phrase) -> None:
        """Says whose changes the numbers under the nodes are."""

        def draw() -> Iterator[Mark]:
            last = len(self.boxes) - 1
            for name, first, final in ((one_row, 1, last - 1), (all_rows, last, last)):
                opacity, down = phase(self.pulse(), first - 0.3, first) * self.values_shown(), 190.0
                if self.always_explained:
                    opacity, down = 1, 190 - 68 * (1 - phase(self.pulse(), -1, -0.3))
                span = Box.union(map(self.box_of, (first, final))).moved(0, down + self.numbers_lower)
                bracket = span._replace(top=span.bottom - 12).corners[[0, 3, 2, 1]]
                yield Lines([bracket], Role.RULE, 2.5, opacity=opacity)
                words = shortened(name, SMALL, span.width + 70)
                yield label(words, span.at(0.5, 1) + np.array([0, 22]), 0.5, 0, Role.MUTED, opacity=opacity)

        self.add(Part(draw))

    def on_link(self, index: int, derivative: Formula) -> Label:
        formula = maths(derivative, self.size)
        middle = (self.boxes[index].at(1, 0.5) + self.boxes[index + 1].at(0, 0.5)) / 2
        # A fraction would reach the nodes' names, so it hangs under the arrow.
        above = formula.ink.height < 1.1 * self.size
        return Label(formula, middle - formula.ink.at(0.5, above) + np.array([-4, -18 if above else 18]))

    def box_of(self, index: int) -> Box:
        return self.boxes[index].moved(0, self.drop * (1 - self.raised()))

    def _link(self, index: int, share: float) -> Array:
        """A point on the way from this node to the next."""
        start, end = self.box_of(index).padded(12).at(1, 0.5), self.box_of(index + 1).padded(12).at(0, 0.5)
        return start + share * (end - start)

    def _room(self, index: int) -> float:
        """How wide a text centred on this node may be."""
        centres = [box.centre[0] for box in self.boxes]
        neighbours = [abs(centres[index] - centre) for centre in centres if centre != centres[index]]
        return float(min(min(neighbours) * 1.15, 2 * (centres[index] - self.left) + 32))

    def _node(self, index: int, node: Quantity, other: Quantity | None) -> Part:
        def face(shown: Quantity, opacity: float) -> Iterator[Mark]:
            box, lit = self.box_of(index), max(0.0, 1 - 2 * abs(self.pulse() - index))
            fill = mix(self.theme[Role.BACKGROUND], self.theme[shown.role], 0.08 + 0.2 * lit)
            yield Card(box.padded(6 * lit), fill, shown.role, 3, 18, opacity=opacity)
            yield label(maths(shown.definition, self.size), box.centre - (0, 0.08 * self.size), opacity=opacity)
            size, unnamed = BODY if self.size > 44 else SMALL, tuple(span for span in shown.name if not span.is_name)
            name = shortened(
                shown.name if text(shown.name, size).width <= self._room(index) else unnamed, size, self._room(index)
            )
            yield label(name, box.at(0.5, 0) - (0, 22), 0.5, 1, opacity=opacity)

        def draw() -> Iterator[Mark]:
            arrived, swapped = phase(self.built(), index + 0.4, index + 1), self.swapped() if other else 0.0
            if index and (reach := phase(self.built(), index, index + 0.6)):
                yield Arrows(
                    np.array([self._link(index - 1, 0), self._link(index - 1, reach)]), Role.MUTED, 4.5, halo=0
                )
            yield from face(node, arrived * (1 - phase(swapped, 0, 0.5)))
            if other:
                yield from face(other, phase(swapped, 0.5, 1))
            foot, shown = self.box_of(index).moved(0, self.numbers_lower).at(0.5, 1), self.values_shown()
            now = self.numbers()[index]
            for content, down, ink, opacity in (
                (now.value, 56, Role.MUTED, shown),
                (now.nudge, 124, node.role, shown * phase(self.pulse(), index - 0.3, index)),
            ):
                size = int(
                    np.clip(self.size * 0.8 * self._room(index) / digits(content, self.size).width, SMALL, self.size)
                )
                yield label(digits(content, size), foot + np.array([0, down]), ink=ink, opacity=opacity)

        return Part(draw)

    def _draw_pulse(self) -> Iterator[Mark]:
        link, share = divmod(self.pulse(), 1)
        if 0 <= link < len(self.boxes) - 1 and 0.15 < share < 0.85:
            centre = self._link(int(link), phase(share, 0.15, 0.85))
            yield Dots(centre, 22, Role.INK, opacity=0.22)
            yield Dots(centre, 11, Role.INK)
