"""A step of the backward sweep, whose numbers come down out of the diagram, and whose result goes back up."""

from collections.abc import Iterator
from dataclasses import replace

from gdcore.arrays import Array
from gdcore.models.network import Place
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.marks import Label, Mark
from gdmanim.engine.part import Part
from gdmanim.parts.network.diagram import Network
from gdmanim.parts.network.numbers import wire_of
from gdmanim.parts.writing.flow import fitted_flow, placed
from gdmanim.parts.writing.morph import terms_of
from gdplan.working.network.spotlight import Spotlight

FLIGHT = 0.55  # the share of `gathered` that one number is on its way


class Calculation(Part):
    """Hidden at first. The symbols stand ready; the numbers are `gathered`, and the result is `delivered`."""

    def __init__(self, room: Box, network: Network, spotlight: Spotlight) -> None:
        super().__init__(self._draw, shown=False)
        self.gathered, self.delivered = Dial(), Dial()
        *self.symbols, self.numbers = placed(fitted_flow(spotlight.lines, room.width, room.height, 52, 0.3), room)
        self.terms = terms_of(self.numbers)
        self.sources = {f"taken{index}": _point(network, place) for index, place in enumerate(spotlight.taken)}
        self.home = network.box_of(*spotlight.unit).centre

    def _draw(self) -> Iterator[Mark]:
        yield from self.symbols
        gathered, delivered = self.gathered(), self.delivered()
        if gathered == 1:
            yield self.numbers
        else:
            yield from self._gathering(gathered)
        if 0 < delivered < 1:
            yield _toward(self.terms["result"], self.home, smooth(delivered), 1 - phase(delivered, 0.75, 1))

    def _gathering(self, gathered: float) -> Iterator[Mark]:
        for index, (name, source) in enumerate(self.sources.items()):
            start = (0.85 - FLIGHT) * index / max(len(self.sources) - 1, 1)
            share = phase(gathered, start, start + FLIGHT)
            yield _toward(self.terms[name], source, 1 - smooth(share), phase(share, 0, 0.2))
        for name in sorted(self.terms.keys() - self.sources.keys()):
            yield replace(self.terms[name], opacity=phase(gathered, 0.85 if name == "result" else 0.6, 1))


def _point(network: Network, place: Place) -> Array:
    if place.source is None:
        return network.box_of(place.layer, place.unit).centre
    return wire_of(network, place).mean(axis=0)


def _toward(term: Label, point: Array, share: float, opacity: float) -> Label:
    """It shrinks on the way, to the size of the diagram's numbers."""
    scale, centre = 1 - 0.3 * share, term.box.centre + share * (point - term.box.centre)
    return replace(term, origin=centre - scale * term.text.ink.centre, scale=scale, opacity=opacity)
