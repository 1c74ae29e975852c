"""The first gradient of a network: one weight's paths, the backward sweep, and then all the rows."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdcore import NetworkFit
from gdcore.arrays import Array, magnitude
from gdcore.models.network import Place
from gdplan.geometry.network.wiring import INPUTS, Wiring
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import count
from gdplan.language.numerals import numeral, parsed
from gdplan.language.phrases import Formula, Phrase, number, words
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.working.arithmetic import column_style
from gdplan.working.network.backprop import Backprop
from gdplan.working.network.backprop_lines import BackpropLines, Link, Route
from gdplan.working.network.nudge import Nudge
from gdplan.working.network.spotlight import Spotlight, Writer, deltas_in, headings, outputs_in, rescaling

MOST_UNITS, MOST_BARS, MOST_LISTED = 5, 200, 7
THINNER = 1.8  # starting weights are much of a size, and would all get the thickest wires


@dataclass(frozen=True)
class Entry:
    """One number of the gradient."""

    parameter: int
    symbol: Phrase
    shown: str


@dataclass(frozen=True, eq=False)
class BackpropPlan(Plan):
    params: Array
    wiring: Wiring
    scatter: Scatter
    row: int
    outputs: list[list[str]]
    deltas: list[list[str]]
    cost: Formula
    place: Place  # of the weight that is followed
    nudge: Nudge
    last_link: tuple[Formula, Formula]
    links: tuple[Link, ...]
    routes: tuple[Route, ...]
    sum_of_paths: Formula | None  # where there are several
    sweep: dict[str, Spotlight]  # by beat
    row_gradient: Array
    shares: Array  # of some rows, in rising order
    own_share: int  # the place of the followed row among them
    mean_share: float
    over_rows: Formula
    gradient: Array
    nabla: Formula
    entries: tuple[Entry, ...]


def plan(planner: Planner) -> BackpropPlan:
    trajectory, fit = planner.run.trajectory, planner.run.layered.fit
    params, batches = trajectory.params[0], trajectory.method.batches
    wiring = Wiring.of(planner, params, MOST_UNITS, from_the_end=True)
    working = Backprop.of(fit, params, batches.at(0) if batches else None, wiring.units)
    writer = Writer(planner, working.shown)
    lines, layer = BackpropLines(writer, working), working.place.layer
    sweep = {"back": lines.at_output()}
    if layer + 1 < working.last:
        sweep["reuse"] = lines.one_layer_back()
    if layer < working.last:
        sweep["meet"] = lines.at_meeting()
    sweep["share"] = lines.at_weight()
    shares, own_share = _some_shares(working)
    _say(planner, writer, working, sweep)
    _label(planner, writer, working, len(shares))
    scatter = planner.scatter(params, 0.3)
    notes = [planner.script("backprop.note_start")]
    if fit.hidden:
        notes.append(planner.script(f"backprop.note_{fit.model.activation.name}"))
    thinner = tuple(THINNER * each for each in wiring.scales)
    return BackpropPlan(
        planner.frame([*notes, *wiring.notes, *planner.notes()]),
        params=params,
        wiring=replace(wiring, headings=headings(writer, wiring), scales=thinner),
        scatter=replace(scatter, rows=np.union1d(scatter.rows, [working.row])),
        row=working.row,
        outputs=outputs_in(wiring, working.shown),
        deltas=deltas_in(wiring, working.shown),
        cost=writer.formula(f"{{cost}} = {writer.slot(number(working.shown['cost'], Role.LOSS))}"),
        place=working.place,
        nudge=Nudge.of(working, wiring),
        last_link=lines.last_link(),
        links=lines.links(),
        routes=lines.routes(),
        sum_of_paths=lines.sum_of_paths() if working.path_count > 1 else None,
        sweep=sweep,
        row_gradient=working.sweep.gradients[0],
        shares=shares,
        own_share=own_share,
        mean_share=float(working.shares.mean()),
        over_rows=lines.over_rows(),
        gradient=trajectory.gradients[0],
        nabla=planner.formula("nabla {L} ="),
        entries=_entries(planner, working),
    )


def all_paths(fit: NetworkFit) -> int:
    """From every parameter to the scores."""
    widths = fit.model.widths
    return sum(
        (widths[layer] + 1) * widths[layer + 1] * math.prod(widths[layer + 2 :]) for layer in range(len(widths) - 1)
    )


def _say(planner: Planner, writer: Writer, working: Backprop, sweep: dict[str, Spotlight]) -> None:
    fit, shown, first = working.fit, working.shown, working.paths[0]
    share, paths = parsed(shown[working.SHARE]), working.path_count
    own: dict[str, Any] = {
        "weight": writer.weight,
        "cost": writer.cost,
        "delta": writer.notation.write("delta", role=Role.LOSS),
        "share": writer.number(working.SHARE),
        "paths": count(paths),
    }
    effect = "rises" if share > 0 else "falls" if share < 0 else "blocked"
    rescaled = rescaling(writer, working.row, working.source if not working.place.layer else working.drawn[INPUTS][0])
    planner.say("pick")
    planner.say("row", "rescaled" if rescaled else "", rescaling=rescaled, **own)
    planner.say("weight", **own)
    planner.say("cost", "" if fit.classes else fit.loss.shape, **own)
    planner.say("path", "lone" if paths == 1 else "", **own)
    if paths == 1:
        planner.ask("ask_sign", **own)
        planner.say("multiply", effect, **own)
    else:
        is_blocked = not all(working.values[link] for link in first.links)
        planner.say("multiply", "stopped" if is_blocked else "", product=writer.number(first.product), **own)
        planner.ask("ask_paths", "pair" if paths == 2 else "", others=count(paths - 1), **own)
        planner.say("paths", "flat" if effect == "blocked" else effect, **own)
    planner.say("check", "flat" if not share else "kinked" if working.is_near_a_kink else "", **own)
    repeats = all_paths(fit) > fit.size
    planner.ask("ask_every", "" if repeats else "alike", total=number(numeral(all_paths(fit))), **own)
    planner.say("back", **own)
    if "reuse" in sweep:
        planner.say("reuse", **own)
    if "meet" in sweep:
        planner.say("meet", "lone" if paths == 1 else "", **own)
    planner.say("share", **own)
    planner.say("sweep", **own)
    _say_rows(planner, working, own, share)


def _say_rows(planner: Planner, working: Backprop, own: dict[str, Any], share: float) -> None:
    fit, rows, gradient = working.fit, len(working.rows), planner.run.trajectory.gradients[0]
    if rows > 1 and share:
        planner.ask("ask_rows", "lower" if share > 0 else "raise", **own)
    against = int((working.shares * share < 0).sum())
    split = "alone" if rows == 1 else "idle" if not share else {0: "united", 1: "dissenter"}.get(against, "split")
    ending = "alone" if rows == 1 else "mean" if fit.loss.averaged else "sum"
    planner.say(
        "rows",
        split,
        against=count(against),
        used=planner.script("backprop.label_used", used=count(rows)),
        combine=planner.script(f"backprop.label_{ending}", "penalised" if fit.penalty else ""),
        **own,
    )
    moving = int(np.count_nonzero(np.abs(gradient) > 1e-12 * max(np.abs(working.sweep.gradients).max(), 1e-200)))
    stuck = fit.hidden and not working.params.any()
    planner.say("gradient", "zero" if not moving else "zeros" if stuck else "")


def _label(planner: Planner, writer: Writer, working: Backprop, bars: int) -> None:
    fit, actual = working.fit, working.fit.data.y[working.row]
    if fit.classes > 2:
        planner.label("actual", value=planner.scatter(working.params).class_names[int(actual)])
    else:
        planner.label("actual", value=number(working.shown["actual"]))
    some = "backprop.label_shares_some" if bars < len(working.rows) else None
    planner.label("shares", some, cost=writer.cost, weight=writer.weight, bars=count(bars))
    for name in ("this_row", "average"):
        planner.label(name)
    planner.label("steepness", share=writer.number(working.SHARE))
    planner.label("cost", "backprop.label_row_cost", cost=writer.cost)
    planner.labels["weight"] = writer.weight
    planner.labels["unknown"] = writer.cost + words(" = ?")


def _some_shares(working: Backprop) -> tuple[Array, int]:
    """The middle one of each stretch of the order, so that no outlier stands for many; and the followed row's."""
    order = np.argsort(working.shares, kind="stable")
    own = int(np.flatnonzero(working.rows[order] == working.row)[0])
    bars = min(len(order), MOST_BARS)
    places = ((np.arange(bars) + 0.5) * len(order) / bars).astype(int)
    nearest = int(np.argmin(np.abs(places - own)))
    places[nearest] = own
    return working.shares[order[places]], nearest


def _entries(planner: Planner, working: Backprop) -> tuple[Entry, ...]:
    """The first few, the followed weight's and the last, all with the digits of the followed one where those tell."""
    gradient, own = planner.run.trajectory.gradients[0], working.parameter
    listed = sorted(
        list(dict.fromkeys([own, len(gradient) - 1, *range(MOST_LISTED)]))[: min(MOST_LISTED, len(gradient))]
    )
    largest = np.abs(gradient[listed]).max()
    values = np.where(np.abs(gradient) > 1e-12 * np.abs(working.sweep.gradients).max(), gradient, 0.0)[listed]
    followed = working.shown[working.TOTAL]
    decimals = len(followed.partition(".")[2]) if "×" not in followed else 0
    style = column_style(values.tolist(), decimals if decimals and parsed(followed) else 2 - magnitude(largest))
    return tuple(
        Entry(index, planner.run.explainer.symbol(index, None), followed if index == own else style(value))
        for index, value in zip(listed, values.tolist(), strict=True)
    )
