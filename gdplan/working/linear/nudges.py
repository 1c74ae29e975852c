"""One row's chain in numbers: where each quantity stands, and how far a nudge of the parameter moves it."""

import math
from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdplan.explainers.chain import SMALLEST, LinearChain
from gdplan.language.numerals import are_years
from gdplan.working.arithmetic import Equation, briefly, reading_effort
from gdplan.working.linear.gradient_table import cleaned_gradient, table_effort

LEVELS = 3  # nudges, each a tenth of the one before
CANDIDATES = 24
SHARED_SCALE = (0.2, 3.6)  # between these ratios, two nudges can be seen on one scale


@dataclass(frozen=True, eq=False)
class Nudges:
    """Of the four quantities, and of the three links between them. `changes` and `ratios` are by level first."""

    values: Array
    changes: Array
    zooms: tuple[float, ...]  # how many times the scale of each link's later line is coarser
    shown_values: tuple[str, ...]
    shown_changes: tuple[tuple[str, ...], ...]
    ratios: tuple[tuple[str, ...], ...]
    derivatives: tuple[str, ...]
    actual: str

    @classmethod
    def of(cls, chain: LinearChain, params: Array, row: int, levels: int = LEVELS) -> "Nudges":
        x, ys = float(chain.inputs(row)), chain.fit.data.y
        nudge = 10.0 ** round(math.log10(chain.telling_move(params, row) / (abs(x) or 1.0)))
        sizes = nudge / 10.0 ** np.arange(levels)
        changes = np.array([[size, *chain.changes(params, row, x * size)] for size in sizes])
        values, slopes = np.append(params[chain.parameter], chain.values(params, row)), chain.derivatives(params, row)
        ratios = np.divide(changes[:, 1:], changes[:, :-1], np.tile(slopes, (levels, 1)), where=changes[:, :-1] != 0)

        named = {"y": float(ys[row])}
        for name, table in (("value", [values]), ("slope", [slopes]), ("change", changes), ("ratio", ratios)):
            named |= {f"{name}{level}:{place}": float(each) for (level, place), each in np.ndenumerate(table)}
        equations = [
            Equation(f"value0:{place + 1}", (f"value0:{place}", "y"), rule)
            for place, rule in enumerate(chain.rules(), 1)
        ]
        equations += [
            Equation("slope0:2", ("value0:2", "y"), chain.outer),
            *(
                Equation(f"ratio{level}:{link}", (f"change{level}:{link + 1}", f"change{level}:{link}"), np.divide)
                for level, link in np.argwhere(changes[:, :-1]).tolist()
            ),
        ]
        finer = {"y", "value0:3", "slope0:2", *(f"ratio{level}:2" for level in range(levels))}
        shown = briefly(named, equations, finer)

        # Far out on a sigmoid, a derivative is beyond what a float can hold.
        shown |= {name: "0" for name, value in named.items() if abs(value) < 2 * SMALLEST}
        shown |= {name: "∞" if value > 0 else "−∞" for name, value in named.items() if abs(value) > 0.5 / SMALLEST}
        if are_years(chain.inputs(np.arange(len(ys)))):
            shown["slope0:0"] = shown["slope0:0"].replace(",", "")

        def line(name: str) -> tuple[str, ...]:
            return tuple(text for key, text in shown.items() if key.startswith(f"{name}:"))

        return cls(
            values,
            changes,
            tuple(map(_zoom, np.abs(ratios[0]).tolist())),
            line("value0"),
            tuple(line(f"change{level}") for level in range(levels)),
            tuple(line(f"ratio{level}") for level in range(levels)),
            line("slope0"),
            shown["y"].replace(",", "") if are_years(ys) else shown["y"],
        )

    @property
    def reaches(self) -> Array:
        """How far each number line runs to either side at the first level: a little past the longest nudge."""
        units = np.cumprod([1, *self.zooms])
        magnified = self.changes * 10.0 ** np.arange(len(self.changes))[:, None]
        return np.asarray(1.06 * units * np.abs(magnified / units).max())

    @property
    def effort(self) -> int:
        return reading_effort((*self.shown_values, *self.derivatives, *sum(self.shown_changes + self.ratios, ())))


def row_to_follow(chain: LinearChain, params: Array, drawn: np.ndarray) -> int:
    """Of the drawn rows, one with an error to see, an x that visibly scales a nudge, and short numbers."""
    x = chain.inputs(drawn)
    size, kept = np.abs(x), np.ones(len(drawn), bool)
    wishes = (
        x != 0,
        chain.clear(params, drawn),
        size > 0.15 * size.max(),
        np.abs(size - 1) > 0.25,
        np.abs(chain.fit.errors(params, drawn)) != 1,  # which could be taken for the middle link's 1
        x > 0,
        (SHARED_SCALE[0] < size) & (size < SHARED_SCALE[1]),
        size > 1.4,
    )
    for wish in wishes:
        kept = kept & wish if (kept & wish).any() else kept
    gradient = cleaned_gradient(chain.model, params)

    def effort(row: int) -> int:
        """The row also heads the table, where its digits are those of every row under it."""
        return Nudges.of(chain, params, row).effort + 3 * table_effort(chain.model, params, gradient, [row])

    return int(min(drawn[kept][:CANDIDATES].tolist(), key=effort))


def _zoom(ratio: float) -> float:
    """A round factor after which the nudge still looks longer where it has grown, and shorter where it has shrunk."""
    if not 1e-30 < ratio < 1e30 or SHARED_SCALE[0] <= ratio <= SHARED_SCALE[1]:
        return 1.0
    wanted = max(ratio, 1 / ratio) / 1.15
    power = 10.0 ** math.floor(math.log10(wanted))
    factor = max(unit * power for unit in (1, 2, 5) if unit * power <= wanted * (1 + 1e-9))
    return factor if ratio > 1 else 1 / factor
