"""Several learning rates from one start."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.plots.profile import profile_of
from gdplan.language import notation
from gdplan.language.named_values import counted_steps
from gdplan.language.numerals import NumberStyle, exact, numeral, parsed
from gdplan.language.phrases import Formula, Phrase, number, symbol
from gdplan.language.styles import limit_among
from gdplan.look import Role
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.trials.rate_trials import FAILURES, is_fastest, kinds_of, trials_for, variant_of

LIMITS = {"gd": "2", "momentum": "2(1 + beta)", "nesterov": "2(1 + beta) slash (1 + 2 beta)"}
MAP_ASPECT, LEVELS = 1.5, 9
ROUND = 1.5  # a bowl whose curvatures differ by less has no gentle direction to speak of


@dataclass(frozen=True, eq=False)
class Trial:
    trajectory: Trajectory
    name: Phrase
    rate: Phrase


@dataclass(frozen=True, eq=False)
class SteepestCut:
    """A cut through the start, in the direction in which it curves most."""

    curvature: float
    gentlest: float | None  # the curvature in the direction in which it curves least
    offset: float  # of the ball from the bottom
    line: Array | None  # its bottom and the ball on the map, where it lies in the map's plane
    plain_limit: str
    beyond: float  # a rate that is too large, as a share of that limit
    rate_style: NumberStyle
    formula: Formula


@dataclass(frozen=True, eq=False)
class LearningRatePlan(Plan):
    landscape: Landscape
    profile: Window | None  # for one parameter, in place of a map
    trials: tuple[Trial, ...]
    asked: int  # the trial that the question is about
    rule: tuple[Formula | Phrase, ...]
    loss_style: NumberStyle
    section: SteepestCut | None


def plan(planner: Planner) -> LearningRatePlan:
    scheduled = planner.run.trajectory.method.schedule.varies
    if scheduled:  # what a rate does can only be seen while it stays the same
        steady = planner.run.whole.lesson.model_copy(update={"schedule": None, "warmup": 0})
        planner = planner.about(Run.of(steady).flat)
    shown, script = planner.run, planner.script
    run = shown.whole
    runs = trials_for(run)
    kinds = kinds_of(runs, run)
    rates = [number(exact(each.lr), Role.RATE) for each in runs]
    asked = next((index for index, kind in enumerate(kinds) if index and kind in FAILURES), len(runs) - 1)

    planner.say("start")
    trials = []
    for index, (trajectory, kind, rate) in enumerate(zip(runs, kinds, rates, strict=True)):
        if index and index == asked:
            planner.ask("ask_larger", rate=rate, previous=rates[index - 1])
        planner.say(
            f"run{index + 1}",
            variant_of(trajectory, kind),
            text=f"run_{'fastest' if kind == 'overshooting' and index and is_fastest(trajectory, runs) else kind}",
            rate=rate,
            count=counted_steps(script, trajectory.steps),
        )
        names = script(f"learning-rate.label_{kind}"), script("learning-rate.label_rate", rate=rate)
        trials.append(Trial(shown.seen(trajectory), *names))
    section = _steepest_cut(planner, [each.lr for each in runs])
    if len(runs) > 1:
        planner.say("together")
    planner.label("axes")
    landscape = Landscape.of(shown.typical, 3.0, 0.18, [each.trajectory for each in trials if _stays_near(each)])
    if run.objective.size > 1:
        landscape = replace(landscape, levels=LEVELS).with_levels(MAP_ASPECT, LEVELS)
    constant = [script("learning-rate.note_constant")] if scheduled else []
    frame = planner.frame([*constant, *planner.notes(rows=False), *planner.scale_notes(landscape)])
    profile = profile_of(run.typical, climbing=True) if run.objective.size == 1 else None
    descent = Descent.of(planner)
    loss_style = replace(descent.styles.loss, keeps_small=True)  # a trial that falls short must not read as zero
    return LearningRatePlan(frame, landscape, profile, tuple(trials), asked, descent.rule, loss_style, section)


def _stays_near(trial: Trial) -> bool:
    """Whether the map can hold it without the others shrinking to nothing."""
    run = trial.trajectory
    away = np.abs(run.params - run.objective.optimum.params).max(axis=1)
    return run.stop != "diverged" and bool(away.max() <= 1.6 * away[0])


def _steepest_cut(planner: Planner, rates: list[float]) -> SteepestCut | None:
    """Only a quadratic loss has one limit everywhere."""
    run = planner.run.whole
    problem, limit = run.objective, run.trajectory.max_stable_lr
    if not limit:
        return None
    curvature, plain_limit = problem.curvature, 2 / problem.curvature.highest
    steep = curvature.steep * np.copysign(1, curvature.steep[0])
    offset = float((run.start - problem.optimum.params) @ steep)
    bottom = run.start - offset * steep
    if abs(offset) < 0.05 * problem.reach:
        offset = -problem.reach
    bound, plain = limit_among(limit, rates, round), limit_among(plain_limit, rates, round)
    planner.say("curvature")
    planner.say("limit", limit=number(bound, Role.RATE), plain_limit=number(plain, Role.RATE))
    value = number(numeral(curvature.highest))
    own = notation.of(run.lesson).symbol("curvature")
    greatest = symbol(f"{own.text}ₘₐₓ", f'{own.maths}_"max"') if len(curvature.values) > 1 else own.phrase()
    planner.label("curvature", value=value, symbol=greatest)
    for name in ("across", "rise", "gentlest", "level"):
        planner.label(name)
    equals = "=" if np.isclose(parsed(bound), limit, rtol=1e-7, atol=0) else "approx"
    rule = f"{{eta}} < frac({LIMITS[run.trajectory.method.optimiser.name]}, {{greatest}}) {equals} {{limit}}"
    return SteepestCut(
        curvature.highest,
        curvature.lowest if curvature.condition > ROUND else None,
        offset,
        bottom + np.outer([0, 1], offset * steep) if problem.size == 2 else None,
        plain,
        next((rate / plain_limit for rate in rates if 1.03 < rate / plain_limit < 1.072), 1.06),
        NumberStyle.resolving(plain_limit / 100, plain_limit),
        planner.formula(rule, greatest=greatest, limit=number(bound, Role.RATE)),
    )
