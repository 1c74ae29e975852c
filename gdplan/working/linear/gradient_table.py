"""The gradient worked out row by row."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, magnitude
from gdcore.models.terms import term_values
from gdplan.explainers.linear import LinearExplainer
from gdplan.language.numerals import are_years, column_of
from gdplan.language.phrases import Formula, Phrase, column_name, number
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.plan import Planner
from gdplan.working.arithmetic import LONG, LONGEST, Equation, in_columns, reading_effort, shared_decimals

TABLE_ROWS, CANDIDATES = 3, 20
LONG_ROW = 180  # its effort to read
ROLES = {"y_hat": Role.PREDICTION, "e": Role.ERROR}


@dataclass(frozen=True)
class GradientTable:
    """After `rows`, each tuple has an entry per parameter of the pair."""

    headings: tuple[Formula | Phrase, ...]
    given: int  # how many of the columns are data
    has_more: bool
    rows: tuple[tuple[Phrase, ...], ...]
    summed: tuple[int, ...]  # which column is added up
    sums: tuple[Phrase, ...]
    penalties: tuple[Phrase, ...]
    gradient: tuple[Phrase, ...]


def gradient_table(planner: Planner, params: Array, first: int) -> GradientTable:
    """It begins with the row `first`, and goes on with those that keep its numbers short."""
    model, fit, rows = planner.run.linear, planner.run.fit, [first]
    gradient = cleaned_gradient(model, params)
    while len(rows) < min(fit.rows, TABLE_ROWS + (fit.rows == TABLE_ROWS + 1)):
        others = (row for row in range(min(fit.rows, CANDIDATES)) if row not in rows)
        rows.append(min(others, key=lambda row: _dullness(model, params, gradient, [*rows, row])))
    # A column of all the rows must add up as shown, and rounding can make that take any number of digits.
    if len(rows) == fit.rows > 2:
        whole, part = (table_effort(model, params, gradient, some) / len(some) for some in (rows, rows[:-1]))
        if whole > max(LONG_ROW, 1.3 * part):
            rows.pop()
    rows[1:] = sorted(rows[1:])
    shown, weights = _shown(model, params, gradient, rows), _weights(model)

    columns: dict[str, Formula | Phrase] = {}
    if fit.scaling.name != "none" and len(weights) == 1:
        (index,) = weights.values()
        columns["raw"] = raw_name(planner, index)
        shown |= {f"raw:{row}": text for row, text in zip(rows, in_own_units(model, index, rows), strict=True)}
    columns |= {f"t{index}": planner.formula(f"{{each_row}}{{t{index}}}") for index in weights.values()}
    columns["y"] = planner.formula("{each_row}{y}")
    given, summed = len(columns), _summed(model)
    has_room = len(fit.model.terms) == 1 and not model.notation.is_ng
    worked = {"y_hat": f"{{y_hat}} = {model.prediction(model.score())}" if has_room else "{y_hat}"}
    worked |= {"e": "{e} = {y_hat} - {y}"} | ({} if fit.smooth else {"pull": model.cost.pull})
    worked |= {f"term{place}": f"{model.cost.pull} dot {{t{index}}}" for place, index in weights.items()}
    columns |= {name: planner.formula(f"{{each_row}}{template}") for name, template in worked.items()}
    for name, values in (("y", fit.data.y), *((f"t{index}", fit.inputs[:, index]) for index in weights.values())):
        if are_years(values):
            shown |= {f"{name}:{row}": shown[f"{name}:{row}"].replace(",", "") for row in rows}
    places = range(len(model.pair))
    return GradientTable(
        headings=tuple(columns.values()),
        given=given,
        has_more=len(rows) < fit.rows,
        rows=tuple(tuple(number(shown[f"{name}:{row}"], ROLES.get(name)) for name in columns) for row in rows),
        summed=tuple(map(list(columns).index, summed)),
        sums=tuple(number(shown[f"{name}:sum"], ROLES.get(name)) for name in summed),
        penalties=tuple(number(shown[f"penalty{place}"]) for place in places),
        gradient=tuple(number(shown[f"derivative{place}"], PARAMETER_ROLES[place]) for place in places),
    )


def cleaned_gradient(model: LinearExplainer, params: Array) -> Array:
    """With zero for what is only the rounding error of a sum whose terms cancel."""
    fit = model.fit
    gradient, rows = fit.gradient(params), slice(1000)
    pulls = np.abs(fit.loss.pull(np.abs(fit.predictions(params, rows)) + np.abs(fit.data.y[rows])))
    terms = (pulls @ np.abs(fit.inputs[rows][:, fit.model.moving])) * fit.rows * fit.row_weight / len(pulls)
    return np.where(np.abs(gradient) > 1e-12 * terms, gradient, 0.0)


def raw_name(planner: Planner, index: int) -> Phrase:
    """Of a term before rescaling. One that has no name but x must not read like its rescaled self."""
    fit = planner.run.fit
    term = column_name(fit.term_names[index])
    return planner.script("chain-rule.label_raw", term=term) if fit.data.x_names[0] in ("x", "x₁") else term


def in_own_units(model: LinearExplainer, index: int, rows: list[int]) -> list[str]:
    """One term of these rows, before any rescaling."""
    values = term_values(model.model.terms, model.fit.data.x[rows])[:, index]
    return column_of(values, 5)


def _weights(model: LinearExplainer) -> dict[int, int]:
    """The term of each weight in the pair, by its place."""
    return {place: model.coefficient(each) for place, each in enumerate(model.pair) if not model.is_intercept(each)}


def _summed(model: LinearExplainer) -> list[str]:
    pull = "e" if model.fit.smooth else "pull"
    return [f"term{place}" if place in _weights(model) else pull for place in range(len(model.pair))]


def _dullness(model: LinearExplainer, params: Array, gradient: Array, rows: list[int]) -> tuple[int, int]:
    """Rows teach less where an x is 0 or repeats, and then where their numbers are long."""
    x = model.fit.inputs[rows, model.coefficient(model.pair[0])]
    return -len(set(x.tolist()) - {0}), table_effort(model, params, gradient, rows)


def table_effort(model: LinearExplainer, params: Array, gradient: Array, rows: list[int]) -> int:
    return reading_effort(_shown(model, params, gradient, rows).values())


def _row_working(model: LinearExplainer, params: Array, rows: list[int]) -> tuple[dict[str, float], list[Equation]]:
    """Values named `quantity:row`, and the equations between them, up to the terms of the pair's gradients."""
    fit, written = model.fit, [index for index in model.written if index is not None]
    coefficients = fit.model.coefficients(params)
    values = {f"c{index}": coefficients[index] for index in written}
    equations = []

    def prediction(*factors: float) -> float:
        return float(fit.loss.prediction(np.dot(factors[::2], factors[1::2])))

    for row in rows:
        y, predicted = fit.data.y[row], fit.predictions(params, slice(row, row + 1))[0]
        pull = float(fit.loss.pull(predicted - y))
        cells = {f"t{index}": fit.inputs[row, index] for index in written}
        cells |= {"y": y, "y_hat": predicted, "e": predicted - y, "pull": pull}
        if None not in model.written:
            inputs = tuple(name for index in written for name in (f"c{index}", f"t{index}:{row}"))
            equations.append(Equation(f"y_hat:{row}", inputs, prediction))
        equations.append(Equation(f"e:{row}", (f"y_hat:{row}", f"y:{row}"), np.subtract))
        for place, index in enumerate(map(model.coefficient, model.pair)):
            cells[f"term{place}"] = pull * cells[f"t{index}"]
            factors = (f"{'e' if fit.smooth else 'pull'}:{row}", f"t{index}:{row}")
            equations.append(Equation(f"term{place}:{row}", factors, np.multiply))
        values |= {f"{name}:{row}": value for name, value in cells.items()}
    return values, equations


def _shown(model: LinearExplainer, params: Array, gradient: Array, rows: list[int]) -> dict[str, str]:
    fit = model.fit
    values, equations = _row_working(model, params, rows)
    if len(fit.model.terms) > 1:  # the other terms are not in the table
        equations = [each for each in equations if not each.result.startswith("y_hat")]
    # Where the rows' numbers are long, so are all that would have to match them digit for digit.
    is_long = any(abs(values[f"{name}:{row}"]) >= LONG for name in ("y", "y_hat", "e") for row in rows)
    longest = LONG / 10 if is_long else LONGEST
    scale, extras = fit.row_weight * fit.loss.pull_factor, fit.penalty.gradient(params)
    digits = dict.fromkeys(("y", *_summed(model)), 4)
    pair = gradient[list(model.pair)]
    decimals = shared_decimals(pair.tolist())
    results = [f"gradient{decimals.index(each)}:{place}" for place, each in enumerate(decimals)]  # a column, if alike
    for place, (parameter, column) in enumerate(zip(model.pair, _summed(model), strict=True)):
        total, penalty, result = f"{column}:sum", f"penalty{place}", results[place]
        largest = np.abs(pair[np.equal(decimals, decimals[place])]).max()
        digits[result.partition(":")[0]] = magnitude(largest) + 1 + decimals[place]
        whole, extra = float(gradient[parameter]), float(extras[parameter])
        values |= {result: whole, penalty: extra, total: (whole - extra) / scale}
        if len(rows) == fit.rows:
            equations.append(Equation(total, tuple(f"{column}:{row}" for row in rows), lambda *terms: sum(terms)))
        equations.append(Equation(result, (total, penalty), lambda total, penalty: scale * total + penalty))
        # A sum of many rows is far larger than any of them, and must not cost them their digits.
        if abs(values[total]) < longest:
            digits[column] += max(0, magnitude(values[total]) - magnitude(values[f"{column}:{rows[0]}"]) - 1)
    shown = in_columns(values, equations, digits, longest)
    return shown | {f"derivative{place}": shown[result] for place, result in enumerate(results)}
