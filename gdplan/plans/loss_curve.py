"""Each line is one point on a loss curve."""

from dataclasses import dataclass

import numpy as np

from gdcore import Objective, Window
from gdcore.analysis.automatic import rough_fit
from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice, trough
from gdplan.geometry.scatter import Scatter
from gdplan.language import notation
from gdplan.language.named_values import Styles
from gdplan.language.phrases import Formula
from gdplan.plan import Plan, Planner

SHARP_UP_TO = 8  # rows: with more, the V of absolute error is visibly rounded


@dataclass(frozen=True, eq=False)
class Curves:
    """The loss over each parameter, with the other one held."""

    formula: Formula
    windows: tuple[Window, ...]
    curves: tuple[Array, ...]
    loss_at_guess: float


@dataclass(frozen=True, eq=False)
class LossCurvePlan(Plan):
    scatter: Scatter
    styles: Styles
    guess: Array
    own: Curves
    other: Curves  # under another loss


def plan(planner: Planner) -> LossCurvePlan:
    fit = planner.run.fit
    guess, squared = rough_fit(fit), fit.loss.shape == "squared"
    spans = [_around_trough(fit, guess, axis) for axis in (0, 1)]
    other = fit.under("mae" if squared else "mse")

    def curves(objective: Objective, template: str) -> Curves:
        slices = tuple(loss_slice(objective, guess, axis, span, 161) for axis, span in enumerate(spans))
        top = 1.06 * max(each[:, 1].max() for each in slices)
        least = min(each[:, 1].min() for each in slices)
        bottom = 0 if least < 0.4 * top else 1.2 * least - 0.2 * top
        windows = tuple(Window.around([[low, bottom], [high, top]], 0) for low, high in spans)
        windows = tuple(Window.centred(each.centre, each.size * (1.1, 1)) for each in windows)
        return Curves(planner.formula(f"{{L}} = {template}"), windows, slices, float(objective.value(guess)))

    for beat in ("point", "first", "second"):
        planner.say(beat, "parabola" if squared and not fit.lasso else "")
    if fit.loss.shape != "logistic" and not fit.penalty:
        planner.say("other", "" if not squared else "blunt" if fit.data.rows > SHARP_UP_TO else "sharp")
        planner.say("back")
    planner.label("other_loss", f"loss-curve.label_{other.loss.shape}")
    extremes = np.array([[value, guess[1]] for value in spans[0]] + [[guess[0], value] for value in spans[1]])
    return LossCurvePlan(
        planner.frame(),
        Scatter.of(planner, extremes, 0.25),
        Styles.between(fit, guess),
        guess,
        curves(fit, notation.loss(fit)),
        curves(other, notation.loss(other)),
    )


def _around_trough(objective: Objective, point: Array, axis: int) -> tuple[float, float]:
    reach = objective.axis_reach[axis]
    lowest = trough(objective, point, axis, 3 * reach)
    half = max(0.8 * reach, 1.2 * abs(lowest - point[axis]))
    return lowest - half, lowest + half
