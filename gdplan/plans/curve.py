"""One parameter: the ball on the loss curve."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Window
from gdcore.analysis.outcome import overshoots
from gdplan.explainers.explainer import Definition
from gdplan.geometry.plots.profile import profile_of
from gdplan.geometry.plots.scatter import Scatter
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner


@dataclass(frozen=True, eq=False)
class CurvePlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    stretch: Window  # of the parameter
    window: Window  # the parameter across, and the loss up
    leaps: bool  # whether steps cross the valley or leave the picture, and so make no flight of stairs


def plan(planner: Planner) -> CurvePlan:
    """It stands in for the surface, and so has its beats and its texts. It also does the work of `downhill`."""
    planner, borrowed = (Planner(scene, planner.run, planner.script) for scene in ("surface", "downhill"))
    borrowed.beats = planner.beats
    run = planner.run
    for beat in ("floor", "rise", "start"):
        planner.say(beat)
    if run.outcome != Outcome.RESTING and run.trajectory.steps:
        if steepness := run.objective.gradient(run.start)[0]:
            borrowed.ask("ask_which_way")
            borrowed.say("tangent", "right" if steepness < 0 else "left")
        planner.say("rule")
        planner.say("descent", *run.journey)
    one_of_several = len(run.objective.local_minima) > 1 and run.verdict[0] == Outcome.CONVERGED
    planner.say("result", "converged_several" if one_of_several else "", *run.verdict)
    subject = planner.subject(run.trajectory.params[:4])
    window, path = profile_of(run, climbing=run.outcome == Outcome.DIVERGED), run.trajectory
    stops = np.column_stack([path.params, path.losses])
    leaps = bool((overshoots(path, np.arange(min(path.steps, 6)))).any() or not window.holds(stops).all())
    return CurvePlan(planner.frame(), Descent.of(planner), subject, Window.of(window.span(0)), window, leaps)
