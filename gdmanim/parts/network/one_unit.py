"""One hidden unit, large: its inputs, its picture, and the bend that it applies."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from gdcore import Window
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Card, Dots, Label, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import fitting_size, maths, shortened, text
from gdmanim.parts.axes import Axes
from gdmanim.parts.network.marks import Wires, bias_dot
from gdmanim.parts.network.numbers import on_wire
from gdmanim.parts.network.pictures import picture
from gdplan.geometry.network.probes import Response, share_of
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.network import NetworkPlan

FORMULA_ROOM, DISC = 110, 84
GAP = 0.6  # of the way from one input to the next: the room for the dots that stand for those left out
GRAPHS = {"tanh": Window.of((-3, 3), (-1.6, 1.6)), "sigmoid": Window.of((-6, 6), (-0.6, 1.6))}
RELU_GRAPH = Window.of((-3, 3), (-2, 3))


class OneUnit(Part):
    """`aside` makes way for the graph, `bent` applies the bend, and `homing` takes the picture to the box `home`."""

    def __init__(self, room: Box, plan: NetworkPlan, labels: Mapping[str, Phrase], home: Callable[[], Box]) -> None:
        super().__init__()
        self.plan, self.labels, self.home, self.wiring = plan, labels, home, plan.wiring
        self.aside, self.bent, self.homing = Dial(), Dial(), Dial()
        self.room = room
        self.left, right = room.inset(bottom=FORMULA_ROOM).columns(0.64, 0.36, gap=70)
        self.named_beside = len(plan.wiring.names[0]) > 2  # fewer have room over and under their discs
        longest = 0.28 * self.left.width if self.named_beside else 400
        self.names = [shortened(name, SMALL, longest) for name in plan.wiring.names[0]]
        widest = max(name.width for name in self.names)
        self.gutter = 18 + (widest if self.named_beside else max(widest - DISC, 0) / 2)
        self.side = min(self.left.height - 56, self.left.width - self.gutter - DISC - 200)
        sums, outputs = plan.wiring.probes.passed(plan.params)
        self.sums, self.outputs = sums[0][:, plan.unit], outputs[0][:, plan.unit]
        self.place = plan.wiring.columns[1].units.index(plan.unit)
        self.size = fitting_size(plan.unit_formulas[:1], self.left.width, 56)
        plot = right.padded(0, min(0, max(self.side + 70, 480) - right.height) / 2)
        window = GRAPHS.get(plan.wiring.fit.model.activation.name, RELU_GRAPH)
        self.axes = Axes(plot, [window], labels["sum"], labels["output"])
        written = label(maths(plan.unit_formulas[1], self.size), (self.axes.box.centre[0], self._formula_height))
        self.graph = Part(None, self.axes, Part(self._draw_bend, clip=self.axes.box.padded(4)), fixed(written))
        self.around = Part(self._draw_inputs, self.graph.hidden())
        self.add(self.around, Part(self._draw_picture))

    @property
    def _formula_height(self) -> float:
        return self.room.bottom - 0.42 * FORMULA_ROOM

    @property
    def _group(self) -> Box:
        """Of the inputs and the picture."""
        alone = Box.centred((self.room.centre[0], self.left.centre[1]), 1.2 * self.left.width, self.left.height)
        return alone.toward(self.left, self.aside())

    @property
    def tile(self) -> Box:
        group = self._group
        return Box.centred((group.right - self.side / 2, group.centre[1] - 22), self.side, self.side)

    def _draw_picture(self) -> Iterator[Mark]:
        probes, homing = self.wiring.probes, self.homing()
        box = self.tile.toward(self.home(), homing) if homing else self.tile
        plain = share_of(self.sums, self.sums.min(), self.sums.max())
        levels = plain + self.bent() * (probes.hidden_response(self.sums, self.outputs).levels - plain)
        yield from picture(box, probes, Response(levels, self.sums))
        yield bias_dot(box, self.wiring.bias_strengths(self.plan.params, 1)[self.place])

    def _draw_inputs(self) -> Iterator[Mark]:
        plan, wiring, group, tile = self.plan, self.wiring, self._group, self.tile
        column = wiring.columns[0]
        names, left = self.names, group.left + self.gutter + DISC / 2
        pitch = min(group.height / (len(names) + (GAP if column.is_partial else 0)), 300)
        heights = tile.centre[1] + column.heights(pitch, GAP * pitch)
        heights += max(0, group.top + DISC / 2 - heights[0], group.top + 20 - heights[-1])
        places = np.column_stack([np.full(len(heights), left), heights])
        centres = places[:-1]
        ends = np.stack(np.broadcast_arrays(centres + np.array([DISC / 2, 0]), tile.at(0, 0.5)), axis=1)
        strengths = wiring.strengths(plan.params, 1)[self.place]
        yield Wires(ends, strengths, 16)
        for centre, wire, name, symbol, own in zip(
            centres, ends, names, wiring.input_symbols, plan.wire_names, strict=True
        ):
            yield Card(Box.centred(centre, DISC, DISC), Role.GRID, Role.MUTED, 2.5, DISC / 2)
            letter = text(symbol, BODY + 4)
            yield Label(letter, centre - letter.ink.centre)
            if self.named_beside:
                yield label(name, centre - (DISC / 2 + 16, 0), 1)
            else:
                over = bool(centre[1] < tile.centre[1] - 1)  # away from its wire
                yield label(name, centre + np.array([0, (DISC / 2 + 16) * (-1 if over else 1)]), 0.5, float(over))
            yield from on_wire(wire, text(own, BODY + 4), 0.35)
        if column.is_partial:
            yield Dots(places[-1] + np.outer([-1, 0, 1], (0, 15)), 4, Role.MUTED)
        yield label(text(self.labels["bias_symbol"], BODY + 4), tile.at(0, 0) + np.array([-24, 10]), 1)
        guide = shortened(self.labels["guide"], SMALL, min(self.side + 120, 2 * (self.room.right - tile.centre[0])))
        yield label(guide, tile.at(0.5, 1) + np.array([0, 18]), 0.5, 0, Role.MUTED)
        yield label(maths(plan.unit_formulas[0], self.size), (group.centre[0], self._formula_height))

    def _draw_bend(self) -> Iterator[Mark]:
        """It starts as its own tangent."""
        bend, sums = self.wiring.fit.model.activation, np.linspace(*self.axes.window.span(0), 121)
        near = np.array(1e-9)
        straight = bend.value(near) + bend.derivative(near) * sums
        heights = straight + self.bent() * (bend.value(sums) - straight)
        yield Lines([self.axes.pixels(np.column_stack([sums, heights]))], Role.PREDICTION, 7, tag="bend")
