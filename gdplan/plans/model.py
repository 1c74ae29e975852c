"""The data, the line, its errors and the loss."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit
from gdcore.analysis.automatic import rough_fit
from gdcore.arrays import Array
from gdplan.geometry.scatter import Scatter
from gdplan.language import notation
from gdplan.language.named_values import Styles, count
from gdplan.language.numerals import column_of, exact, numeral
from gdplan.language.phrases import Formula, Phrase, number, words
from gdplan.plan import Plan, Planner
from gdplan.working.arithmetic import Equation, worked
from gdplan.working.rows import row_numbers, row_working, telling_rows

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
    rows: list[int]  # whose predictions are worked; the first one's error is too
    predictions: tuple[Formula, ...]
    error: Formula
    costs: tuple[Formula, ...]  # one row's, the loss, and the loss with its penalty
    sigmoid: Formula | None
    rescaling: tuple[Formula, ...]
    squared_rows: np.ndarray  # the first is the example


def plan(planner: Planner) -> ModelPlan:
    fit = planner.run.fit
    data, guess = fit.data, rough_fit(fit)
    swing = 0.45 * fit.axis_reach
    scatter = Scatter.of(planner, guess, 0.4)
    example = telling_rows(fit, guess, 1)[0]
    by_x = scatter.rows[np.argsort(fit.inputs[scatter.rows, 0])]
    spread_out = [int(by_x[int(share * len(by_x))]) for share in (0.12, 0.5, 0.88)]
    furthest = sorted(set(spread_out) - {example}, key=lambda row: -abs(fit.inputs[row, 0] - fit.inputs[example, 0]))
    rows = [example, *furthest[: PREDICTIONS - 1]]
    values, equations = row_working(fit, guess, rows)
    squared, logistic = fit.loss.shape == "squared", fit.loss.shape == "logistic"
    if squared:
        values["cost"] = values[f"e:{example}"] ** 2
        equations.append(Equation("cost", (f"e:{example}",), np.square))
    if logistic:
        right = values[f"y_hat:{example}"] if data.y[example] else 1 - values[f"y_hat:{example}"]
        values["cost"] = -np.log(max(right, 1e-300))
        equations.append(
            Equation("cost", (f"y_hat:{example}", f"y:{example}"), lambda p, y: -np.log(max(p if y else 1 - p, 1e-300)))
        )
    shown = worked(values, equations)
    numbers = row_numbers(shown, example)

    planner.say("data")
    if fit.scaling.name != "none":
        planner.say("rescale", "" if data.columns == 2 else fit.scaling.name.replace("-", "_"))
    for beat in ("line", "second", "first", "predict", "error", "errors", "costs", "loss"):
        planner.say(beat, text="", **numbers, delta=number(exact(fit.loss.delta)))
    if fit.penalty:
        planner.say("penalty", "both" if fit.ridge and fit.lasso else "" if fit.lasso else "ridge")
    planner.say("better")
    planner.label("sum")
    others = scatter.rows[scatter.rows != example]
    squared_rows = np.append(example, others[:: -(-len(others) // (MOST_SQUARES - 1))])
    if fit.loss.shape != "squared":
        squared_rows = squared_rows[:0]
    elif len(squared_rows) < data.rows:
        planner.label("some_squares", shown=count(len(squared_rows)))
    if squared and fit.loss.averaged:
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
        tuple(planner.formula(template, **numbers) for template in _cost_lines(fit, example)),
        planner.formula("sigma({z}) = 1 slash (1 + exp(-{z}))") if logistic else None,
        _rescaling(planner) if fit.scaling.name != "none" else (),
        squared_rows,
    )


def _cost_lines(fit: LineFit, example: int) -> list[str]:
    cost = notation.row_cost(fit)
    given = "{y_hat_is}" if fit.data.y[example] else "1 - {y_hat_is}"
    worked_out = {
        "squared": "«cost:{e}^2» = {e_is!}^2 = {cost_is}",
        "logistic": f"«cost:ell» = -ln({given}) = {{cost_is}}",
    }
    loss = f"«loss:{{L}} = {notation.over_rows(fit)} sum» «cost:{cost}»"
    return [worked_out.get(fit.loss.shape, f"«cost:{cost}»"), loss, f"{loss} «penalty:{notation.penalty(fit)}»"]


def _rescaling(planner: Planner) -> tuple[Formula, ...]:
    scaling = planner.run.fit.scaling
    return tuple(
        planner.formula(
            f'{name} = frac(attach({name}, tr: "raw") - {{offset!}}, {{spread}})',
            offset=number(numeral(offset, 6)),
            spread=number(numeral(spread, 6)),
        )
        for name, offset, spread in zip(("{x}", "{x2}"), scaling.offset, scaling.spread, strict=False)
    )
