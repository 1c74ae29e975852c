"""The closing card."""

from dataclasses import dataclass

from gdcore import Outcome
from gdcore.arrays import Array
from gdplan.phrases import Phrase
from gdplan.plan import Plan, Planner
from gdplan.plans.one_step import STAGES
from gdplan.plans.regression import line_equation
from gdplan.scatter import Scatter


@dataclass(frozen=True, eq=False)
class ClosingPlan(Plan):
    scatter: Scatter
    params: Array
    equation: Phrase


def plan(planner: Planner) -> ClosingPlan:
    run = planner.run
    params = run.fit.optimum.params if run.outcome == Outcome.DIVERGED else run.trajectory.params[-1]
    planner.say("result", run.outcome)
    planner.say("loop")
    planner.say("networks")
    planner.say("backpropagation")
    planner.label("backpropagation")
    for stage in STAGES:
        planner.label(stage, f"one-step.label_{stage}")
    equation = line_equation(run.fit, run.fit.line(params))
    return ClosingPlan(planner.frame(), Scatter.of(planner, params, headroom=0.16), params, equation)
