"""The opening card."""

from dataclasses import dataclass, replace

from gdcore import Trajectory
from gdplan.landscape import Landscape
from gdplan.plan import Plan, Planner
from gdplan.run import Run


@dataclass(frozen=True, eq=False)
class TitlePlan(Plan):
    landscape: Landscape
    trajectory: Trajectory


def plan(planner: Planner) -> TitlePlan:
    run = planner.run
    planner.say("welcome")
    planner.label("subject", "title.label_subject" + "_two" * (run.fit.data.columns == 2))
    landscape = replace(Landscape.of(Run(run.lesson, run.fit, run.reference), 3.0, 0.3), levels=None)
    return TitlePlan(replace(planner.frame(title_id="heading"), notes=()), landscape, run.reference)
