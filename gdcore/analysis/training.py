"""A rate and a length for a problem whose optimum is not known. Both are found by trying."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gdcore.analysis.trials import ladder, round_up
from gdcore.arrays import Array
from gdcore.descent.method import Method
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.problem import Problem

SHORT_TRIAL, LONG_TRIAL = 250, 3000  # steps, where they can be afforded
EFFORT = 4e7  # that a long trial may take
RECORD = 4e6  # parameters × steps, likewise
FEWEST_STEPS = 200
TRIAL_ROWS = 4000  # where all of them cannot be afforded
RUNGS = (5, 3, 2, 1)


class Training(NamedTuple):
    lr: float
    steps: int


_tried: WeakKeyDictionary[object, dict[tuple[Method, bytes], Training]] = WeakKeyDictionary()


def automatic_training(problem: Problem, method: Method, start: Array) -> Training:
    """The boldest round rate whose loss comes down smoothly, for as long as it is seen to fall."""
    known, key = _tried.setdefault(problem.identity, {}), (method, start.tobytes())
    if key not in known:
        known[key] = _rehearsed(problem, method, start)
    return known[key]


def _rehearsed(problem: Problem, method: Method, start: Array) -> Training:
    longest = int(np.clip(min(EFFORT / problem.effort, RECORD / problem.size), FEWEST_STEPS, LONG_TRIAL))
    if longest == FEWEST_STEPS and (sample := problem.on_fewer_rows(TRIAL_ROWS)):
        problem, method = sample, replace(method, batches=method.batches and replace(method.batches, rows=TRIAL_ROWS))
    short = int(np.clip(longest // 8, 25, SHORT_TRIAL))
    rates = list(ladder(_boldest_rate(problem, method, start), 24, RUNGS))

    def calm(trial: Trajectory) -> bool:
        return trial.stop != "diverged" and _worst_setback(trial) < (0.12 if method.batches else 0.02)

    first = next((i for i, rate in enumerate(rates) if calm(Trajectory.of(problem, method, rate, start, short))), -1)
    # The ground grows sharper as a network learns, so a rate that began well can still turn rough.
    if problem.effort * longest > 4 * EFFORT:  # too costly to rehearse, so it keeps a rung in hand
        return Training(rates[first:][:2][-1], longest)
    for rate in rates[first:][:3]:
        if calm(trial := Trajectory.of(problem, method, rate, start, longest)):
            break
    return Training(rate, _long_enough(trial))


def _boldest_rate(problem: Problem, method: Method, start: Array) -> float:
    optimiser = method.optimiser
    if optimiser.adaptive:
        return 0.5 * optimiser.first_stride / optimiser.first_move
    way = np.random.RandomState(0).normal(size=problem.size)
    start = start + 1e-3 * way  # off the kinks that lasso and relu have at zero, which would pass for sharp bends
    here = problem.gradient(start)
    for _ in range(6):  # each round turns the direction toward the one that bends most
        way = (problem.gradient(start + 1e-5 * way / (np.linalg.norm(way) or 1.0)) - here) / 1e-5
    rate = min(1.8 / max(float(np.linalg.norm(way)), 1e-100), 2.0)
    return rate * optimiser.share_of_plain_rate


def _worst_setback(trial: Trajectory) -> float:
    """The highest that the loss rose above its lowest so far, as a share of a plainly bad loss."""
    rises = trial.losses - np.minimum.accumulate(trial.losses)
    if hasattr(trial.method.optimiser, "momentum"):
        rises = rises[min(30, trial.steps) :]  # it is meant to overshoot at first
    return float(rises.max()) / (min(float(trial.losses[0]), trial.objective.uninformed_loss) or 1.0)


def _long_enough(trial: Trajectory) -> int:
    """Until all but a hundredth of the trial's fall is behind it."""
    lowest = np.minimum.accumulate(trial.losses)
    fall = min(lowest[0], trial.objective.uninformed_loss) - lowest[-1]
    done = int(np.argmax(lowest - lowest[-1] <= 0.01 * max(fall, 0)))
    return min(round_up(max(1.3 * done, FEWEST_STEPS)), round_up(trial.budget))
