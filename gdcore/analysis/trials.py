"""Rates and budgets found by trying, where the landscape or the method has no formula for them."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gdcore.analysis.outcome import Outcome, outcome_of, overshoots, steps_to_get_down
from gdcore.arrays import Array, magnitude, round_significant
from gdcore.descent.method import Method
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.problem import Problem

CLOSE_ENOUGH = 4e-5  # of the way to the optimum
TRIAL_EFFORT = 2e7  # rows × steps that one trial may take
PATIENCE = 3000  # steps


def ladder(top: float, rungs: int, units: tuple[float, ...] = (7, 5, 3, 2, 1)) -> Iterator[float]:
    """Round rates from `top` down."""
    rates = (round_significant(unit * 10.0**power, 1) for power in range(magnitude(top), -300, -1) for unit in units)
    return (rate for rate, _ in zip((rate for rate in rates if rate <= top), range(rungs), strict=False))


def arrival_distance(problem: Problem, goal: Array, way: float) -> float:
    """How near a run from `way` off must end, to read the same as its goal."""
    return min(CLOSE_ENOUGH * way, 0.8 * float(problem.resolution(goal).min()))


@lru_cache(maxsize=8)
def gentle_lr(problem: Problem, point: tuple[float, ...]) -> float:
    """For plain descent: the largest rate with a modest first step that then neither leaps nor zigzags."""
    start, home = np.array(point), problem.home
    assert home
    # A start on level ground says nothing of the slopes that lie beyond it.
    slopes = np.abs(problem.gradient(home.grid(15))).max(axis=-1)
    usual = float(np.quantile(slopes[slopes > 0], 0.5)) if (slopes > 0).any() else 1.0
    steepness = math.hypot(*problem.gradient(start))
    top = 0.45 * problem.reach / (steepness if steepness > 0.01 * usual else usual)
    if problem.local_minima:
        top = min(top, (0.9 if problem.max_stable_lr and steepness <= 0.01 * usual else 4) / problem.curvature.highest)
    rate = 1.0
    for rate in ladder(min(max(top, 1e-200), 1e100), 25):
        trial = Trajectory.of(problem, Method(), rate, start, 150)
        in_view = home.holds(trial.params) | (not home.holds(start))
        steps = np.arange(min(trial.steps, int(np.logical_and.accumulate(in_view).sum()) - 1))
        lengths = np.linalg.norm(np.diff(trial.params[: len(steps) + 1], axis=0), axis=1) / problem.reach
        zigzag = lengths[overshoots(trial, steps)].max(initial=0)
        if len(steps) > 5 and lengths.max() < 0.9 and zigzag < (1e-6 if problem.smooth else 0.1):
            break
    return rate


@lru_cache(maxsize=8)
def bolder_lr(problem: Problem, point: tuple[float, ...], gentle: float) -> float:
    """Where the bottom is so flat that a gentle rate would crawl: a larger one that is seen to do better."""
    bottom, start = problem.bottom_curvature, np.array(point)
    wanted = min(-math.log(CLOSE_ENOUGH) / (PATIENCE * bottom.lowest), 1 / bottom.highest)
    if not problem.optimum.exists or wanted < 2 * gentle:
        return gentle
    length = int(np.clip(TRIAL_EFFORT / problem.effort, 30, 300))
    to_beat = Trajectory.of(problem, Method(), gentle, start, length).losses[-1]
    for rate in (rate for rate in ladder(wanted, 8) if rate > gentle):
        losses = Trajectory.of(problem, Method(), rate, start, length).losses
        if losses[-1] < to_beat and losses.max() <= losses[0] and (np.diff(losses[-length // 3 :]) < 0).all():
            return rate
    return gentle


@lru_cache(maxsize=8)
def trial_budget(
    problem: Problem, method: Method, point: tuple[float, ...], lr: float
) -> tuple[int, float | None, bool]:
    """A round number of steps that shows what this rate does; a tolerance to meet on arriving; whether it crawls."""
    start, home = np.array(point), problem.home
    exact = problem.max_stable_lr and not method.batches and not method.optimiser.adaptive
    longest = int(
        np.clip(TRIAL_EFFORT / problem.effort, 300, 20_000 if exact or (home and method.is_plain) else PATIENCE)
    )
    steepness = float(np.abs(problem.gradient(start)).sum())
    still = 1e-9 * lr * (100.0 if method.optimiser.adaptive else steepness) or None
    for length in sorted({300, longest}):
        trial = Trajectory.of(problem, method, lr, start, length, still)
        goal = problem.minimum_near(trial.params[-1])
        heads_out = home and not home.holds(trial.params[-1]) and not problem.optimum.exists
        if home and heads_out and (inside := home.holds(trial.params)).any():
            return round_up(np.flatnonzero(inside)[-1] + 2), None, False
        end = goal.params if goal and (trial.stop != "converged" or outcome_of(trial).arrived) else trial.params[-1]
        distances = (
            np.abs(trial.params - end).max(axis=1)
            if trial.stop == "diverged"
            else np.linalg.norm(trial.params - end, axis=1)
        )
        if not distances.any():
            return round_up(1), None, False
        arrival = int(np.flatnonzero(np.append(True, distances > arrival_distance(problem, end, distances.max())))[-1])
        if arrival < 0.9 * length and problem.smooth and not method.batches and trial.stop != "diverged":
            changes = np.abs(np.diff(trial.params[: arrival + 1], axis=0)).sum(axis=1)
            return round_up(1.5 * arrival + 5), round_significant(0.8 * changes.min(initial=lr), 2), False
        if outcome_of(trial) == Outcome.HOVERING or trial.stop != "max_steps":
            settled = np.flatnonzero(distances <= 1.2 * np.median(distances[-len(distances) // 4 :]))[0]
            steps = round_up(min(max(2 * settled, 60), length))
            if trial.stop == "converged":
                steps = round_up(1.2 * arrival + 5)
            return steps, None, False
    if outcome_of(trial).arrived:
        return round_up(min(longest, 1.3 * arrival + 5)), None, False
    return (
        round_up(min(longest, PATIENCE if problem.optimum.exists else 300)),
        None,
        outcome_of(trial) == Outcome.CRAWLING,
    )


def fastest_lr(problem: Problem, method: Method, start: Array, budget: int, usual: float, finish: float) -> Trajectory:
    """The best run in `budget` steps among round rates either side of `usual`: for a fair race."""
    runs = (Trajectory.of(problem, method, rate, start, budget) for rate in ladder(30 * usual, 15))

    def shortfall(run: Trajectory) -> tuple[bool, bool, float, float]:
        reach = np.abs(run.params - problem.optimum.params).max(axis=1)
        wild = bool(not problem.home.holds(run.params).all() if problem.home else reach.max() > 1.6 * reach[0])
        endless = not problem.optimum.exists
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
