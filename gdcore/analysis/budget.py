"""How many steps a rate needs: foreseen from the curvature where that is exact, and otherwise found by trying."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gdcore.analysis.outcome import Outcome, outcome_of
from gdcore.analysis.trials import CLOSE_ENOUGH, PATIENCE, TRIAL_EFFORT, round_up
from gdcore.arrays import Array, lengths_of, round_significant
from gdcore.descent.method import Method
from gdcore.descent.schedules import CosineDecay
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.problem import Problem

FIRST_TRIAL, LONGEST_BUDGET = 300, 100_000
HOPELESS_BUDGET = 1000  # a ravine that no budget gets through: long enough to see it crawl
LAST_SHARE = 0.01  # of the full rate: what is left when a decay has run its course


class Budget(NamedTuple):
    """A round number of steps with room to spare, and a tolerance that is met on arriving."""

    steps: int
    tolerance: float | None = None


def can_foresee(problem: Problem, method: Method) -> bool:
    return bool(method.is_plain and problem.max_stable_lr and problem.convex and problem.shrinkage is None)


@lru_cache(maxsize=8)
def budget_at(problem: Problem, method: Method, point: tuple[float, ...], lr: float) -> Budget:
    if method.schedule.varies:
        return stretched(budget_at(problem, method.unscheduled, point, lr), problem, method)
    start = np.array(point)
    if can_foresee(problem, method):
        return foreseen(problem, start, lr) or Budget(HOPELESS_BUDGET)
    patience = _patience(problem, method)
    for length in sorted({FIRST_TRIAL, patience}):
        trial = _trial(problem, method, lr, start, length)
        if budget := _shown_by(trial):
            return budget
    if not problem.optimum.exists:
        return Budget(FIRST_TRIAL)
    if outcome_of(trial).arrived:  # only just
        return Budget(round_up(trial.steps))
    if outcome_of(trial) == Outcome.CRAWLING and not method.batches:
        if method.is_plain and problem.smooth and (budget := foreseen(problem, start, lr, spare=2.0)):
            return budget
        needed, affordable = _steps_at_this_pace(trial), _affordable(problem, 2e8)
        if needed < affordable and (
            budget := _shown_by(_trial(problem, method, lr, start, min(3 * needed, affordable)))
        ):
            return budget
    return Budget(round_up(min(patience, PATIENCE)))


def stretched(steady: Budget, problem: Problem, method: Method) -> Budget:
    """From the budget at a constant rate: as far in the schedule's shorter steps, or else until its rate is spent."""
    schedule, most = method.schedule, max(_affordable(problem, 2e8), steady.steps)
    jitters = not steady.tolerance and (method.batches or method.optimiser.adaptive or not problem.smooth)
    if isinstance(schedule, CosineDecay):  # its mean rate is a half
        needed = max(2 * (steady.steps + schedule.warmup), FIRST_TRIAL if jitters else 0)
        return steady._replace(steps=min(round_up(needed), most))
    shares = schedule.shares(most)
    left = np.maximum.accumulate(shares[::-1])[::-1]
    spent = int(np.count_nonzero(left > LAST_SHARE * left[0]))
    needed = max(int(np.count_nonzero(np.cumsum(shares) < steady.steps)) + 1, schedule.warmup)
    if schedule.decays and jitters:  # only the decay can end that
        needed = max(needed, min(spent, PATIENCE))
    return steady._replace(steps=min(round_up(min(needed, spent)), most))


def foreseen(problem: Problem, start: Array, lr: float, spare: float = 1.25) -> Budget | None:
    """Near the bottom, each plain step takes the same share off the way that is left. None if that is too slow."""
    progress = min(lr * problem.bottom_curvature.lowest, 0.9)
    distance = math.dist(start, problem.optimum.params) or problem.reach
    close_enough = _arrival_distance(problem, problem.optimum.params, distance)
    foldings = spare * math.log(distance / close_enough)
    if foldings > progress * _affordable(problem, 2e9):
        return None
    return Budget(round_up(foldings / -math.log1p(-progress)), progress * close_enough)


def _affordable(problem: Problem, effort: float) -> int:
    return int(min(LONGEST_BUDGET, effort / problem.effort, 4e6 / problem.size))


def _patience(problem: Problem, method: Method) -> int:
    """Longer for the methods that do settle in the end."""
    settles = method.max_stable_lr(problem.max_stable_lr) or (problem.home and method.is_plain)
    return int(np.clip(TRIAL_EFFORT / problem.effort, FIRST_TRIAL, 20_000 if settles else PATIENCE))


def _arrival_distance(problem: Problem, goal: Array, way: float) -> float:
    """How near a run from `way` off must end, to read the same as its goal."""
    room = problem.resolution(goal)
    if problem.shrinkage is not None:  # a weight that lasso takes to zero lands exactly on it
        room = room[(goal != 0) | (problem.shrinkage == 0)]
    return min(CLOSE_ENOUGH * way, 0.8 * float(room.min(initial=np.inf)))


def _trial(problem: Problem, method: Method, lr: float, start: Array, length: int) -> Trajectory:
    """It ends early once the ground is as good as level. A batch can be level by chance, so it tells nothing."""
    if method.batches:
        return Trajectory.of(problem, method, lr, start, length)
    level = 1e-7
    if not method.optimiser.adaptive:
        best = problem.optimum.params
        on_arriving = problem.bottom_curvature.lowest * _arrival_distance(problem, best, math.dist(start, best))
        level = min(level * float(np.abs(problem.gradient(start)).sum()), 0.25 * on_arriving or np.inf)
    return Trajectory.of(problem, method, lr, start, length, lr * level or None)


def _shown_by(trial: Trajectory) -> Budget | None:
    """Enough steps to see how the trial ends. None if it is still on its way."""
    problem, path, home = trial.objective, trial.params, trial.objective.home
    if home and not problem.optimum.exists and not home.holds(path[-1]) and home.holds(path).any():
        return Budget(round_up(np.flatnonzero(home.holds(path))[-1] + 2))  # until it leaves the picture
    if trial.stop == "diverged":
        return Budget(round_up(max(trial.steps, 60)))
    goal = None if trial.stop == "converged" else problem.minimum_near(path[-1])
    end = goal.params if goal else path[-1]
    distances = lengths_of(path - end)
    if not distances.any():
        return Budget(round_up(1))
    arrival = int(np.flatnonzero(distances > _arrival_distance(problem, end, distances.max()))[-1]) + 1
    if arrival < 0.9 * trial.budget and problem.smooth and not trial.method.batches:
        changes = np.abs(np.diff(path[: arrival + 1], axis=0)).sum(axis=1)
        return Budget(round_up(1.5 * arrival + 5), round_significant(0.8 * changes.min(initial=trial.lr), 2))
    if trial.stop == "converged" or (arrival < 0.9 * trial.budget and outcome_of(trial).arrived):
        return Budget(round_up(1.2 * arrival + 5))
    if outcome_of(trial) == Outcome.HOVERING:
        settled = np.flatnonzero(distances <= 1.2 * np.median(distances[-len(distances) // 4 :]))[0]
        return Budget(round_up(min(max(2 * settled, 60), trial.budget)))
    return None


def _steps_at_this_pace(trial: Trajectory) -> int:
    """To arrive, if the way that is left goes on shrinking as it did in the trial's second half."""
    best, half = trial.objective.optimum.params, trial.steps // 2
    first, before, left = (math.dist(trial.params[step], best) for step in (0, half, -1))
    if not 0 < left < before or not first:
        return LONGEST_BUDGET
    foldings = math.log(left / _arrival_distance(trial.objective, best, first))
    return trial.steps + int(half * max(foldings, 0) / math.log(before / left))
