"""A formula, with its minima, its window and its shape."""

from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis.curvature import Curvature, hessian_at
from gdcore.analysis.quadratic import lowest_point
from gdcore.arrays import Array, frozen
from gdcore.errors import InputError, unknown
from gdcore.landscape.exploring import good_start, natural_window, water_paths
from gdcore.landscape.minima import downhill, local_minima, lower_ground, minimum_at, minimum_from, tidied
from gdcore.landscape.window import Window
from gdcore.models.expression import FUNCTIONS
from gdcore.models.formula import BUILT_IN, Formula
from gdcore.problems.problem import Optimum, Problem

WIDENINGS = 3  # ground that still falls after this many searches further out is taken to have no bottom


def formula_named(formula: str, at_least: int = 1) -> Formula:
    """A built-in, or one that is typed."""
    name = formula.strip().lower()
    if name in BUILT_IN:
        return Formula(BUILT_IN[name].formula)
    if name.replace("-", "").isalpha() and max(map(len, name.split("-"))) > 2 and set(name) - set("xy-eπ"):
        raise unknown("function", formula, [*BUILT_IN, *(f"{each}(x)" for each in FUNCTIONS if each in name)])
    return Formula(formula, at_least)


def _window_of(bounds: ArrayLike) -> Window:
    numbers = np.ravel(np.asarray(bounds, dtype=float))
    if len(numbers) not in (2, 4) or not (np.isfinite(numbers).all() and (numbers[::2] < numbers[1::2]).all()):
        raise InputError("window takes each variable's lowest and highest value, as in [-3, 3, -2, 2].")
    return Window.of(*numbers.reshape(-1, 2))


class Function(Formula, Problem):
    """`formula` is a built-in's name, or typed. The window and the start are chosen where they are left out.

    A formula in x or y alone is one in both if its window or its start has two parts.
    """

    home: Window
    usual_start: Array
    convex = False

    def __init__(self, formula: str, window: Window | ArrayLike | None = None, start: ArrayLike | None = None) -> None:
        if not isinstance(formula, str):
            raise InputError('A formula is given as text, as in "x^2 + 3y^2".')
        if window is not None and not isinstance(window, Window):
            window = _window_of(window)
        given = None if start is None else np.atleast_1d(np.asarray(start, dtype=float))
        asked = [len(each) for each in (window.size if window else None, given) if each is not None]
        parsed, built_in = formula_named(formula, max(asked, default=1)), BUILT_IN.get(formula.strip().lower())
        self.tree, self.names = parsed.tree, parsed.names
        if any(count != self.size for count in asked):
            raise InputError(f"The formula is in {' and '.join(self.names)}, so its start and window must be too.")
        if given is not None and not np.isfinite(np.hstack(self.value_and_gradient(given))).all():
            place = ", ".join(f"{value:g}" for value in given)
            raise InputError(f"The formula is undefined at the start, ({place}). Start elsewhere.")
        self.certain = self.tree.degree() <= 2
        home = window or (Window.of(*built_in.window) if built_in else natural_window(self, quadratic=self.certain))
        self._extent = home.size
        self.local_minima = self._minima_in(home)
        if window is None and given is not None and not Window.centred(home.centre, 0.94 * home.size).holds(given):
            home = Window.around([home.low, home.high, given - 0.1 * home.size, given + 0.1 * home.size])
            home = Window.centred(home.centre, np.maximum(home.size, home.size.max() / 8))  # never a sliver
            self.local_minima = self._with(*self._minima_in(home))
        self.home, self.reach = home, float(home.size.min() / 4)
        if given is None and built_in and home.holds(built_in.start):
            given = np.array(built_in.start, dtype=float)
        self.usual_start = frozen(good_start(self, home, self.local_minima) if given is None else given)
        self._find_optimum()
        self._measure_shape()

    @property
    def bottom_curvature(self) -> Curvature:
        return self._bottom

    def minimum_near(self, point: Array) -> Optimum | None:
        nearest = min(self.local_minima, key=lambda each: np.linalg.norm(each.params - point), default=None)
        if nearest and (np.abs(point - nearest.params) <= self.resolution(nearest.params)).all():
            return nearest
        if self.certain:
            return self._exact_minimum(point)
        # A level floor has more lowest points than can be listed, and a search can miss a hollow.
        room = 0.9 * self.resolution(point)
        lowest, closer = (downhill(self, point, float(each.min()), within=each) for each in (room, room / 100))
        heights = self.value(np.array([closer, point])) - self.value(lowest)
        lowest = closer if heights[0] <= 1e-6 * heights[1] else lowest
        for axis in range(self.size):  # no further than need be
            nearer = np.where(np.arange(self.size) == axis, point, lowest)
            lowest = nearer if self.value(nearer) <= self.value(lowest) else lowest
        return minimum_at(self, lowest, self._extent) or nearest

    def ending_at(self, point: Array) -> Self:
        other = copy(self)
        if self.optimum.exists and self.value(point) < self.optimum.loss - self.optimum.noise:
            other._find_optimum(point)
        goal = other.minimum_near(point)
        if goal and goal not in other.local_minima:
            other.local_minima = other._with(goal, replacing=True)
        if goal and other.optimum.exists and goal.ties(other.optimum):
            other.optimum = goal
        return other

    def _with(self, *found: Optimum, replacing: bool = False) -> tuple[Optimum, ...]:
        """The minima, lowest first, with these too. Of two that are all but the same, the old one stays."""
        kept, extra = (found, self.local_minima) if replacing else (self.local_minima, found)
        new = [
            one for one in extra if all(np.abs((one.params - two.params) / self._extent).max() > 0.02 for two in kept)
        ]
        return tuple(sorted((*kept, *new), key=lambda each: each.loss))

    def _minima_in(self, window: Window) -> tuple[Optimum, ...]:
        if not self.certain:
            return local_minima(self, window)
        exact = self._exact_minimum(window.centre)
        return (exact,) if exact else ()

    def _exact_minimum(self, near: Array) -> Optimum | None:
        if (point := lowest_point(self, near)) is None:
            return None
        point = tidied(self, point, 1e-12 * float(self._extent.min()))
        if not np.isfinite(loss := float(self.value(point))):
            raise InputError("The formula's minimum is too far away to compute. Use other units.")
        return Optimum(frozen(point), loss, noise=np.inf)  # whichever point of a level floor it is, they all tie

    def _search_further(self, lead: Array | None) -> bool:
        """Follows lower ground out of the window. True if it ends at a minimum with nothing lower around it."""
        around = self.home
        for _ in range(WIDENINGS):
            lowest = self.local_minima[0].loss - self.local_minima[0].noise if self.local_minima else np.inf
            lead = lower_ground(self, around, lowest) if lead is None else lead
            if lead is None:
                return bool(self.local_minima)
            found = minimum_from(self, lead, float(around.size.max()) / 60, self._extent)
            if found is None or found.loss >= lowest:
                break
            self.local_minima = self._with(found, replacing=True)
            size = np.maximum(around.size, np.abs(found.params - self.home.centre).max())
            around, lead = Window.centred(found.params, size), None
        return False

    def _find_optimum(self, lead: Array | None = None) -> None:
        """The lowest minimum, wherever it is; of equals, the one that the start leads to."""
        exists = bool(self.local_minima) if self.certain else self._search_further(lead)
        end = water_paths(self, self.usual_start[None], self.home)[-1, 0]
        minima = [each for each in self.local_minima if exists or self.home.holds(each.params)]
        if minima and self.certain:
            self.optimum = self._exact_minimum(end) or minima[0]
            self.local_minima = (self.optimum,)
        elif minima:
            ties = (each for each in minima if each.ties(minima[0]))
            best = min(ties, key=lambda each: np.linalg.norm(each.params - end))
            self.optimum = best if exists else replace(best, exists=False)
        else:
            end = np.clip(end, self.home.low, self.home.high)
            end = end if np.isfinite(self.value(end)) else self.usual_start
            self.optimum = Optimum(frozen(end), float(self.value(end)), exists=False)

    def _measure_shape(self) -> None:
        """The curvature around the optimum, and whether it is smooth there."""
        close, wide = (hessian_at(self, self.optimum.params, share * self.reach) for share in (1e-5, 0.1))
        self.smooth = bool(np.abs(close).max() <= 20 * np.abs(wide).max())
        self.curvature = Curvature.as_bowl(wide)
        self._bottom = Curvature.as_bowl(close) if self.smooth else self.curvature
        self.max_stable_lr = 2 / self.curvature.highest if self.certain and self.optimum.exists else None
