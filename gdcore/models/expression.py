"""A formula as a tree, which is walked and never executed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from gdcore.arrays import Array

#: Each function beside its derivative.
FUNCTIONS: dict[str, tuple[Callable, Callable]] = {
    "sin": (np.sin, np.cos),
    "cos": (np.cos, lambda u: -np.sin(u)),
    "tan": (np.tan, lambda u: 1 / np.cos(u) ** 2),
    "atan": (np.arctan, lambda u: 1 / (1 + u * u)),
    "sinh": (np.sinh, np.cosh),
    "cosh": (np.cosh, np.sinh),
    "tanh": (np.tanh, lambda u: 1 / np.cosh(u) ** 2),
    "exp": (np.exp, np.exp),
    "log": (np.log, lambda u: 1 / u),
    "sqrt": (np.sqrt, lambda u: 0.5 / np.sqrt(u)),
    "abs": (np.abs, np.sign),
}
CONSTANTS = {"pi": np.pi, "e": np.e}
VARIABLES = ("first", "second")


@dataclass(frozen=True)
class Node:
    """`kind` is "number", one of VARIABLES, a constant, a function, an operator, or "neg"."""

    kind: str
    children: tuple["Node", ...] = ()
    number: float = 0.0

    def walk(self) -> list["Node"]:
        return [self, *(node for child in self.children for node in child.walk())]

    @property
    def varies(self) -> bool:
        return any(node.kind in VARIABLES for node in self.walk())

    def degree(self) -> float:
        """As a polynomial, at most. Infinite for anything but sums, products and squares."""
        degrees = [child.degree() for child in self.children]
        if not any(degrees):
            return float(self.kind in VARIABLES)
        if self.kind in ("+", "-", "neg") or (self.kind == "/" and not degrees[1]):
            return max(degrees)
        if self.kind == "^" and self.children[1].kind == "number" and self.children[1].number in (1, 2):
            return degrees[0] * self.children[1].number
        return sum(degrees) if self.kind == "*" else np.inf

    def evaluate(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """The value, and its exact derivatives by the two variables. NaN where it is undefined."""
        if self.kind in VARIABLES:
            return (x, _ONE, _ZERO) if self.kind == "first" else (y, _ZERO, _ONE)
        if not self.children:
            return self.number * _ONE, _ZERO, _ZERO
        u, ux, uy = self.children[0].evaluate(x, y)
        if self.kind == "neg":
            return -u, -ux, -uy
        if self.kind in FUNCTIONS:
            function, derivative = FUNCTIONS[self.kind]
            return _chained(function(u), derivative(u), ux, uy)
        v, vx, vy = self.children[1].evaluate(x, y)
        if self.kind == "+":
            return u + v, ux + vx, uy + vy
        if self.kind == "-":
            return u - v, ux - vx, uy - vy
        if self.kind == "*":
            return u * v, ux * v + u * vx, uy * v + u * vy
        if self.kind == "/":
            return u / v, (ux - u / v * vx) / v, (uy - u / v * vy) / v
        power, px, py = _chained(u**v, v * u ** (v - 1) if np.ndim(v) or v else _ZERO, ux, uy)
        if np.ndim(vx) or np.ndim(vy) or vx or vy:
            _, ex, ey = _chained(power, power * np.log(u), vx, vy)
            return power, px + ex, py + ey
        return power, px, py


# Scalars are several times quicker than arrays of no dimensions.
_ZERO, _ONE = cast(Array, np.float64(0)), cast(Array, np.float64(1))


def _chained(value: Array, outer: Array, inner_x: Array, inner_y: Array) -> tuple[Array, Array, Array]:
    """The chain rule. At the tip of a cone the inner derivative is zero and the outer infinite: that is 0."""
    if outer.ndim or not abs(outer) < np.inf:
        return value, np.where(inner_x == 0, 0, outer * inner_x), np.where(inner_y == 0, 0, outer * inner_y)
    return value, outer * inner_x, outer * inner_y
