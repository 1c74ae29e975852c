"""The closing card."""

from dataclasses import dataclass

from gdcore import Outcome
from gdcore.arrays import Array
from gdplan.explainers.explainer import Definition
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.phrases import Phrase
from gdplan.plan import Plan, Planner
from gdplan.plans.one_step import STAGES
from gdplan.plans.title import Emblem


@dataclass(frozen=True, eq=False)
class ClosingPlan(Plan):
    subject: Scatter | Definition
    params: Array
    result: Phrase
    emblem: Emblem | None  # a formula's picture


def plan(planner: Planner) -> ClosingPlan:
    run, best = planner.run, planner.run.objective.optimum
    # A run that blew up has no fit of its own to show.
    shows_best = run.outcome == Outcome.DIVERGED and best.exists
    params = best.params if shows_best else run.trajectory.params[0 if run.outcome == Outcome.DIVERGED else -1]
    # Advice that ends on "this fit" would be false of the start.
    planner.say("result", *((Outcome.DIVERGED,) if run.outcome == Outcome.DIVERGED and not shows_best else run.verdict))
    for beat in ("loop", "networks", "backpropagation"):
        planner.say(beat)
    planner.label("backpropagation")
    planner.label("onward")
    for stage in STAGES:
        planner.label(stage, f"one-step.label_{stage}")
    result = run.explainer.ending(planner.script, params, best.params if run.outcome.arrived else None)
    if run.outcome == Outcome.DIVERGED:
        result = planner.script("closing.label_best" if shows_best else "closing.label_start", result=result)
    # The result is in the data's own units, so the rescaling needs no note here.
    subject = planner.subject(params, headroom=0.12)
    emblem = Emblem.of(run) if isinstance(subject, Definition) else None
    return ClosingPlan(planner.frame(planner.notes(coordinates=False)), subject, params, result, emblem)
