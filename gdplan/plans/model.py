"""The data, the line, its errors and the loss."""

from dataclasses import dataclass

import numpy as np

from gdcore import Dataset
from gdcore.analysis.automatic import rough_fit
from gdcore.arrays import Array
from gdplan.geometry.scatter import Scatter
from gdplan.language import notation
from gdplan.language.named_values import count
from gdplan.language.numerals import column_of, exact, numeral
from gdplan.language.phrases import Formula, Phrase, column_name, number, words
from gdplan.language.styles import Styles
from gdplan.plan import Plan, Planner
from gdplan.working.arithmetic import Equation, worked
from gdplan.working.rows import row_numbers, row_working, telling_rows

MOST_SQUARES, TABLE_ROWS, PREDICTIONS, MOST_TERMS = 40, 6, 3, 6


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
    terms: tuple[Phrase, ...]  # of a polynomial
    rescaling: tuple[Formula, ...]
    squared_rows: np.ndarray  # the first is the example


def plan(planner: Planner) -> ModelPlan:
    model, fit = planner.run.linear, planner.run.fit
    data, guess = fit.data, rough_fit(fit)
    scatter = planner.scatter(guess, 0.4)
    example = telling_rows(model, guess, 1)[0]
    by_x = scatter.rows[np.argsort(fit.inputs[scatter.rows, 0])]
    spread_out = [int(by_x[int(share * len(by_x))]) for share in (0.12, 0.5, 0.88)]
    furthest = sorted(set(spread_out) - {example}, key=lambda row: -abs(fit.inputs[row, 0] - fit.inputs[example, 0]))
    rows = [example, *furthest[: PREDICTIONS - 1 if len(fit.model.terms) == 1 else 1]]
    values, equations = row_working(model, guess, rows)
    inputs = tuple(f"{name}:{example}" for name in ("y_hat", "e", "y"))
    values["cost"] = model.shown_cost(*(values[name] for name in inputs))
    if "cost_is" in model.worked_cost(data.y[example]):
        equations.append(Equation("cost", inputs, model.shown_cost))
    shown = worked(values, equations)
    numbers = row_numbers(model, shown, example) | {"delta": number(exact(fit.loss.delta))}

    planner.say("data")
    if fit.degree > 1:
        planner.say("terms")
    if fit.scaling.name != "none":
        planner.say("rescale", "" if len(fit.model.terms) > 1 else fit.scaling.name.replace("-", "_"))
    planner.say("line")
    for beat, place in (("second", 1), ("first", 0))[2 - len(model.pair) :]:
        text, names = model.what_it_does(planner.script, place)
        planner.say_exactly(beat, text, names)
    for beat in ("predict", "error", "errors", "costs", "loss"):
        planner.say(beat, text="", **numbers)
    if fit.penalty:
        planner.say("penalty", "both" if fit.ridge and fit.lasso else "" if fit.lasso else "ridge")
    planner.say("better")
    planner.label("sum")
    others = scatter.rows[scatter.rows != example]
    squared_rows = np.append(example, others[:: -(-len(others) // (MOST_SQUARES - 1))])
    if not model.cost.squared:
        squared_rows = squared_rows[:0]
    elif len(squared_rows) < data.rows:
        planner.label("some_squares", shown=count(len(squared_rows)))
    if model.cost.squared and fit.loss.averaged:
        planner.label("mean_square")

    planner.labels["cost"] = planner.script.word(f"{fit.loss.shape}_error", planner.script.values["e"])
    headings, table = _table(data)
    loss = f"«loss:{{L}} = {notation.over_rows(fit)} sum» «cost:{notation.row_cost(fit)}»"
    costs = (model.worked_cost(data.y[example]), loss, f"{loss} «penalty:{model.penalty()}»")
    return ModelPlan(
        planner.frame(),
        scatter=scatter,
        styles=Styles.between(fit, guess, model.pair),
        guess=guess,
        swing=0.45 * fit.axis_reach,
        headings=headings,
        table=table,
        model=planner.formula(f"{{y_hat}} = {model.prediction(model.score())}"),
        rows=rows,
        predictions=tuple(
            planner.formula(f"{model.in_numbers()} = {{y_hat_is}}", **row_numbers(model, shown, row)) for row in rows
        ),
        error=planner.formula("{e} = {y_hat} - {y} = {y_hat_is} - {y_is!} = {e_is}", **numbers),
        costs=tuple(planner.formula(template, **numbers) for template in costs),
        sigmoid=next(map(planner.formula, model.asides()), None),
        terms=_terms(planner) if fit.degree > 1 else (),
        rescaling=_rescaling(planner) if fit.scaling.name != "none" else (),
        squared_rows=squared_rows,
    )


def _table(data: Dataset) -> tuple[tuple[Phrase, ...], tuple[tuple[Phrase, ...], ...]]:
    """The first rows. Of many columns, the first and the last."""
    top = slice(TABLE_ROWS)
    columns = [(column_name(name), column_of(values)) for name, values in zip(data.x_names, data.x[top].T, strict=True)]
    if data.columns > 2:
        columns[1:-1] = [(words("…"), ["…"] * len(data.y[top]))]
    columns.append((column_name(data.y_name), column_of(data.y[top])))
    return tuple(name for name, _ in columns), tuple(zip(*(map(number, cells) for _, cells in columns), strict=True))


def _terms(planner: Planner) -> tuple[Phrase, ...]:
    """What each input stands for. Of many, the first ones and the last."""
    names, values = planner.run.fit.term_names, planner.script.values
    lines = [values[f"t{index}"] + words(" = ") + column_name(name) for index, name in enumerate(names)]
    return tuple(lines if len(lines) <= MOST_TERMS else [*lines[: MOST_TERMS - 2], words("…"), lines[-1]])


def _rescaling(planner: Planner) -> tuple[Formula, ...]:
    """Of many terms, the first and the last."""
    scaling = planner.run.fit.scaling
    return tuple(
        planner.formula(
            f'{{t{index}}} = frac(attach({{t{index}}}, tr: "raw") - {{offset!}}, {{spread}})',
            offset=number(column_of(np.array([scaling.offset[index]]))[0]),
            spread=number(numeral(scaling.spread[index], 6)),
        )
        for index in sorted({0, len(scaling.offset) - 1})
    )
