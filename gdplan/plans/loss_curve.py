"""Each line is one point on a loss curve."""

from dataclasses import dataclass

import numpy as np

from gdcore import Problem, Window
from gdcore.analysis.automatic import rough_fit
from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice, trough
from gdplan.geometry.scatter import Scatter
from gdplan.language.phrases import Formula
from gdplan.language.styles import Styles
from gdplan.plan import Plan, Planner

SHARP_UP_TO = 8  # rows: with more, the V of absolute error is visibly rounded


@dataclass(frozen=True, eq=False)
class Curves:
    """The loss over each parameter, of the pair, with the others held."""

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
    model, fit, pair = planner.run.linear, planner.run.fit, planner.run.pair
    guess, squared, rival = rough_fit(fit), model.cost.squared, model.rival_loss()
    spans = [_around_trough(fit, guess, axis) for axis in pair]
    other = fit.under(rival or fit.loss.name)

    def curves(objective: Problem, template: str) -> Curves:
        slices = tuple(loss_slice(objective, guess, axis, span, 161) for axis, span in zip(pair, spans, strict=True))
        top = 1.06 * max(each[:, 1].max() for each in slices)
        least = min(each[:, 1].min() for each in slices)
        bottom = 0 if least < 0.4 * top else 1.2 * least - 0.2 * top
        windows = tuple(Window.around([[low, bottom], [high, top]], 0) for low, high in spans)
        windows = tuple(Window.centred(each.centre, each.size * (1.1, 1)) for each in windows)
        return Curves(planner.formula(f"{{L}} = {template}"), windows, slices, float(objective.value(guess)))

    for beat in ("point", "first", "second")[: 1 + len(pair)]:
        planner.say(beat, "parabola" if squared and not fit.lasso else "")
    if rival:
        planner.say("other", "" if not squared else "blunt" if fit.data.rows > SHARP_UP_TO else "sharp")
        planner.say("back")
    planner.label("other_loss", f"loss-curve.label_{other.loss.shape}" if rival else "label.loss")
    extremes = np.array(
        [
            np.where(np.arange(fit.size) == axis, end, guess)
            for axis, span in zip(pair, spans, strict=True)
            for end in span
        ]
    )
    return LossCurvePlan(
        planner.frame(),
        planner.scatter(extremes, 0.25),
        Styles.between(fit, guess, pair),
        guess,
        curves(fit, model.loss()),
        curves(other, model.loss(other)),
    )


def _around_trough(objective: Problem, point: Array, axis: int) -> tuple[float, float]:
    reach = objective.axis_reach[axis]
    lowest = trough(objective, point, axis, 3 * reach)
    half = max(0.8 * reach, 1.2 * abs(lowest - point[axis]))
    return lowest - half, lowest + half
