"""Several learning rates from one start."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome, Trajectory, outcome_of
from gdcore.analysis.automatic import automatic_budget
from gdcore.analysis.outcome import overshoots, steps_to_get_down
from gdcore.analysis.trials import PATIENCE, ladder, round_up
from gdcore.arrays import round_significant, round_within
from gdcore.descent.method import Method
from gdplan.geometry.landscape import Landscape
from gdplan.language.named_values import counted_steps
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import Formula, Phrase, number, symbol
from gdplan.language.styles import limit_among
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.run import Run

MOST_STEPS = 300


LIMITS = {"gd": "2", "momentum": "2(1 + beta)", "nesterov": "2(1 + beta) slash (1 + 2 beta)"}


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
    shown, script = planner.run, planner.script
    run = shown.whole
    objective, method, limit = run.objective, run.trajectory.method, run.trajectory.max_stable_lr
    if limit and method.is_plain:
        shares = ((0.025, 0.008), (0.42, 0.06), (0.92, 0.025), (1.06, 0.02))
        rates = [round_within(share * limit, slack * limit) for share, slack in shares]
        budget = _steps_to_arrive(run, rates[1])
    else:
        budget = min(
            automatic_budget(objective, run.start, method, run.good_lr)[0],
            PATIENCE if objective.effort < 3000 else MOST_STEPS,
        )
        rates = _telling_rates(run, min(budget, MOST_STEPS))
    rates = sorted(set(run.lesson.rates or rates))
    runs = [Trajectory.of(objective, method, rate, run.start, budget) for rate in rates]

    planner.say("start")
    trials = []
    for index, trajectory in enumerate(runs):
        kind = _kind(trajectory, run.good_lr)
        fastest = kind == "overshooting" and len(runs) > 1 and _is_fastest(trajectory, runs)
        rate = number(exact(trajectory.lr), Role.RATE)
        planner.say(
            f"run{index + 1}",
            "" if objective.certain else "unproved",
            text=f"run_{'fastest' if fastest else kind}",
            rate=rate,
            count=counted_steps(script, budget),
        )
        trials.append(
            Trial(
                shown.seen(trajectory),
                script(f"learning-rate.label_{kind}"),
                script("learning-rate.label_rate", rate=rate),
            )
        )
    formula = None
    if limit:
        bound, curvature = (
            number(limit_among(limit, rates, round), Role.RATE),
            number(numeral(objective.curvature.highest)),
        )
        planner.say("limit", limit=bound)
        planner.label("curvature", value=curvature, symbol=symbol("λₘₐₓ", 'lambda_"max"'))
        formula = planner.formula(
            f'{{eta}} < frac({LIMITS[method.optimiser.name]}, lambda_"max") approx {{limit}}', limit=bound
        )
    planner.label("axes")
    landscape = replace(Landscape.of(shown.typical, 3.0, 0.2), levels=7)
    frame = planner.frame([*planner.notes(rows=False), *planner.scale_notes(landscape)])
    return LearningRatePlan(frame, landscape, tuple(trials), formula)


def _steps_to_arrive(run: Run, rate: float) -> int:
    """A round number in which plain descent at this rate gets there, if it does so in good time."""
    trial = Trajectory.of(run.objective, Method(), rate, run.start, PATIENCE)
    goal = run.objective.minimum_near(trial.params[-1]) or run.objective.optimum
    away = (np.abs(trial.params - goal.params) / run.objective.resolution(goal.params)).max(axis=1) > 0.5
    return MOST_STEPS if away[-1] else round_up(max(20, 2 + np.flatnonzero(np.append(True, away))[-1]))


def _telling_rates(run: Run, budget: int) -> list[float]:
    """Without a limit to go by: a small rate, the usual one, the first that zigzags and the first that fails."""
    good, objective, method = run.good_lr, run.objective, run.trajectory.method
    larger = [
        Trajectory.of(objective, method, rate, run.start, budget)
        for rate in sorted(ladder(60 * good, 9))
        if rate > 1.5 * good
    ]
    failing = next((index for index, each in enumerate(larger) if each.stop == "diverged"), len(larger) - 1)
    zigzags = (each for each in larger[:failing] if overshoots(each, np.arange(min(4, each.steps))).any())
    middle = next(zigzags, larger[max(failing - 1, 0) // 2])
    return [round_significant(good / 15, 1), good, middle.lr, larger[failing].lr]


def _kind(trajectory: Trajectory, good_lr: float) -> str:
    outcome = outcome_of(trajectory)
    if outcome in (Outcome.CONVERGED, Outcome.OVERSHOT):
        return (
            "good"
            if outcome == Outcome.CONVERGED or (not trajectory.method.is_plain and trajectory.lr <= good_lr)
            else "overshooting"
        )
    excess = trajectory.losses - trajectory.objective.optimum.loss
    left = excess[-1 - len(excess) // 8 :].mean() / (excess[0] or 1.0)
    rises = bool((np.diff(excess) > 1e-3 * abs(excess[0])).any())
    if outcome == Outcome.THROWN:
        return "wild"
    if outcome not in (Outcome.CRAWLING, Outcome.UNFINISHED, Outcome.BOUNCING, Outcome.SHORT, Outcome.HOVERING):
        return outcome
    if rises and left > 0.3 and trajectory.lr > good_lr:
        return "wild"
    if outcome == Outcome.HOVERING:
        return "close" if left < 0.01 and trajectory.lr <= good_lr else outcome
    if trajectory.lr < 0.5 * good_lr and not rises:
        return "small"
    if rises or outcome == Outcome.BOUNCING or (trajectory.method.is_plain and overshoots(trajectory, 0)):
        return "overshooting" if _zigzag_fades(trajectory) else "bouncing"
    return "steady"


def _zigzag_fades(trajectory: Trajectory) -> bool:
    moves = np.abs(np.diff(trajectory.params, axis=0)).sum(axis=1)
    return bool(len(moves) > 8 and moves[-len(moves) // 8 :].max() < 0.05 * moves.max())


def _is_fastest(trajectory: Trajectory, runs: list[Trajectory]) -> bool:
    others = min(steps_to_get_down(each) for each in runs if each is not trajectory)
    return steps_to_get_down(trajectory) < others
