"""The gradient, derived by the chain rule and then worked out on the lesson's rows."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, magnitude
from gdplan.explainers.chain import chain_of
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
    row: int  # that the nodes' values are for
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
    results: tuple[Formula, ...]


def plan(planner: Planner) -> ChainRulePlan:
    model, fit, start = planner.run.linear, planner.run.fit, planner.run.start
    rows = telling_rows(model, start, TABLE_ROWS + (fit.rows == TABLE_ROWS + 1))
    table, chain = gradient_table(planner, start, rows), chain_of(model).chain()
    second, third = (link.symbol for link in chain.links)
    # Of many weights, the derivation is for any one, j, and the worked example for one of them.
    any_weight = len(model.weights) > 2
    symbols, factors = ["{w}", "{b}"], [model.factor(each) for each in model.pair]
    general = (["{w_j}", *symbols[1:]], ["{x_j}", *factors[1:]]) if any_weight else (symbols, factors)
    first, its_factor, last = general[0][0], general[1][0], len(model.pair) - 1

    planner.say("chain", "any" if any_weight else "")
    planner.say("nudge", "any" if any_weight else "")
    planner.say("outer", "half" if fit.loss.factor != 1 else "", delta=number(exact(fit.loss.delta)))
    planner.say("inner")
    planner.say("multiply")
    planner.say("average", "penalised" if fit.penalty else "" if fit.loss.averaged else "sum")
    inputs = {
        name: planner.script.values.get(each.strip("{}"), number("1"))
        for name, each in (("x", its_factor), ("x2", factors[-1]))
    }
    if last:
        planner.say_exactly("second", "second" if model.is_intercept(model.pair[1]) else "second_two", inputs)
    planner.say("row", "" if start.any() or fit.size < 3 else "zeros")
    planner.say("rows", gradient_w=table.gradient[0], gradient_b=table.gradient[-1])
    planner.label("sum")
    planner.label(
        "one_row", value=table.rows[0][0], x=planner.script.values["y" if factors[0] == "1" else factors[0].strip("{}")]
    )
    planner.label("all_rows")

    factor, cost = "2" if fit.loss.pull_factor == 2 else "1", notation.row_cost(fit)
    weight = notation.over_rows(fit, "«unit:1»", "«rows:{N}»") if fit.loss.averaged else ""
    tidy_weight = notation.over_rows(fit, "«two:2»", "«rows:{N}»") if factor == "2" else weight

    def product(place: int) -> str:
        return f"{chain.outer} «dot:dot» {chain.middle} «dot2:dot» «input:{general[1][place]}»"

    def summed(place: int, symbol: str, before: str, terms: str) -> str:
        penalty, total = model.penalty_derivative(model.pair[place], symbol), f"«bar:{before}» «sum:sum» {terms}"
        return f"«loss:{partial('{L}', symbol)}» «equals:=» " + (
            f"«penalty:lr(({total})) {penalty}»" if penalty else total
        )

    def tidy(place: int, symbol: str, input_: str) -> str:
        return summed(place, symbol, tidy_weight, f"«pull:{model.cost.pull}» «dot2:dot» «input:{input_}»")

    def gradient(place: int) -> tuple[Formula, ...]:
        symbol, input_ = general[0][place], general[1][place]
        return formulas(summed(place, symbol, weight, product(place)), tidy(place, symbol, input_))

    def result(place: int) -> Formula:
        scale, penalised = notation.over_rows(fit, factor, "{rows}"), model.penalty_derivative(model.pair[place], "")
        working = f"«scale:{scale} times» «total:{{total!}}»" if scale else "«total:{total}»"
        answer = f"«answer:{'+ {extra!}' if penalised else ''} = {{gradient}}»" if scale or penalised else ""
        numbers = {"total": table.sums[place], "extra": table.penalties[place], "gradient": table.gradient[place]}
        return planner.formula(f"{tidy(place, symbols[place], factors[place])} «is:=» {working} {answer}", **numbers)

    def formulas(*templates: str) -> tuple[Formula, ...]:
        return tuple(planner.formula(template) for template in templates)

    def growing(left: str, *pieces: str) -> tuple[Formula, ...]:
        return formulas(*(f"«left:{left} =» {' '.join(pieces[: count + 1])}" for count in range(len(pieces))))

    chained = " dot ".join((partial(cost, third), partial(third, second), partial(second, first)))
    score, worked_out = chain_of(model).score_derivative()
    return ChainRulePlan(
        planner.frame(planner.notes(rows=False)),
        nodes=quantities_at(planner, start, rows[0]),
        row=rows[0],
        second_node=Quantity(planner.script.values["intercept"], planner.formula("{b}"), Role.INTERCEPT),
        second_link=planner.formula(f"«input:{factors[last]}»"),
        links=formulas(f"«input:{its_factor}»", chain.middle, chain.outer, f"inline({notation.over_rows(fit)} sum)"),
        outer=growing(f"{partial('', third)} {chain.cost}", chain.outer),
        middle=growing(partial(third, second), *chain.middle_working),
        inner=growing(
            partial(second, first),
            f"«by:{partial('', first)} ({score})»",
            f"«is:= {worked_out} =» «input:{its_factor}»",
        ),
        product=growing(partial(cost, first), f"«chained:{chained}»", f"«is:=» {product(0)}"),
        first_gradient=gradient(0),
        second_gradient=gradient(last),
        table=table,
        results=tuple(map(result, range(len(model.pair)))),
    )


def quantities_at(planner: Planner, start: Array, row: int) -> tuple[Quantity, ...]:
    model, fit, script = planner.run.linear, planner.run.fit, planner.script
    parameter, values, symbol = model.pair[0], script.values, "{w_j}" if len(model.weights) > 2 else "{w}"

    def quantities(params: Array) -> Array:
        cost = fit.loss.cost(fit.scores(params, slice(row, row + 1))[0], fit.data.y[row])
        return np.array([params[parameter], *chain_of(model).chain_values(params, row), cost, fit.value(params)])

    before = quantities(start)
    changes = quantities(start + 10.0 ** magnitude(0.1 * fit.reach) * np.eye(fit.size)[parameter]) - before
    cost, links = notation.row_cost(fit), chain_of(model).chain().links
    described = (
        (values["slope"] if symbol == "{w}" else script.word("any_weight", values["w"]), symbol, Role.SLOPE),
        *((values.get(link.word) or script(f"word.{link.word}"), link.definition, link.role) for link in links),
        (script.word(f"{fit.loss.shape}_error", values["e"]), cost, Role.ERROR),
        (
            values["loss"],
            f"{{L}} = inline({notation.over_rows(fit)} sum) {cost} {'+ dots.c' if fit.penalty else ''}",
            Role.LOSS,
        ),
    )
    return tuple(
        Quantity(
            name, planner.formula(template), role, numeral(value), ("+" if change > 0 else "") + numeral(change, 3)
        )
        for (name, template, role), value, change in zip(described, before, changes, strict=True)
    )
