"""Rounding a worked example so that it adds up as shown."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from gdcore.arrays import magnitude, round_significant
from gdplan.language.numerals import SMALLEST_PLAIN, numeral, parsed, scientific, to_decimals

MOST_DIGITS = 11
LONGEST = 1e9  # in a column, before it takes powers of ten
LONG = 1e7  # a whole number that would need too many digits in everything that leads to it
HALVES_UP = 1 + 1e-13  # a reader rounds 0.8935 to 0.894, whatever its nearest binary number is


@dataclass(frozen=True)
class Equation:
    result: str
    inputs: tuple[str, ...]
    compute: Callable[..., Any]


def _written(value: float, digits: int) -> str:
    return scientific(value, digits, trim=True) if abs(value) >= LONG else numeral(value, digits)


def worked(
    values: Mapping[str, float],
    equations: Sequence[Equation],
    decimals: Mapping[str, int] | None = None,
    *,
    alike: bool = False,
) -> dict[str, str]:
    """Each true value as text. An input gets more digits only where its equation would otherwise be off.

    Values have four digits, unless `decimals` matches them to a readout. If `alike`, those of one size get the same.
    """
    precision = dict.fromkeys(values, 4)
    for name, places in (decimals or {}).items():
        precision[name] = min(max(magnitude(values[name]) + 1 + places, 2), 7) if abs(values[name]) < LONG else 4
    group = {name: f"{abs(value):.9e}" if alike else name for name, value in values.items()}
    most = {group[name]: precision[name] for name in sorted(values, key=precision.__getitem__)}
    return _refined(values, equations, most, lambda _, value, digits: _written(value, digits), group.__getitem__)


def briefly(values: Mapping[str, float], equations: Sequence[Equation], finer: Container[str] = ()) -> dict[str, str]:
    """The same with three digits, or four for the `finer`, and a short value stays exact.

    Values that differ only by a power of ten keep the same digits.
    """

    def group(name: str) -> str:
        return f"{abs(values[name]):.9e}".partition("e")[0]

    def write(_: str, value: float, digits: int) -> str:
        return numeral(round_significant(value, digits), digits)

    precision = {}
    for name in sorted(values, key=lambda name: name in finer):
        precision[group(name)] = 5 if group(name).endswith("00000") else 4 if name in finer else 3
    return _refined(values, equations, precision, write, group)


def in_columns(
    values: Mapping[str, float], equations: Sequence[Equation], digits: Mapping[str, int], longest: float = LONGEST
) -> dict[str, str]:
    """The same for values named `column:row`, with one precision per column: `digits` of its largest, or three."""
    columns = defaultdict(list)
    for name, value in values.items():
        columns[_column(name)].append(value)

    @cache
    def style(column: str, digits: int) -> Callable[[float], str]:
        return column_style(columns[column], digits - 1 - magnitude(max(map(abs, columns[column]))), longest)

    precision = {column: digits.get(column, 3) for column in columns}
    return _refined(
        values, equations, precision, lambda name, value, digits: style(_column(name), digits)(value), _column
    )


def reading_effort(texts: Iterable[str]) -> int:
    """One long number is harder to follow than several short ones, and zeros at its ends cost nothing."""
    return sum(len(re.sub(r"\D", "", text.partition("×")[0]).strip("0")) ** 2 for text in texts)


def is_padded(text: str, value: float) -> bool:
    """Whether rounding has left zeros in a whole number, where they would be read as its true digits."""
    return text.endswith("0") and "×" not in text and abs(parsed(text) - value) > 0.5001


def column_style(values: Sequence[float], decimals: int, longest: float = LONGEST) -> Callable[[float], str]:
    """One format for them all, without the decimals that none of them needs."""
    largest = max(map(abs, values))
    if largest >= longest or 0 < largest < SMALLEST_PLAIN:
        return partial(scientific, digits=min(max(magnitude(largest) + 1 + decimals, 3), MOST_DIGITS))
    while decimals > 0 and all(round(value, decimals) == round(value, decimals - 1) for value in values):
        decimals -= 1
    return partial(to_decimals, decimals=decimals)


def shared_decimals(values: Sequence[float]) -> list[int]:
    """For each of a gradient's numbers: four digits of the largest and three of the rest, alike where that is short."""
    sizes = [magnitude(value) for value in values if value] or [0]
    if max(sizes) - min(sizes) > 3:
        return [3 - magnitude(value) for value in values]
    return [max(3 - max(sizes), 2 - min(sizes))] * len(values)


def _column(name: str) -> str:
    return name.partition(":")[0]


def _refined(
    values: Mapping[str, float],
    equations: Sequence[Equation],
    precision: dict[str, int],
    write: Callable[[str, float, int], str],
    group: Callable[[str], str],
) -> dict[str, str]:
    """`precision` is the digits of each group of values. It grows until the equations hold as written."""

    def shown(name: str) -> str:
        return write(name, values[name], precision[group(name)])

    def computed(equation: Equation, made_exact: str | None = None) -> float:
        inputs = (values[name] if name == made_exact else parsed(shown(name)) for name in equation.inputs)
        return float(equation.compute(*inputs))

    def refine(equation: Equation) -> bool:
        result, found = equation.result, computed(equation)
        if math.isfinite(found) and write(result, found * HALVES_UP, precision[group(result)]) == shown(result):
            return False
        rough = [
            name
            for name in equation.inputs
            if precision[group(name)] < MOST_DIGITS
            and not math.isclose(parsed(shown(name)), values[name], rel_tol=10.0**-MOST_DIGITS)
        ]
        if rough:
            precision[group(max(rough, key=lambda name: abs(found - computed(equation, name))))] += 1
        return bool(rough)

    while any(refine(equation) for equation in reversed(equations)):
        pass
    return {name: shown(name) for name in values}
