"""Several optimisers from one start."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Trajectory, outcome_of
from gdcore.analysis.automatic import automatic_lr
from gdcore.analysis.outcome import steps_to_get_down
from gdcore.analysis.trials import fastest_lr, round_up
from gdcore.descent.descending import method_for
from gdcore.optimisers import optimiser_named
from gdplan.explainers.explainer import Definition
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.relief import Relief, relief_of
from gdplan.language.named_values import counted_steps
from gdplan.language.numerals import exact
from gdplan.language.phrases import number, words
from gdplan.lesson.setting_types import Contender
from gdplan.plan import Plan, Planner
from gdplan.plans.learning_rate import Trial
from gdplan.plans.surface import label_heights
from gdplan.run import Run

USUAL = ("gd", "momentum", "rmsprop", "adam")
FINISH = 1e-4  # of the way from the lowest loss to the first
LONGEST, TUNING_EFFORT = 1000, 3e6


@dataclass(frozen=True, eq=False)
class RacePlan(Plan):
    trials: tuple[Trial, ...]
    course: Landscape | Relief
    formula: Definition | None
    winner: int | None


def plan(planner: Planner) -> RacePlan:
    shown, script = planner.run, planner.script
    run = shown.whole
    usual = USUAL[: 1 if run.lesson.lasso else None]
    contenders = run.lesson.contender or [Contender.model_validate({"optimizer": name}) for name in usual]
    budget = min(run.trajectory.budget, LONGEST, max(60, round_up(TUNING_EFFORT / run.objective.effort)))
    runs = [_run(run, contender, budget) for contender in contenders]
    finishes = [steps_to_get_down(each, FINISH) if run.objective.optimum.exists else np.inf for each in runs]
    if 1.5 * max(finishes) + 5 < budget:  # no need to watch them all lie still
        budget = round_up(1.3 * max(finishes) + 1)
        runs = [Trajectory.of(each.objective, each.method, each.lr, run.start, budget) for each in runs]

    trials: list[Trial] = []
    for contender, trajectory in zip(contenders, runs, strict=True):
        name = words(contender.name) if contender.name else script(f"optimizer.{contender.optimizer}")
        if not contender.name and contender.batch_size:
            name = script("race.label_batched", name=name, size=number(exact(contender.batch_size)))
        if not contender.name and contender.momentum is not None:
            name = script("race.label_momentum", name=name, value=number(exact(contender.momentum)))
        if any(name == earlier.name for earlier in trials):
            name = script("race.label_numbered", name=name, number=number(str(len(trials) + 1)))
        trials.append(
            Trial(shown.seen(trajectory), name, script("learning-rate.label_rate", rate=number(exact(trajectory.lr))))
        )

    tuned = [contender.lr is None for contender in contenders]
    planner.say("start", "tuned" if all(tuned) else "mixed" if any(tuned) else "", count=counted_steps(script, budget))
    planner.say("opening")
    for optimiser in dict.fromkeys(each.optimizer for each in contenders):
        planner.say(optimiser, text=f"about_{optimiser}")
    planner.say("descent")
    _say_result(planner, trials, finishes, budget)
    planner.label("finish")
    subject = run.explainer.subject(script, run.start[None])
    formula = subject if isinstance(subject, Definition) else None
    winner = finishes.index(min(finishes)) if min(finishes) < np.inf else None
    paths, notes = [trial.trajectory for trial in trials], planner.notes(rows=False)
    if run.lesson.race_on == "surface" and len(shown.pair) == 2:
        relief = relief_of(shown.typical, paths)
        label_heights(planner, relief.terrain)
        return RacePlan(planner.frame(notes), tuple(trials), relief, formula, winner)
    landscape = Landscape.of(shown.typical, others=paths)
    return RacePlan(planner.frame([*notes, *planner.scale_notes(landscape)]), tuple(trials), landscape, formula, winner)


def _run(run: Run, contender: Contender, budget: int) -> Trajectory:
    optimiser = optimiser_named(contender.optimizer, contender.momentum, contender.beta2)
    method = method_for(run.objective, optimiser, contender.batch_size, run.lesson.seed)
    if contender.lr:
        return Trajectory.of(run.objective, method, contender.lr, run.start, budget)
    usual = automatic_lr(run.objective, run.start, method)
    if not run.objective.optimum.exists:  # the fastest fall is then simply the largest rate
        return Trajectory.of(run.objective, method, usual, run.start, budget)
    return fastest_lr(run.objective, method, run.start, budget, usual, FINISH)


def _say_result(planner: Planner, trials: list[Trial], finishes: list[float], budget: int) -> None:
    best, script = min(finishes), planner.script
    if best < np.inf:
        variant = "tie" if finishes.count(best) > 1 else "first"
        planner.say("result", variant, name=trials[finishes.index(best)].name, count=counted_steps(script, int(best)))
        return
    home = planner.run.objective.home
    exits = [
        int(np.argmin(home.holds(trial.trajectory.params)))
        if home
        and outcome_of(trial.trajectory.whole) == Outcome.ENDLESS
        and not home.holds(trial.trajectory.params).all()
        else np.inf
        for trial in trials
    ]
    if min(exits) < np.inf and exits.count(min(exits)) == 1:
        planner.say(
            "result", "away", name=trials[exits.index(min(exits))].name, count=counted_steps(script, int(min(exits)))
        )
    elif still_in := [trial for trial in trials if trial.trajectory.stop != "diverged"]:
        lowest = min(still_in, key=lambda trial: trial.trajectory.losses[-1])
        last = [trial.trajectory.losses[-1] for trial in still_in]
        variant = "none" if min(last) >= lowest.trajectory.losses[0] else "level" if last.count(min(last)) > 1 else ""
        variant = variant or ("others_out" if len(still_in) < len(trials) else "")
        planner.say("result", variant, name=lowest.name, count=counted_steps(script, budget))
    else:
        longest = max(max(trial.trajectory.steps for trial in trials), 1)
        blew_up = all(outcome_of(trial.trajectory.whole) == Outcome.DIVERGED for trial in trials)
        planner.say("result", "diverged" if blew_up else "gone", count=counted_steps(script, longest))
