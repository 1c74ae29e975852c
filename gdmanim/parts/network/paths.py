"""One weight's paths to a row's loss: lit in the diagram, and multiplied out under it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Label, Lines, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, fitting_size, maths, paragraph, shortened, text
from gdmanim.parts.derived import derived, phase_of
from gdmanim.parts.network.diagram import Network
from gdmanim.parts.network.marks import sign_ink
from gdmanim.parts.network.numbers import clear_of, lit_wire, on_wire, pill, ring, wire_of
from gdmanim.parts.writing.morph import flying, terms_of
from gdplan.language.phrases import Phrase
from gdplan.look import Role
from gdplan.plans.backprop import BackpropPlan
from gdplan.working.network.backprop_lines import Route

FLASHES = 11
COST_GAP = 60  # between the diagram and the row's loss
FRACTIONS, NUMBERS, UNDER = 58, 156, 226  # how far down in their room the lines of the chain stand
RISE = 74  # of the numbers, once the sum of the paths takes the place of their symbols


def cost_width(plan: BackpropPlan) -> float:
    return max(maths(plan.cost, BODY + 4).width + 48, 190)


class Cost(Part):
    """The row's loss, to the right of the outputs, with the actual value that it is measured against."""

    def __init__(self, network: Network, plan: BackpropPlan, labels: Mapping[str, Phrase]) -> None:
        super().__init__(self._draw, shown=False)
        self.network, width = network, cost_width(plan)
        self.box = Box.centred((network.room.right + COST_GAP + width / 2, network.spacing.area.centre[1]), width, 70)
        written, actual = maths(plan.cost, BODY + 4), paragraph(labels["actual"], (SMALL,), width, 3, centred=True)
        self.value = Label(written, self.box.centre - written.ink.centre, tag="cost")
        self.unknown = label(text(labels["unknown"], BODY + 4), self.box.centre)
        self.actual = label(actual, self.box.at(0.5, 1) + np.array([0, 16]), 0.5, 0)
        self.doubted = Dial()

    def wire(self, unit: int) -> Array:
        """From an output, or from beyond its name where that stands beside it."""
        network = self.network
        start = network.box_of(network.wiring.columns[-1].layer, unit).at(1, 0.5)
        return np.array(
            [start if network.spacing.named_under[1] else (network.room.right + 6, start[1]), self.box.at(0, 0.5)]
        )

    def _draw(self) -> Iterator[Mark]:
        yield Lines([self.wire(unit) for unit in self.network.wiring.columns[-1].units], Role.RULE, 3)
        yield from (*pill(self.box, Role.LOSS), self.actual)
        yield replace(self.value, opacity=1 - phase(self.doubted(), 0, 0.5))
        yield replace(self.unknown, opacity=phase(self.doubted(), 0.5, 1))


class Paths(Part):
    """`laid` links of the path `followed` are lit and written out. `multiplied` adds their product, and `summed` is how
    many terms have come down into the sum of the paths, once the symbols have been `cleared` away.
    """

    def __init__(self, room: Box, network: Network, cost: Cost, plan: BackpropPlan) -> None:
        super().__init__()
        self.room, self.network, self.cost, self.plan = room, network, cost, plan
        self.laid, self.followed, self.multiplied, self.summed = Dial(), Dial(), Dial(), Dial()
        self.cleared = Dial()
        for self.size in range(46, SMALL - 1, -2):
            columns = zip(*((*route.numbers, route.product) for route in plan.routes), strict=True)
            widths = np.array([max(digits(each, self.size).width for each in column) for column in columns])
            smaller = self.size - 4 if self.size > 38 else self.size
            self.fractions = [maths(link.derivative, smaller) for link in plan.links]
            widths[:-1] = np.maximum(widths[:-1], [each.width for each in self.fractions])
            if widths.sum() + 64 * len(plan.links) <= room.width:
                break
        gap = min((room.width - widths.sum()) / len(plan.links), 130)
        rights = np.cumsum(widths + gap) - gap
        rights += room.centre[0] - rights[-1] / 2
        self.across, self.signs, self.pitches = rights - widths / 2, rights[:-1] + gap / 2, widths + gap
        self.lit, self.others = Part(self._draw_route), Part(self._draw_others, shown=False)
        self.add(self.others, self.lit, Part(self._draw_links), Part(self._draw_product))
        if plan.sum_of_paths:
            written = maths(plan.sum_of_paths, fitting_size([plan.sum_of_paths], room.width, 54))
            self.terms = terms_of(label(written, (room.centre[0], room.top + UNDER - 24)))
            self.add(Part(self._draw_sum))

    @property
    def stages(self) -> int:
        """Of `summed`: each path, any others together, and the total."""
        return len(self.plan.routes) + ("rest" in self.terms) + 1

    @property
    def _height(self) -> float:
        return self.room.top + NUMBERS - RISE * smooth(phase(self.cleared(), 0.3, 1))

    def _laid(self, link: int, start: float, end: float) -> float:
        """How far that stretch of this link's laying has got."""
        return phase_of(self.laid, link + start, link + end)

    def _route(self) -> tuple[Route, float]:
        """The one that is followed, with its opacity. Between two, the first has gone before the next comes."""
        nearest = round(self.followed())
        return self.plan.routes[nearest], 1 - 2 * abs(self.followed() - nearest)

    def _draw_route(self) -> Iterator[Mark]:
        network, first = self.network, self.plan.routes[0]
        route, opacity = self._route()
        wires = [*(wire_of(network, place) for place in route.wires), self.cost.wire(route.wires[-1].unit)]
        for index, ends in enumerate(wires[1:-1], 1):
            yield lit_wire(ends, self._laid(2 * index, 0, 0.6), opacity=opacity)
            shown = opacity * self._laid(2 * index, 0.2, 0.5)
            weight = digits(route.numbers[2 * index], SMALL)
            yield from on_wire(ends, weight, opacity=shown, ink=route.roles[2 * index])
        yield lit_wire(wires[-1], self._laid(len(route.numbers) - 1, 0, 0.6), opacity=opacity)
        for index, place in enumerate(route.wires):
            steady = all(each.wires[index].unit == first.wires[index].unit for each in self.plan.routes)
            shown = self._laid(2 * index, 0.5, 1) * (1 if steady else opacity)
            yield ring(network.box_of(place.layer, place.unit), opacity=shown)

    def _draw_others(self) -> Iterator[Mark]:
        """Every further path that is drawn."""
        network, (layer, unit, _) = self.network, self.plan.place
        column = network.wiring.column_of(layer)
        wires = list(network.ends(column + 1)[:, network.wiring.columns[column].units.index(unit)])
        if column + 1 < network.last:
            wires += list(network.ends(network.last)[0])
        else:
            wires += map(self.cost.wire, network.wiring.columns[-1].units)
        yield Lines(wires, Role.INK, 4, dash=(2, 12))

    def _source(self, link: int) -> Array:
        """Where in the diagram a link's number comes from."""
        wires = self.plan.routes[0].wires
        place = wires[min(link // 2, len(wires) - 1)]
        if link == len(self.plan.links) - 1:
            return self.cost.box.centre
        if link % 2:
            return self.network.box_of(place.layer, place.unit).centre
        ends = wire_of(self.network, place)
        return ends.mean(axis=0) if link else ends[0] - (self.network.pill / 2, 0)

    def _draw_links(self) -> Iterator[Mark]:
        plan, top = self.plan, self.room.top
        for index, (link, x) in enumerate(zip(plan.links, self.across, strict=False)):
            if not (come := self._laid(index, 0.3, 1)):
                return
            there = phase(come, 0.5, 1) * (1 - phase(self.cleared(), 0, 0.4))
            yield label(self.fractions[index], (x, top + FRACTIONS), opacity=there)
            name = shortened(link.name, SMALL, self.pitches[index] - 8)
            yield label(name, (x, top + UNDER - 14), ink=Role.MUTED, opacity=there)
            route, opacity = self._route()
            steady = all(each.numbers[index] == route.numbers[index] for each in plan.routes)
            source = self._source(index)
            place = source + smooth(come) * ((x, self._height) - source)
            number = label(digits(route.numbers[index], self.size), place, ink=route.roles[index], tag="link")
            if come < 1:
                number = clear_of(
                    replace(number, kind="moving", plate=True), Box.centred(source, self.network.pill, SMALL)
                )
            yield number if steady else replace(number, opacity=number.opacity * opacity)

    def _product(self, route: Route, opacity: float = 1.0) -> Label:
        place = self.across[-1], self._height
        return label(digits(route.product, self.size), place, ink=Role.LOSS, opacity=opacity, tag="product")

    def _draw_product(self) -> Iterator[Mark]:
        multiplied = self.multiplied()
        for index, x in enumerate(self.signs):
            opacity = phase(multiplied * (len(self.signs) + 1), index, index + 1)
            sign = "=" if index == len(self.signs) - 1 else "×"
            yield label(digits(sign, self.size), (x, self._height), opacity=opacity)
        route, opacity = self._route()
        yield self._product(route, opacity * phase(multiplied, 1 - 1 / (len(self.signs) + 1), 1))

    def _draw_sum(self) -> Iterator[Mark]:
        summed, routes = self.summed(), self.plan.routes
        order = [
            *(f"path{index}" for index in range(len(routes))),
            *(["rest"] if "rest" in self.terms else []),
            "total",
        ]
        for name, term in self.terms.items():
            stage = order.index(name.replace("plus", "path")) if name not in ("", "start") else len(order) - 1
            share = phase(summed - stage, 0, 1)
            if name.startswith("path") and 0 < share < 1:
                product = self._product(routes[stage])
                copies = cast(Iterator[Label], flying(product, term, smooth(share)))
                yield from (clear_of(copy, product.box) for copy in copies)
            else:
                yield replace(term, opacity=phase(share, 0.4, 1), tag=f"sum-{name}")


def every_path(network: Network, cost: Cost, counted: Dial) -> Part:
    """One path after another flashes up, as `counted` goes from 0 to 1."""
    sizes = [len(column.units) for column in network.wiring.columns]
    order = np.random.default_rng(0).permutation(math.prod(sizes))

    def draw() -> Iterator[Mark]:
        if flash := int(derived(counted, lambda share: math.ceil(share % 1 * FLASHES))):
            places = np.unravel_index(order[(flash - 1) % len(order)], sizes)
            for column in network.wiring.joined:
                yield lit_wire(network.ends(column)[places[column], places[column - 1]])
            yield lit_wire(cost.wire(network.wiring.columns[-1].units[places[-1]]))

    return Part(draw)


def followed_wire(network: Network, plan: BackpropPlan, name: Phrase) -> Part:
    """Hidden at first: the weight that is followed, with its symbol."""

    def draw() -> Iterator[Mark]:
        ends = wire_of(network, plan.place)
        yield lit_wire(ends, ink=sign_ink(plan.params[plan.wiring.fit.model.index(*plan.place)]))
        yield from on_wire(ends, text(name, BODY + 12))

    return Part(draw, shown=False)
