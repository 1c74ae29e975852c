"""Choosing where to look at a formula, and where to start on it."""

import numpy as np

from gdcore.analysis.quadratic import lowest_point
from gdcore.arrays import Array, frozen, round_within
from gdcore.errors import InputError
from gdcore.landscape.minima import local_minima, minimum_from, samples
from gdcore.landscape.window import Window
from gdcore.objective import Objective
from gdcore.problems.problem import Optimum

HALF_WIDTHS = (3.0, 10.0, 100.0, 1000.0)  # of the squares that are searched for a minimum, in turn


def natural_window(objective: Objective, *, quadratic: bool) -> Window:
    """Around the origin, unless the minimum is elsewhere; drawn in to where the formula is defined."""
    squares = [Window.centred(np.zeros(objective.size), np.full(objective.size, 2 * half)) for half in HALF_WIDTHS]
    defined = [square for square in squares if np.isfinite(objective.value(samples(square))).sum() > 8]
    if not defined:
        raise InputError("The formula is undefined almost everywhere near the origin. Say where to look with --window.")
    window = defined[0]
    best = lowest_point(objective, window.centre) if quadratic else _nearest_minimum(objective, defined)
    if best is not None and np.abs(best).max() > 2.1:
        window = Window.centred(np.round(best), np.maximum(window.size, 1e-6 * np.abs(best).max()))
    points = samples(window)
    points = points[np.isfinite(objective.value(points))]
    if len(points) > 8:
        tight = Window.around(points, 0.08, at_least=window.size / 20)
        window = Window(frozen(np.maximum(tight.low, window.low)), frozen(np.minimum(tight.high, window.high)))
    return window


def _nearest_minimum(objective: Objective, squares: list[Window]) -> Array | None:
    for square in squares:
        if minima := local_minima(objective, square):
            return min((each.params for each in minima if each.ties(minima[0])), key=np.linalg.norm)
    points = samples(squares[-1]).reshape(-1, objective.size)
    seed = points[np.nanargmin(objective.value(points))]
    found = minimum_from(objective, seed, float(squares[-1].size.max()) / 60, squares[0].size)
    return found.params if found else None


def water_paths(objective: Objective, starts: Array, window: Window, steps: int = 160) -> Array:
    """Where water would run from each start, as steps × starts × parameters. It stops at the window's edge."""
    path, stride = [starts], np.full((len(starts), 1), 0.012 * window.size.max())
    heading = np.zeros_like(starts)
    for _ in range(steps):
        gradient = np.nan_to_num(objective.gradient(path[-1]))
        gradient /= np.maximum(np.abs(gradient).max(axis=1, keepdims=True), 1e-300)
        stride *= np.where(np.vecdot(gradient, heading) < 0, 0.8, 1.0)[:, None]
        heading = gradient / np.maximum(np.linalg.norm(gradient, axis=1, keepdims=True), 1e-300)
        path.append(np.where(window.holds(path[-1])[:, None], path[-1] - stride * heading, path[-1]))
    return np.array(path)


def good_start(objective: Objective, window: Window, minima: tuple[Optimum, ...]) -> Array:
    """High up, on round numbers, with a long and curving way to the lowest minimum."""
    grid = Window.centred(window.centre + 0.013 * window.size, 0.78 * window.size).grid(12).reshape(-1, objective.size)
    starts = np.array(
        [[round_within(value, 0.02 * size) for value, size in zip(point, window.size, strict=True)] for point in grid]
    )
    steepness = np.abs(objective.gradient(starts)).max(axis=1)
    usable = (np.abs(objective.value(starts)) < 1e150) & (steepness > 0) & (steepness < 1e150)
    if not usable.any():
        raise InputError("The formula is level, undefined or too large throughout the window, so there is no way down.")
    starts, steepness = starts[usable], steepness[usable]
    shares = window.share(water_paths(objective, starts, window))
    chord = shares[-1] - shares[0]
    length = np.linalg.norm(chord, axis=1)
    merit = np.minimum(length, 0.6)
    if objective.size == 2:
        bend = np.abs(np.vecdot(shares - shares[0], chord[:, ::-1] * (1, -1))).max(axis=0) / np.maximum(length, 1e-9)
        merit += 2 * np.minimum(bend, 0.12)
    # Neither on a cliff nor on a plateau: either would need a rate that suits nothing after it.
    merit -= 0.1 * np.abs(np.log(steepness) - np.log(np.quantile(steepness, 0.6)))
    if minima:
        lowest = np.array([each.params for each in minima if each.ties(minima[0])])
        merit += np.linalg.norm(shares[-1][:, None] - window.share(lowest), axis=2).min(axis=1) < 0.06
    return np.asarray(starts[merit.argmax()])
