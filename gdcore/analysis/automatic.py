"""Settings chosen from the landscape, so that a run on data of any scale converges and reads well.

Neither the start nor the step budget depends on the learning rate, so two rates can be compared.
"""

import math

import numpy as np

from gdcore.analysis.trials import CLOSE_ENOUGH, gentle_lr, round_up, trial_budget
from gdcore.arrays import Array, frozen, magnitude, round_significant, round_within
from gdcore.descent.method import Method
from gdcore.objective import Objective
from gdcore.optimisers import State

PLAIN = Method()
LONGEST_BUDGET = 100_000
HOPELESS_BUDGET = 1000  # a ravine that no budget gets through: long enough to see it crawl


def automatic_start(objective: Objective) -> Array:
    """Up one wall and along the valley, so that the path turns a corner; on round numbers."""
    if objective.home_start is not None:
        return objective.home_start
    curvature, best = objective.curvature, objective.optimum.params
    along_valley = _along_valley(objective)
    # Both moves take the first parameter toward the wrong sign, so the first line is plainly wrong.
    wrong_way = -1.0 if best[0] >= 0 else 1.0
    steep, flat = (
        direction * wrong_way * (1 if direction[0] >= 0 else -1) for direction in (curvature.steep, curvature.flat)
    )
    if curvature.condition < 1.5:  # a round bowl has no valley, and its directions are noise
        steep, flat = np.array([wrong_way, 0.0]), np.array([0.0, 0.6])
    start = best + objective.reach * (steep + along_valley * flat)
    return _rounded(objective, start, 0.12)


def random_start(objective: Objective, seed: int) -> Array:
    """About as far from the optimum as the automatic start, in a random direction."""
    curvature = objective.curvature
    if home := objective.home:
        points = np.round(
            home.low + home.size * np.random.RandomState(seed).uniform(0.1, 0.9, (200, 2)),
            2 - magnitude(home.size.min()),
        )
        return frozen(points[np.isfinite(objective.gradient(points).sum(axis=1) + objective.value(points)).argmax()])
    angle = np.random.RandomState(seed).uniform(0, 2 * np.pi)
    along_valley = _along_valley(objective)
    offset = math.cos(angle) * curvature.steep + along_valley * math.sin(angle) * curvature.flat
    start = objective.optimum.params + objective.reach * offset
    return _rounded(objective, start, 0.02)


def automatic_lr(objective: Objective, start: Array, method: Method = PLAIN) -> float:
    """A one-digit rate that takes a few visible steps down the steep direction. Plain descent never overshoots."""
    optimiser = method.optimiser
    if optimiser.adaptive:
        # Each parameter's first step has a set length, whatever the gradient.
        first = np.abs(optimiser.update(State(), np.ones(2)).direction).max()
        way = max(float(np.abs(start - objective.optimum.params).max()), objective.reach)
        return round_significant(optimiser.first_stride * way / first, 1)
    rate = gentle_lr(objective, start) if objective.home else _bowl_lr(objective, start)
    if method.batches:
        rate *= 0.5 if method.batches.size < 4 else 1.0
    # Momentum multiplies the rate by up to 1 / (1 − β).
    return round_significant(rate * min(1.0, 3 * (1 - getattr(optimiser, "momentum", 0.0))), 1)


def _bowl_lr(objective: Objective, start: Array) -> float:
    curvature = objective.curvature
    rate = (0.47 - 0.24 / curvature.condition) / curvature.highest
    if objective.max_stable_lr:
        return rate
    if objective.smooth:
        return min(rate, 0.45 * objective.reach / (float(np.linalg.norm(objective.gradient(start))) or 1e-300))
    # Such a loss is as steep near the bottom as far from it: only short steps end up close.
    distance = float(np.linalg.norm(start - objective.optimum.params))
    return 0.1 * min(1.0, max(distance / objective.reach, 0.01)) / curvature.highest


def automatic_budget(objective: Objective, start: Array, method: Method, lr: float) -> tuple[int, float | None]:
    """A round number of steps with room to spare at the automatic rate, and a tolerance.

    The tolerance is proportional to `lr`, so that the short steps of a small rate do not pass for convergence.
    """
    usual = automatic_lr(objective, start, method)
    if method.is_plain and objective.max_stable_lr and not objective.home and objective.shrinkage is None:
        progress = usual * objective.curvature.lowest
        needed = 1.25 * math.log(CLOSE_ENOUGH) / math.log1p(-progress)
        steps = HOPELESS_BUDGET if needed > LONGEST_BUDGET else round_up(needed)
        distance = float(np.linalg.norm(start - objective.optimum.params)) or objective.reach
        tolerance: float | None = progress * distance * CLOSE_ENOUGH
    else:
        steps, tolerance = trial_budget(objective, method, tuple(start), usual)
    return steps, round_significant(min(max(tolerance * lr / usual, 1e-300), 1e300), 2) if tolerance else None


def _along_valley(objective: Objective) -> float:
    """In reaches: far enough that the valley's own fall is a visible share of the loss."""
    return max(1.3, math.sqrt(0.17 * objective.curvature.condition))


def rough_fit(objective: Objective) -> Array:
    """A first guess on round numbers: visibly off, yet close enough to the data to be a fair try."""
    best = objective.optimum.params
    guess = best + 0.33 * (automatic_start(objective) - best)
    return _rounded(objective, guess, 0.05)


def _rounded(objective: Objective, point: Array, slack: float) -> Array:
    """`slack` is in reaches of the stiffest direction; a gentler parameter is rounded more."""
    return frozen([round_within(*pair) for pair in zip(point, slack * objective.axis_reach, strict=True)])
