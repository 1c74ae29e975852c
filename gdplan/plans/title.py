"""The opening card."""

from dataclasses import dataclass, replace

from gdcore import Trajectory
from gdplan.geometry.landscape import Landscape
from gdplan.plan import Plan, Planner
from gdplan.run import Run


@dataclass(frozen=True, eq=False)
class Emblem:
    """A descent and its ground, to be drawn without axes."""

    landscape: Landscape
    trajectory: Trajectory

    @classmethod
    def of(cls, run: Run) -> "Emblem":
        return cls(replace(Landscape.of(run, 3.0, 0.3), levels=None), run.trajectory)


@dataclass(frozen=True, eq=False)
class TitlePlan(Plan):
    emblem: Emblem


def plan(planner: Planner) -> TitlePlan:
    planner.say("welcome")
    planner.label("subject")
    if planner.run.whole.objective.size > 2:
        planner.label("slice")
    return TitlePlan(planner.frame((), title_id="heading"), Emblem.of(_furthest(planner.run)))


def _furthest(run: Run) -> Run:
    """The typical descent, which is short. Where it needs longer to get there, the lesson's own, if that does."""
    if run.whole.typical.outcome.arrived or not run.whole.outcome.arrived:
        return run.typical
    return replace(run, trajectory=run.seen(run.whole.trajectory))
