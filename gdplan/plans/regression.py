"""The line converging beside its point on the loss curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Problem, Window
from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice
from gdcore.landscape.framing import points_to_show
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.phrases import Phrase
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.run import Run

SLOW_STEPS = 4


@dataclass(frozen=True, eq=False)
class RegressionPlan(Plan):
    descent: Descent
    scatter: Scatter
    slow_until: int
    slices: tuple[Window, ...]  # each of the pair against the loss
    closer_slices: tuple[Window, ...] | None
    pulls_back: bool  # it opens on the closer views, and widens them for steps that run away
    equation: Phrase | None
    window: Window  # over all the parameters: where the path visibly moves


def slice_windows(
    fit: Problem, points: Array, axes: Sequence[int], headroom: float, margin: float
) -> tuple[Window, ...]:
    """Views of the loss over each of these parameters that hold the points, on one loss scale."""
    lowest = min(fit.optimum.loss, float(fit.value(points[-1])))
    rise = float(fit.value(points[:60]).max()) - lowest
    bottom = 0.0 if lowest < 1.5 * rise else lowest - 0.3 * rise
    reach = np.sqrt(2 * rise / fit.curvature.along_axes)  # of a parabola at that height
    troughs = points[0] - np.clip(fit.gradient(points[0]) / fit.curvature.along_axes, -reach, reach)
    around = [troughs - 0.4 * reach, troughs + 0.4 * reach, fit.optimum.params - reach, fit.optimum.params + reach]
    wanted = np.vstack([points, *around])
    # In a ravine the optimum can be so far along that the curves would be hairlines.
    near = (np.abs(wanted - points[0]) <= 12 * reach)[:, axes].all(axis=1)
    spans = Window.around(np.vstack([wanted[near], points[-1]]), margin)
    return tuple(Window.of(spans.span(axis), (bottom, lowest + headroom * rise)) for axis in axes)


def plan(planner: Planner) -> RegressionPlan:
    run = planner.run
    fit, trajectory, outcome = run.fit, run.trajectory, run.outcome
    points = points_to_show(trajectory)
    slices = slice_windows(fit, points, run.pair, 1.3, 0.1)
    slow = 0 if outcome == Outcome.RESTING else min(SLOW_STEPS, trajectory.steps)
    closer, pulls_back = _closer_slices(run, slow, slices[0]), outcome == Outcome.DIVERGED
    if pulls_back:  # a step that ends out of view is not worth a slow look
        slow, closer = min(slow, max(len(points_to_show(trajectory, corners=False)) - 1, 1)), None
    planner.say("line", "" if fit.model.coefficients(run.start).any() else "zeros")
    planner.say("curve")
    planner.say("tangents", "" if fit.size > 1 else "one")
    if slow:
        planner.say("steps", "" if fit.size > 1 else "one")
    if closer and _seems_finished(run, slow):
        planner.ask("ask_done")
    if closer:
        planner.say("zoom", "sinks" if _curve_must_sink(run, slow, closer[0]) else "")
        planner.label("lowest")
    if slow and trajectory.steps > slow:
        planner.say("descent", *run.verdict)
    planner.say("result", *run.verdict)
    equation = None
    if outcome != Outcome.DIVERGED:
        equation = run.explainer.result(
            planner.script, trajectory.params[-1], fit.optimum.params if outcome.arrived else None
        )
        if fit.scaling.name != "none":
            planner.say("units")
    scatter = planner.scatter(trajectory.params[:4], 2.0 if pulls_back else 0.7, 0.12)
    scatter = scatter.with_fit_in_view(run.start, np.inf)
    if pulls_back:
        scatter = planner.scatter(run.start, 0.7, 0.12).with_fit_in_view(run.start, np.inf).zoomed_from(scatter)
        closer = _opening_slices(run, slices[0])
    elif (close := planner.scatter(trajectory.params[-1], headroom=0.12)).shows(trajectory.params[-1]):
        scatter = close.zoomed_from(scatter)
    if fit.size == 2:  # of more, the note below says it
        planner.label("first_held")
        planner.label("second_held")
    window = Window.around(points, 0.1, at_least=fit.axis_reach)
    notes = [planner.script("regression.note_slice"), *planner.notes()] if fit.size > 2 else None
    frame, descent = planner.frame(notes), Descent.of(planner)
    return RegressionPlan(frame, descent, scatter, slow, slices, closer, pulls_back, equation, window)


def _seems_finished(run: Run, step: int) -> bool:
    """Whether the loss has all but stopped falling, though it is still well above its lowest."""
    losses = run.trajectory.losses
    slowed = 0 <= losses[step - 1] - losses[step] < 0.06 * (losses[0] - losses[step])
    return bool(slowed and losses[step] > 1.1 * run.fit.optimum.loss)


def _curve_must_sink(run: Run, step: int, window: Window) -> bool:
    """Whether most of the loss that is left lies below the bottom of the first parameter's present curve."""
    curve = loss_slice(run.fit, run.trajectory.params[step], run.pair[0], window.span(0))
    return bool(run.fit.size > 1 and curve[:, 1].min() > (run.trajectory.losses[step] + run.fit.optimum.loss) / 2)


def _opening_slices(run: Run, wide: Window) -> tuple[Window, ...] | None:
    """Where the loss runs away, the first guess lies on the floor of the wide view."""
    fit = run.fit
    if not 1e-6 < (run.trajectory.losses[0] - fit.optimum.loss) / wide.size[1] < 0.4:
        return None
    return slice_windows(fit, np.array([run.start, fit.optimum.params]), run.pair, 1.3, 0.1)


def _closer_slices(run: Run, step: int, wide: Window) -> tuple[Window, ...] | None:
    """Where the first steps took most of the loss, the rest of the way is flat in the wide view."""
    fit, trajectory = run.fit, run.trajectory
    left = trajectory.losses[step:].max() - fit.optimum.loss
    if not fit.optimum.exists or step == trajectory.steps or not 1e-6 < left / wide.size[1] < 0.16:
        return None
    return slice_windows(fit, np.insert(trajectory.params[step:], 1, fit.optimum.params, axis=0), run.pair, 2.0, 0.14)
