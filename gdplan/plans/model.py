"""The data, the first guess, its errors and the loss."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdcore import Dataset, LineFit
from gdcore.arrays import Array
from gdcore.models.terms import term_values
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language import notation
from gdplan.language.named_values import count
from gdplan.language.numerals import column_of, exact, numeral, parsed, trimmed
from gdplan.language.phrases import Formula, Phrase, column_name, number, plain, words
from gdplan.language.styles import Styles
from gdplan.look import Role
from gdplan.plan import Plan, Planner
from gdplan.working.linear.first_guess import (
    WorkedRow,
    balanced_fit,
    like_column,
    places_across,
    two_nudges,
    worked_row,
)

MOST_SQUARES, TABLE_ROWS, TABLE_COLUMNS, MOST_TERMS = 5, 6, 4, 5


@dataclass(frozen=True, eq=False)
class Nudges:
    fits: Array  # the better one first
    questions: tuple[Phrase, ...]
    answers: tuple[Phrase, ...]


@dataclass(frozen=True, eq=False)
class ModelPlan(Plan):
    scatter: Scatter
    styles: Styles
    guess: Array
    swings: Array  # a move of each of the pair, to show what it does
    kept: tuple[bool, ...]  # whether each move stays until both are made, since the guess itself would show nothing
    balanced: Array | None  # a fit whose errors cancel
    cancels_unseen: bool  # whether those are too short to see, until the picture zooms back to its opening
    undecided: bool  # whether the guess favours no class, so that no row is on a wrong side
    nudges: Nudges | None
    headings: tuple[Phrase, ...]
    table: tuple[tuple[Phrase, ...], ...]
    table_rows: np.ndarray
    row: int  # the worked example
    row_names: tuple[Phrase, ...]  # its prediction, actual value and error
    formulas: Mapping[str, tuple[Formula, ...]]
    terms: tuple[Phrase, ...]  # what each letter stands for
    squared_rows: np.ndarray  # the first is the example


def plan(planner: Planner) -> ModelPlan:
    run, script = planner.run, planner.script
    model, fit, guess, styles = run.linear, run.fit, run.start, Styles.of(run)
    styles = replace(styles, loss=replace(styles.loss, compared_with=styles.loss(float(fit.value(guess)))))
    swings, kept = _swings(fit, guess, run.pair), [False] * len(run.pair)
    if model.picture in ("predicted", "plane") and fit.max_stable_lr and not guess.any():
        swings, kept = _moves_toward_rows(fit, run.pair), [True] * len(run.pair)
    elif model.picture == "line" and not guess[run.pair[0]]:  # a level line has no slope to point at
        swings[0], kept[0] = np.copysign(swings[0], fit.optimum.params), True
    reached = [swings[place:][kept[place:]].sum(axis=0) for place in np.flatnonzero(kept)]
    passed = 0.6 * swings[np.logical_not(kept)]
    scatter = planner.scatter(guess + np.vstack([*reached, passed, -passed])).with_fit_in_view(guess, np.inf)
    if scatter.rows_stand_still:
        scatter = scatter.zoomed_from(planner.scatter(fit.optimum.params))
    if nudges := _nudges(planner, styles):
        scatter = scatter.with_dots_in_view(nudges.fits[0])
    example, balanced = worked_row(scatter, guess), balanced_fit(fit, guess)
    numbers: dict[str, Any] = _numbers(planner, example)
    rescaled, lone = fit.scaling.name != "none", len(fit.model.terms) == 1
    blank = "" if fit.model.coefficients(guess).any() else f"zeros_{model.picture}"

    planner.say("data")
    if fit.degree > 1:
        planner.say("terms")
    if rescaled:
        planner.say("rescale", fit.scaling.name.replace("-", "_") if lone else "two")
    planner.say("line", blank)
    for beat, place in (("second", 1), ("first", 0))[2 - len(model.pair) :]:
        planner.say_exactly(beat, *model.what_it_does(script, place))
    planner.say("predict", ("rescaled" if rescaled else "") if lone else "two", **numbers)
    planner.say("error", **numbers)
    planner.say("errors", blank, **numbers)
    if balanced is not None:
        planner.say("cancel")
    planner.say("costs", **numbers)
    planner.say("loss", **numbers)
    if fit.penalty:
        planner.say("penalty", "both" if fit.ridge and fit.lasso else "" if fit.lasso else "ridge")
    if nudges:
        planner.ask("ask_nudge", "tilt" if scatter.kind == "line" and not model.is_intercept(run.pair[0]) else "")
        planner.say("better", "higher" if nudges.fits[0, run.pair[0]] > guess[run.pair[0]] else "lower")
    else:
        planner.say("better")

    for name in ("sum", "too_high", "too_low", "errors_sum"):
        planner.label(name)
    planner.labels |= {name: script.values[name] for name in ("prediction", "error")}
    planner.labels["cost"] = script.word(f"{fit.loss.shape}_error", script.values["e"])
    squared_rows = _squared_rows(planner, scatter, example.row)
    table_rows = _table_rows(fit.data, example.row)
    followed = [column for index in _followed(planner) for column in fit.model.terms[index]]
    headings, table = _table(fit.data, table_rows, followed)
    return ModelPlan(
        planner.frame(),
        scatter=scatter,
        styles=styles,
        guess=guess,
        swings=swings,
        kept=tuple(kept),
        balanced=balanced,
        cancels_unseen=bool(scatter.opening and scatter.window.size[-1] > 3 * scatter.opening.size[-1]),
        undecided=bool(blank and scatter.decides),
        nudges=nudges,
        headings=headings,
        table=table,
        table_rows=table_rows,
        row=example.row,
        row_names=tuple(script.values[name] + words(" = ") + numbers[f"{name}_is"] for name in ("y_hat", "y", "e")),
        formulas=_formulas(planner, example, numbers, styles),
        terms=_terms(planner),
        squared_rows=squared_rows,
    )


def _swings(fit: LineFit, guess: Array, pair: tuple[int, ...]) -> Array:
    """Each moves the predictions by about a fifth of the picture's height, or the scores by 2."""
    extent = max(float(np.ptp(fit.data.y)), 0.6 * float(np.abs(fit.errors(guess)).mean())) or 1.0
    height = 2.0 if fit.loss.shape == "logistic" else 0.2 * extent
    levers = np.quantile(np.abs(fit.inputs[:: fit.rows // 1000 + 1, fit.model.moving]), 0.98, axis=0)
    return np.diag(height / np.where(levers > 0, levers, 1.0))[list(pair)]


def _moves_toward_rows(fit: LineFit, pair: tuple[int, ...]) -> Array:
    """From zero, each of the pair to the bottom of its parabola: the last first, as they are introduced."""
    moves, usual = np.zeros((len(pair), fit.size)), _swings(fit, np.zeros(fit.size), pair)
    for place, axis in reversed(list(enumerate(pair))):
        move = -fit.gradient(moves.sum(axis=0))[axis] / fit.curvature.along_axes[axis]
        moves[place, axis] = move if abs(move) > 0.2 * usual[place, axis] else usual[place, axis]  # it must be seen
    return moves


def _nudges(planner: Planner, styles: Styles) -> Nudges | None:
    run = planner.run
    fits = two_nudges(run.fit, run.start, run.pair[0])
    if fits is None:
        return None

    def name(params: Array, answer: Phrase) -> Phrase:
        value = number(trimmed(styles.params[0](params[run.pair[0]])), Role.SLOPE)
        return planner.script("model.label_candidate", value=value, answer=answer)

    def answer(params: Array, arrow: str) -> Phrase:
        return name(params, number(styles.loss(float(run.fit.value(params))), Role.LOSS) + words(f" {arrow}"))

    return Nudges(fits, tuple(name(params, number("?", Role.LOSS)) for params in fits), tuple(map(answer, fits, "↓↑")))


def _numbers(planner: Planner, example: WorkedRow) -> dict[str, Phrase]:
    fit, values = planner.run.fit, planner.script.values
    numbers = {
        f"c{index}_is": number(text, values[f"c{index}"][0].role) for index, text in enumerate(example.coefficients)
    }
    numbers |= {f"t{index}_is": number(text) for index, text in enumerate(example.inputs)}
    return numbers | {
        "x_is": numbers["t0_is"],
        "raw_is": number(like_column(numeral(fit.data.x[example.row, 0], 6), fit.data.x[:, 0])),
        "y_hat_is": number(example.predicted, Role.PREDICTION),
        "y_is": number(example.actual),
        "e_is": number(example.error, Role.ERROR),
        "delta": number(exact(fit.loss.delta)),
    }


def _formulas(
    planner: Planner, example: WorkedRow, numbers: dict[str, Phrase], styles: Styles
) -> dict[str, tuple[Formula, ...]]:
    model, fit, guess = planner.run.linear, planner.run.fit, planner.run.start
    actual = parsed(example.actual)
    cost = model.shown_cost(parsed(example.predicted), parsed(example.error), actual)
    too_sure = fit.loss.shape == "logistic" and abs(parsed(example.error)) == 1  # its log has no short working
    loss = f"{{L}} = {notation.data_loss(fit, model.notation)}"
    total = float(fit.value(guess))
    templates = {
        "model": [f"{{y_hat}} = {model.prediction(model.score())}"],
        "asides": model.asides(),
        "predicted": ["= {y_hat_is}"] if None in model.written else [f"= {model.in_numbers()}", "= {y_hat_is}"],
        "error": ["{e} = {y_hat} - {y}"],
        "missed": ["= {y_hat_is} - {y_is!}", "= {e_is}"],
        "cost": [model.cost.symbols if too_sure else model.worked_cost(actual)],
        "loss": [loss],
        "total": ["= {bare_loss}"],
        "penalised": [f"{loss} {model.penalty()}"],
        "penalised_total": ["= {whole_loss}"],
    }
    own = numbers | {
        "cost_is": number(numeral(cost, 12 if fit.loss.shape == "absolute" else 3), Role.ERROR),
        "bare_loss": number(styles.loss(total - float(fit.penalty.value(guess))), Role.LOSS),
        "whole_loss": number(styles.loss(total), Role.LOSS),
    }
    formulas = {name: tuple(planner.formula(line, **own) for line in lines) for name, lines in templates.items()}
    return formulas | _rescaling(planner, example)


def _rescaling(planner: Planner, example: WorkedRow) -> dict[str, tuple[Formula, ...]]:
    """Of many terms, two: the followed ones, if they are named. One or two are also worked for the example."""
    fit, scaling = planner.run.fit, planner.run.fit.scaling
    if scaling.name == "none":
        return {"rescaling": (), "rescaled": ()}

    def own_units(values: Array, index: int, digits: int) -> str:
        return like_column(numeral(values[index], digits), term_values(fit.model.terms, fit.data.x[:200])[:, index])

    def line(index: int, top: str, after: str = "", digits: int = 4, **own: Phrase) -> Formula:
        offset, spread = own_units(scaling.offset, index, digits), numeral(scaling.spread[index], digits)
        template = f"{{t{index}}} = frac({top} - {{offset!}}, {{spread}}) {after}"
        return planner.formula(template, offset=number(offset), spread=number(spread), **own)

    def reads_right(index: int, digits: int) -> bool:
        top, offset, spread = (parsed(numeral(each[index], digits)) for each in (raw, scaling.offset, scaling.spread))
        shown = example.inputs[index]
        return abs((top - offset) / spread - parsed(shown)) <= 0.5 / 10 ** len(shown.partition(".")[2])

    raw = term_values(fit.model.terms, fit.data.x[[example.row]])[0]
    named = [index for index in _listed(planner) if index is not None]
    followed, rules, worked = [index for index in _followed(planner) if index in named], [], []
    for index in sorted([*dict.fromkeys([*followed, named[0], named[-1]])][:2]):
        digits = next((digits for digits in range(4, 12) if reads_right(index, digits)), 12)
        rules.append(line(index, f'attach({{t{index}}}, tr: "raw")', digits=digits))
        own = {"raw": number(own_units(raw, index, digits)), "x_is": number(example.inputs[index])}
        worked.append(line(index, "{raw}", "= {x_is}", digits, **own))
    return {"rescaling": tuple(rules), "rescaled": tuple(worked) if len(raw) <= 2 else ()}


def _squared_rows(planner: Planner, scatter: Scatter, example: int) -> np.ndarray:
    fit, others = scatter.fit, scatter.rows[scatter.rows != example]
    if not planner.run.linear.cost.squared:
        return others[:0]
    if len(others) >= MOST_SQUARES:  # more would be a tangle: a small miss and the biggest make the point
        by_size = others[np.argsort(np.abs(fit.errors(planner.run.start, others)), kind="stable")]
        small = by_size[len(others) // 8 : len(others) // 3 + 1]
        across = dict(zip(scatter.rows, places_across(scatter), strict=True))
        clearest = max(small, key=lambda row: min(abs(across[row] - across[each]) for each in (example, by_size[-1])))
        others = np.array([clearest, by_size[-1]])
    rows = np.append(example, others)
    if len(rows) < fit.rows:
        planner.label("some_squares", shown=count(len(rows)))
    if fit.loss.averaged:
        planner.label("mean_square")
    return rows


def _table_rows(data: Dataset, example: int) -> np.ndarray:
    """Chosen and ordered by value, since the top of a class list would say whose marks they are.

    The `example` is among them.
    """
    by_y = np.lexsort((*data.x.T[:TABLE_COLUMNS], data.y))
    places = np.linspace(0.04, 0.96, TABLE_ROWS) * data.rows if data.rows > TABLE_ROWS else np.arange(data.rows)
    rows = by_y[places.astype(int)]
    if example not in rows:
        rows[np.abs(places - np.flatnonzero(by_y == example)).argmin()] = example
    return rows[np.argsort(data.x[rows, 0], kind="stable")]


def _table(
    data: Dataset, rows: np.ndarray, followed: list[int]
) -> tuple[tuple[Phrase, ...], tuple[tuple[Phrase, ...], ...]]:
    """Of many columns, the `followed` ones and the first."""
    columns = [(column_name(name), _cells(values)) for name, values in zip(data.x_names, data.x[rows].T, strict=True)]
    if data.columns > TABLE_COLUMNS:
        kept = sorted([*dict.fromkeys([*followed, *range(TABLE_COLUMNS)])][: TABLE_COLUMNS - 1])
        columns = [columns[index] for index in kept]
        columns.insert(sum(place == index for place, index in enumerate(kept)), (words("…"), ["…"] * len(rows)))
    columns.append((column_name(data.y_name), _cells(data.y[rows])))
    return tuple(name for name, _ in columns), tuple(zip(*(map(number, cells) for _, cells in columns), strict=True))


def _cells(values: Array) -> list[str]:
    """A power of ten leaves room for fewer digits."""
    cells = column_of(values)
    return column_of(values, 3) if any("×" in cell for cell in cells) else cells


def _followed(planner: Planner) -> list[int]:
    """The terms whose weights the scene moves."""
    model = planner.run.linear
    return [model.coefficient(each) for each in planner.run.pair if not model.is_intercept(each)]


def _listed(planner: Planner) -> list[int | None]:
    """Of many terms, those that the formula writes out, with None where it leaves some out."""
    terms = len(planner.run.fit.term_names)
    return [*range(terms)] if terms <= MOST_TERMS else [each for each in planner.run.linear.written if each != terms]


def _terms(planner: Planner) -> tuple[Phrase, ...]:
    """The columns behind the letters. A letter needs no explaining."""
    run, values = planner.run, planner.script.values
    names = run.fit.term_names
    pairs = [None if index is None else (f"t{index}", names[index]) for index in _listed(planner)]

    def meaning(letter: str, name: str) -> Phrase:
        if letter == "y" or run.fit.scaling.name == "none":
            return column_name(name)
        return planner.script("model.label_rescaled", column=column_name(name))

    return tuple(
        words("…") if pair is None else values[pair[0]] + words(": ") + meaning(*pair)
        for pair in (*pairs, ("y", run.fit.data.y_name))
        if pair is None or plain(values[pair[0]]) != pair[1]
    )
