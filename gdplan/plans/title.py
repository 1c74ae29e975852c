"""The opening card."""

from dataclasses import dataclass, replace

from gdcore import Trajectory
from gdplan.geometry.landscape import Landscape
from gdplan.plan import Plan, Planner


@dataclass(frozen=True, eq=False)
class TitlePlan(Plan):
    landscape: Landscape
    trajectory: Trajectory


def plan(planner: Planner) -> TitlePlan:
    run = planner.run
    planner.say("welcome")
    planner.label("subject")
    landscape = replace(Landscape.of(run.typical, 3.0, 0.3), levels=None)
    return TitlePlan(planner.frame((), title_id="heading"), landscape, run.typical.trajectory)
