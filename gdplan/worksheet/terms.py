"""Sums that can be both printed and computed, so that a key adds up as it is printed."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from gdcore.arrays import magnitude
from gdplan.language.numerals import exact
from gdplan.language.phrases import Phrase, number
from gdplan.working.arithmetic import Equation, worked

SUM, PRODUCT, POWER, ATOM = range(4)
DECIMALS, MOST_EXACT_DECIMALS = 3, 5
#: A negative number needs no brackets where it opens a sum, unless it is raised to a power.
_OPENING = re.compile(r"(^|\(|, )\{(\w+)!\}(?!\^)")


@dataclass(frozen=True)
class Term:
    """`template` is a formula's, in the numbers named `inputs`. `compute` takes those by name."""

    template: str
    inputs: tuple[str, ...]
    compute: Callable[[Mapping[str, float]], float]
    binds: int = ATOM

    def __add__(self, other: "Term") -> "Term":
        return self._with(other, f"{self.template} + {other.template}", operator.add, SUM)

    def __sub__(self, other: "Term") -> "Term":
        return self._with(other, f"{self.template} - {other._within(PRODUCT)}", operator.sub, SUM)

    def __mul__(self, other: "Term") -> "Term":
        return self._with(other, f"{self._within(PRODUCT)} times {other._within(PRODUCT)}", operator.mul, PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        return self._with(other, f"frac({self.template}, {other.template})", operator.truediv, POWER)

    def __pow__(self, other: "Term") -> "Term":
        return self._with(other, f"{self._within(ATOM)}^({other.template})", operator.pow, POWER)

    def __neg__(self) -> "Term":
        return self.through(f"(-{self._within(PRODUCT)})", operator.neg)

    def through(self, template: str, function: Callable[[float], float]) -> "Term":
        """A function of it. It stands in `template` as %s."""
        return Term(template.replace("%s", self.template), self.inputs, lambda values: function(self.compute(values)))

    def _within(self, binds: int) -> str:
        return self.template if self.binds >= binds else f"({self.template})"

    def _with(self, other: "Term", template: str, combine: Callable[[float, float], float], binds: int) -> "Term":
        inputs = tuple(dict.fromkeys(self.inputs + other.inputs))
        return Term(template, inputs, lambda values: combine(self.compute(values), other.compute(values)), binds)


def constant(value: float, template: str = "") -> Term:
    """One that is part of a rule, such as a square's 2."""
    return Term(template or f"{value:g}", (), lambda values: value)


def total(terms: Iterable[Term]) -> Term:
    return reduce(operator.add, terms)


class Working:
    """The numbers of one question. Each is its true value, to as many digits as make every line add up."""

    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self._sources: dict[str, Term] = {}
        self._given: set[str] = set()

    def given(self, value: float) -> Term:
        """One that is exactly as it is printed."""
        term = self.measured(value)
        self._given.add(term.inputs[0])
        return term

    def measured(self, value: float) -> Term:
        """One that is printed rounded."""
        name = f"n{len(self.values)}"
        self.values[name] = float(f"{value:.11g}") + 0.0
        return Term(f"{{{name}!}}", (name,), lambda values: values[name])

    def found(self, term: Term, true_value: float | None = None) -> Term:
        """What the term comes to. Wherever gdcore knows that, it is gdcore's number that is printed."""
        own = term.compute(self.values)
        value = own if true_value is None else true_value
        scale = max((abs(self.values[name]) for name in term.inputs), default=0.0)
        result = self.measured(0.0 if abs(own) < 1e-10 * scale and abs(value) < 1e-7 * scale else value)
        self._sources[result.inputs[0]] = term
        return result

    def value(self, term: Term) -> float:
        return term.compute(self.values)

    def text(self, term: Term) -> Phrase:
        return self.numbers[term.inputs[0]]

    def steps(self, term: Term) -> str:
        """The template of "2 × 3 = 6", for a term that was found."""
        (name,) = term.inputs
        source = _OPENING.sub(r"\1{\2}", self._sources[name].template)
        return f"{{{name}}}" if re.fullmatch(r"\{\w+\}", source) else f"{source} = {{{name}}}"

    @property
    def most_digits(self) -> int:
        """Of any one number. A power of ten counts for many."""
        return max(10 if "×" in text else len(re.sub(r"\D", "", text).lstrip("0")) for text in self._texts.values())

    @cached_property
    def numbers(self) -> dict[str, Phrase]:
        """By name, for templates. Nothing can be added once they have been read."""
        return {name: number(text) for name, text in self._texts.items()}

    @cached_property
    def _texts(self) -> dict[str, str]:
        equations = [_equation(name, self._fixed(term)) for name, term in self._sources.items()]
        rounded = {name: value for name, value in self.values.items() if name not in self._given}
        texts = worked(rounded, equations, {name: _decimals(value) for name, value in rounded.items()}, alike=True)
        return texts | {name: exact(self.values[name]) for name in self._given}

    def _fixed(self, term: Term) -> Term:
        """As a function of its rounded numbers alone."""
        rounded = tuple(name for name in term.inputs if name not in self._given)
        return replace(term, inputs=rounded, compute=lambda values: term.compute({**self.values, **values}))


def _equation(result: str, term: Term) -> Equation:
    return Equation(result, term.inputs, lambda *inputs: term.compute(dict(zip(term.inputs, inputs, strict=True))))


def _decimals(value: float) -> int:
    """A short number stays exact."""
    if round(value, MOST_EXACT_DECIMALS) == value:
        return MOST_EXACT_DECIMALS
    return max(DECIMALS if abs(value) < 10 else DECIMALS - 1, 2 - magnitude(value))
