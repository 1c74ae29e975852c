"""The chain from a parameter to one row's cost: a card and a number line for each, and a nudge that travels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Arrows, Card, Dots, Label, Mark, Shapes, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import fitting_size, maths, shortened, text
from gdmanim.parts.derived import derived, phase_of
from gdmanim.parts.working.number_line import NumberLine
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role, Theme, mix
from gdplan.working.linear.ladder import Ladder

GAP, PADDING = 44, 22
LARGEST, NUMBERS = 54, 42  # font sizes


class Chain(Part):
    """Cards at the left, number lines in the middle, and `aside` left free for what is written about the links.

    `pulse` counts the quantities that the nudge has moved. It is made smaller by `shrunk` powers of ten, and the lines
    are `zoomed` by as many. `swapped` puts `second` on the first card. `aside` has that `share` of the room,
    and holds the `widest`.
    """

    def __init__(
        self,
        room: Box,
        ladder: Callable[[], Ladder],
        theme: Theme,
        widest: Sequence[Formula],
        second: tuple[Phrase, Formula] | None = None,
        share: float = 0.39,
    ) -> None:
        super().__init__()
        self.ladder, self.theme, self.second = ladder, theme, second
        self.pulse, self.shrunk, self.zoomed = Dial(), Dial(), Dial()
        self.lit, self.asked, self.swapped = Dial(-1), Dial(), Dial()
        rungs = ladder().rungs
        self.size = fitting_size(
            [rung.definition for rung in rungs], 0.19 * room.width, min(LARGEST, int(room.height / 14))
        )
        names = max(text(rung.name, SMALL).width for rung in rungs)
        width = max(min(names, 0.2 * room.width), *(maths(rung.definition, self.size).width for rung in rungs))
        height = 70 + 1.1 * self.size
        middles = np.linspace(room.top + height / 2 + 4, room.bottom - height / 2 - 4, len(rungs))
        self.cards = [
            Box.centred((room.left + 4 + PADDING + width / 2, y), width + 2 * PADDING, height) for y in middles
        ]
        self.link_size = fitting_size(widest, share * room.width, min(LARGEST, int(room.height / 13)))
        needed = max(share * room.width, *(maths(each, self.link_size).width for each in widest))
        self.aside = room._replace(left=room.right - needed)
        self.track = room._replace(left=self.cards[0].right + GAP, right=self.aside.left - GAP)
        places = range(len(rungs))
        self.number_lines = Part(
            None,
            *(Part(partial(self._draw_funnel, place)) for place in places[1:]),
            *(Part(partial(draw, place)) for draw in (self._draw_line, self._draw_nudge) for place in places),
        )
        self.add(*(Part(partial(self._draw_card, place)) for place in places), self.number_lines)

    def line(self, place: int) -> NumberLine:
        nudges, centre = self.ladder().nudges, np.array([self.track.centre[0], self.cards[place].centre[1] + 6])
        return NumberLine(centre, self.track.width / 2, nudges.values[place], nudges.reaches[place])

    def on_link(self, link: int, formula: Formula, *, folded: bool = False) -> Label:
        """Beside the number lines, or beside the cards once those have gone."""
        derivatives = [each.derivative for each in self.ladder().links]
        largest = fitting_size(derivatives, 0.55 * self.aside.width, self.link_size) if folded else self.link_size
        size = fitting_size([formula], self.aside.width + 1, largest)
        left = self.cards[0].right + GAP / 2 if folded else self.aside.left
        return label(maths(formula, size), (left, self._between(link)), 0, tag="link")

    def change_label(self, place: int, level: int = 0) -> Label:
        rung = self.ladder().rungs[place]
        fits = maths(rung.changes[level], SMALL).width <= self.track.width / 2 + 10
        return self._over_line(place, (rung.changes if fits else rung.bare_changes)[level], self._side(place), "change")

    def _between(self, link: int) -> float:
        return (self.cards[link].bottom + self.cards[link + 1].top) / 2

    def _side(self, place: int) -> int:
        return -1 if self.ladder().nudges.changes[0, place] < 0 else 1

    def _over_line(self, place: int, formula: Formula, side: int, tag: str) -> Label:
        size = fitting_size([formula], self.track.width / 2 + 10, NUMBERS)
        return label(maths(formula, size), self.line(place).centre + np.array([18 * side, -26]), side < 0, 1, tag=tag)

    def _tip(self, place: int) -> Array:
        """Where the whole nudge ends."""
        changes, shrunk = self.ladder().nudges.changes[:, place], self.shrunk()
        return self.line(place).at(float(np.interp(shrunk, range(len(changes)), changes)), self.zoomed())

    def _draw_card(self, place: int) -> Iterator[Mark]:
        box, rung = self.cards[place], self.ladder().rungs[place]
        lit = derived(self.lit, lambda at: max(0.0, 1 - abs(at - place)))
        if place:
            ends = np.array([self.cards[place - 1].padded(9).at(0.5, 1), box.padded(9).at(0.5, 0)])
            yield Arrows(ends, Role.MUTED, 4.5, halo=0)
        swapped = self.swapped() if not place else 0.0
        colour = mix(self.theme[rung.role], self.theme[Role.INTERCEPT], swapped)
        yield Card(box, mix(self.theme[Role.BACKGROUND], colour, 0.08 + 0.2 * lit), colour, 2.5 + 1.5 * lit, 18)
        name, definition = self.second if self.second and swapped > 0.5 else (rung.name, rung.definition)
        words = shortened(tuple(replace(span, role=None) for span in name), SMALL, box.width - PADDING)
        opacity = abs(1 - 2 * swapped)
        yield label(words, box.at(0.5, 0) + np.array([0, 17]), 0.5, 0, Role.MUTED, opacity=opacity)
        yield label(maths(definition, self.size), box.inset(top=42).centre - (0, 2), opacity=opacity)

    def _draw_line(self, place: int) -> Iterator[Mark]:
        yield from self.line(place).marks(self.zoomed())
        value = self._over_line(place, self.ladder().rungs[place].value, -self._side(place), "value")
        yield replace(value, ink=Role.MUTED)

    def _draw_nudge(self, place: int) -> Iterator[Mark]:
        rung, start = self.ladder().rungs[place], self.line(place).centre
        grown = smooth(phase_of(self.pulse, place + 0.55 if place else 0, place + 1))
        if place == 1 and (asked := self.asked() * (1 - phase_of(self.pulse, 1, 1.5))):
            yield replace(self._over_line(place, rung.unknown, self._side(place), "unknown"), opacity=asked)
        if grown:
            tip, shrunk = start + grown * (self._tip(place) - start), self.shrunk()
            yield Arrows(np.array([start, tip]), rung.role, 9, tag="nudge")
            level = round(shrunk)
            yield replace(self.change_label(place, level), opacity=grown * (1 - 2 * abs(shrunk - level)))
        yield Dots(start, 9, rung.role, Role.BACKGROUND)

    def _draw_funnel(self, place: int) -> Iterator[Mark]:
        """From the nudge before to this one."""
        if not (reached := phase_of(self.pulse, place, place + 0.7)):
            return
        ladder, shares = self.ladder(), np.linspace(0, reached, 20)
        start, end = self.line(place - 1).centre, self.line(place).centre
        spine = start + np.outer(shares, end - start)
        first, last = self._tip(place - 1)[0], self._tip(place)[0]
        edge = np.column_stack([first + (last - first) * np.array(list(map(smooth, shares))), spine[:, 1]])
        yield Shapes([np.vstack([edge, spine[[-1, 0]]])], ladder.rungs[place].role, opacity=0.15)
        if zoom := ladder.links[place - 1].zoom:
            words = text(zoom, SMALL)
            middle = np.array([start[0], self._between(place - 1)])
            # Where the nudge turns round, its funnel is narrowest in the middle, and both sides are free.
            side = -self._side(place) if words.width + 20 < self.track.width / 2 else 0
            yield label(
                words, middle + np.array([30 * side, 0]), (1 - side) / 2, ink=Role.MUTED, opacity=phase(reached, 0.5, 1)
            )
