"""Settings chosen from the landscape, so that a run on data of any scale converges and reads well.

Neither the start nor the step budget depends on the learning rate, so two rates can be compared.
"""

import math

import numpy as np

from gdcore.arrays import Array, frozen, magnitude, round_significant, round_within
from gdcore.objective import Objective

CLOSE_ENOUGH = 0.003  # of the distance from the start to the optimum
LONGEST_BUDGET = 100_000
HOPELESS_BUDGET = 1000  # a ravine that no budget gets through: long enough to see it crawl
KINKED_BUDGET = 3000  # every step of a loss without a closed form visits every row


def automatic_start(objective: Objective) -> Array:
    """Up one wall and along the valley, so that the path turns a corner; on round numbers."""
    curvature, best = objective.curvature, objective.optimum.params
    along_valley = _along_valley(objective)
    # Both moves take the first parameter toward the wrong sign, so the first line is plainly wrong.
    wrong_way = -1.0 if best[0] >= 0 else 1.0
    steep, flat = (
        direction * wrong_way * (1 if direction[0] >= 0 else -1)
        for direction in (curvature.steep, curvature.flat)
    )
    if curvature.condition < 1.5:  # a round bowl has no valley, and its directions are noise
        steep, flat = np.array([wrong_way, 0.0]), np.array([0.0, 0.6])
    start = best + objective.reach * (steep + along_valley * flat)
    return _rounded(objective, start, 0.12)


def random_start(objective: Objective, seed: int) -> Array:
    """About as far from the optimum as the automatic start, in a random direction."""
    curvature = objective.curvature
    angle = np.random.RandomState(seed).uniform(0, 2 * np.pi)
    along_valley = _along_valley(objective)
    offset = math.cos(angle) * curvature.steep + along_valley * math.sin(angle) * curvature.flat
    start = objective.optimum.params + objective.reach * offset
    return _rounded(objective, start, 0.02)


def automatic_lr(objective: Objective, start: Array) -> float:
    """A one-digit rate under which the steep direction takes a few visible steps and never overshoots."""
    curvature = objective.curvature
    share = 0.47 - 0.24 / curvature.condition
    if objective.max_stable_lr is None:
        # Such a loss is as steep near the bottom as far from it: only short steps end up close.
        distance = np.linalg.norm(start - objective.optimum.params)
        share = 0.1 * min(1.0, max(float(distance) / objective.reach, 0.01))
    return round_significant(share / curvature.highest, 1)


def automatic_steps(objective: Objective, start: Array) -> int:
    """A round budget with room to spare at the automatic rate."""
    progress = automatic_lr(objective, start) * objective.curvature.lowest
    needed = 1.25 * math.log(CLOSE_ENOUGH) / math.log1p(-progress)
    if objective.max_stable_lr is None:
        needed = min(max(needed / 3, 100), KINKED_BUDGET)
    if needed > LONGEST_BUDGET:
        return HOPELESS_BUDGET
    unit = max(10, 10 ** magnitude(needed) // 2)
    return int(math.ceil(needed / unit) * unit)


def automatic_tolerance(objective: Objective, start: Array, lr: float) -> float:
    """Proportional to the rate, so that the short steps of a small rate do not pass for convergence."""
    distance = float(np.linalg.norm(start - objective.optimum.params)) or objective.reach
    tolerance = lr * objective.curvature.lowest * distance * CLOSE_ENOUGH
    return round_significant(min(max(tolerance, 1e-300), 1e300), 2)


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
    curvature = objective.curvature
    slacks = slack * objective.reach * np.sqrt(curvature.highest / curvature.along_axes)
    return frozen([round_within(*pair) for pair in zip(point, slacks, strict=True)])
