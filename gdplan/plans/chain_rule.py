"""The gradient: a nudge followed through one row, the chain rule, and then all the rows in numbers."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdplan.explainers.chain import LinearChain, chain_of
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.numerals import exact, numeral, parsed, to_decimals
from gdplan.language.phrases import Formula, Phrase, column_name, number, plain
from gdplan.language.styles import listing_order
from gdplan.look import PARAMETER_ROLES
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.working.arithmetic import LONGEST
from gdplan.working.linear.derivation import GradientLines
from gdplan.working.linear.gradient_table import GradientTable, cleaned_gradient, gradient_table, in_own_units, raw_name
from gdplan.working.linear.ladder import Ladder
from gdplan.working.linear.nudges import row_to_follow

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
    row_notes: tuple[Phrase, ...]
    start: Array
    parameter: int  # the one that is nudged
    row: int
    ladder: Ladder
    second: tuple[Phrase, Formula]  # the name and the symbol of the pair's second
    lines: GradientLines
    table: GradientTable
    nabla: Formula
    entries: tuple[Entry, ...]
    order: tuple[int, ...]  # in which the pair is listed
    curve: Array | None  # of a lone parameter: its values and their losses, with the start in the middle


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
        planner.frame(planner.notes(rows=False)),
        scatter,
        planner.row_notes(),
        start,
        chain.parameter,
        row,
        ladder,
        (values["intercept"], planner.formula("{b}")),
        GradientLines.of(planner, chain, row, ladder.nudges, table),
        table,
        planner.formula("nabla {L} «equals:=»"),
        _entries(planner, table),
        listing_order(run),
        _curve(planner.run),
    )


def _say(planner: Planner, chain: LinearChain, ladder: Ladder, table: GradientTable, row: int) -> None:
    model, fit, nudges, start = chain.model, chain.fit, ladder.nudges, planner.run.start

    def named(template: str) -> Phrase:
        return planner.script.values.get(template.strip("{}"), number("1"))

    w, x, first = named(chain.symbol), named(chain.factor), named(chain.quantities(row)[0].symbol)
    value, any_weight = number(nudges.derivatives[0]), "any" if chain.any_weight else ""
    nudge, moved = (number(nudges.shown_changes[0][place], ladder.rungs[place].role) for place in (0, 1))
    shifts = "intercept" if model.is_intercept(chain.parameter) else ""
    planner.say("chain", any_weight)
    planner.ask("ask_how_far", shifts, w=w, x=x, first=first, value=value, nudge=nudge)
    planner.say("nudge", shifts, w=w, x=x, first=first, nudge=nudge, moved=moved)
    planner.say("ratios")
    at_corner = fit.loss.shape == "absolute" and not nudges.values[2]
    outer = "corner" if at_corner else "half" if fit.loss.factor != 1 else ""
    planner.say("outer", outer, delta=number(exact(fit.loss.delta)))
    planner.say("inner", x=x)
    planner.say("multiply")
    planner.say("average", "penalised" if fit.penalty else "" if fit.loss.averaged else "sum")
    if len(model.pair) > 1:
        second = "second" if model.is_intercept(model.pair[1]) else "second_two"
        planner.say_exactly("second", second, {"x": x, "x2": named(model.factor(model.pair[1]))})
    planner.say("row", "" if fit.size < 3 or start.any() or fit.scores(start).any() else "zeros")
    planner.say("rows", gradient_w=table.gradient[0], gradient_b=table.gradient[-1])
    planner.say("gradient", "" if cleaned_gradient(model, start).any() else "zero")

    for name in ("sum", "uphill", "error", "all_rows", "cut_short"):
        planner.label(name)
    index, actual = model.coefficient(chain.parameter), number(nudges.actual)
    if fit.scaling.name != "none" and chain.parameter in model.weights:
        term, raw = raw_name(planner, index), number(in_own_units(model, index, [row])[0])
        planner.label("one_row", "chain-rule.label_rescaled", term=term, raw=raw, x=x, value=value, actual=actual)
    else:
        planner.labels["one_row"] = planner.script("chain-rule.label_one_row", shifts, x=x, value=value, actual=actual)


def _curve(run: Run) -> Array | None:
    if len(run.start) > 1:
        return None
    reach = 1.25 * abs(run.objective.optimum.params[0] - run.start[0]) or abs(run.start[0]) or 1.0
    values = run.start[0] + reach * np.linspace(-1, 1, 61)
    return np.column_stack([values, run.objective.value(values[:, None])])


def _entries(planner: Planner, table: GradientTable) -> tuple[Entry, ...]:
    """All of a few; of many, the pair among the first and the last."""
    model, gradient = planner.run.linear, cleaned_gradient(planner.run.linear, planner.run.start)
    order = model.in_order(range(len(gradient)))
    listed = model.in_order(list(dict.fromkeys([*model.pair, order[-1], *order]))[:MOST_LISTED])
    decimals = max(len(plain(each).partition("×")[0].partition(".")[2]) for each in table.gradient)
    is_plain = not any("×" in plain(each) for each in table.gradient)

    def shown(value: float) -> str:
        """Like the pair's, unless that would leave nothing of it."""
        alike = to_decimals(value, decimals)
        return alike if is_plain and abs(value) < LONGEST and (parsed(alike) or not value) else numeral(value, 3)

    def entry(index: int) -> Entry:
        place = model.pair.index(index) if index in model.pair else None
        role = None if place is None else PARAMETER_ROLES[place]
        value = float(gradient[index])
        is_term = not model.is_intercept(index)
        return Entry(
            planner.formula("{d} {L} slash {d} {own}", own=model.symbol(index, role)),
            column_name(model.fit.term_names[model.coefficient(index)])
            if is_term
            else planner.script.exactly("word.intercept"),
            value,
            planner.formula("{value}", value=number(shown(value)) if place is None else table.gradient[place]),
            place,
            after_gap=order.index(index) > 0 and order[order.index(index) - 1] not in listed,
        )

    return tuple(map(entry, listed))
