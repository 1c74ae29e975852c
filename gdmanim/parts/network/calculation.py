"""A step of the backward sweep, whose numbers come down out of the diagram, and whose result goes back up."""

from collections.abc import Iterator
from dataclasses import replace

from manim import Animation

from gdcore.models.network import Place
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, linear, phase, smooth
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.network.diagram import Network
from gdmanim.parts.network.numbers import clear_of, wire_of
from gdmanim.parts.writing.flow import fitted_flow, placed
from gdmanim.parts.writing.morph import terms_of
from gdplan.working.network.spotlight import Spotlight

APART = 16  # pixels between the two lines, beyond the usual
FLIGHT, STAGGER, SIGNS = 0.8, 0.3, 0.3  # seconds: one number's way, the wait for the next, and what follows the last


class Calculation(Part):
    """Hidden at first. The symbols stand ready; the numbers are `gathered`, and the result is `delivered`."""

    def __init__(self, room: Box, network: Network, spotlight: Spotlight) -> None:
        super().__init__(self._draw, shown=False)
        self.gathered, self.delivered = Dial(), Dial()
        symbols, numbers = fitted_flow(spotlight.lines, room.width, room.height - APART, 52, room.width)
        indent = terms_of(symbols)["equals"].box.left - terms_of(numbers)["equals"].box.left
        numbers.origin += min(indent, max(room.width - numbers.box.width, 0)), APART
        self.symbols, self.numbers = placed([symbols, numbers], room)
        self.terms = terms_of(self.numbers)
        self.sources = {f"taken{index}": _box(network, spotlight, each) for index, each in enumerate(spotlight.taken)}
        self.home = network.box_of(*spotlight.unit)
        self.seconds = FLIGHT + STAGGER * (len(self.sources) - 1) + SIGNS

    def gather(self) -> Animation:
        return self.gathered.to(1, self.seconds, linear)

    def _draw(self) -> Iterator[Mark]:
        yield self.symbols
        gathered, delivered = self.gathered(), self.delivered()
        if gathered == 1:
            yield self.numbers
        else:
            yield from self._gathering(gathered * self.seconds)
        if 0 < delivered < 1:
            result = self.terms["result"]
            yield clear_of(_toward(result, self.home, smooth(delivered)), result.box, self.home)

    def _gathering(self, time: float) -> Iterator[Mark]:
        for name in sorted(self.terms.keys() - self.sources.keys()):
            start = self.seconds - (SIGNS if name == "result" else 2 * SIGNS)
            yield replace(self.terms[name], opacity=phase(time, start, self.seconds))
        for index, (name, source) in enumerate(self.sources.items()):
            if share := phase(time - STAGGER * index, 0, FLIGHT):
                yield clear_of(_toward(self.terms[name], source, 1 - smooth(share)), source)


def _box(network: Network, spotlight: Spotlight, place: Place) -> Box:
    """Where the diagram has this unit's number, or this wire's."""
    if place.source is None:
        return network.box_of(place.layer, place.unit)
    start, end = wire_of(network, place)
    return Box.centred(start + spotlight.share_along(place) * (end - start), network.pill, SMALL)


def _toward(term: Label, goal: Box, share: float) -> Label:
    """It shrinks on the way, to the size of the diagram's numbers, and hides what it crosses."""
    scale, centre = 1 - 0.3 * share, term.box.centre + share * (goal.centre - term.box.centre)
    return replace(term, origin=centre - scale * term.text.ink.centre, scale=scale, plate=share > 0)
