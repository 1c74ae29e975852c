"""The line converging beside its point on the loss curves."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit, Outcome, Trajectory, Window
from gdcore.arrays import Array
from gdcore.landscape.framing import points_to_show
from gdplan.geometry.scatter import Scatter
from gdplan.language.numerals import numeral
from gdplan.language.phrases import Phrase, column_name, number, words
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner

SLOW_STEPS = 4
GLUE = "\u00a0"  # a long equation breaks between its terms


@dataclass(frozen=True, eq=False)
class RegressionPlan(Plan):
    descent: Descent
    scatter: Scatter
    slow_until: int
    slices: tuple[Window, Window]  # each parameter against the loss
    closer_slices: tuple[Window, Window] | None
    equation: Phrase | None

    @property
    def window(self) -> Window:
        return Window.of(self.slices[0].span(0), self.slices[1].span(0))


def slice_windows(fit: LineFit, points: Array, headroom: float, margin: float) -> tuple[Window, Window]:
    """Views of the loss over each parameter that hold the points, on one loss scale."""
    lowest = min(fit.optimum.loss, float(fit.value(points[-1])))
    rise = float(fit.value(points[:60]).max()) - lowest
    bottom = 0.0 if lowest < 1.5 * rise else lowest - 0.3 * rise
    reach = np.sqrt(2 * rise / fit.curvature.along_axes)  # of a parabola at that height
    troughs = points[0] - np.clip(fit.gradient(points[0]) / fit.curvature.along_axes, -reach, reach)
    around = [troughs - 0.4 * reach, troughs + 0.4 * reach, fit.optimum.params - reach, fit.optimum.params + reach]
    wanted = np.vstack([points, *around])
    # In a ravine the optimum can be so far along that the curves would be hairlines.
    near = (np.abs(wanted - points[0]) <= 12 * reach).all(axis=1)
    spans = Window.around(np.vstack([wanted[near], points[-1]]), margin)
    first, second = (Window.of(spans.span(axis), (bottom, lowest + headroom * rise)) for axis in (0, 1))
    return first, second


def line_equation(fit: LineFit, params: Array) -> Phrase:
    """y = weight × x + intercept, in the columns' own names."""
    # What is left of a parameter that converges on zero is not worth four digits.
    line = fit.line(np.where((fit.optimum.params == 0) & (np.abs(params) < 1e-4 * fit.axis_reach), 0.0, params))
    terms = [
        (weight, role, words(GLUE if name in ("x", "x₁", "x₂") else f"{GLUE}×{GLUE}") + column_name(name))
        for weight, role, name in zip(line.weights, PARAMETER_ROLES, fit.data.x_names, strict=False)
    ]
    if fit.has_intercept or line.intercept:
        terms.append((line.intercept, Role.INTERCEPT if fit.data.columns == 1 else Role.INK, ()))
    logistic = fit.loss.shape == "logistic"
    outcome = fit.data.classes[1] if fit.data.classes and not fit.data.classes[1][:1].isdigit() else fit.data.y_name
    phrase = column_name(outcome, Role.PREDICTION)
    if logistic:
        phrase = words("P(", Role.PREDICTION) + phrase + words(")", Role.PREDICTION)
    phrase += words(" = σ(" if logistic else " = ")
    for index, (value, role, factor) in enumerate(terms):
        sign = words(f" −{GLUE}" if value < 0 else f" +{GLUE}") if index else ()
        phrase += sign + number(numeral(abs(value) if index else value), role) + factor
    return phrase + words(")") * logistic


def plan(planner: Planner) -> RegressionPlan:
    run = planner.run
    fit, trajectory, outcome = run.fit, run.trajectory, run.outcome
    slices = slice_windows(fit, points_to_show(trajectory), 1.3, 0.1)
    slow = 0 if outcome == Outcome.RESTING else min(SLOW_STEPS, trajectory.steps)
    closer = _closer_slices(fit, trajectory, slow, slices[0])
    planner.say("line")
    planner.say("curve")
    planner.say("tangents")
    if slow:
        planner.say("steps")
    if closer:
        planner.say("zoom")
    if slow and trajectory.steps > slow:
        planner.say("descent", outcome)
    planner.say("result", outcome)
    if fit.scaling.name != "none" and outcome != Outcome.DIVERGED:
        planner.say("units")
    equation = None if outcome == Outcome.DIVERGED else line_equation(fit, trajectory.params[-1])
    scatter = Scatter.of(planner, trajectory.params[:4], 2.0 if outcome == Outcome.DIVERGED else 0.7, 0.16)
    return RegressionPlan(planner.frame(), Descent.of(planner), scatter, slow, slices, closer, equation)


def _closer_slices(fit: LineFit, trajectory: Trajectory, step: int, wide: Window) -> tuple[Window, Window] | None:
    """Where the first steps took most of the loss, the rest of the way is flat in the wide view."""
    left = trajectory.losses[step:].max() - fit.optimum.loss
    if not fit.optimum.exists or step == trajectory.steps or not 1e-6 < left / wide.size[1] < 0.16:
        return None
    return slice_windows(fit, np.insert(trajectory.params[step:], 1, fit.optimum.params, axis=0), 2.0, 0.14)
