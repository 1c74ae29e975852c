"""Backpropagation for one row and one weight, in numbers that add up as they are written."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdcore import NetworkFit
from gdcore.arrays import Array, magnitude
from gdcore.models.network import Place, Sweep
from gdplan.language.numerals import parsed
from gdplan.working.arithmetic import Equation, in_columns, reading_effort

MOST_TERMS = 4  # of a sum that is written out, the one for all the rest included
NEAR_KINK = 0.25  # of a weight
CANDIDATES = 12  # rows, of which the one with the shortest numbers is followed


def output(layer: int, unit: int) -> str:
    """The name of what a unit passes on. Layer −1 is the inputs, and the last layer gives the predictions."""
    return f"output{layer}:{unit}"


def delta(layer: int, unit: int) -> str:
    """That of the derivative of the row's cost by a unit's sum."""
    return f"delta{layer}:{unit}"


def bend(layer: int, unit: int) -> str:
    """That of the derivative of a hidden unit's output by its sum."""
    return f"bend{layer}:{unit}"


def weight(layer: int, unit: int, source: int) -> str:
    return f"weight{layer}:{unit},{source}"


@dataclass(frozen=True)
class Path:
    """From the weight to the cost."""

    units: tuple[int, ...]  # the weight's source, and then one in each later layer
    links: tuple[str, ...]  # the names of its derivatives, in order
    product: str


@dataclass(frozen=True, eq=False)
class Backprop:
    """`values` has each true number by name, `shown` its text, and `equations` what holds among those texts.

    Besides the names that this module's functions give, there are:
    - `actual`, and `cost`, the row's own;
    - `SHARE`, the derivative of that cost by the weight, and `OTHER_PATHS`, the part of it that `paths` leave out;
    - `OTHER_UNITS`, the same part of the sum in the delta of the weight's unit;
    - `OTHER_ROWS`, the sum of the shares of the other `rows`; `PENALTY`; and `TOTAL`, the gradient's entry.
    """

    fit: NetworkFit
    params: Array
    rows: np.ndarray  # that the gradient is taken over
    row: int
    place: Place
    drawn: Mapping[int, Sequence[int]]  # by layer, the units whose numbers are wanted

    SHARE, OTHER_PATHS, OTHER_UNITS = "path:all", "path:others", "other-units"
    OTHER_ROWS, PENALTY, TOTAL = "other-rows", "penalty", "total:"

    @classmethod
    def of(
        cls,
        fit: NetworkFit,
        params: Array,
        rows: np.ndarray | None = None,
        drawn: Mapping[int, Sequence[int]] | None = None,
    ) -> "Backprop":
        """Follows a weight whose paths meet once, if there is one, through a row in which it plainly matters.

        `rows` are a batch's, and by default all. `drawn` is by default every unit.
        """
        rows = np.arange(fit.rows) if rows is None else rows
        drawn = drawn or {layer - 1: range(width) for layer, width in enumerate(fit.model.widths)}
        last = len(fit.hidden)
        layer = max(last - (1 if fit.classes > 2 else 2), 0)
        some = rows[:: len(rows) // 200 + 1]
        sweep, units, sources = fit.sweep(params, some), list(drawn[layer]), list(drawn[layer - 1])
        shares = np.abs(sweep.by_sum[layer][:, units, None] * sweep.sources(layer)[:, None, sources])
        telling = np.abs(fit.model.layers(fit.batch_gradient(params, rows))[layer].weights)
        telling = telling[np.ix_(units, sources)] * shares.any(axis=0)
        unit, source = np.unravel_index(np.argmax(telling), telling.shape)
        place, sizes = Place(layer, units[unit], sources[source]), shares[:, unit, source]
        # Neither an outlier nor a row that hardly counts.
        usual = np.quantile(sizes[sizes > 0], 0.75) if sizes.any() else 0.0
        suits = sizes > 0
        if layer < last and suits.any():  # nor one for which ReLU blocks the paths that are drawn
            blocked = (sweep.by_sum[layer + 1][:, list(drawn[layer + 1])] == 0).sum(axis=1)
            suits &= blocked <= max(blocked[suits].min(), 1)
        nearest = some[np.lexsort((np.abs(sizes - usual), ~suits))][: min(CANDIDATES, np.count_nonzero(suits) or 1)]
        return min((cls(fit, params, rows, int(row), place, drawn) for row in nearest), key=cls._effort)

    @cached_property
    def sweep(self) -> Sweep:
        return self.fit.sweep(self.params, np.array([self.row]))

    @property
    def last(self) -> int:
        return len(self.fit.hidden)

    @property
    def parameter(self) -> int:
        return self.fit.model.index(*self.place)

    @property
    def source(self) -> int:
        assert self.place.source is not None
        return self.place.source

    @property
    def path_count(self) -> int:
        return math.prod(self.fit.model.widths[self.place.layer + 2 :])

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        """Those that are written out, from the top down; the first is not blocked unless all are."""
        layer, unit, _ = self.place
        start = output(layer - 1, self.source)
        if layer == self.last:
            return (Path((self.source, unit), (start, delta(layer, unit)), self.SHARE),)
        through = self._next_weights * self.sweep.by_sum[layer + 1][0]
        ranked = sorted(self.drawn[layer + 1], key=lambda each: -abs(through[each]))
        whole = len(ranked) == self.path_count <= MOST_TERMS
        chosen = sorted(ranked[: MOST_TERMS if whole else MOST_TERMS - 1], key=lambda each: (not through[each], each))

        def path(then: int) -> Path:
            units, links = [self.source, unit, then], [start, bend(layer, unit), weight(layer + 1, then, unit)]
            if layer + 1 < self.last:
                units.append(0)
                links += [bend(layer + 1, then), weight(self.last, 0, then)]
            product = self.SHARE if self.path_count == 1 else f"path:{then}"
            return Path(tuple(units), (*links, delta(self.last, units[-1])), product)

        return tuple(map(path, chosen))

    @cached_property
    def shares(self) -> Array:
        """Of each of `rows`."""
        layer, unit, _ = self.place
        blocks = (self.fit.sweep(self.params, block) for block in np.array_split(self.rows, len(self.rows) // 4000 + 1))
        return np.concatenate([each.by_sum[layer][:, unit] * each.sources(layer)[:, self.source] for each in blocks])

    @cached_property
    def values(self) -> dict[str, float]:
        fit, values = self.fit, dict(self._row_values)
        penalty = float(fit.penalty.gradient(self.params)[self.parameter])
        values[self.OTHER_ROWS] = float(self.shares[self.rows != self.row].sum())
        values[self.TOTAL] = fit.loss.row_weight(len(self.rows)) * float(self.shares.sum()) + penalty
        return values | ({self.PENALTY: penalty} if fit.penalty else {})

    @cached_property
    def equations(self) -> tuple[Equation, ...]:
        row_weight = self.fit.loss.row_weight(len(self.rows))
        terms = (self.SHARE, self.OTHER_ROWS, *([self.PENALTY] if self.fit.penalty else []))
        total = Equation(self.TOTAL, terms, lambda own, others, penalty=0.0: row_weight * (own + others) + penalty)
        return *self._row_equations(), total

    @cached_property
    def shown(self) -> dict[str, str]:
        return written(self.values, self.equations)

    @property
    def _next_weights(self) -> Array:
        return self.fit.model.layers(self.params)[self.place.layer + 1].weights[:, self.place.unit]

    @cached_property
    def _row_values(self) -> dict[str, float]:
        fit, sweep, (layer, unit, _) = self.fit, self.sweep, self.place
        layers, target = fit.model.layers(self.params), fit.targets[self.row]
        values: dict[str, Any] = outputs_of(sweep, self.drawn)
        for each, units in self.drawn.items():
            values |= {delta(each, k): sweep.by_sum[each][0, k] for k in units if each >= 0}
        for path in self.paths:
            for each, (source, k) in enumerate(zip(path.units[1:], path.units[2:], strict=False), layer + 1):
                values[weight(each, k, source)] = layers[each].weights[k, source]
                values[bend(each - 1, source)] = fit.model.activation.derivative(sweep.sums[each - 1][0, source])
            values[path.product] = math.prod(values[link] for link in path.links)
        values[self.SHARE] = values[delta(layer, unit)] * values[output(layer - 1, self.source)]
        if len(self.paths) < self.path_count:
            through = self._next_weights * sweep.by_sum[layer + 1][0]
            values[self.OTHER_UNITS] = np.delete(through, [path.units[2] for path in self.paths]).sum()
            shared = math.prod(values[link] for link in self.paths[0].links[:2])
            values[self.OTHER_PATHS] = shared * values[self.OTHER_UNITS]
        values["actual"] = target[self.paths[0].units[-1]] if fit.classes > 2 else target
        values["cost"] = fit.loss.cost(fit.scores(self.params, np.array([self.row])), target[None])[0]
        return {name: float(value) for name, value in values.items()}

    def _row_equations(self) -> Iterator[Equation]:
        """In the order of the backward sweep, and then the paths, which come to the same."""
        loss, (layer, unit, _), first = self.fit.loss, self.place, self.paths[0]
        yield Equation(
            first.links[-1],
            (output(self.last, first.units[-1]), "actual"),
            lambda predicted, actual: loss.pull_factor * loss.pull(np.array(predicted - actual)),
        )
        bends = {link for path in self.paths for link in path.links[1:-1:2]}
        for name in sorted(bends):
            yield Equation(name, (name.replace("bend", "output"),), self.fit.model.activation.slope_at_output)
        if layer + 1 < self.last:
            yield Equation(delta(layer + 1, first.units[2]), first.links[3:], _product)
        is_whole = len(self.paths) == self.path_count
        other_units, other_paths = ((), ()) if is_whole else ((self.OTHER_UNITS,), (self.OTHER_PATHS,))
        if layer < self.last:
            pairs = [name for path in self.paths for name in (path.links[2], delta(layer + 1, path.units[2]))]
            yield Equation(delta(layer, unit), (first.links[1], *pairs, *other_units), _gathered)
        yield Equation(self.SHARE, (delta(layer, unit), first.links[0]), _product)
        yield from (Equation(path.product, path.links, _product) for path in self.paths)
        if self.path_count > 1:
            products = [path.product for path in self.paths]
            yield Equation(self.SHARE, (*products, *other_paths), lambda *terms: sum(terms))

    @property
    def is_near_a_kink(self) -> bool:
        """Then a true tangent would seem to cross the curve of the row's cost."""
        if self.fit.model.activation.name != "relu":
            return False
        nudge = np.zeros(self.fit.size)
        nudge[self.parameter] = NEAR_KINK / max(1, abs(self._row_values[self.paths[0].links[0]]))
        sweeps = (self.fit.sweep(self.params + side * nudge, np.array([self.row])) for side in (-1, 1))
        below, above = (np.hstack([np.empty((1, 0)), *each.sums[:-1]]) > 0 for each in sweeps)
        return bool((below != above).any())

    def _effort(self) -> tuple[int, bool, int]:
        """A factor of 0 or 1 shows little of a product, so rows with such links come last."""
        equations = tuple(self._row_equations())
        shown = written(self._row_values, equations)
        idle = sum(parsed(shown[link]) in (0, 1) for link in self.paths[0].links)
        digits = reading_effort(shown[name] for each in equations for name in (*each.inputs, each.result))
        return idle, self.is_near_a_kink, digits


def outputs_of(sweep: Sweep, drawn: Mapping[int, Sequence[int]]) -> dict[str, float]:
    """For a sweep of one row."""
    return {output(layer, unit): float(sweep.sources(layer + 1)[0, unit]) for layer in drawn for unit in drawn[layer]}


def written(values: Mapping[str, float], equations: Sequence[Equation]) -> dict[str, str]:
    """A column has two digits of its largest number, or three if that begins with a 1 or a 2, and more as needed."""
    largest: dict[str, float] = {}
    for name, value in values.items():
        column = name.partition(":")[0]
        largest[column] = max(largest.get(column, 0.0), abs(value))
    digits = {column: 2 if size / 10.0 ** magnitude(size) >= 3 and size < 1 else 3 for column, size in largest.items()}
    predictions = max((column for column in largest if column.startswith("output")), key=lambda name: int(name[6:]))
    if 0.995 <= largest[predictions] < 1:  # a probability must not read as a certainty
        digits[predictions] = min(-magnitude(2 * (1 - largest[predictions])), 5)
    return in_columns(values, equations, digits)


def _product(*factors: float) -> float:
    return math.prod(factors)


def sum_of_products(terms: Sequence[float]) -> float:
    """Of pairs of factors, and perhaps one number more."""
    return sum(math.prod(terms[first : first + 2]) for first in range(0, len(terms), 2))


def _gathered(slope: float, *terms: float) -> float:
    return slope * sum_of_products(terms)
