"""The gradient worked out row by row."""

from dataclasses import dataclass

from gdcore.arrays import Array
from gdplan.language import notation
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import PARAMETER_ROLES
from gdplan.plan import Planner
from gdplan.working.arithmetic import Equation, worked
from gdplan.working.rows import ROLES, row_working


@dataclass(frozen=True)
class GradientTable:
    """After `rows`, each tuple has an entry per parameter."""

    headings: tuple[Formula, ...]
    has_more: bool
    rows: tuple[tuple[Phrase, ...], ...]
    summed: tuple[int, ...]  # which column is added up
    sums: tuple[Phrase, ...]
    penalties: tuple[Phrase, ...]
    gradient: tuple[Phrase, ...]


def gradient_table(planner: Planner, params: Array, rows: list[int]) -> GradientTable:
    fit = planner.run.fit
    two, has_more = fit.data.columns == 2, len(rows) < fit.data.rows
    scale = fit.row_weight * fit.loss.pull_factor
    summed = ("term0", "term1" if two else "e" if fit.smooth else "pull")
    values, equations = row_working(fit, params, rows, terms=True)
    for axis, (gradient, extra) in enumerate(zip(fit.gradient(params), fit.penalty.gradient(params), strict=True)):
        total, penalty, result = f"sum{axis}", f"penalty{axis}", f"gradient{axis}"
        values |= {result: gradient, penalty: extra, total: (gradient - extra) / scale}
        if not has_more:
            equations.append(Equation(total, tuple(f"{summed[axis]}:{row}" for row in rows), lambda *terms: sum(terms)))
        equations.append(Equation(result, (total, penalty), lambda total, penalty: scale * total + penalty))
    shown = worked(values, equations)

    pull = notation.row_pull(fit)
    columns = {
        "x": "{x}",
        "x2": "{x2}" * two,
        "y": "{y}",
        "y_hat": "{y_hat}" if two else f"{{y_hat}} = {notation.model(fit)}",
        "e": "{e} = {y_hat} - {y}",
        "pull": pull * ("pull" in summed),
        "term0": f"{pull} dot {{x}}",
        "term1": f"{pull} dot {{x2}}" * two,
    }
    names = [name for name, heading in columns.items() if heading]
    return GradientTable(
        tuple(planner.formula(columns[name]) for name in names),
        has_more,
        tuple(tuple(number(shown[f"{name}:{row}"], ROLES.get(name)) for name in names) for row in rows),
        tuple(names.index(name) for name in summed),
        tuple(number(shown[f"sum{axis}"], ROLES.get(name)) for axis, name in enumerate(summed)),
        tuple(number(shown[f"penalty{axis}"]) for axis in (0, 1)),
        tuple(number(shown[f"gradient{axis}"], role) for axis, role in enumerate(PARAMETER_ROLES)),
    )
