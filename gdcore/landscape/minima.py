"""Exploring a landscape that is known only by its values: where it is interesting, its minima, a good start."""

import numpy as np

from gdcore.arrays import Array, frozen, round_within
from gdcore.errors import InputError
from gdcore.landscape.window import Window
from gdcore.objective import Curvature, Objective, Optimum

HALF_WIDTHS = (3.0, 10.0, 100.0, 1000.0)  # of the squares that are searched for a minimum, in turn
GRID, MOST_MINIMA = 61, 40


def natural_window(objective: Objective) -> Window:
    """Around the origin, unless the minimum is elsewhere; drawn in to where the formula is defined."""
    squares = [Window.centred(np.zeros(2), np.full(2, 2 * half)) for half in HALF_WIDTHS]
    defined = [square for square in squares if np.isfinite(objective.value(square.grid(GRID))).sum() > 8]
    if not defined:
        raise InputError("The formula is undefined almost everywhere near the origin. Say where to look with --window.")
    window = defined[0]
    for square in defined:
        if minima := local_minima(objective, square):
            best = min((each.params for each in minima if each.ties(minima[0])), key=np.linalg.norm)
            if np.abs(best).max() > 2.1:
                window = Window.centred(np.round(best), window.size)
            break
    points = window.grid(GRID)
    points = points[np.isfinite(objective.value(points))]
    if len(points) > 8:
        tight = Window.around(points, 0.08, at_least=window.size / 20)
        window = Window(frozen(np.maximum(tight.low, window.low)), frozen(np.minimum(tight.high, window.high)))
    return window


def local_minima(objective: Objective, window: Window) -> tuple[Optimum, ...]:
    """Those in the window, lowest first. Where the bottom is a line, some points of it."""
    points = window.grid(GRID)
    losses = np.nan_to_num(objective.value(points), nan=np.inf)
    around = np.lib.stride_tricks.sliding_window_view(losses, (3, 3))
    inner = losses[1:-1, 1:-1]
    lowest = (inner <= around.min(axis=(2, 3))) & (inner < around.max(axis=(2, 3))) & np.isfinite(inner)
    seeds = points[1:-1, 1:-1][lowest][np.argsort(inner[lowest], kind="stable")]
    seeds = (
        seeds[np.unique(np.geomspace(1, len(seeds), MOST_MINIMA).astype(int)) - 1]
        if len(seeds) > MOST_MINIMA
        else seeds
    )
    found = _polished(objective, seeds, float(window.size.max() / GRID))

    ring = 1e-3 * window.size * np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(16) * np.pi / 8])
    values = objective.value(found)
    near, far = (objective.value(found[:, None] + size * ring) - values[:, None] for size in (1e-2, 1))
    # Beside a pole or the edge of the domain, the loss falls or is undefined ever closer in.
    genuine = (
        window.holds(found)
        & (far >= -1e-13 * np.abs(values[:, None])).all(axis=1)
        & (near.max(axis=1) < 0.3 * far.max(axis=1))
    )
    minima: list[Optimum] = []
    for point in found[genuine][np.argsort(values[genuine], kind="stable")]:
        if all(np.abs((point - other.params) / window.size).max() > 0.02 for other in minima):
            minima.append(Optimum(frozen(point), float(objective.value(point))))
    return tuple(minima)


def _polished(objective: Objective, seeds: Array, spacing: float) -> Array:
    """Nelder-Mead needs no smoothness, so it finds the tip of a cone too."""
    from scipy.optimize import minimize

    def loss(point: Array) -> float:
        value = objective.value_and_gradient(point)[0]
        return value if np.isfinite(value) else 1e300

    found: list[Array] = []
    for seed in seeds:
        simplex = seed + spacing * np.array([[0, 0], [0.5, 0], [0, 0.5]])
        options = {"initial_simplex": simplex, "xatol": 1e-9 * spacing, "fatol": np.inf, "maxfev": 500}
        point = minimize(loss, seed, method="Nelder-Mead", options=options).x
        rounded = np.array([round_within(value, 1e-6 * spacing) for value in point])
        found.append(rounded if loss(rounded) <= loss(point) + 1e-14 * abs(loss(point)) else point)
    return np.reshape(found, (-1, 2))


def downhill_paths(objective: Objective, starts: Array, window: Window, steps: int = 160) -> Array:
    """Where water would run from each start, as steps × starts × 2. It stops at the window's edge."""
    path, stride = [starts], np.full((len(starts), 1), 0.012 * window.size.max())
    heading = np.zeros_like(starts)
    for _ in range(steps):
        gradient = np.nan_to_num(objective.gradient(path[-1]))
        gradient /= np.maximum(np.abs(gradient).max(axis=1, keepdims=True), 1e-300)
        stride *= np.where(np.vecdot(gradient, heading) < 0, 0.8, 1.0)[:, None]
        heading = gradient / np.maximum(np.linalg.norm(gradient, axis=1, keepdims=True), 1e-300)
        path.append(np.where(window.holds(path[-1])[:, None], path[-1] - stride * heading, path[-1]))
    return np.array(path)


def good_start(objective: Objective, window: Window) -> Array:
    """High up, on round numbers, with a long and curving way to the lowest minimum."""
    grid = Window.centred(window.centre + 0.013 * window.size, 0.78 * window.size).grid(12).reshape(-1, 2)
    starts = np.array(
        [[round_within(value, 0.02 * size) for value, size in zip(point, window.size, strict=True)] for point in grid]
    )
    steepness = np.abs(objective.gradient(starts)).max(axis=1)
    usable = np.isfinite(objective.value(starts)) & (steepness > 0)
    if not usable.any():
        raise InputError("The formula is level or undefined throughout the window, so there is no way down.")
    starts, steepness = starts[usable], steepness[usable]
    paths = downhill_paths(objective, starts, window)
    shares = window.share(paths)
    chord = shares[-1] - shares[0]
    length = np.linalg.norm(chord, axis=1)
    bend = np.abs(np.vecdot(shares - shares[0], chord[:, ::-1] * (1, -1))).max(axis=0) / np.maximum(length, 1e-9)
    # Neither on a cliff nor on a plateau: either would need a rate that suits nothing after it.
    unusual = np.abs(np.log(steepness / np.quantile(steepness, 0.6)))
    merit = np.minimum(length, 0.6) + 2 * np.minimum(bend, 0.12) - 0.1 * unusual
    if minima := objective.local_minima:
        lowest = np.array([each.params for each in minima if each.ties(minima[0])])
        merit += np.linalg.norm(shares[-1][:, None] - window.share(lowest), axis=2).min(axis=1) < 0.06
    return np.asarray(starts[merit.argmax()])


def optimum_from(objective: Objective, window: Window, start: Array) -> Optimum:
    """The lowest minimum; of equals, the one that `start` leads to. It does not exist if lower ground is found."""
    end = downhill_paths(objective, start[None], window)[-1, 0]
    points = np.vstack(
        [Window.centred(window.centre, size * window.size).grid(GRID).reshape(-1, 2) for size in (1, 4, 100)]
    )
    losses = objective.value(points)
    if minima := objective.local_minima:
        best = min(
            (each for each in minima if each.ties(minima[0])), key=lambda each: np.linalg.norm(each.params - end)
        )
        return Optimum(best.params, best.loss, not np.nanmin(losses) < best.loss - 1e-9 * max(abs(best.loss), 1))
    end = np.clip(end, window.low, window.high)
    end = end if np.isfinite(objective.value(end)) else start
    return Optimum(frozen(end), float(objective.value(end)), exists=False)


def shape_at(objective: Objective, optimum: Optimum, reach: float) -> tuple[Curvature, bool, bool]:
    """The curvature around a point, whether it is smooth there, and whether it is the same bowl everywhere."""

    def hessian(point: Array, step: float) -> Array:
        change = objective.gradient(point + step * np.eye(2)) - objective.gradient(point - step * np.eye(2))
        return np.nan_to_num((change + change.T) / (4 * step))

    close, wide = hessian(optimum.params, 1e-5 * reach), hessian(optimum.params, 0.1 * reach)
    smooth = bool(np.abs(close).max() <= 20 * np.abs(wide).max())
    elsewhere = optimum.params + reach * np.array([[1.3, -0.7], [-2.9, 1.1], [31.7, 47.3]])
    same = all(np.allclose(hessian(point, 0.1 * reach), wide, 1e-9, 1e-9 * np.abs(wide).max()) for point in elsewhere)
    values, vectors = np.linalg.eigh(wide)
    top = np.abs(values).max() or 1.0
    curvature = Curvature.of_root(np.sqrt(np.maximum(np.abs(values), 1e-6 * top))[:, None] * vectors.T)
    return curvature, smooth, same and smooth and optimum.exists
