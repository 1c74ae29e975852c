"""Each fit is one point on a loss curve."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit, Window
from gdcore.arrays import Array
from gdcore.landscape.field import loss_slice
from gdplan.geometry.plots.scatter import Scatter
from gdplan.geometry.plots.valley import Valley
from gdplan.language.numerals import numeral
from gdplan.language.phrases import Phrase, number
from gdplan.language.styles import Styles
from gdplan.plan import Plan, Planner

SHARP_UP_TO = 8  # rows: with more, the V of absolute error is visibly rounded
MOST_ROW_CURVES, SAMPLES = 5, 161


@dataclass(frozen=True, eq=False)
class Curve:
    """The loss over one parameter, and some single rows' costs over it. Each is rows of (parameter, height)."""

    title: Phrase
    window: Window
    points: Array
    rows: Array
    row_numbers: np.ndarray  # whose those costs are


@dataclass(frozen=True, eq=False)
class LossCurvePlan(Plan):
    scatter: Scatter
    styles: Styles
    guess: Array
    curves: tuple[Curve, ...]  # over each of the pair
    other: Curve | None  # the first, under another loss
    other_loss: str  # at the guess


def plan(planner: Planner) -> LossCurvePlan:
    run = planner.run
    model, fit, guess = run.linear, run.fit, run.start
    valleys = [Valley(fit, guess, axis) for axis in run.pair]
    top = max(valley.top for valley in valleys)
    curves = tuple(_curve(fit, valley, valley.window(top), planner.labels["loss"]) for valley in valleys)

    shapes = [
        "parabola" if model.cost.squared and not fit.lasso else "" if each.has_bottom else "falling" for each in valleys
    ]
    planner.say("point")
    planner.ask("ask_shape")
    planner.say("first", shapes[0])
    planner.say("rows", "parabola" if shapes[0] == "parabola" and not fit.penalty else "")
    other, other_loss = None, ""
    if rival := model.rival_loss():
        planner.say("other", "" if not model.cost.squared else "blunt" if fit.rows > SHARP_UP_TO else "sharp")
        planner.say("back")
        changed, span = fit.under(rival), curves[0].window.span(0)
        heights = loss_slice(changed, guess, run.pair[0], span)[:, 1]
        highest = max(1.05 * heights.max(), 1.6 * heights.min())  # a level curve is not pressed to the top
        title = planner.script(f"loss-curve.label_{changed.loss.shape}")
        other = _curve(changed, valleys[0], Window.of(span, (0, highest)), title)
        other_loss = numeral(float(changed.value(guess)))
    if len(valleys) > 1:
        planner.say("second", shapes[1])
    planner.label("first_held")
    planner.label("second_held")
    drawn = len(curves[0].rows)
    planner.labels["one_row"] = planner.script(
        "loss-curve.label_one_row",
        "some" if drawn < fit.rows else "",
        drawn=number(numeral(drawn)),
        total=number(numeral(fit.rows)),
    )
    ends = [each.params_at(np.array(each.span_under(top))) for each in valleys]
    return LossCurvePlan(
        planner.frame(),
        planner.scatter(np.vstack([guess, *ends]), _room_for(fit, guess)),
        Styles.of(run),
        guess,
        curves,
        other,
        other_loss,
    )


def _room_for(fit: LineFit, guess: Array) -> float:
    """Beyond the rows, in ranges of y: a sweep from a guess that is out of view could not be followed."""
    actual, predicted = fit.data.y, fit.predictions(guess)
    beyond = max(actual.min() - predicted.min(), predicted.max() - actual.max())
    return max(0.4, float(beyond / (np.ptp(actual) or abs(actual[0]) or 1.0)))


def _curve(fit: LineFit, valley: Valley, window: Window, title: Phrase) -> Curve:
    points = loss_slice(fit, valley.point, valley.axis, window.span(0), SAMPLES)
    rows = _telling_rows(fit, valley)
    costs = fit.loss.cost(fit.scores(valley.params_at(points[:, 0]), rows), fit.data.y[rows]).T
    return Curve(title, window, points, np.stack(np.broadcast_arrays(points[:, 0], costs), axis=-1), rows)


def _telling_rows(fit: LineFit, valley: Valley) -> np.ndarray:
    """Evenly, from among the rows that the parameter moves enough for their curves to bend in view."""
    before, after = fit.scores(valley.params_at(np.array([valley.here, valley.here + valley.reach])))
    moved = np.abs(after - before)
    order = np.argsort(-moved, kind="stable")[
        : np.count_nonzero(moved > min(0.3 * moved.max(), 0.5 * np.median(moved)))
    ]
    return order[np.linspace(0, len(order) - 1, min(len(order), MOST_ROW_CURVES)).round().astype(int)]
