"""The loop once in real numbers, then a table of the first steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from gdcore import InputError, Outcome
from gdcore.arrays import Array, magnitude
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import count, counted_steps
from gdplan.language.notation import partial, update_rule
from gdplan.language.numerals import numeral
from gdplan.language.phrases import Formula, Phrase, number, plain
from gdplan.language.styles import listing_order
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.working.arithmetic import LONGEST, column_style, shared_decimals, worked
from gdplan.working.update_rules import RULES, rule_of, schedule_words, step_working, target

STAGES = ("predict", "measure", "gradient", "update")
TABLE_STEPS, FEWEST_TABLE_STEPS = 6, 4


@dataclass(frozen=True)
class WorkedLine:
    formula: Formula
    is_rule: bool = False  # in symbols, for the numbers under it


Working = dict[str, tuple[WorkedLine, ...]]  # the lines of each stage


@dataclass(frozen=True, eq=False)
class OneStepPlan(Plan):
    descent: Descent
    scatter: Scatter
    laps: tuple[Working, ...]  # the first step and, for a rule with a memory, the second
    headings: tuple[Formula, ...]  # after the step's: the pair, the loss, and the pair's derivatives
    table: tuple[tuple[Phrase, ...], ...]


@dataclass(frozen=True)
class _Decimals:
    """Of the table's columns, which the working shares."""

    params: Sequence[int]
    gradients: Sequence[int]


def plan(planner: Planner) -> OneStepPlan:
    run, descent = planner.run, Descent.of(planner)
    trajectory, pair = run.trajectory, list(run.pair)
    if trajectory.stop == "diverged" and not trajectory.steps:
        raise InputError(
            f"At lr {trajectory.lr:g} the first step overflows, so there is no step to show. Use a smaller rate."
        )
    steps = range(_table_length(trajectory.losses))
    params, losses = trajectory.params[: len(steps), pair], trajectory.losses[: len(steps)]
    gradients = np.array([[step_working(trajectory, step, axis)[0]["g"] for axis in pair] for step in steps])
    remembers = trajectory.method.optimiser.name != "gd" and trajectory.steps > 1
    decimals = _Decimals(
        [
            _showing_change(column, style.decimals)
            for column, style in zip(params.T, descent.styles.params, strict=True)
        ],
        shared_decimals(gradients[0].tolist()),
    )
    decimals = _as_worked(planner, decimals, laps=1 + remembers)
    columns = [
        [count(step) for step in steps],
        *map(_column, params.T, decimals.params, PARAMETER_ROLES),
        _column(losses, _showing_change(losses, descent.styles.loss.decimals), Role.LOSS),
        *map(_column, gradients.T, decimals.gradients, PARAMETER_ROLES),
    ]
    loss_column = columns[1 + len(pair)]
    _say(planner, losses, remembers, loss_column[0])
    names = ("{w}", "{b}")[: len(pair)]
    headings = (*names, "{L}", *(partial(_descended(planner), name) for name in names))
    some = [planner.script("one-step.note_some")] if run.objective.size > len(pair) else []
    order = descent.styles.order
    listed = [*order, len(pair), *(len(pair) + 1 + place for place in order)]
    return OneStepPlan(
        planner.frame([*some, *schedule_words(planner.script, trajectory.method.schedule), *planner.notes()]),
        descent,
        planner.scatter(trajectory.params[:3]),
        tuple(_working(planner, step, decimals, loss_column[step]) for step in range(1 + remembers)),
        tuple(planner.formula(headings[index]) for index in listed),
        tuple(zip(columns[0], *(columns[1 + index] for index in listed), strict=True)),
    )


def _say(planner: Planner, losses: Array, remembers: bool, first_loss: Phrase) -> None:
    run, batches = planner.run, planner.run.trajectory.method.batches
    # How it is descended decides what these sentences may claim, whatever the model.
    descent = [kind for kind in run.kinds if kind in ("batches", "lasso", "adam", "adaptive", "velocity")]
    for stage in STAGES:
        planner.say(stage, *descent, start_loss=first_loss)
        planner.label(stage)
    planner.say("epoch", batches=counted_steps(planner.script, batches.per_epoch if batches else 1))
    if remembers:
        planner.say("again")
    if len(losses) > 2 + remembers or run.outcome == Outcome.RESTING:
        changes = np.diff(losses)
        trend = "" if (changes < 0).all() else "growing" if (changes > 0).all() else "uneven"
        planner.say("table", "resting" if run.outcome == Outcome.RESTING else trend)


def _table_length(losses: Array) -> int:
    """A table may end early, where one more row would put the whole column into powers of ten."""
    short = int(np.logical_and.accumulate(np.abs(losses[:TABLE_STEPS]) < LONGEST).sum())
    return short if short >= FEWEST_TABLE_STEPS else min(TABLE_STEPS, len(losses))


def _shown(planner: Planner, step: int, place: int, decimals: _Decimals) -> dict[str, str]:
    """The numbers in one parameter's update, which add up as written."""
    own, run = decimals.params[place], planner.run
    wanted = {"w": own, "old_w": own, "g": decimals.gradients[place]}
    return worked(*step_working(run.trajectory, step, run.pair[place]), wanted)


def _as_worked(planner: Planner, decimals: _Decimals, laps: int) -> _Decimals:
    """With any further decimals that a gradient needs for its update to add up."""
    gradients = list(decimals.gradients)
    for step, place in product(range(laps), range(len(gradients))):
        written = _shown(planner, step, place, decimals)["g"]
        if "." in written and "×" not in written:
            gradients[place] = max(gradients[place], len(written.partition(".")[2]))
    return replace(decimals, gradients=gradients)


def _showing_change(column: Array, decimals: int) -> int:
    """A readout's decimals, or as many more as it takes to see the first step, up to seven digits."""
    change = column[min(1, len(column) - 1)] - column[0]
    wanted = max(decimals, 1 - magnitude(change)) if change else decimals
    return min(wanted, 6 - magnitude(np.abs(column[:2]).max()))


def _column(values: Array, decimals: int, role: Role) -> list[Phrase]:
    largest = np.abs(values).max()
    if largest >= max(LONGEST, 10 * abs(values[0])):  # so large a change shows in the first digits
        decimals = 2 - magnitude(largest)
    style = column_style(values.tolist(), decimals)
    return [number(style(value), role) for value in values]


def _descended(planner: Planner) -> str:
    """What the rule takes the gradient of. Lasso's own term is not in it."""
    marks = []
    if planner.run.objective.shrinkage is not None:
        marks.append("0")
    if planner.run.trajectory.method.batches:
        marks.append('"batch"')
    return f"{{L}}_({' comma '.join(marks)})" if marks else "{L}"


def _with_term(template: str, place: int, gradient: Phrase) -> str:
    """The gradient's number as a term that can travel, inside any brackets that it needs."""
    term = f"«g{place}:{{g}}»"
    needs_brackets = any(sign in plain(gradient) for sign in "−×")
    return template.replace("{g}", term).replace("{g!}", f"({term})" if needs_brackets else term)


def _working(planner: Planner, step: int, decimals: _Decimals, loss: Phrase) -> Working:
    model, trajectory, symbols = planner.run.linear, planner.run.trajectory, planner.script.values
    numbers = []
    for place, role in enumerate(PARAMETER_ROLES[: len(model.pair)]):
        shown = _shown(planner, step, place, decimals)
        roles = {"lr": Role.RATE, "w": role, "old_w": role, "g": role}
        numbers.append({name: number(text, roles.get(name)) for name, text in shown.items()})

    rule, of = rule_of(trajectory), _descended(planner)
    update: list[WorkedLine] = []
    is_plain = rule is RULES["gd"]
    order = listing_order(planner.run)
    for place in order if is_plain else (0,):
        for index, line in enumerate(rule):
            left = "{name}" if line.result == "w" else line.result
            if not (is_plain and update):
                plain_rule = update_rule(("{w}", "{b}")[place]).replace("{L}", of)
                symbolic = plain_rule if is_plain else f"{target(line)} <- {line.symbols}"
                update.append(WorkedLine(planner.formula(symbolic), is_rule=True))
            is_first_use = not any("g" in earlier.inputs for earlier in rule[:index])
            arithmetic = _with_term(line.numbers, place, numbers[place]["g"]) if is_first_use else line.numbers
            update.append(
                WorkedLine(
                    planner.formula(
                        f"{left} <- {arithmetic} = {{{line.result}}}", **numbers[place], name=symbols["wb"[place]]
                    )
                )
            )

    coefficients = model.model.coefficients(trajectory.params[step])
    current = {
        f"c{index}_is": number(numeral(value), symbols[f"c{index}"][0].role) for index, value in enumerate(coefficients)
    }
    current |= {f"c{model.coefficient(axis)}_is": each["old_w"] for axis, each in zip(model.pair, numbers, strict=True)}
    openings = ("" if is_plain else "g = ", "")
    gradient = [
        planner.formula(f"{openings[place]}{partial(of, name)} = «g{place}:{{g}}»", g=each["g"])
        for place, (name, each) in enumerate(zip(("{w}", "{b}"), numbers, strict=False))
    ]
    return {
        "predict": (
            WorkedLine(planner.formula(f"{{y_hat}} = {model.prediction(model.score())}"), is_rule=True),
            WorkedLine(planner.formula(f"{{y_hat}} = {model.in_numbers('thin {t%d}')}", **current)),
        ),
        "measure": (
            WorkedLine(planner.formula(f"{{L}} = {model.loss()}"), is_rule=True),
            WorkedLine(planner.formula("{L} = {value}", value=loss)),
        ),
        "gradient": tuple(WorkedLine(gradient[place]) for place in order),
        "update": tuple(update),
    }
