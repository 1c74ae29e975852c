"""Several learning rates from one start."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome, Trajectory, descend, outcome_of
from gdcore.arrays import round_significant, round_within
from gdcore.outcome import overshoots, steps_to_get_down
from gdplan.landscape import Landscape
from gdplan.look import Role
from gdplan.numerals import exact
from gdplan.phrases import Formula, Phrase, number
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.values import counted_steps, limit_among

MOST_STEPS = 300


@dataclass(frozen=True, eq=False)
class Trial:
    trajectory: Trajectory
    name: Phrase
    rate: Phrase


@dataclass(frozen=True, eq=False)
class LearningRatePlan(Plan):
    landscape: Landscape
    trials: tuple[Trial, ...]
    limit: Formula | None


def plan(planner: Planner) -> LearningRatePlan:
    run, script = planner.run, planner.script
    fit, start, limit = run.fit, run.trajectory.params[0], run.fit.max_stable_lr
    if limit:
        shares = ((0.025, 0.008), (0.42, 0.06), (0.92, 0.025), (1.06, 0.02))
        rates = [round_within(share * limit, slack * limit) for share, slack in shares]
        budget = int(np.clip(math.ceil(0.55 * min(fit.curvature.condition, 1e6)) * 10, 20, MOST_STEPS))
    else:
        rates = [round_significant(factor * run.good_lr, 1) for factor in (0.05, 1, 10, 30)]
        budget = MOST_STEPS
    rates = sorted(set(run.lesson.rates or rates))
    runs = [descend(fit, rate, start, budget) for rate in rates]

    planner.say("start")
    trials = []
    for index, trajectory in enumerate(runs):
        kind = _kind(trajectory, run.good_lr)
        fastest = kind == "overshooting" and len(runs) > 1 and _is_fastest(trajectory, runs)
        rate = number(exact(trajectory.lr), Role.RATE)
        planner.say(
            f"run{index + 1}",
            text=f"run_{'fastest' if fastest else kind}",
            rate=rate,
            count=counted_steps(script, budget),
        )
        trials.append(
            Trial(
                trajectory,
                script(f"learning-rate.label_{kind}"),
                script("learning-rate.label_rate", rate=rate),
            )
        )
    formula = None
    if limit:
        shown = number(limit_among(limit, rates), Role.RATE)
        planner.say("limit", limit=shown)
        formula = planner.formula('{eta} < frac(2, lambda_"max") = {limit}', limit=shown)
    planner.label("axes")
    landscape = replace(Landscape.of(Run(run.lesson, fit, run.reference), 3.0, 0.2), levels=7)
    return LearningRatePlan(planner.frame(draws_rows=False), landscape, tuple(trials), formula)


def _kind(trajectory: Trajectory, good_lr: float) -> str:
    outcome, limit = outcome_of(trajectory), trajectory.objective.max_stable_lr
    named = {
        Outcome.DIVERGED: "diverging",
        Outcome.HOVERING: "hovering",
        Outcome.RESTING: "resting",
        Outcome.CONVERGED: "good",
    }
    if outcome in named:
        return named[outcome]
    if overshoots(trajectory, 0):
        return (
            "overshooting" if outcome == Outcome.OVERSHOT or (limit and trajectory.lr < limit) else "bouncing"
        )
    return "small" if trajectory.lr < 0.5 * good_lr else "steady"


def _is_fastest(trajectory: Trajectory, runs: list[Trajectory]) -> bool:
    others = min(steps_to_get_down(each) for each in runs if each is not trajectory)
    return steps_to_get_down(trajectory) < others
