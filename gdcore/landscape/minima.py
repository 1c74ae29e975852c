"""Searching a landscape that is known only by its values for its minima."""

import numpy as np

from gdcore.arrays import Array, frozen, round_within
from gdcore.landscape.window import Window
from gdcore.objective import Objective
from gdcore.problems.problem import Optimum

GRID, MOST_MINIMA = 61, 40
FURTHEST = 1e9  # times a window's size: beyond this, rounding errors make minima of their own
SURROUNDINGS = (1, 4, 100, 1e4)  # times a window's size: where lower ground is looked for


def samples(window: Window) -> Array:
    """A line can afford to be searched more finely than a plane."""
    return window.grid(GRID if len(window.size) > 1 else 10 * GRID + 1)


def local_minima(objective: Objective, window: Window) -> tuple[Optimum, ...]:
    """Those in the window, lowest first. Where the bottom is a line, some points of it."""
    points, axes = samples(window), objective.size
    losses = np.nan_to_num(objective.value(points), nan=np.inf)
    around = np.lib.stride_tricks.sliding_window_view(losses, (3,) * axes).reshape(*(np.array(losses.shape) - 2), -1)
    inside = (slice(1, -1),) * axes
    inner = losses[inside]
    lowest = (inner <= around.min(axis=-1)) & (inner < around.max(axis=-1)) & np.isfinite(inner)
    seeds = points[inside][lowest][np.argsort(inner[lowest], kind="stable")]
    if len(seeds) > MOST_MINIMA:
        seeds = seeds[np.unique(np.geomspace(1, len(seeds), MOST_MINIMA).astype(int)) - 1]
    found = (minimum_at(objective, downhill(objective, seed, window.size.max() / GRID), window.size) for seed in seeds)
    minima: list[Optimum] = []
    for each in sorted(filter(None, found), key=lambda each: each.loss):
        apart = all(np.abs((each.params - other.params) / window.size).max() > 0.02 for other in minima)
        if apart and window.holds(each.params):
            minima.append(each)
    return tuple(minima)


def downhill(objective: Objective, seed: Array, stride: float, *, within: Array | None = None) -> Array:
    """As low as one can get from `seed`, however far that is, or no further than `within` along each axis.

    Nelder-Mead needs no smoothness, so it finds the tip of a cone too.
    """
    from scipy.optimize import minimize

    def loss(point: Array) -> float:
        value = objective.value_and_gradient(point)[0]
        return value if abs(value) < 1e300 else 1e300

    simplex = seed + stride / 2 * np.vstack([np.zeros(len(seed)), np.eye(len(seed))])
    options = {"initial_simplex": simplex, "xatol": 1e-11 * stride, "fatol": np.inf, "maxfev": 700}
    bounds = None if within is None else np.column_stack([seed - within, seed + within])
    with np.errstate(all="ignore"):
        point = np.nan_to_num(minimize(loss, seed, method="Nelder-Mead", bounds=bounds, options=options).x)
    return tidied(objective, point, 1e-6 * stride)


def tidied(objective: Objective, point: Array, slack: float) -> Array:
    """On round numbers within `slack`, if the loss is no higher there."""
    rounded = np.array([round_within(value, slack) for value in point])
    before, after = objective.value(np.array([point, rounded]))
    return rounded if after <= before + 1e-14 * abs(before) else point


def minimum_at(objective: Objective, point: Array, extent: Array) -> Optimum | None:
    """If the ground rises or stays level all round the point. `extent` is the size of the landscape's features."""
    angles = np.arange(16) * np.pi / 8
    ways = np.column_stack([np.cos(angles), np.sin(angles)]) if len(point) > 1 else np.array([[-1.0], [1.0]])
    loss = float(objective.value(point))
    near, far = (objective.value(point + size * extent * ways) - loss for size in (1e-5, 1e-3))
    noise = 1e-13 * abs(loss) + 1e-8 * float(far.max())
    # Beside a pole or the edge of the domain, the loss falls or is undefined ever closer in.
    if not (np.isfinite(noise) and (np.append(near, far) >= -noise).all() and near.max() <= 0.3 * far.max() + noise):
        return None
    if far.max() <= 1e-13 * abs(loss) and not _rises_somewhere_near(objective, point, extent * ways, loss):
        return None
    if _slopes_on(objective, point, extent):
        return None
    # A narrow valley can slip out between the ways that were tried.
    lower = float(objective.value(downhill(objective, point, 1e-3 * extent.min(), within=0.02 * extent)))
    return Optimum(frozen(point), loss, noise=noise) if lower >= loss - noise else None


def minimum_from(objective: Objective, seed: Array, stride: float, extent: Array) -> Optimum | None:
    """The one that lies downhill, in the window or far beyond it."""
    end = downhill(objective, seed, stride)
    if np.abs(end - seed).max() > FURTHEST * extent.max():
        return None
    return minimum_at(objective, end, np.maximum(extent, 1e-6 * np.abs(end)))


def _slopes_on(objective: Objective, point: Array, extent: Array) -> bool:
    """Whether it still falls along an axis, by too little to show in the loss, as exp(x) does far to the left."""
    for axis, step in enumerate(np.diag(1e-3 * extent)):
        sides = point + np.array([-step, step])
        slopes = objective.gradient(sides)[:, axis]
        # A slope that is only a rounding error changes at the least nudge.
        nudged = objective.gradient(sides + 1e-7 * extent)[:, axis]
        if (slopes[0] > 0 or slopes[1] < 0) and (np.abs(nudged - slopes) < 0.1 * np.abs(slopes)).all():
            return True
        if np.abs(slopes).max() < 1e-250:  # level, unless it has faded out of the arithmetic's range on the way here
            inward = np.where(np.arange(len(point)) == axis, point * 0.9 ** np.arange(1, 60)[:, None], point)
            fading = np.abs(objective.gradient(inward)[:, axis])
            if (fading > 0).any() and fading[fading > 0][0] < 1e-100 * fading[fading > 0].max():
                return True
    return False


def lower_ground(objective: Objective, window: Window, than: float) -> Array | None:
    """A point that is plainly lower, in or around the window: of several, one of the nearest."""
    for size in SURROUNDINGS:
        points = samples(Window.centred(window.centre, size * window.size)).reshape(-1, objective.size)
        losses = objective.value(points)
        if np.isfinite(losses).any():
            # Far out, large terms that cancel leave noise.
            with np.errstate(over="ignore", invalid="ignore"):
                noise = 1e-13 * np.abs(points).max() * _steepness(objective, points)
                noise += 1e-9 * abs(np.nan_to_num(than, posinf=0))
            if (lower := losses < than - noise).any():
                return np.asarray(points[lower][losses[lower].argmin()])
    return None


def _steepness(objective: Objective, points: Array) -> Array:
    """At each point, or just beside it: the floor of a valley is level, and its walls are not."""
    return np.nan_to_num(np.abs(objective.gradient(points * (1 + 0.01 * np.arange(objective.size)))).sum(axis=-1))


def _rises_somewhere_near(objective: Objective, point: Array, ways: Array, loss: float) -> bool:
    """Tells a level bottom from a plain on which the arithmetic has run out of digits."""
    rises = objective.value(point + np.array([0.03, 0.1, 0.3, 1])[:, None, None] * ways) - loss
    return bool((rises >= -1e-13 * abs(loss)).all() and (rises > 1e-9 * abs(loss)).any(axis=0).mean() > 0.6)
