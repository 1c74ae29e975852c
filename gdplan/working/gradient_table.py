"""The gradient worked out row by row."""

from dataclasses import dataclass

from gdcore.arrays import Array
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import PARAMETER_ROLES
from gdplan.plan import Planner
from gdplan.working.arithmetic import Equation, worked
from gdplan.working.rows import ROLES, row_working


@dataclass(frozen=True)
class GradientTable:
    """After `rows`, each tuple has an entry per parameter of the pair."""

    headings: tuple[Formula, ...]
    has_more: bool
    rows: tuple[tuple[Phrase, ...], ...]
    summed: tuple[int, ...]  # which column is added up
    sums: tuple[Phrase, ...]
    penalties: tuple[Phrase, ...]
    gradient: tuple[Phrase, ...]


def gradient_table(planner: Planner, params: Array, rows: list[int]) -> GradientTable:
    model, fit = planner.run.linear, planner.run.fit
    has_more, scale = len(rows) < fit.rows, fit.row_weight * fit.loss.pull_factor
    pull, places = "e" if fit.smooth else "pull", range(len(model.pair))
    summed = [pull if model.is_intercept(model.pair[place]) else f"term{place}" for place in places]
    values, equations = row_working(model, params, rows, terms=True)
    for place, parameter in enumerate(model.pair):
        gradient, extra = fit.gradient(params)[parameter], fit.penalty.gradient(params)[parameter]
        total, penalty, result = f"sum{place}", f"penalty{place}", f"gradient{place}"
        values |= {result: gradient, penalty: extra, total: (gradient - extra) / scale}
        if not has_more:
            equations.append(
                Equation(total, tuple(f"{summed[place]}:{row}" for row in rows), lambda *terms: sum(terms))
            )
        equations.append(Equation(result, (total, penalty), lambda total, penalty: scale * total + penalty))
    shown = worked(values, equations)

    weights = {place: model.coefficient(each) for place, each in enumerate(model.pair) if not model.is_intercept(each)}
    columns = {f"t{index}": f"{{t{index}}}" for index in weights.values()}
    is_short = len(fit.model.terms) == 1
    columns |= {"y": "{y}", "y_hat": f"{{y_hat}} = {model.prediction(model.score())}" if is_short else "{y_hat}"}
    columns["e"] = "{e} = {y_hat} - {y}"
    if "pull" in summed:
        columns["pull"] = model.cost.pull
    columns |= {f"term{place}": f"{model.cost.pull} dot {{t{index}}}" for place, index in weights.items()}
    return GradientTable(
        headings=tuple(map(planner.formula, columns.values())),
        has_more=has_more,
        rows=tuple(tuple(number(shown[f"{name}:{row}"], ROLES.get(name)) for name in columns) for row in rows),
        summed=tuple(map(list(columns).index, summed)),
        sums=tuple(number(shown[f"sum{place}"], ROLES.get(summed[place])) for place in places),
        penalties=tuple(number(shown[f"penalty{place}"]) for place in places),
        gradient=tuple(number(shown[f"gradient{place}"], PARAMETER_ROLES[place]) for place in places),
    )
