"""The gradient, derived by the chain rule and then worked out on the lesson's rows."""

from dataclasses import dataclass

import numpy as np

from gdcore import LineFit
from gdcore.arrays import Array, magnitude
from gdplan.language import notation
from gdplan.language.notation import partial
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.working.gradient_table import GradientTable, gradient_table
from gdplan.working.rows import telling_rows

TABLE_ROWS = 3


@dataclass(frozen=True)
class Quantity:
    name: Phrase
    definition: Formula
    role: Role
    value: str = ""
    nudge: str = ""  # how far it moves when the first parameter is nudged


@dataclass(frozen=True, eq=False)
class ChainRulePlan(Plan):
    """Each tuple of formulas after `links` is one line of working, as it grows and is tidied."""

    nodes: tuple[Quantity, ...]
    second_node: Quantity
    second_link: Formula
    links: tuple[Formula, ...]  # between the nodes
    outer: tuple[Formula, ...]
    middle: tuple[Formula, ...]
    inner: tuple[Formula, ...]
    product: tuple[Formula, ...]
    first_gradient: tuple[Formula, ...]
    second_gradient: tuple[Formula, ...]
    table: GradientTable
    results: tuple[Formula, Formula]


@dataclass(frozen=True)
class _Links:
    """The chain's two middle quantities, and the derivatives of its outer and middle links."""

    second: str
    third: str
    outer: str
    middle: str
    middle_working: tuple[str, ...]

    @classmethod
    def of(cls, fit: LineFit) -> "_Links":
        if fit.loss.shape == "logistic":
            middle = "«middle:{y_hat}(1 - {y_hat})»"
            outer = "frac(«pull:{y_hat} - {y}», «under:{y_hat}(1 - {y_hat})»)"
            return cls(
                "{z}",
                "{y_hat}",
                f"«over:{outer}»",
                middle,
                (f"«by:{partial('', '{z}')} sigma({{z}})»", f"«is:=» {middle}"),
            )
        outer = "«two:2»" * (fit.loss.pull_factor == 2) + f"«pull:{notation.row_pull(fit)}»"
        return cls(
            "{y_hat}",
            "{e}",
            outer,
            "«middle:1»",
            (f"«by:{partial('', '{y_hat}')} ({{y_hat}} - {{y}})»", "«is:= 1 - 0 =» «middle:1»"),
        )


def plan(planner: Planner) -> ChainRulePlan:
    fit, start = planner.run.fit, planner.run.start
    rows = telling_rows(fit, start, TABLE_ROWS + (fit.data.rows == TABLE_ROWS + 1))
    table, links = gradient_table(planner, start, rows), _Links.of(fit)

    planner.say("chain")
    planner.say("nudge")
    planner.say("outer", "half" if fit.loss.factor != 1 else "", delta=number(exact(fit.loss.delta)))
    planner.say("inner")
    planner.say("multiply")
    planner.say("average", "penalised" if fit.penalty else "" if fit.loss.averaged else "sum")
    planner.say("second")
    planner.say("row")
    planner.say("rows", gradient_w=table.gradient[0], gradient_b=table.gradient[1])
    planner.label("sum")
    planner.label("one_row", value=table.rows[0][0])
    planner.label("all_rows")

    factor, cost = "2" if fit.loss.pull_factor == 2 else "1", notation.row_cost(fit)
    inputs = ("{x}", "{x2}" if fit.data.columns == 2 else "1")
    weight = notation.over_rows(fit, "«unit:1»", "«rows:{N}»") if fit.loss.averaged else ""
    tidy_weight = notation.over_rows(fit, "«two:2»", "«rows:{N}»") if factor == "2" else weight

    def product(axis: int) -> str:
        return f"{links.outer} «dot:dot» {links.middle} «dot2:dot» «input:{inputs[axis]}»"

    def summed(axis: int, before: str, terms: str) -> str:
        left, penalty = partial("{L}", ("{w}", "{b}")[axis]), notation.penalty_derivative(fit, axis)
        total = f"«bar:{before}» «sum:sum» {terms}"
        return f"«loss:{left}» «equals:=» " + (f"«penalty:lr(({total})) {penalty}»" if penalty else total)

    def tidy(axis: int) -> str:
        return summed(axis, tidy_weight, f"«pull:{notation.row_pull(fit)}» «dot2:dot» «input:{inputs[axis]}»")

    def result(axis: int) -> Formula:
        scale, penalised = notation.over_rows(fit, factor, "{rows}"), notation.penalty_derivative(fit, axis)
        working = f"«scale:{scale} times» «total:{{total!}}»" if scale else "«total:{total}»"
        answer = f"«answer:{'+ {extra!}' * bool(penalised)} = {{gradient}}»" if scale or penalised else ""
        numbers = {"total": table.sums[axis], "extra": table.penalties[axis], "gradient": table.gradient[axis]}
        return planner.formula(f"{tidy(axis)} «is:=» {working} {answer}", **numbers)

    def formulas(*templates: str) -> tuple[Formula, ...]:
        return tuple(planner.formula(template) for template in templates)

    def growing(left: str, *pieces: str) -> tuple[Formula, ...]:
        return formulas(*(f"«left:{left} =» {' '.join(pieces[: count + 1])}" for count in range(len(pieces))))

    chained = " dot ".join(
        (partial(cost, links.third), partial(links.third, links.second), partial(links.second, "{w}"))
    )
    return ChainRulePlan(
        planner.frame(draws_rows=False),
        _nodes(planner, start, rows[0]),
        Quantity(planner.script.values["intercept"], planner.formula("{b}"), Role.INTERCEPT),
        planner.formula(f"«input:{inputs[1]}»"),
        formulas("«input:{x}»", links.middle, links.outer, f"inline({notation.over_rows(fit)} sum)"),
        growing(f"{partial('', links.third)} {f'({notation.LOG_LOSS})' if cost == 'ell' else cost}", links.outer),
        growing(partial(links.third, links.second), *links.middle_working),
        growing(partial(links.second, "{w}"), *_inner_working(fit)),
        growing(partial(cost, "{w}"), f"«chained:{chained}»", f"«is:=» {product(0)}"),
        formulas(summed(0, weight, product(0)), tidy(0)),
        formulas(summed(1, weight, product(1)), tidy(1)),
        table,
        (result(0), result(1)),
    )


def _inner_working(fit: LineFit) -> tuple[str, str]:
    """The score written out, then with its constants turned to zero."""
    zeros = " + 0" * (1 + (fit.data.columns == 2 and fit.has_intercept))
    return f"«by:{partial('', '{w}')} ({notation.score(fit)})»", f"«is:= {{x}} {zeros} =» «input:{{x}}»"


def _nodes(planner: Planner, start: Array, row: int) -> tuple[Quantity, ...]:
    fit, values, logistic = planner.run.fit, planner.script.values, planner.run.fit.loss.shape == "logistic"

    def quantities(params: Array) -> Array:
        score, actual = fit.scores(params, slice(row, row + 1))[0], fit.data.y[row]
        third = fit.loss.prediction(score) if logistic else score - actual
        return np.array([params[0], score, third, fit.loss.cost(score, actual), fit.value(params)])

    nudge = 10.0 ** magnitude(0.1 * fit.reach)
    before = quantities(start)
    changes = quantities(start + np.array([nudge, 0])) - before
    cost = notation.row_cost(fit)
    middle = [
        (values["prediction"], f"{{y_hat}} = {notation.score(fit)}", Role.PREDICTION),
        (values["error"], "{e} = {y_hat} - {y}", Role.ERROR),
    ]
    if logistic:
        middle = [
            (planner.script("word.score"), f"{{z}} = {notation.score(fit)}", Role.INK),
            (values["prediction"], "{y_hat} = sigma({z})", Role.PREDICTION),
        ]
    described = (
        (values["slope"], "{w}", Role.SLOPE),
        *middle,
        (planner.script.word(f"{fit.loss.shape}_error", values["e"]), cost, Role.ERROR),
        (
            values["loss"],
            f"{{L}} = inline({notation.over_rows(fit)} sum) {cost} {'+ dots.c' * bool(fit.penalty)}",
            Role.LOSS,
        ),
    )
    return tuple(
        Quantity(name, planner.formula(template), role, numeral(value), "+" * bool(change > 0) + numeral(change, 3))
        for (name, template, role), value, change in zip(described, before, changes, strict=True)
    )
