"""Where a network's units stand in a room, and how large they and their names can be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.typeset import Text, shortened
from gdplan.geometry.network.wiring import Wiring

HEADING, NAME, GAP_SLOT = 58, 46, 44  # the heights of a column's heading, a name under a unit, and the dots of a gap
PILL_HEIGHT, BESIDE = 58, 16
LARGEST_PICTURE, SMALL_PICTURE, LARGEST_DISC = 210, 72, 68
SHORTEST_NAME, AMPLE = 200, 1200  # widths
FEW_WIRES = 16  # between two columns: these can be shorter, which leaves more for the pictures
SIDES = 12  # sizes of picture that are tried
SHORTER = 0.7  # the share of their length to which the wires shrink before the inputs lose their names
OUTPUT_PICTURE = 1.25  # times the side of a hidden unit's
#: The shares of the width that the inputs' and the outputs' names may have, in the order in which they are tried.
NAME_SHARES = ((0.3, 0.3), (0.2, 0.24), (0.0, 0.24), (0.0, 0.15))


@dataclass(frozen=True, eq=False)
class Spacing:
    """Lists have an entry for each column, and pairs one for the inputs and one for the outputs."""

    area: Box
    centres: list[Array]
    gaps: list[Array]  # the middle of the dots that stand for any units left out
    discs: list[float]
    tiles: list[float]  # the sides of the pictures
    pill_heights: list[float]
    thickest: list[float]  # of the wires into it
    names: tuple[list[Text], list[Text]]
    named_under: tuple[bool, bool]
    pill: float  # the width of a unit that holds a number
    name_opacities: tuple[float, ...] = (1.0, 1.0)

    @classmethod
    def of(cls, room: Box, wiring: Wiring, *, pictures: bool, pill: float) -> "Spacing":
        """The wires keep a length at which they can be told apart. The pictures give way, and then the names."""
        columns, gaps = wiring.columns, len(wiring.columns) - 1
        area = room.inset(3, HEADING if wiring.headings else 4, 3, 4)
        pitches = [(area.height - (GAP_SLOT if each.is_partial else 0)) / len(each.units) for each in columns]
        least = PILL_HEIGHT if pill and not pictures else LARGEST_DISC
        # Squeezed between two inputs, a name could belong to either. That is worth it only where width is short.
        under = pitches[0] > least + NAME + (36 if area.width > AMPLE else 8), pitches[-1] > least + NAME + 8
        clear = [pitch - 8 for pitch in pitches]
        for end in (0, -1):
            if under[end]:
                clear[end] -= NAME
        disc = min(LARGEST_DISC, 0.8 * min(pitches[1:-1], default=np.inf), 0.45 * area.width / len(columns))
        discs = [min(LARGEST_DISC, clear[0]), *(min(disc, each) for each in clear[1:])]
        tallest = min(0.87 * min(pitches[1:-1], default=np.inf), LARGEST_PICTURE)
        wires = [len(before.units) * len(after.units) for before, after in pairwise(columns)]
        wanted = min((0.44 if pill or max(wires) > FEW_WIRES else 0.39) * area.width / gaps, 150)

        def options() -> Iterator[tuple[list[float], list[float], tuple[list[Text], list[Text]], list[float], float]]:
            for shares in NAME_SHARES:
                inputs, outputs = (
                    [shortened(name if share else (), SMALL, max(share * area.width, SHORTEST_NAME)) for name in names]
                    for names, share in zip(wiring.names, shares, strict=True)
                )
                widths = [max(each.width for each in texts) for texts in (inputs, outputs)]
                for side in np.linspace(tallest, min(tallest, SMALL_PICTURE if shares[0] else 36), SIDES):
                    tiles = [discs[0], *[side] * (gaps - 1), min(OUTPUT_PICTURE * side, clear[-1])]
                    sizes = [max(each, pill) for each in (tiles if pictures else discs)]
                    # A name under a unit ends where the wires begin.
                    beyond = [
                        max(width - (size + own) / 2, 0) if below else (width and width + BESIDE)
                        for width, size, own, below in zip(
                            widths, sizes[::gaps], (tiles if pictures else discs)[::gaps], under, strict=True
                        )
                    ]
                    yield tiles, sizes, (inputs, outputs), beyond, (area.width - sum(sizes) - sum(beyond)) / gaps

        *_, tightest = tried = list(options())
        named = tried[: SIDES * sum(bool(inputs) for inputs, _ in NAME_SHARES)]
        # One or two columns are named on the data's own axes too, so those names are not worth short wires.
        squeezed = named[-1:] if wiring.probes.kind == "rows" else []
        fitting = chain(
            (each for each in named if each[-1] >= wanted),
            (each for each in squeezed if each[-1] >= SHORTER * wanted),
            (each for each in tried if each[-1] >= wanted),
        )
        tiles, sizes, names, beyond, length = next(fitting, tightest)
        across = area.left + beyond[0] + np.cumsum(sizes) - np.divide(sizes, 2) + length * np.arange(len(columns))
        widest = max(1.1 * min(pitches[1:-1], default=0), 1.5 * max(sizes), 170) + NAME
        heights = [
            area.centre[1] + each.heights(min(pitch, widest), GAP_SLOT)
            for each, pitch in zip(columns, pitches, strict=True)
        ]
        places = [np.column_stack([np.full(len(each), x), each]) for x, each in zip(across, heights, strict=True)]
        reach = np.sqrt(area.height * min(max(length, 1), 260))
        thickest = [0.0, *(float(np.clip(reach / 7 / np.sqrt(count), 3.5, 13)) for count in wires)]
        return cls(
            area,
            centres=[each[:-1] for each in places],
            gaps=[each[-1] for each in places],
            discs=discs,
            tiles=tiles,
            pill_heights=[min(PILL_HEIGHT, each + 2) for each in clear],
            thickest=thickest,
            names=names,
            named_under=under,
            pill=pill,
        )

    def toward(self, other: "Spacing", share: float) -> "Spacing":
        """Part of the way to another room's. Names that differ there fade out, and in again."""

        def mixed(name: str) -> list[Any]:
            pairs = zip(getattr(self, name), getattr(other, name), strict=True)
            return [first + share * (second - first) for first, second in pairs]

        stay = (
            self.names[end] == other.names[end] and self.named_under[end] == other.named_under[end] for end in (0, 1)
        )
        return replace(
            other if share > 0.5 else self,
            area=self.area.toward(other.area, share),
            centres=mixed("centres"),
            gaps=mixed("gaps"),
            discs=mixed("discs"),
            tiles=mixed("tiles"),
            pill_heights=mixed("pill_heights"),
            thickest=mixed("thickest"),
            pill=max(self.pill, other.pill),
            name_opacities=tuple(1.0 if each else max(0.0, 2 * abs(2 * share - 1) - 1) for each in stay),
        )
