"""Settings chosen from the landscape, so that a run on data of any scale converges and reads well.

Neither the start nor the step budget depends on the learning rate, so two rates can be compared.
"""

import math

import numpy as np

from gdcore.analysis.budget import Budget, budget_at, can_foresee, foreseen, stretched
from gdcore.analysis.training import automatic_training
from gdcore.analysis.trials import bolder_lr, gentle_lr, ladder, tamer_lr
from gdcore.arrays import Array, frozen, magnitude, round_significant, round_within
from gdcore.descent.method import Method
from gdcore.problems.problem import Problem

PLAIN = Method()
USUAL_BATCHES, MOST_BATCHES, USUAL_SIZE = 24, 250, 32  # to an epoch, where the size is ours to choose; and rows


def automatic_batch_size(rows: int) -> int:
    """A power of two that makes a few dozen batches, or of a long table not too many."""
    size = max(min(rows / USUAL_BATCHES, USUAL_SIZE), rows / MOST_BATCHES, 2 if rows >= 10 else 1)
    return int(2 ** round(np.log2(size)))


def automatic_start(problem: Problem, seed: int = 0) -> Array:
    """Up one wall and along the valley, so that the path turns a corner; on round numbers."""
    if (usual := problem.usual_start_for(seed)) is not None:
        return usual
    curvature, best = problem.curvature, problem.optimum.params
    # Both moves take the first parameter toward the wrong sign, so the first line is plainly wrong.
    wrong_way = -1.0 if best[0] >= 0 else 1.0
    steep, flat = (way * wrong_way * (1 if way[0] >= 0 else -1) for way in (curvature.steep, curvature.flat))
    if curvature.condition < 1.5:  # a round bowl has no valley, and its directions are noise
        steep, flat = np.array([[wrong_way, 0.0], [0.0, 0.6]])[:, : problem.size]
    return _rounded(problem, best + problem.reach * (steep + _along_valley(problem) * flat), 0.12)


def random_start(problem: Problem, seed: int) -> Array:
    """About as far from the optimum as the automatic start, in a random direction."""
    if (own := problem.seeded_start(seed)) is not None:
        return own
    curvature, random = problem.curvature, np.random.RandomState(seed)
    if home := problem.home:
        points = home.low + home.size * random.uniform(0.1, 0.9, (200, problem.size))
        points = np.round(points, 2 - magnitude(home.size.min()))
        return frozen(points[np.isfinite(problem.gradient(points).sum(axis=1) + problem.value(points)).argmax()])
    if problem.size == 2:
        angle = random.uniform(0, 2 * np.pi)
        way = math.cos(angle) * curvature.steep + _along_valley(problem) * math.sin(angle) * curvature.flat
        offset = problem.reach * way
    else:
        offset = problem.axis_reach * random.normal(size=problem.size) / math.sqrt(problem.size)
    return _rounded(problem, problem.optimum.params + offset, 0.02)


def automatic_lr(problem: Problem, start: Array, method: Method = PLAIN) -> float:
    """A one-digit rate that takes a few visible steps down the steep direction."""
    if not problem.charted:
        return automatic_training(problem, method.unscheduled, start).lr
    optimiser = method.optimiser
    if optimiser.adaptive:
        way = max(float(np.abs(start - problem.optimum.params).max()), problem.reach)
        way = min(way, float(problem.home.size.max())) if problem.home else way
        rate = round_significant(optimiser.first_stride * way / optimiser.first_move, 1)
        leaps_the_valley = problem.convex and optimiser.first_stride * way > problem.axis_reach.min()
        return tamer_lr(problem, method.unscheduled, tuple(start), rate) if leaps_the_valley else rate
    rate = _bowl_lr(problem, start) if problem.convex else gentle_lr(problem, tuple(start))
    if can_foresee(problem, method):
        return _fast_enough(problem, start, round_significant(rate, 1))
    if method.is_plain and problem.convex and problem.smooth and not problem.max_stable_lr:
        rate = bolder_lr(problem, tuple(start), rate)
    if method.batches:
        rate *= 0.5 if method.batches.size < 4 else 1.0
        rate = min(rate, problem.steady_lr(method.batches.size))
    return round_significant(rate * optimiser.share_of_plain_rate, 1)


def _bowl_lr(problem: Problem, start: Array) -> float:
    curvature = problem.curvature
    rate = (0.47 - 0.24 / curvature.condition) / curvature.highest
    if problem.max_stable_lr:
        return rate
    if problem.smooth:
        return min(rate, 0.45 * problem.reach / (float(np.linalg.norm(problem.gradient(start))) or 1e-300))
    # Such a loss is as steep near the bottom as far from it: only short steps end up close.
    distance = float(np.linalg.norm(start - problem.optimum.params))
    return 0.1 * min(1.0, max(distance / problem.reach, 0.01)) / curvature.highest


def _fast_enough(problem: Problem, start: Array, gentle: float) -> float:
    """In a ravine that the gentle rate would not get through: the smallest stable one that does, if any."""
    bolder = (
        rate for rate in ladder(1.9 / problem.curvature.highest, 12, (9, 8, 7, 6, 5, 4, 3, 2, 1)) if rate > gentle
    )
    return next((rate for rate in (gentle, *sorted(bolder)) if foreseen(problem, start, rate)), gentle)


def automatic_budget(problem: Problem, start: Array, method: Method, lr: float) -> Budget:
    """That of the automatic rate.

    The tolerance is proportional to `lr`, so that the short steps of a small rate do not pass for convergence.
    """
    if not problem.charted:
        steady = Budget(automatic_training(problem, method.unscheduled, start).steps)
        return stretched(steady, problem, method) if method.schedule.varies else steady
    usual = automatic_lr(problem, start, method)
    steps, tolerance = budget_at(problem, method, tuple(start), usual)
    return Budget(steps, round_significant(min(max(tolerance * lr / usual, 1e-300), 1e300), 2) if tolerance else None)


def _along_valley(problem: Problem) -> float:
    """In reaches: far enough that the valley's own fall is a visible share of the loss."""
    return max(1.3, math.sqrt(0.17 * problem.curvature.condition))


def _rounded(problem: Problem, point: Array, slack: float) -> Array:
    """`slack` is in reaches of the stiffest direction; a gentler parameter is rounded more."""
    return frozen([round_within(*pair) for pair in zip(point, slack * problem.axis_reach, strict=True)])
