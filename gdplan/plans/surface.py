"""The ball on the 3D loss surface."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Problem, Trajectory
from gdcore.arrays import Array
from gdcore.landscape.framing import landmarks
from gdcore.landscape.survey import SurveyedPlane
from gdplan.explainers.explainer import ROWS, Definition
from gdplan.geometry.maps.landscape import level_names
from gdplan.geometry.plots.scatter import Scatter
from gdplan.geometry.surface.hollows import Hollows
from gdplan.geometry.surface.relief import Relief
from gdplan.geometry.surface.rivals import rivals_of
from gdplan.geometry.surface.sections import Section, sections_through, standing_at
from gdplan.geometry.surface.shifting import relief_under
from gdplan.geometry.surface.terrain import Terrain
from gdplan.language.phrases import Phrase, number
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.run import Run

SHORT_STRIDE = 0.035  # about the ball's own width, in world units
SQUEEZED = 3.0  # a floor whose two scales differ by more makes a valley look like a bowl


@dataclass(frozen=True, eq=False)
class SurfacePlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    row_notes: Sequence[Phrase]
    relief: Relief
    at_start: Trajectory  # stands where the sections cross
    sections: Sequence[Section]
    tour: Array  # the corners of a walk over the surface, from the start and back to it
    fits: Array  # the model's parameters at each
    on_parameters: bool  # whether the floor's axes are two of the model's own
    may_close_in: bool
    hollows: Array  # where the ground has several
    rivals: Sequence[Trajectory]  # from other starts, into the other hollows
    other_ground: Hollows | None  # where it has one


def label_heights(planner: Planner, terrain: Terrain) -> None:
    """Says how the heights are compressed or cut."""
    if any(terrain.datums):
        planner.label("height")
    else:
        planner.label("height", "height.compressed" if terrain.knee else "label.loss")
    if terrain.is_cut:
        planner.label("cut", "height.cut", value=number(level_names(np.array([terrain.ceiling]))[0]))


def plan(planner: Planner) -> SurfacePlan:
    run, relief = planner.run, relief_under(planner.run)
    terrain, optimum = relief.terrain, run.objective.optimum
    start = np.clip(run.start, terrain.window.low, terrain.window.high)
    tour, fits = start[None], run.whole.start[None]
    planner.say("floor")
    planner.say("rise", _valley(run, terrain))
    if ROWS in run.explainer.offers and not run.is_slice and terrain.window.holds([run.start, optimum.params]).all():
        across = optimum.params + 0.8 * (landmarks(run.objective, start)[1] - optimum.params)
        tour = np.clip([start, optimum.params, across, start], terrain.window.low, terrain.window.high)
        fits = run.objective.point(tour)
        planner.say("lines")
    planner.say("start")
    if run.outcome != Outcome.RESTING and run.trajectory.steps:
        if run.objective.charted:  # of a network's many steps, the first is too short to see
            planner.say("rule", _first_step(run, relief))
        shrink = run.journey == (Outcome.CONVERGED,) and not {"other", "limitless", "slice"} & set(run.kinds)
        planner.ask("ask_steps", "length" if shrink else "")
        planner.say("descent", *run.journey)

    hollows = _hollows_of(run)
    hollows = hollows[terrain.window.holds(hollows)]
    hollows = hollows[terrain.share_under(terrain.place(hollows, 0.0)) < 1]
    one_of_several = len(hollows) > 1 and run.verdict[0] == Outcome.CONVERGED
    planner.say("result", "converged_several" if one_of_several else "", *run.verdict)
    came_down = not run.outcome.went_wild
    # Where it only poses another scene's problem, other ground would be a digression.
    may_digress = came_down and planner.scene not in (run.lesson.plain_scene or ())
    shape = _shape_of(run.whole.objective) if may_digress and terrain.window.holds(optimum.params) else None
    rivals: Sequence[Trajectory] = ()
    if shape:
        planner.say("elsewhere")
        planner.say("bottom", shape)
        planner.label("elsewhere")
    elif came_down and isinstance(run.objective, SurveyedPlane):
        if "path" in run.kinds and "network" in run.kinds:
            planner.say("bottom", "hollows" if len(hollows) > 1 else "bulging" if run.objective.bulges else "unknown")
    elif came_down and len(hollows) > 1:
        rivals = rivals_of(run.trajectory, hollows, terrain) if not run.is_slice else ()
        planner.say("bottom", "rivals" if rivals else "", "several")
    label_heights(planner, terrain)
    return SurfacePlan(
        planner.frame(planner.notes(rows=False, moving=True)),
        Descent.of(planner),
        run.explainer.subject(planner.script, fits),
        planner.row_notes(),
        relief,
        standing_at(start, run.trajectory),
        sections_through(start, terrain),
        tour,
        fits,
        on_parameters="path" not in run.kinds,
        may_close_in=run.outcome not in (Outcome.DIVERGED, Outcome.LOCAL) and optimum.exists and not terrain.keys,
        hollows=hollows,
        rivals=rivals,
        other_ground=Hollows.example() if shape else None,
    )


def _hollows_of(run: Run) -> Array:
    if isinstance(run.objective, SurveyedPlane):  # ground that shifts has none that stay
        hollows = run.objective.hollows
        return hollows if "path" in run.kinds and len(hollows) > 1 else hollows[:0]
    return np.reshape([each.params for each in run.objective.local_minima], (-1, 2))


def _valley(run: Run, terrain: Terrain) -> str:
    """The variant for a valley that is longer than it looks."""
    if run.is_slice or not run.objective.convex or not run.objective.optimum.exists or run.lesson.window:
        return ""
    if not terrain.is_closed:
        return "trough"
    scales = terrain.sides / terrain.window.size
    return "squeezed" if ROWS in run.explainer.offers and scales.max() > SQUEEZED * scales.min() else ""


def _first_step(run: Run, relief: Relief) -> str:
    """The variant for how it looks."""
    if run.trajectory.losses[1] > run.trajectory.losses[0] and not {"other", "slice"} & set(run.kinds):
        return "long"
    terrain = relief.terrain.at(0)
    ends = terrain.on_ground(np.clip(run.trajectory.params[:2], terrain.window.low, terrain.window.high))
    return "short" if np.linalg.norm(np.diff(relief.viewpoint.see(ends), axis=0)) < SHORT_STRIDE else ""


def _shape_of(problem: Problem) -> str | None:
    """Of every upright cut, where that is the reason for its having one bottom."""
    if not problem.optimum.exists or not problem.charted:
        return None
    if problem.max_stable_lr and problem.shrinkage is None and (problem.convex or problem.curvature.condition < 1e9):
        return "parabola"
    return "convex" if problem.convex else None
