"""One row's numbers in a network's units, and the wires that a calculation runs along."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdcore.models.network import Place
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, linear, phase
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Card, Ink, Label, Lines, Mark, circle, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import Text, digits
from gdmanim.parts.derived import derived, phase_of
from gdmanim.parts.network.diagram import Network
from gdmanim.parts.rows.plot import RowsPlot
from gdplan.look import Role
from gdplan.working.network.nudge import Nudge
from gdplan.working.network.spotlight import Spotlight, weight_role

Texts = Sequence[Sequence[str]]  # for each column, and each unit that is drawn
PADDING, LIT_WIDTH, DIMMED = 34, 8, 0.22


def pill_width(*tables: Texts) -> float:
    return PADDING + max(digits(each, SMALL).width for table in tables for column in table for each in column)


def pill(box: Box, ink: Ink, opacity: float = 1.0) -> Iterator[Mark]:
    radius = min(box.width, box.height) / 2
    yield Card(box, Role.BACKGROUND, ink, 2.5, radius, opacity=opacity)
    yield Card(box, ink, radius=radius, opacity=0.04 * opacity)  # more would cost the number its contrast


def _cover(box: Box, opacity: float, tag: str = "") -> Mark:
    """Background over a unit, its edge included."""
    return Card(box.padded(2), Role.BACKGROUND, radius=box.height / 2 + 2, opacity=opacity, tag=tag)


class Numbers(Part):
    """The outputs of the units that the network's wave has reached, once the row has `entered`.

    The units that the gradient has come back to show their deltas. While a weight is `swung`, from −1 to 1, the
    outputs are those of `nudge`; those that it cannot change dim as `singled` turns.
    """

    def __init__(self, network: Network, outputs: Texts, deltas: Texts = (), nudge: Nudge | None = None) -> None:
        super().__init__()
        self.network, self.deltas = network, deltas
        self.nudge, self.swings = nudge, nudge.outputs if nudge else [outputs]
        self.entered, self.swung, self.singled = Dial(), Dial(), Dial()
        self.add(*(Part(partial(self._draw, column)) for column in range(len(outputs))))

    def forward_to(self, column: int, seconds: float) -> Animation:
        return self.network.wave.to(column, seconds, linear)

    def back_to(self, column: int, seconds: float) -> Animation:
        return self.network.returning.to(self.network.last - column, seconds, linear)

    def _draw(self, column: int) -> Iterator[Mark]:
        network = self.network
        reached = self.entered() * phase_of(network.wave, column - 0.25, column) * phase_of(network.numbered, 0.6, 1)
        returned = network.returned(column)
        ink = Role.PREDICTION if column else Role.INK
        position = derived(self.swung, lambda swung: round((swung + 1) / 2 * (len(self.swings) - 1)))
        outputs = self.swings[int(position)][column]
        for place, box in enumerate(network.boxes(column)):
            if returned < 1:
                steady = self.nudge and not self.nudge.reached[column][place]
                lit = 1 - 0.7 * self.singled() if steady else 1
                if lit < 1:  # the unit beneath would show through
                    yield _cover(box, reached)
                yield from pill(box, ink, reached * lit)
                yield self._number(outputs[place], box, ink, reached * (1 - phase(returned, 0, 0.5))).dimmed(lit)
            if returned:
                yield from pill(box, Role.LOSS, returned)
                yield self._number(self.deltas[column][place], box, Role.LOSS, phase(returned, 0.5, 1))

    def _number(self, content: str, box: Box, ink: Role, opacity: float) -> Label:
        tag = "delta" if ink == Role.LOSS else "output"
        return label(digits(content, SMALL), box.centre, ink=ink, opacity=opacity, tag=tag)


def ringed(plot: RowsPlot, row: int) -> Part:
    """The row that is followed, among the data."""

    def draw() -> Iterator[Mark]:
        yield Lines([circle(plot.dot_pixels(np.array([row]))[0], 26)], Role.INK, 6, halo=3, tag="chosen-row")

    return Part(draw)


def lit_wire(ends: Array, share: float = 1.0, ink: Ink = Role.INK, opacity: float = 1.0) -> Mark:
    """From its source, that share of the way."""
    start, end = ends + np.outer([1, -1], (LIT_WIDTH / 2, 0))  # its round ends stay out of the units
    path = np.array([start, start + share * (end - start)])
    return Lines([path], ink, LIT_WIDTH, opacity=opacity if share else 0.0, tag="lit-wire")


def ring(box: Box, ink: Ink = Role.INK, opacity: float = 1.0) -> Mark:
    """Around a pill."""
    radius = box.height / 2 + 1
    turn = np.linspace(-np.pi / 2, np.pi / 2, 17)
    end = radius * np.column_stack([np.cos(turn), np.sin(turn)]) + (box.width / 2 - box.height / 2, 0)
    return Lines([box.centre + np.vstack([end, -end, end[:1]])], ink, 5, opacity=opacity, tag="ring")


def on_wire(ends: Array, words: Text, share: float = 0.5, opacity: float = 1.0, ink: Ink = Role.INK) -> Iterator[Mark]:
    """As near to that share of the way as leaves the units clear. A wire that is too short goes without."""
    spare = (words.ink.width / 2 + 10) / max(ends[1, 0] - ends[0, 0], 1)
    if spare <= 0.5:
        middle = ends[0] + np.clip(share, spare, 1 - spare) * (ends[1] - ends[0])
        mark = Label(words, middle - words.ink.centre, ink, opacity=opacity, tag="on-wire")
        yield from (Card(mark.box.padded(9, 7), Role.BACKGROUND, radius=9, opacity=opacity), mark)


def spotlit(network: Network, spotlight: Spotlight) -> Part:
    """Hidden at first: the wires of one calculation with their weights, and a ring around the unit that it gives."""

    def draw() -> Iterator[Mark]:
        yield from (lit_wire(wire_of(network, place)) for place, _ in spotlight.weights)
        yield ring(network.box_of(*spotlight.unit))
        taken: list[Box] = []
        for place, content in spotlight.weights:
            ends, words = wire_of(network, place), digits(content, SMALL)
            marks = list(on_wire(ends, words, spotlight.share_along(place), ink=weight_role(content)))
            if marks and (box := marks[0].bounds()) and not any(box.padded(-6).overlaps(each) for each in taken):
                taken.append(box.padded(-6))
                yield from marks

    return Part(draw, shown=False)


def veil(network: Network, spotlight: Spotlight) -> Part:
    """Hidden at first: it dims the units that have no part in one calculation. The outputs are worked out together."""
    used = {spotlight.unit, *((each.layer, each.unit) for each in spotlight.taken if each.source is None)}

    def draw(index: int) -> Iterator[Mark]:
        column = network.wiring.columns[index]
        for unit, box in zip(column.units, network.boxes(index), strict=True):
            if (column.layer, unit) not in used and not (index == network.last and column.layer == spotlight.unit[0]):
                yield _cover(box, 0.7, "veil")

    return Part(None, *(Part(partial(draw, index)) for index in range(network.last + 1)), shown=False)


def clear_of(number: Label, *twins: Box) -> Label:
    """One that flies from or to a place where it is also written shows only while it is clear of that."""
    box = number.box
    gaps = (max(*np.subtract(twin[:2], box[2:]), *np.subtract(box[:2], twin[2:])) for twin in twins)
    return replace(number, opacity=number.opacity * phase(float(min(gaps)), 0, 20))


def wire_of(network: Network, place: Place) -> Array:
    assert place.source is not None
    return network.wire(place.layer, place.unit, place.source)
