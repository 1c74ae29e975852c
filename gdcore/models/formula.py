"""A formula in one or two variables as an objective, and the built-in ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.models.parsing import parse
from gdcore.objective import Objective


@dataclass(frozen=True)
class BuiltIn:
    formula: str
    window: tuple[tuple[float, float], tuple[float, float]]
    start: tuple[float, float]
    summary: str


BUILT_IN = {
    "bowl": BuiltIn("x^2 + 2*y^2", ((-3, 3), (-2.4, 2.4)), (-2.3, 1.5), "One minimum, and an easy way to it."),
    "ravine": BuiltIn("x^2/20 + y^2", ((-10, 4), (-4, 4)), (-8.5, 2.8), "Steep across, gentle along."),
    "saddle": BuiltIn("x^2 - y^2", ((-2, 2), (-2, 2)), (-1.7, 0.02), "Level at the middle, but no minimum."),
    "rosenbrock": BuiltIn("(1 - x)^2 + 100*(y - x^2)^2", ((-2, 2), (-0.8, 2.6)), (-0.7, 2), "A curved, flat valley."),
    "himmelblau": BuiltIn("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", ((-5, 5), (-5, 5)), (0, -0.5), "Four equal minima."),
    "beale": BuiltIn(
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        ((-1, 4), (-1.8, 1.8)),
        (1, -1.4),
        "A flat plain between steep corners.",
    ),
    "two-well": BuiltIn(
        "(x^2 - 1)^2 + 0.4*x + y^2", ((-1.8, 1.8), (-1.5, 1.5)), (0.35, 1.3), "A shallow well and a deep one."
    ),
}


class Formula(Objective):
    """NaN where it is undefined."""

    def __init__(self, typed: str, at_least: int = 1) -> None:
        self.tree, self.names = parse(typed, at_least)

    def value(self, params: ArrayLike) -> Array:
        return self._evaluate(params)[0]

    def gradient(self, params: ArrayLike) -> Array:
        return np.stack(self._evaluate(params)[1 : 1 + self.size], axis=-1)

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        with np.errstate(all="ignore"):
            value, *gradient = self.tree.evaluate(point[0], point[-1])
        return float(value), np.array(gradient[: self.size])

    def other_names(self) -> dict[str, int]:
        """Any notation's first and second parameter stand for x and y."""
        aliases = (("w", "a", "slope", "w1", "a1", "theta1"), ("b", "intercept", "w2", "a2", "theta0", "theta2"))
        return {name: index for index in (0, 1) for name in aliases[index]} if self.names == ("x", "y") else {}

    def _evaluate(self, params: ArrayLike) -> list[Array]:
        variables = np.moveaxis(np.asarray(params, dtype=float), -1, 0)
        with np.errstate(all="ignore"):
            results = np.broadcast_arrays(*self.tree.evaluate(variables[0], variables[-1]), variables[0])[:3]
            return [np.where(np.abs(each) < 1e300, each, np.nan) for each in results]
