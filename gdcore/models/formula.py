"""A formula in x and y as an objective, and the built-in ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.errors import InputError, unknown
from gdcore.landscape import minima
from gdcore.landscape.window import Window
from gdcore.models.expression import FUNCTIONS, parse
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


class Function(Objective):
    """`formula` is a built-in's name, or typed. The window and the start are chosen where they are left out."""

    def __init__(self, formula: str, window: Window | None = None, start: ArrayLike | None = None) -> None:
        name = formula.strip().lower()
        if name not in BUILT_IN and name.replace("-", "").isalpha() and len(name) > 3 and set(name) - set("xy-e"):
            raise unknown("function", formula, [*BUILT_IN, *(f"{each}(x)" for each in FUNCTIONS if each in name)])
        built_in = BUILT_IN.get(name)
        self.tree = parse(built_in.formula if built_in else formula)
        given = None if start is None else np.asarray(start, dtype=float)
        if given is not None and not np.isfinite(np.hstack(self.value_and_gradient(given))).all():
            raise InputError(f"The formula is undefined at the start, ({given[0]:g}, {given[1]:g}). Start elsewhere.")
        home = window or (Window.of(*built_in.window) if built_in else minima.natural_window(self))
        if window is None and given is not None and not Window.centred(home.centre, 0.94 * home.size).holds(given):
            home = Window.around([home.low, home.high, given - 0.1 * home.size, given + 0.1 * home.size])
        self.home, self.reach = home, float(home.size.min() / 4)
        self.local_minima = minima.local_minima(self, home)
        if given is None and built_in and home.holds(built_in.start):
            given = np.array(built_in.start, dtype=float)
        self.home_start = frozen(minima.good_start(self, home) if given is None else given)
        self.optimum = minima.optimum_from(self, home, self.home_start)
        self.curvature, self.smooth, exact = minima.shape_at(self, self.optimum, self.reach)
        self.max_stable_lr = 2 / self.curvature.highest if exact else None

    def value(self, params: ArrayLike) -> Array:
        return self._evaluate(params)[0]

    def gradient(self, params: ArrayLike) -> Array:
        return np.stack(self._evaluate(params)[1:], axis=-1)

    def value_and_gradient(self, point: Array, rows: np.ndarray | None = None) -> tuple[float, Array]:
        with np.errstate(all="ignore"):
            value, *gradient = self.tree.evaluate(point[0], point[1])
        return float(value), np.array(gradient)

    def _evaluate(self, params: ArrayLike) -> list[Array]:
        x, y = np.moveaxis(np.asarray(params, dtype=float), -1, 0)
        with np.errstate(all="ignore"):
            return [
                np.where(np.abs(each) < 1e300, each, np.nan)
                for each in np.broadcast_arrays(*self.tree.evaluate(x, y), x)[:3]
            ]
