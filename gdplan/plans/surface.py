"""The ball on the 3D loss surface."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome
from gdcore.arrays import Array
from gdcore.landscape.framing import landmarks
from gdplan.explainers.explainer import ROWS, Definition
from gdplan.geometry.landscape import level_names
from gdplan.geometry.relief import Relief
from gdplan.geometry.scatter import Scatter
from gdplan.geometry.shifting import relief_under
from gdplan.geometry.terrain import Terrain
from gdplan.language.phrases import number
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner


@dataclass(frozen=True, eq=False)
class SurfacePlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    relief: Relief
    tour: Array  # the corners of a walk over the surface, ending at the start


def label_heights(planner: Planner, terrain: Terrain) -> None:
    """Says how the heights are compressed or cut."""
    if any(terrain.datums):
        planner.label("height")
    else:
        planner.label("height", "height.compressed" if terrain.knee else "label.loss")
    if terrain.is_cut:
        planner.label("cut", "height.cut", value=number(level_names(np.array([terrain.ceiling]))[0]))


def plan(planner: Planner) -> SurfacePlan:
    run = planner.run
    relief, tour = relief_under(run), run.start[None]
    planner.say("floor")
    planner.say("rise")
    if ROWS in run.explainer.offers and run.whole is run:
        best, window = run.objective.optimum.params, relief.terrain.window
        across = best + 0.8 * (landmarks(run.objective, run.start)[1] - best)
        tour = np.clip([across, best, run.start], window.low, window.high)
        planner.say("lines")
    planner.say("start")
    if run.outcome != Outcome.RESTING and run.trajectory.steps:
        stride = np.linalg.norm(np.diff(relief.terrain.window.share(run.trajectory.params[:2]), axis=0).clip(-1, 1))
        planner.say("rule", "short" if stride < 0.035 else "")
        planner.say("descent", *run.journey)
    planner.say("result", *run.verdict)
    label_heights(planner, relief.terrain)
    return SurfacePlan(
        planner.frame(planner.notes(moving=True)),
        Descent.of(planner),
        planner.subject(tour) if run.whole is run else run.explainer.subject(planner.script, run.whole.start[None]),
        relief,
        tour,
    )
