"""Which learning rates to compare, and what is true of each one's trial."""

from itertools import pairwise

import numpy as np

from gdcore import Outcome, Trajectory, outcome_of
from gdcore.analysis.automatic import automatic_budget
from gdcore.analysis.outcome import overshoots, steps_to_get_down
from gdcore.analysis.trials import PATIENCE, ladder, round_up
from gdcore.arrays import Mask, round_significant, round_within
from gdcore.descent.method import Method
from gdplan.run import Run

MOST_STEPS = 300
#: Shares of the limit, each with the slack in which to find a round rate.
SMALL, GOOD, BOLD, TOO_BOLD = (0.025, 0.008), (0.42, 0.06), (0.92, 0.025), (1.06, 0.02)
FADED = 0.15  # of the longest step
ALL_BUT_DOWN = 1e-5  # of the first height above the minimum: where a plot of those heights ends
FAILURES = ("wild", "diverged", "undefined")
_SELF_EXPLAINING = (
    Outcome.LOCAL,
    Outcome.STALLED,
    Outcome.ENDLESS,
    Outcome.UNDEFINED,
    Outcome.DIVERGED,
    Outcome.RESTING,
)


_WITHOUT_AN_OPTIMUM = {
    Outcome.CONVERGED: "levelled",
    Outcome.LEVELLED: "levelled",
    Outcome.FALLING: "falling",
    Outcome.HOVERING: "jittering",
    Outcome.THROWN: "wild",
}
#: Where its last fall is too slight to be seen, or too plain for the curve to be called level.
_AS_IT_LOOKS = {"falling": "creeping", "slow": "creeping", "levelled": "falling"}


def share_of(limit: float, share: tuple[float, float]) -> float:
    return round_within(share[0] * limit, share[1] * limit)


def trials_for(run: Run) -> list[Trajectory]:
    """From the run's start, on one budget, the smallest rate first."""
    objective, method, limit = run.objective, run.trajectory.method, run.trajectory.max_stable_lr
    if limit and method.is_plain:
        rates = [share_of(limit, each) for each in (SMALL, GOOD, BOLD, TOO_BOLD)]
        budget = _steps_to_arrive(run, rates[1])
        rates[0] = _crawling_rate(run, rates[0], budget)
    else:
        usual = automatic_budget(objective, run.start, method, run.good_lr)[0]
        budget = min(usual, PATIENCE if objective.effort < 3000 else MOST_STEPS)
        rates = run.lesson.rates or _telling_rates(run, min(budget, MOST_STEPS))
    return [
        Trajectory.of(objective, method, rate, run.start, budget) for rate in sorted(set(run.lesson.rates or rates))
    ]


def kind_of(trial: Trajectory, good_lr: float) -> str:
    """Names the sentence and the label for this trial. Where nothing more telling holds, it is `unfinished`."""
    outcome = outcome_of(trial)
    if outcome in _SELF_EXPLAINING:
        return outcome
    if not trial.objective.charted:
        return "slow" if outcome == Outcome.FALLING and trial.lr < 0.5 * good_lr else _WITHOUT_AN_OPTIMUM[outcome]
    if outcome.arrived:
        is_smooth = outcome == Outcome.CONVERGED or (not trial.method.is_plain and trial.lr <= good_lr)
        return "good" if is_smooth else "overshooting"
    lowest = min(trial.objective.optimum.loss, trial.losses.min())
    heights = (trial.losses - lowest) / (trial.losses[0] - lowest or 1.0)
    late = _late(trial)
    left, rises = heights[late].mean(), np.diff(heights) > 1e-3
    if not trial.steps:
        return "unfinished"
    if (
        left > 0.3
        and rises[late].any()
        and _swings(trial, 0)[late].any()
        and not trial.max_stable_lr
        and trial.lr > good_lr
    ):
        return "wild"
    if outcome == Outcome.HOVERING and left < 0.3:
        return "close" if left < 0.01 and trial.lr <= good_lr else "hovering"
    is_tiny = trial.step_lengths.max() < 0.12 * np.linalg.norm(trial.params[0] - trial.objective.optimum.params)
    if is_tiny and trial.lr < 0.5 * good_lr:
        return "small"
    # Only on a parabola is a swing that has shrunk a little sure to go on shrinking.
    swings = _swings(trial, FADED if trial.max_stable_lr else 0.01)
    if swings[late].any() and (trial.method.is_plain or trial.lr > good_lr):
        return "bouncing"
    is_stable = trial.lr < (trial.max_stable_lr or np.inf)
    if swings.any() and not swings[late].any() and is_stable and left < 1 and (trial.lr > good_lr or rises.any()):
        return "overshooting"
    return "steady" if left < 1 and heights[-1] < heights[-2] and not rises.any() else "unfinished"


def kinds_of(trials: list[Trajectory], run: Run) -> list[str]:
    """Each one's kind, except that a good rate after another is judged against that one."""
    kinds = [kind_of(each, run.good_lr) for each in trials]
    for index, trial in enumerate(trials):
        if kinds[index] in _AS_IT_LOOKS and Run(run.lesson, trial).verdict[0] == "creeping":
            kinds[index] = _AS_IT_LOOKS[kinds[index]]
    good = [index for index, kind in enumerate(kinds) if kind == "good"]
    for before, index in pairwise(good):
        if index == before + 1 and all(steps_to_get_down(trials[each]) < np.inf for each in (before, index)):
            kinds[index] = "faster" if _is_sooner(trials[index], trials[before]) else "also_good"
    return kinds


def variant_of(trial: Trajectory, kind: str) -> str:
    """Of that kind's sentence, where the usual one would claim too much."""
    if kind == "diverged":
        return "" if trial.steps > 2 and trial.losses[-1] > trial.losses[-2] else "flung"
    if kind == "good":
        return "other" if _swings(trial, 1e-6).any() else ""
    if kind == "overshooting":
        return "restless" if _swings(trial, FADED)[_late(trial)].any() else ""
    return "" if trial.objective.certain else "unproved"


def _late(trial: Trajectory) -> slice:
    return slice(-max(2, (trial.steps + 1) // 8), None)


def _swings(trial: Trajectory, least: float) -> Mask:
    """Which steps overshoot, and are at least this share of the longest."""
    moves = trial.step_lengths
    return overshoots(trial, np.arange(trial.steps)) & (moves > least * moves.max(initial=0))


def is_fastest(trial: Trajectory, trials: list[Trajectory]) -> bool:
    return len(trials) > 1 and all(_is_sooner(trial, each) for each in trials if each is not trial)


def _is_sooner(trial: Trajectory, other: Trajectory) -> bool:
    """To get down, and without being overtaken before the foot of their plot."""
    is_overtaken = steps_to_get_down(other, ALL_BUT_DOWN) < steps_to_get_down(trial, ALL_BUT_DOWN)
    return steps_to_get_down(trial) < steps_to_get_down(other) and not is_overtaken


def _steps_to_arrive(run: Run, rate: float) -> int:
    """A round number in which plain descent at this rate gets there, if it does so in good time."""
    trial = Trajectory.of(run.objective, Method(), rate, run.start, PATIENCE)
    goal = run.objective.minimum_near(trial.params[-1]) or run.objective.optimum
    away = (np.abs(trial.params - goal.params) / run.objective.resolution(goal.params)).max(axis=1) > 0.5
    return MOST_STEPS if away[-1] else round_up(max(20, 2 + np.flatnonzero(np.append(True, away))[-1]))


def _crawling_rate(run: Run, rate: float, budget: int) -> float:
    """This one, or a smaller one if it would end too near the minimum to be seen to fall short."""
    curvature, offset = run.objective.curvature, run.start - run.objective.optimum.params
    parts = curvature.directions @ offset
    for smaller in (rate, *ladder(0.8 * rate, 20)):
        if np.linalg.norm(parts * (1 - smaller * curvature.values) ** budget) >= 0.25 * np.linalg.norm(parts):
            return smaller
    return rate


def _telling_rates(run: Run, budget: int) -> list[float]:
    """Without a limit to go by: a small rate, the usual one, the first that zigzags and the first that fails."""
    good, objective, method = run.good_lr, run.objective, run.trajectory.method
    larger = [
        Trajectory.of(objective, method, rate, run.start, budget)
        for rate in sorted(ladder(60 * good, 9))
        if rate > 1.5 * good
    ]
    failing = next((index for index, each in enumerate(larger) if kind_of(each, good) in FAILURES), len(larger) - 1)
    zigzags = (each for each in larger[:failing] if each.lr > 2.4 * good and _swings(each, 0)[:4].any())
    middle = next(zigzags, larger[max(failing - 1, 0) // 2])
    return [round_significant(good / 15, 1), good, middle.lr, larger[failing].lr]
