"""The chain from a parameter to the loss: nodes, the links between them, and a nudge that travels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdplan.look import Role, Theme, mix
from gdplan.phrases import Formula, Phrase
from gdplan.plans.chain_rule import Node
from scenes.engine.box import Box
from scenes.engine.dial import Dial, phase
from scenes.engine.layout import BODY, SMALL
from scenes.engine.marks import Arrows, Card, Dots, Label, Lines, Mark, label
from scenes.engine.part import Part
from scenes.engine.typeset import digits, maths, shortened

NODE_HEIGHT, LINK_SIZE = 124, 52


class Chain(Part):
    """`built` counts the nodes shown, `pulse` is the nudge's place, and `swapped` changes the first node.

    It stands `drop` lower, alone on the stage, until it is `raised`.
    """

    def __init__(
        self, room: Box, nodes: Sequence[Node], other_first: Node, theme: Theme, drop: float
    ) -> None:
        super().__init__()
        self.theme, self.drop, self.raised = theme, drop, Dial()
        self.built, self.pulse, self.swapped, self.nudges_shown = Dial(1), Dial(-1), Dial(), Dial(1)
        for self.size in range(50, SMALL - 1, -2):
            widths = [
                max(maths(node.definition, self.size).width + self.size, 2.9 * self.size) for node in nodes
            ]
            if (gap := (room.width - 40 - sum(widths)) / (len(nodes) - 1)) >= 2.9 * self.size:
                break
        lefts = room.left + 20 + np.cumsum([0, *widths[:-1]]) + gap * np.arange(len(nodes))
        top = room.top + 58
        self.boxes = [
            Box(left, top, left + width, top + NODE_HEIGHT) for left, width in zip(lefts, widths, strict=True)
        ]
        self.gap = gap
        self.add(
            *(
                self._node(index, node, other_first if index == 0 else None)
                for index, node in enumerate(nodes)
            )
        )
        self.add(Part(self._draw_pulse))

    def explain_nudges(self, one_row: Phrase, all_rows: Phrase) -> None:
        """Says whose changes the numbers under the nodes are."""

        def draw() -> Iterator[Mark]:
            last = len(self.boxes) - 1
            for name, first, final in ((one_row, 1, last - 1), (all_rows, last, last)):
                span = Box.union(map(self._box, (first, final))).moved(0, 120)
                opacity = phase(self.pulse(), first - 0.3, first) * self.nudges_shown()
                bracket = span._replace(top=span.bottom - 12).corners[[0, 3, 2, 1]]
                yield Lines([bracket], Role.RULE, 2.5, opacity=opacity)
                words = shortened(name, SMALL, span.width + 60)
                yield label(words, span.at(0.5, 1) + np.array([0, 22]), 0.5, 0, Role.MUTED, opacity=opacity)

        self.add(Part(draw))

    def on_link(self, index: int, derivative: Formula) -> Label:
        formula = maths(derivative, LINK_SIZE)
        if formula.width > self.gap - 16:
            formula = maths(derivative, max(SMALL, int(LINK_SIZE * (self.gap - 16) / formula.width)))
        return label(formula, self.boxes[index].at(1, 0.5) + (self.gap / 2 - 4, -24), 0.5, 1)

    def _box(self, index: int) -> Box:
        return self.boxes[index].moved(0, self.drop * (1 - self.raised()))

    def _node(self, index: int, node: Node, other: Node | None) -> Part:
        def face(shown: Node, opacity: float) -> Iterator[Mark]:
            box = self._box(index)
            colour = self.theme[shown.role]
            lit = max(0.0, 1 - 2 * abs(self.pulse() - index))
            fill = mix(self.theme[Role.BACKGROUND], colour, 0.08 + 0.2 * lit)
            yield Card(box.padded(6 * lit), fill, shown.role, 3, 18, opacity=opacity)
            yield label(
                maths(shown.definition, self.size), box.centre - (0, 0.08 * self.size), opacity=opacity
            )
            name = shortened(
                shown.name, BODY if self.size > 40 else SMALL, box.width + (self.gap - 24 if index else 100)
            )
            yield label(name, box.at(0.5, 0) - (0, 22), 0.5, 1, opacity=opacity)

        def draw() -> Iterator[Mark]:
            arrived = phase(self.built(), index + 0.4, index + 1)
            swapped = self.swapped() if other else 0.0
            if index and (reach := phase(self.built(), index, index + 0.6)):
                tail = self._box(index - 1).at(1, 0.5) + (12, 0)
                yield Arrows(np.array([tail, tail + (reach * (self.gap - 24), 0)]), Role.MUTED, 4.5, halo=0)
            yield from face(node, arrived * (1 - phase(swapped, 0, 0.5)))
            if other:
                yield from face(other, phase(swapped, 0.5, 1))
            nudge = label(
                digits(node.nudge[0].text, LINK_SIZE),
                self._box(index).at(0.5, 1) + (0, 44),
                0.5,
                0,
                node.role,
            )
            yield replace(nudge, opacity=phase(self.pulse(), index - 0.3, index) * self.nudges_shown())

        return Part(draw)

    def _draw_pulse(self) -> Iterator[Mark]:
        link, share = divmod(self.pulse(), 1)
        if 0 <= link < len(self.boxes) - 1 and 0.15 < share < 0.85:
            centre = self._box(int(link)).at(1, 0.5) + (self.gap * phase(share, 0.15, 0.85), 0)
            yield Dots(centre, 22, Role.INK, opacity=0.22)
            yield Dots(centre, 11, Role.INK)
