"""One parameter: the ball on the loss curve."""

from dataclasses import dataclass

from gdcore import Outcome, Window
from gdplan.explainers.explainer import Definition
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.scatter import Scatter
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner


@dataclass(frozen=True, eq=False)
class CurvePlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    landscape: Landscape
    window: Window  # the parameter across, and the loss up


def plan(planner: Planner) -> CurvePlan:
    """It stands in for the surface, and so has its beats and its texts."""
    planner = Planner("surface", planner.run, planner.script)
    run = planner.run
    for beat in ("floor", "rise", "start"):
        planner.say(beat)
    if run.outcome != Outcome.RESTING and run.trajectory.steps:
        planner.say("rule")
        planner.say("descent", *run.journey)
    planner.say("result", *run.verdict)
    landscape = Landscape.of(run, margin=0.3)
    subject = planner.subject(run.trajectory.params[:4])
    return CurvePlan(planner.frame(), Descent.of(planner), subject, landscape, landscape.profile())
