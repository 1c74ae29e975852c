"""Rates found by trying, where the landscape or the method has no formula for them."""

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
    rates = list(ladder(min(max(top, 1e-200), 1e100), 25))
    return next((rate for rate in rates if _is_gentle(Trajectory.of(problem, Method(), rate, start, 150))), rates[-1])


def _is_gentle(trial: Trajectory) -> bool:
    """For as long as it stays in view."""
    problem, home = trial.objective, trial.objective.home
    assert home
    in_view = home.holds(trial.params) | (not home.holds(trial.params[0]))
    steps = np.arange(min(trial.steps, int(np.logical_and.accumulate(in_view).sum()) - 1))
    lengths = trial.step_lengths[steps] / problem.reach
    zigzag = lengths[overshoots(trial, steps)].max(initial=0)
    return bool(len(steps) > 5 and lengths.max() < 0.9 and zigzag < (1e-6 if problem.smooth else 0.1))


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
def tamer_lr(problem: Problem, method: Method, point: tuple[float, ...], bold: float) -> float:
    """For an adaptive rule that this rate throws about in a ravine: a lower one, for as long as that does better."""
    length = int(np.clip(TRIAL_EFFORT / problem.effort, 30, PATIENCE))

    def late_loss(trial: Trajectory) -> float:
        return np.inf if trial.stop == "diverged" else float(trial.losses[-length // 4 :].mean())

    best = Trajectory.of(problem, method, bold, np.array(point), length)
    if not (outcome_of(best).went_wild or outcome_of(best) == Outcome.CRAWLING):
        return bold
    for rate in ladder(bold / 2, 12, (3, 1)):
        trial = Trajectory.of(problem, method, rate, np.array(point), length)
        if late_loss(trial) > late_loss(best) and not outcome_of(best).went_wild:
            break
        best = trial
    return best.lr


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
