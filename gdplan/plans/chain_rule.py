"""The gradient, derived by the chain rule and then worked out on the lesson's rows."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array, round_significant
from gdplan import notation
from gdplan.arithmetic import Equation, worked
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.notation import partial
from gdplan.numerals import exact, numeral
from gdplan.phrases import Formula, Phrase, number
from gdplan.plan import Plan, Planner
from gdplan.rows import row_working, telling_rows

TABLE_ROWS = 3


@dataclass(frozen=True)
class Node:
    name: Phrase
    definition: Formula
    role: Role
    nudge: Phrase = ()  # how far it moves when the first parameter is nudged


@dataclass(frozen=True)
class WorkedTable:
    headings: tuple[Formula, ...]
    rows: tuple[tuple[Phrase, ...], ...]
    has_more: bool
    sums: tuple[Phrase, Phrase]
    summed: tuple[int, int]  # the column of each sum


@dataclass(frozen=True, eq=False)
class ChainRulePlan(Plan):
    nodes: tuple[Node, ...]
    second_node: Node
    links: tuple[Formula, ...]  # between the nodes
    second_link: Formula
    outer_rule: Formula
    inner: tuple[Formula, ...]  # each a step of one derivation, as are the next two
    first_gradient: tuple[Formula, ...]
    second_gradient: tuple[Formula, ...]
    table: WorkedTable
    results: tuple[Formula, Formula]


def plan(planner: Planner) -> ChainRulePlan:
    fit = planner.run.fit
    start, shape = planner.run.trajectory.params[0], fit.loss.shape
    rows = telling_rows(fit, start, TABLE_ROWS + (fit.data.rows == TABLE_ROWS + 1))
    two = fit.data.columns == 2
    nodes = _nodes(planner, start, rows[0])
    table, totals = _table(planner, start, rows)

    planner.say("chain")
    planner.say("nudge")
    planner.say("outer", "half" if fit.loss.factor != 1 else shape, delta=number(exact(fit.loss.delta)))
    planner.say("inner")
    planner.say("multiply")
    planner.say("average", "" if fit.loss.averaged else "sum")
    planner.say("second")
    planner.say("row")
    planner.say("rows", gradient_w=totals["gradient0"], gradient_b=totals["gradient1"])
    planner.label("sum")
    planner.label("one_row", value=table.rows[0][0])
    planner.label("all_rows")

    factor = "2" if fit.loss.pull_factor == 2 else "1"
    pull, cost = notation.row_pull(fit), notation.row_cost(fit)
    outer = ("«two:2»" if factor == "2" else "") + f"«pull:{pull}»"
    weight = notation.over_rows(fit, "«unit:1»", "«rows:{N}»")
    tidy_weight = notation.over_rows(fit, "«two:2»" if factor == "2" else "«unit:1»", "«rows:{N}»")
    tidy_weight = "" if tidy_weight == "«unit:1»" else tidy_weight
    weight = weight if fit.loss.averaged else ""
    second_input = "{x2}" if two else "1"

    def product(last: str) -> str:
        return f"{outer} «dot:dot» «one:1» «dot2:dot» «input:{last}»"

    def averaged(parameter: str, last: str) -> str:
        return f"«left:{partial('{L}', parameter)}» «equals:=» «bar:{weight}» «sum:sum» {product(last)}"

    def tidy(parameter: str, last: str) -> str:
        times = "" if last == "1" else f"thin «input:{last}»"
        return f"«left:{partial('{L}', parameter)}» «equals:=» «bar:{tidy_weight}» «sum:sum» «pull:{pull}» {times}"

    def result(axis: int, parameter: str, last: str) -> Formula:
        scale = notation.over_rows(fit, factor, "{rows}")
        working = f"«is:=» «scale:{scale} times» «total:{{total!}}»" if scale else ""
        answer = "«answer:= {gradient}»" if scale else "«is:=» «total:{gradient}»"
        numbers = {"total": totals[f"sum{axis}"], "gradient": totals[f"gradient{axis}"]}
        return planner.formula(f"{tidy(parameter, last)} {working} {answer}", **numbers)

    def formulas(*templates: str) -> tuple[Formula, ...]:
        return tuple(planner.formula(template) for template in templates)

    return ChainRulePlan(
        planner.frame(draws_rows=False),
        nodes,
        Node(planner.script.values["intercept"], planner.formula("{b}"), Role.INTERCEPT),
        formulas("«input:{x}»", "«one:1»", outer, f"inline({notation.over_rows(fit)} sum)"),
        planner.formula(f"«input:{second_input}»"),
        planner.formula(f"«rule:{partial('', '{e}')} {cost} =» {outer}"),
        formulas(*_inner_steps(fit)),
        formulas(
            f"«left:{partial('', '{w}')} {cost}» «equals:=» {product('{x}')}",
            averaged("{w}", "{x}"),
            tidy("{w}", "{x}"),
        ),
        formulas(averaged("{b}", second_input), tidy("{b}", second_input)),
        table,
        (result(0, "{w}", "{x}"), result(1, "{b}", second_input)),
    )


def _inner_steps(fit: LineFit) -> list[str]:
    """∂e/∂w: the error written out, its constants turned to zero, and what remains."""
    constants = ["{b}"] if fit.data.columns == 1 else ["{b} {x2}"] + ["{bias}"] * fit.has_intercept
    left = f"«left:{partial('{e}', '{w}')} =»"
    written = "".join(f"«plus{i}:+» «constant{i}:{term}»" for i, term in enumerate(constants))
    zeros = "".join(f"«plus{i}:+» «zero{i}:0»" for i in range(len(constants)))
    derivative = f"{left} «by:{partial('', '{w}')} paren.l» «w:{{w}}» «factor:{{x}}» {written} «minus:-» «y:{{y}}» «close:paren.r»"
    differentiated = f"«again:=» «kept:{{x}}» {zeros.replace('«plus', '«and')} «less:-» «zero:0»"
    return [
        derivative,
        f"{derivative} {differentiated}",
        f"{derivative} {differentiated} «finally:=» «input:{{x}}»",
    ]


def _nodes(planner: Planner, start: Array, row: int) -> tuple[Node, ...]:
    fit, values = planner.run.fit, planner.script.values
    nudge = 10.0 ** np.round(np.log10(0.03 * fit.reach))
    nudged = start + np.array([round_significant(nudge, 1), 0])
    before, after = fit.errors(start)[row], fit.errors(nudged)[row]
    cost_change = fit.loss.cost(after) - fit.loss.cost(before)
    changes = (nudge, after - before, after - before, cost_change, fit.value(nudged) - fit.value(start))
    cost_name = planner.script.word(f"{fit.loss.shape}_error", values["e"])
    cost = notation.row_cost(fit)
    described = (
        (values["slope"], "{w}", Role.SLOPE),
        (values["prediction"], f"{{y_hat}} = {notation.model(fit)}", Role.PREDICTION),
        (values["error"], "{e} = {y_hat} - {y}", Role.ERROR),
        (cost_name, cost, Role.ERROR),
        (values["loss"], f"{{L}} = inline({notation.over_rows(fit)} sum) {cost}", Role.LOSS),
    )
    return tuple(
        Node(
            name,
            planner.formula(template),
            role,
            number("+" * bool(change > 0) + numeral(float(change), 3), role),
        )
        for (name, template, role), change in zip(described, changes, strict=True)
    )


def _table(planner: Planner, start: Array, rows: list[int]) -> tuple[WorkedTable, dict[str, Phrase]]:
    fit = planner.run.fit
    two, squared = fit.data.columns == 2, fit.loss.shape == "squared"
    scale = fit.row_weight * fit.loss.pull_factor
    values, equations = row_working(fit, start, rows, terms=True)
    has_more = len(rows) < fit.data.rows
    second = "term1" if two else "e" if squared else "pull"
    for axis, column in enumerate(("term0", second)):
        values[f"gradient{axis}"] = planner.run.trajectory.gradients[0][axis]
        values[f"sum{axis}"] = values[f"gradient{axis}"] / scale
        if not has_more:
            equations.append(
                Equation(f"sum{axis}", tuple(f"{column}:{row}" for row in rows), lambda *terms: sum(terms))
            )
        equations.append(Equation(f"gradient{axis}", (f"sum{axis}",), lambda total: scale * total))
    shown = worked(values, equations)

    pull = notation.row_pull(fit)
    columns = {"x": "{x}", **({"x2": "{x2}"} if two else {}), "y": "{y}"}
    columns |= {
        "y_hat": f"{{y_hat}} = {notation.model(fit)}" if not two else "{y_hat}",
        "e": "{e} = {y_hat} - {y}",
    }
    columns |= {} if squared or two else {"pull": pull}
    columns |= {"term0": f"{pull} thin {{x}}", **({"term1": f"{pull} thin {{x2}}"} if two else {})}
    roles = {"y_hat": Role.PREDICTION, "e": Role.ERROR}
    table = WorkedTable(
        tuple(planner.formula(heading) for heading in columns.values()),
        tuple(tuple(number(shown[f"{name}:{row}"], roles.get(name)) for name in columns) for row in rows),
        has_more,
        (number(shown["sum0"]), number(shown["sum1"], roles.get(second))),
        (list(columns).index("term0"), list(columns).index(second)),
    )
    totals = {f"sum{axis}": table.sums[axis] for axis in (0, 1)}
    totals |= {f"gradient{axis}": number(shown[f"gradient{axis}"], PARAMETER_ROLES[axis]) for axis in (0, 1)}
    return table, totals
