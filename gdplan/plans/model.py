"""The data, the line, its errors and the loss."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdcore.automatic import rough_fit
from gdplan import notation
from gdplan.arithmetic import worked
from gdplan.numerals import column_of, exact
from gdplan.phrases import Formula, Phrase, number, words
from gdplan.plan import Plan, Planner
from gdplan.rows import row_numbers, row_working, telling_rows
from gdplan.scatter import Scatter
from gdplan.values import Styles, count

MOST_SQUARES, TABLE_ROWS, PREDICTIONS = 40, 6, 3


@dataclass(frozen=True, eq=False)
class ModelPlan(Plan):
    scatter: Scatter
    styles: Styles
    guess: Array
    swing: Array  # how far each parameter is moved to show what it does
    headings: tuple[Phrase, ...]
    table: tuple[tuple[Phrase, ...], ...]
    model: Formula
    rows: list[int]  # whose predictions are worked; the last one's error is too
    predictions: tuple[Formula, ...]
    error: Formula
    cost: Formula
    loss: Formula
    squared_rows: np.ndarray  # positions among the scatter's rows


def plan(planner: Planner) -> ModelPlan:
    fit = planner.run.fit
    data, guess = fit.data, rough_fit(fit)
    swing = 0.45 * fit.reach * np.sqrt(fit.curvature.highest / fit.curvature.along_axes)
    scatter = Scatter.of(planner, guess, 0.4)
    example = telling_rows(fit, guess, 1)[0]
    by_x = scatter.rows[np.argsort(fit.inputs[scatter.rows, 0])]
    spread_out = [int(by_x[int(share * len(by_x))]) for share in (0.12, 0.5, 0.88)]
    furthest = sorted(
        set(spread_out) - {example}, key=lambda row: -abs(fit.inputs[row, 0] - fit.inputs[example, 0])
    )
    rows = [*sorted(furthest[: PREDICTIONS - 1], key=lambda row: fit.inputs[row, 0]), example]
    shown = worked(*row_working(fit, guess, rows))
    numbers = row_numbers(shown, example)

    planner.say("data")
    if fit.scaling.name != "none":
        planner.say("rescale", "two" if data.columns == 2 else fit.scaling.name.replace("-", "_"))
    for beat in ("line", "second", "first", "predict", "error", "errors", "costs", "loss", "better"):
        planner.say(beat, **numbers, delta=number(exact(fit.loss.delta)))
    squared_rows = np.arange(len(scatter.rows))[:: -(-len(scatter.rows) // MOST_SQUARES)]
    if fit.loss.shape != "squared":
        squared_rows = squared_rows[:0]
    elif len(squared_rows) < data.rows:
        planner.label("some_squares", shown=count(len(squared_rows)))
    if fit.loss.shape == "squared" and fit.loss.averaged:
        planner.label("mean_square")

    cost_name = planner.script.word(f"{fit.loss.shape}_error", planner.script.values["e"])
    planner.labels["cost"] = cost_name
    table = np.column_stack([data.x[:TABLE_ROWS], data.y[:TABLE_ROWS]])
    return ModelPlan(
        planner.frame(),
        scatter,
        Styles.between(fit, guess),
        guess,
        swing,
        tuple(words(name) for name in (*data.x_names, data.y_name)),
        tuple(zip(*(map(number, column_of(values)) for values in table.T), strict=True)),
        planner.formula(f"{{y_hat}} = {notation.model(fit)}"),
        rows,
        tuple(
            planner.formula(f"{notation.model_in_numbers(fit)} = {{y_hat_is}}", **row_numbers(shown, row))
            for row in rows
        ),
        planner.formula("{e} = {y_hat} - {y} = {y_hat_is} - {y_is!} = {e_is}", **numbers),
        planner.formula(
            "«cost:" + ("{e}^2" if fit.loss.shape == "squared" else notation.row_cost(fit)) + "»"
        ),
        planner.formula(f"{{L}} = {notation.over_rows(fit)} sum «cost:{notation.row_cost(fit)}»"),
        squared_rows,
    )
