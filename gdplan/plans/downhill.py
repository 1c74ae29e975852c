"""Descent with one parameter."""

from dataclasses import dataclass

import numpy as np

from gdcore import Trajectory, Window
from gdcore.analysis.automatic import rough_fit
from gdcore.arrays import round_within
from gdcore.descent.method import Method
from gdcore.landscape.field import trough
from gdcore.landscape.plane import Plane
from gdplan.geometry.scatter import Scatter
from gdplan.language import notation
from gdplan.language.numerals import NumberStyle, exact
from gdplan.language.phrases import Formula, number, symbol
from gdplan.language.styles import Styles
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.working.arithmetic import Equation, worked

GENTLE, LARGE = 0.35, 1.72  # the first step, as a share of the way to the bottom


@dataclass(frozen=True, eq=False)
class DownhillPlan(Plan):
    scatter: Scatter
    styles: Styles
    steepness: NumberStyle
    window: Window
    gentle: Trajectory
    large: Trajectory
    rule: Formula
    first_step: Formula


def plan(planner: Planner) -> DownhillPlan:
    """The two rates are this scene's own, so that it teaches both cases whatever the lesson's rate does."""
    fit, axis = planner.run.fit, planner.run.pair[0]
    guess, reach = rough_fit(fit), float(fit.axis_reach[axis])
    bottom = np.where(np.arange(fit.size) == axis, trough(fit, guess, axis, 3 * reach), guess)
    curve = Plane.along(fit, [axis], bottom)
    best, lowest = bottom[axis], curve.optimum.loss
    start = np.array([round_within(best + (-0.7 if guess[axis] <= best else 0.7) * reach, 0.08 * reach)])
    distance, steepness = abs(start[0] - best), float(curve.gradient(start)[0])

    def run_at(share: float, slack: float, steps: int) -> Trajectory:
        whole_way = distance / abs(steepness)
        return curve.lifted(
            Trajectory.of(curve, Method(), round_within(share * whole_way, slack * whole_way), start, steps)
        )

    gentle, large = run_at(GENTLE, 0.06, 9), run_at(LARGE, 0.06, 4)
    span = (best - 1.25 * distance, best + 1.25 * distance)
    top = lowest + 1.35 * (max(gentle.losses[0], large.losses.max()) - lowest)
    values = {"w": start[0], "lr": gentle.lr, "steepness": steepness, "next": gentle.params[1, axis]}
    shown = worked(values, [Equation("next", ("w", "lr", "steepness"), lambda w, lr, slope: w - lr * slope)])
    roles = {"lr": Role.RATE, "steepness": None}
    numbers = {f"{name}_is": number(text, roles.get(name, Role.SLOPE)) for name, text in shown.items()}

    moves = np.abs(np.diff(gentle.params[:, axis]))
    planner.say("hold")
    planner.say("tangent", "right" if steepness < 0 else "left")
    planner.say("rule")
    planner.say("steps", "" if (moves[1:5] < 0.98 * moves[:4]).all() else "even")
    planner.say("large", rate=number(exact(large.lr), Role.RATE))
    (loss,), (slope,) = planner.script.values["L"], planner.script.values["w"]
    planner.label(
        "steepness",
        derivative=symbol(f"∂{loss.text}/∂{slope.text}", f"partial {loss.maths} slash partial {slope.maths}"),
    )
    planner.label("held")
    return DownhillPlan(
        planner.frame(),
        planner.scatter(large.params[:2], 0.3),
        Styles.between(fit, gentle.params[0], planner.run.pair),
        NumberStyle.resolving(abs(steepness) / 1000, abs(steepness)),
        Window.of(span, (0.0 if lowest < 0.4 * top else 1.2 * lowest - 0.2 * top, top)),
        gentle,
        large,
        planner.formula(notation.update_rule("{w}")),
        planner.formula("{w_is} - {lr_is!} times {steepness_is!} = {next_is}", **numbers),
    )
