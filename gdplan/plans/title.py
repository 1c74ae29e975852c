"""The opening card."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import AnyFit, LineFit, Trajectory
from gdcore.analysis.generalisation import has_units, telling_steps
from gdcore.arrays import Array
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.plots.scatter import Scatter, kind_for
from gdplan.plan import Plan, Planner
from gdplan.run import Run

MOST_DOTS, CURVE_SAMPLES = 150, 240


@dataclass(frozen=True, eq=False)
class Emblem:
    """A descent and its ground, to be drawn without axes."""

    landscape: Landscape
    trajectory: Trajectory

    @classmethod
    def of(cls, run: Run) -> "Emblem":
        return cls(replace(Landscape.of(run, 3.0, 0.3), levels=None), run.trajectory)


@dataclass(frozen=True, eq=False)
class Bending:
    """Rows, and a polynomial at stages of its descent, to be drawn without axes."""

    dots: Array
    x: Array
    curves: Array

    @classmethod
    def of(cls, fit: LineFit, trajectory: Trajectory) -> "Bending":
        dots = np.column_stack([fit.data.x, fit.data.y])[:: -(-fit.rows // MOST_DOTS)]
        x = np.linspace(dots[:, 0].min(), dots[:, 0].max(), CURVE_SAMPLES)
        stages = trajectory.params[telling_steps(trajectory.steps)]
        return cls(dots, x, np.array([fit.predict(params, x[:, None]) for params in stages]))


@dataclass(frozen=True, eq=False)
class Sorting:
    """Classes over two columns, and their boundary at stages of its descent, to be drawn without axes."""

    scatter: Scatter
    params: Array


@dataclass(frozen=True, eq=False)
class TitlePlan(Plan):
    emblem: Emblem | Bending | Sorting


def plan(planner: Planner) -> TitlePlan:
    planner.say("welcome")
    planner.label("subject")
    emblem = _bending(planner.run.whole) or _sorting(planner) or Emblem.of(_furthest(planner.run))
    if isinstance(emblem, Emblem) and planner.run.whole.objective.size > 2:
        planner.label("slice")
    return TitlePlan(planner.frame((), title_id="heading"), emblem)


def _bending(run: Run) -> Bending | None:
    """A high degree's best fit is so far away that, on a map of it, the ball would hardly move."""
    fit = run.objective
    if not isinstance(fit, LineFit) or kind_for(fit) != "polynomial" or run.typical.outcome.arrived:
        return None
    return None if run.outcome.went_wild else Bending.of(fit, run.trajectory)


def _sorting(planner: Planner) -> Sorting | None:
    """The steps double from stage to stage, since a boundary moves most at first."""
    run = planner.run.whole
    fit, trajectory = run.objective, run.trajectory
    if not isinstance(fit, AnyFit) or has_units(fit) or kind_for(fit) != "boundary":
        return None
    if run.outcome.went_wild:
        return None
    steps = [0, *(2**power for power in range(int(trajectory.steps).bit_length())), trajectory.steps]
    params = trajectory.params[np.unique(steps)]
    return Sorting(replace(run.on_rows.subject(planner.script, params[-1]), decides=True), params)


def _furthest(run: Run) -> Run:
    """The typical descent, which is short. Where it needs longer to get there, the lesson's own, if that does."""
    if run.whole.typical.outcome.arrived or not run.whole.outcome.arrived:
        return run.typical
    return replace(run, trajectory=run.seen(run.whole.trajectory))
