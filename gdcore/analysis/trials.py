"""Rates and budgets found by trying, where the landscape or the method has no formula for them."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gdcore.analysis.outcome import Outcome, outcome_of, overshoots, steps_to_get_down
from gdcore.arrays import Array, magnitude, round_significant
from gdcore.descent.loop import iterate
from gdcore.descent.method import Method
from gdcore.descent.trajectory import Trajectory
from gdcore.objective import Objective

CLOSE_ENOUGH = 4e-5  # of the way to the optimum: the end then reads the same as it does, to four digits
TRIAL_EFFORT = 2e7  # rows × steps that one trial may take


def ladder(top: float, rungs: int, units: tuple[float, ...] = (7, 5, 3, 2, 1)) -> Iterator[float]:
    """Round rates from `top` down."""
    rates = (round_significant(unit * 10.0**power, 1) for power in range(magnitude(top), -300, -1) for unit in units)
    return (rate for rate, _ in zip((rate for rate in rates if rate <= top), range(rungs), strict=False))


def gentle_lr(objective: Objective, start: Array) -> float:
    """For plain descent: the largest rate with a modest first step that then neither leaps nor zigzags."""
    steepness = float(np.linalg.norm(objective.gradient(start)))
    top = min(
        0.45 * objective.reach / steepness if steepness else np.inf,
        4 / objective.curvature.highest if objective.local_minima else np.inf,
    )
    rate = 1.0
    for rate in ladder(min(top, 1e100), 25):
        trial = iterate(objective, Method(), rate, start, 150)
        inside = (
            np.logical_and.accumulate(objective.home.holds(trial.params)) if objective.home else trial.losses < np.inf
        )
        steps = np.arange(min(trial.steps, int(inside.sum()) - 1))
        lengths = np.linalg.norm(np.diff(trial.params, axis=0), axis=1)[steps] / objective.reach
        zigzag = lengths[overshoots(trial, steps)].max(initial=0)
        if len(steps) > 5 and lengths.max() < 0.9 and zigzag < (1e-6 if objective.smooth else 0.1):
            break
    return rate


@lru_cache(maxsize=8)
def trial_budget(objective: Objective, method: Method, point: tuple[float, ...], lr: float) -> tuple[int, float | None]:
    """A round number of steps that shows what this rate does, and a tolerance that it meets on arriving."""
    start = np.array(point)
    longest = int(np.clip(TRIAL_EFFORT / objective.effort, 300, 20_000 if objective.home and method.is_plain else 3000))
    steepness = float(np.abs(objective.gradient(start)).sum())
    still = 1e-7 * lr * (1.0 if method.optimiser.adaptive else steepness) or None
    for length in (300, longest):
        trial = iterate(objective, method, lr, start, length, still)
        if objective.home and (inside := objective.home.holds(trial.params)).any() and not inside[-1]:
            return round_up(np.flatnonzero(inside)[-1] + 2), None
        ends = [each.params for each in objective.local_minima or (objective.optimum,)] + [trial.params[-1]] * (
            trial.stop == "converged"
        )
        goal = min(ends, key=lambda end: np.linalg.norm(end - trial.params[-1]))
        distances = np.linalg.norm(trial.params - goal, axis=1)
        arrival = int(np.flatnonzero(np.append(True, distances > CLOSE_ENOUGH * distances.max()))[-1])
        if not distances.any():
            return round_up(1), None
        if arrival < 0.9 * length and objective.smooth and not method.batches:
            changes = np.abs(np.diff(trial.params[: arrival + 1], axis=0)).sum(axis=1)
            return round_up(1.5 * arrival + 5), round_significant(0.8 * changes.min(initial=lr), 2)
        if outcome_of(trial) == Outcome.HOVERING or trial.stop != "max_steps":
            settled = np.flatnonzero(distances <= 1.2 * np.median(distances[-len(distances) // 4 :]))[0]
            return round_up(min(max(2 * settled, 60), length)), None
    if outcome_of(trial).arrived:
        return round_up(min(longest, 2 * np.flatnonzero(distances > 0.004 * distances.max())[-1] + 2)), None
    return round_up(min(longest, 3000 if objective.optimum.exists else 300)), None


def fastest_lr(
    objective: Objective, method: Method, start: Array, budget: int, usual: float, finish: float
) -> Trajectory:
    """The best run in `budget` steps among round rates either side of `usual`: for a fair race."""
    runs = (iterate(objective, method, rate, start, budget) for rate in ladder(30 * usual, 15))

    def shortfall(run: Trajectory) -> tuple[bool, bool, float, float]:
        reach = np.abs(run.params - objective.optimum.params).max(axis=1)
        wild = bool(not objective.home.holds(run.params).all() if objective.home else reach.max() > 1.6 * reach[0])
        endless = not objective.optimum.exists
        return (
            run.stop == "diverged",
            wild and not endless,
            np.inf if endless else steps_to_get_down(run, finish),
            run.losses[-1],
        )

    return min(runs, key=shortfall)


def round_up(steps: float) -> int:
    unit = max(10, 10 ** magnitude(steps) // 2)
    return int(math.ceil(steps / unit) * unit)
