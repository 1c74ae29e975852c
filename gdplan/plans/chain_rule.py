"""The gradient: a nudge followed through one row, the chain rule, and then all the rows in numbers."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, magnitude
from gdplan.explainers.chain import LinearChain, chain_of
from gdplan.geometry.scatter import Scatter
from gdplan.language.numerals import are_years, exact, parsed, scientific, to_decimals
from gdplan.language.phrases import Formula, Phrase, column_name, number, plain
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.plan import Plan, Planner
from gdplan.working.derivation import GradientLines
from gdplan.working.gradient_table import GradientTable, gradient_table, in_own_units
from gdplan.working.ladder import Ladder
from gdplan.working.nudges import row_to_follow

MOST_LISTED = 7


@dataclass(frozen=True)
class Entry:
    """One number of the gradient."""

    symbol: Formula
    name: Phrase
    value: float
    shown: Formula
    place: int | None  # in the pair
    after_gap: bool  # whether entries before it are left out


@dataclass(frozen=True, eq=False)
class ChainRulePlan(Plan):
    scatter: Scatter
    start: Array
    parameter: int  # the one that is nudged
    row: int
    ladder: Ladder
    second: tuple[Phrase, Formula]  # the name and the symbol of the pair's second
    lines: GradientLines
    table: GradientTable
    nabla: Formula
    entries: tuple[Entry, ...]


def plan(planner: Planner) -> ChainRulePlan:
    run, values = planner.run, planner.script.values
    chain, start = chain_of(run.linear), run.start
    scatter = Scatter.of(
        chain.view, run.fit, planner.script, start[None], room=0.7, headroom=0, recipe=run.linear.recipe
    )
    row = row_to_follow(chain, start, scatter.rows)
    ladder, table = Ladder.of(planner, chain, start, row), gradient_table(planner, start, row)
    _say(planner, chain, ladder, table, row)
    return ChainRulePlan(
        planner.frame(planner.notes()),
        scatter,
        start,
        chain.parameter,
        row,
        ladder,
        (values["intercept"], planner.formula("{b}")),
        GradientLines.of(planner, chain, row, table),
        table,
        planner.formula("nabla {L} «equals:=»"),
        _entries(planner, table),
    )


def _say(planner: Planner, chain: LinearChain, ladder: Ladder, table: GradientTable, row: int) -> None:
    model, fit, nudges, start = chain.model, chain.fit, ladder.nudges, planner.run.start

    def named(template: str) -> Phrase:
        return planner.script.values.get(template.strip("{}"), number("1"))

    x = nudges.derivatives[0]
    own = {
        "w": named(chain.symbol),
        "x": named(chain.factor),
        "x2": named(model.factor(model.pair[-1])),
        "first": named(chain.quantities(row)[0].symbol),
        "value": number(x.replace(",", "") if are_years(chain.inputs(np.arange(fit.rows))) else x),
        "nudge": number(nudges.shown_changes[0][0], Role.SLOPE),
        "moved": number(nudges.shown_changes[0][1], ladder.rungs[1].role),
    }
    any_weight = "any" if chain.any_weight else ""
    planner.say("chain", any_weight)
    planner.ask("ask_how_far", **own)
    planner.say("nudge", any_weight, **own)
    planner.say("ratios")
    at_corner = fit.loss.shape == "absolute" and not nudges.values[2]
    outer = "corner" if at_corner else "half" if fit.loss.factor != 1 else ""
    planner.say("outer", outer, delta=number(exact(fit.loss.delta)))
    planner.say("inner", **own)
    planner.say("multiply")
    planner.say("average", "penalised" if fit.penalty else "" if fit.loss.averaged else "sum")
    if len(model.pair) > 1:
        planner.say_exactly("second", "second" if model.is_intercept(model.pair[1]) else "second_two", own)
    planner.say("row", "" if start.any() or fit.size < 3 else "zeros")
    planner.say("rows", gradient_w=table.gradient[0], gradient_b=table.gradient[-1])
    planner.say("gradient", "" if fit.gradient(start).any() else "zero")

    planner.label("sum")
    planner.label("uphill")
    planner.label("error")
    own["actual"] = number(nudges.actual)
    planner.label("one_row", **own)
    if fit.scaling.name != "none" and chain.parameter in model.weights:
        index = model.coefficient(chain.parameter)
        raw = number(in_own_units(model, index, [row])[0])
        planner.label("one_row", "chain-rule.label_rescaled", name=column_name(fit.term_names[index]), raw=raw, **own)


def _entries(planner: Planner, table: GradientTable) -> tuple[Entry, ...]:
    """All of a few; of many, the pair among the first and the last."""
    model, gradient = planner.run.linear, planner.run.fit.gradient(planner.run.start)
    listed = sorted(list(dict.fromkeys([*model.pair, len(gradient) - 1, *range(len(gradient))]))[:MOST_LISTED])
    lead = plain(table.gradient[0])
    decimals = len(lead.partition("×")[0].partition(".")[2])

    def shown(value: float) -> str:
        """Like the pair's, unless that would leave nothing of it."""
        if "×" in lead or abs(value) >= 1e9 or (value and not parsed(to_decimals(value, decimals))):
            return scientific(value, 3) if abs(magnitude(value)) > 4 else to_decimals(value, -magnitude(value))
        return to_decimals(value, decimals)

    def entry(index: int) -> Entry:
        place = model.pair.index(index) if index in model.pair else None
        role = None if place is None else PARAMETER_ROLES[place]
        value = float(gradient[index]) if abs(gradient[index]) > 1e-13 * np.abs(gradient).max() else 0.0
        is_term = not model.is_intercept(index)
        return Entry(
            planner.formula("partial {L} slash partial {own}", own=model.symbol(index, role)),
            column_name(model.fit.term_names[model.coefficient(index)])
            if is_term
            else planner.script.exactly("word.intercept"),
            value,
            planner.formula("{value}", value=number(shown(value)) if place is None else table.gradient[place]),
            place,
            after_gap=index > 0 and index - 1 not in listed,
        )

    return tuple(map(entry, listed))
