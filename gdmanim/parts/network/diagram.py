"""A network as columns of units, with a wire for each weight."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Card, Dots, Ink, Label, Lines, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import text
from gdmanim.parts.derived import phase_of
from gdmanim.parts.network.marks import Wires, bias_dot
from gdmanim.parts.network.pictures import picture, rounding
from gdmanim.parts.network.spacing import BESIDE, NAME, Spacing
from gdplan.geometry.network.probes import Response
from gdplan.geometry.network.wiring import Wiring
from gdplan.look import Role
from gdplan.row_colours import class_role


class Network(Part):
    """Units are discs, and up to the column `pictured` their pictures. `numbered` turns all into pills, for numbers.

    `wave` is the column that a row has reached on its way forward, and `returning` how many the gradient has come back.
    Once it has `turned`, the units that it reaches stand for their deltas.
    The pictures are those of `posed`, if it is given, and `stretched` gives each its full range of shades.
    """

    def __init__(
        self,
        room: Box,
        wiring: Wiring,
        spacing: Spacing,
        params: Callable[[], Array],
        *,
        posed: Callable[[], Array] | None = None,
        pictures: bool = True,
    ) -> None:
        super().__init__()
        self.room, self.wiring, self.params, self.posed = room, wiring, params, posed or params
        self.last = len(wiring.columns) - 1
        self.pictured, self.numbered, self.stretched = Dial(self.last if pictures else 0), Dial(), Dial()
        self.wave, self.returning, self.turned = Dial(), Dial(), Dial()
        self._responses: tuple[object, list[list[Response]]] = None, []
        self.spacing, self.centres, self.pill = spacing, spacing.centres, spacing.pill
        self.wires = Part(None, *(Part(partial(self._draw_wires, index)) for index in wiring.joined))
        self.between = Part()  # for what lies over the wires and under the units
        self.units = [Part(partial(self._draw_units, index)) for index in range(len(wiring.columns))]
        self.names = Part(self._draw_names)
        self.add(self.wires, self.between, Part(self._draw_wave), *self.units, self.names)

    def boxes(self, column: int) -> list[Box]:
        disc, tile = self.spacing.discs[column], self.spacing.tiles[column]
        size = np.full(2, disc + self._pictured(column) * (tile - disc))
        if self.pill:
            size += self.numbered() * ((self.pill, self.spacing.pill_heights[column]) - size)
        return [Box.centred(centre, *size.tolist()) for centre in self.centres[column]]

    def box_of(self, layer: int, unit: int) -> Box:
        column = self.wiring.column_of(layer)
        return self.boxes(column)[self.wiring.columns[column].units.index(unit)]

    def ends(self, column: int) -> Array:
        """Of the wires into this column: targets × sources × (source, target) × (x, y)."""
        sources = np.array([box.at(1, 0.5) for box in self.boxes(column - 1)])
        targets = np.array([box.at(0, 0.5) for box in self.boxes(column)])
        return np.stack(np.broadcast_arrays(sources[None], targets[:, None]), axis=2)

    def wire(self, layer: int, unit: int, source: int) -> Array:
        return np.array([self.box_of(layer - 1, source).at(1, 0.5), self.box_of(layer, unit).at(0, 0.5)])

    def wires_of(self, column: int, strengths: Array, inks: tuple[Ink, Ink] = Wires.inks, tag: str = "") -> Wires:
        return Wires(
            self.ends(column).reshape(-1, 2, 2), strengths.ravel(), self.spacing.thickest[column], inks, tag=tag
        )

    def flow(self, seconds: float, *, back: bool = False) -> Animation:
        """A pulse through every wire."""
        return (self.returning if back else self.wave).along(lambda share: self.last * share, seconds)

    def returned(self, column: int) -> float:
        """How far this column's units have changed from outputs to deltas."""
        turned = self.turned() if column else 0.0
        return turned * phase_of(self.returning, self.last - column - 0.25, self.last - column) if turned else 0.0

    def responses(self) -> list[list[Response]]:
        params, stretched = self.posed(), self.stretched()
        if self._responses[0] != (key := (params.tobytes(), stretched)):
            self._responses = key, self.wiring.responses(params, stretched)
        return self._responses[1]

    def _pictured(self, column: int) -> float:
        return smooth(phase_of(self.pictured, column - 1, column)) if column else 0.0

    def _draw_wires(self, column: int) -> Iterator[Mark]:
        yield self.wires_of(column, self.wiring.strengths(self.params(), column), tag=f"wires{column}")

    def _draw_wave(self) -> Iterator[Mark]:
        for place, ink in ((self.wave(), Role.PREDICTION), (self.last - self.returning(), Role.LOSS)):
            if place % 1 and int(place) + 1 in self.wiring.joined:
                yield from sparks(self.ends(int(place) + 1), place % 1, ink)

    def _draw_units(self, column: int) -> Iterator[Mark]:
        pictured = self._pictured(column) * (1 - self.numbered())
        for place, box in enumerate(self.boxes(column)):
            if pictured < 1:
                half = min(box.width, box.height) / 2
                yield Card(box, Role.GRID, Role.MUTED, 2.5, half + pictured * (rounding(box) - half), tag="unit")
            if shown := phase(pictured, 0.5, 1):
                is_class = column == self.last and self.wiring.fit.classes > 2
                ink = class_role(self.wiring.columns[column].units[place]) if is_class else Role.PREDICTION
                yield from picture(box, self.wiring.probes, self.responses()[column][place], ink, shown)
                yield bias_dot(box, self.wiring.bias_strengths(self.params(), column)[place], shown)

    def _draw_names(self) -> Iterator[Mark]:
        for column, texts, under in zip((0, self.last), self.spacing.names, self.spacing.named_under, strict=True):
            side, opacity = float(column > 0), self.spacing.name_opacities[column > 0]
            if self.wiring.fit.classes < 3:  # the name is that of the prediction, and not of its delta
                opacity *= 1 - self.returned(column)
            for name, box in zip(texts, self.boxes(column), strict=True):
                if under:  # a long name reaches away from the wires
                    spare = max(name.width - box.width, 0) * (side - 0.5)
                    across = min(box.centre[0] + spare, self.room.right - name.width / 2)
                    yield label(name, (across, box.bottom + 14), 0.5, 0, opacity=opacity, tag="name")
                else:
                    yield label(
                        name, box.at(side, 0.5) + np.array([2 * BESIDE * (side - 0.5), 0]), 1 - side, tag="name"
                    )
        for symbol, box in zip(self.wiring.input_symbols, self.boxes(0), strict=True):
            letter = text(symbol, SMALL)
            if letter.ink.width < box.width + 4 and box.height > 40:
                yield Label(letter, box.centre - letter.ink.centre, opacity=1 - phase(self.numbered(), 0, 0.4))
        yield from self._draw_gaps()
        headings = [self._heading(column) for column in range(len(self.wiring.headings))]
        if not any(first.box.padded(6).overlaps(second.box) for first, second in pairwise(headings)):
            yield from headings

    def _heading(self, column: int) -> Label:
        returned = self.returned(column)
        words = text(self.wiring.headings[column][round(returned)], SMALL)
        reach = self.room.padded(-words.width / 2, 0)
        place = np.clip(self.centres[column][0, 0], reach.left, reach.right), self.room.top + 12
        return label(words, place, 0.5, 0, Role.MUTED, opacity=abs(2 * returned - 1), tag="heading")

    def _draw_gaps(self) -> Iterator[Mark]:
        """Three dots stand for the units, or the layers, that are left out."""
        steps = np.array([[-1.0], [0], [1]])
        for index, (column, centres) in enumerate(zip(self.wiring.columns, self.centres, strict=True)):
            if column.is_partial:
                named = index in (0, self.last) and self.spacing.named_under[index > 0]
                middle = self.spacing.gaps[index] + np.array([0, NAME / 2 if named else 0])
                yield Dots(middle + steps * (0, 13), 3.5, Role.MUTED, tag="left-out")
            if index and index not in self.wiring.joined:
                middle = (centres.mean(axis=0) + self.centres[index - 1].mean(axis=0)) / 2
                yield Dots(middle + steps * (20, 0), 5, Role.MUTED, tag="left-out")


def sparks(ends: Array | Sequence[Array], share: float, ink: Ink) -> Iterator[Mark]:
    """A short bright dash on each wire, that share of the way along it."""
    sources, targets = np.reshape(ends, (-1, 2, 2)).transpose(1, 0, 2)
    stretch = np.clip(1.2 * share - np.array([0.2, 0]), 0, 1)
    dashes = sources[:, None] + stretch[:, None] * (targets - sources)[:, None]
    yield Lines(dashes, ink, 6 if len(dashes) < 20 else 4, opacity=min(1, 6 * share, 6 * (1 - share)), tag="sparks")
