"""Rounding a worked example so that it adds up as shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gdcore.arrays import magnitude
from gdplan.language.numerals import numeral, parsed, scientific

MOST_DIGITS = 11


@dataclass(frozen=True)
class Equation:
    result: str
    inputs: tuple[str, ...]
    compute: Callable[..., Any]


def _written(value: float, digits: int) -> str:
    """A long whole number would need as many digits in everything that leads to it."""
    return scientific(value, digits, trim=True) if abs(value) >= 1e7 else numeral(value, digits)


def worked(
    values: Mapping[str, float], equations: Sequence[Equation], decimals: Mapping[str, int] | None = None
) -> dict[str, str]:
    """Each true value as text. An input gets more digits only where its equation would otherwise be off.

    Values have four digits, unless `decimals` matches them to a readout.
    """
    precision = dict.fromkeys(values, 4)
    for name, places in (decimals or {}).items():
        precision[name] = min(max(magnitude(values[name]) + 1 + places, 2), 7) if abs(values[name]) < 1e7 else 4

    def shown(name: str) -> str:
        return _written(values[name], precision[name])

    def miss(equation: Equation, made_exact: str | None = None) -> float:
        inputs = (values[name] if name == made_exact else parsed(shown(name)) for name in equation.inputs)
        return equation.compute(*inputs) - values[equation.result]

    def holds(equation: Equation) -> bool:
        computed = equation.compute(*(parsed(shown(name)) for name in equation.inputs))
        return _written(computed, precision[equation.result]) == shown(equation.result)

    def refine(equation: Equation) -> bool:
        rough = [
            name
            for name in equation.inputs
            if precision[name] < MOST_DIGITS and shown(name) != _written(values[name], MOST_DIGITS)
        ]
        if holds(equation) or not rough:
            return False
        precision[max(rough, key=lambda name: abs(miss(equation) - miss(equation, name)))] += 1
        return True

    while any(refine(equation) for equation in reversed(equations)):
        pass
    return {name: shown(name) for name in values}
