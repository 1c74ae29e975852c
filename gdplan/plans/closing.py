"""The closing card."""

from dataclasses import dataclass

from gdcore import Outcome
from gdcore.arrays import Array
from gdplan.explainers.explainer import Definition
from gdplan.geometry.scatter import Scatter
from gdplan.language.phrases import Phrase
from gdplan.plan import Plan, Planner
from gdplan.plans.one_step import STAGES


@dataclass(frozen=True, eq=False)
class ClosingPlan(Plan):
    subject: Scatter | Definition
    params: Array
    result: Phrase


def plan(planner: Planner) -> ClosingPlan:
    run, best = planner.run, planner.run.objective.optimum
    # A run that blew up has no fit of its own to show.
    shows_best = run.outcome == Outcome.DIVERGED and best.exists
    params = best.params if shows_best else run.trajectory.params[0 if run.outcome == Outcome.DIVERGED else -1]
    planner.say("result", *run.verdict)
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
    return ClosingPlan(
        planner.frame(planner.notes(coordinates=False)), planner.subject(params, headroom=0.16), params, result
    )
