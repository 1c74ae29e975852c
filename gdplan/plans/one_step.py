"""The loop once in real numbers, then a table of the first steps."""

from dataclasses import dataclass

import numpy as np

from gdcore import InputError, Outcome
from gdplan.geometry.scatter import Scatter
from gdplan.language.named_values import count, counted_steps
from gdplan.language.notation import partial
from gdplan.language.numerals import NumberStyle, numeral
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.working.arithmetic import worked
from gdplan.working.update_rules import rule_of, step_working

STAGES = ("predict", "measure", "gradient", "update")
TABLE_STEPS = 6


Working = dict[str, tuple[Formula, ...]]  # the lines of each stage


@dataclass(frozen=True, eq=False)
class OneStepPlan(Plan):
    descent: Descent
    scatter: Scatter
    laps: tuple[Working, ...]  # the first step and, for a rule with a memory, the second
    headings: tuple[Formula, ...]
    table: tuple[tuple[Phrase, ...], ...]


def plan(planner: Planner) -> OneStepPlan:
    run, descent = planner.run, Descent.of(planner)
    trajectory, styles = run.trajectory, descent.styles
    pair = list(run.pair)
    size = np.abs(trajectory.gradients[0, pair]).max()
    steepness = NumberStyle.resolving(size / 1000, size)
    steps = range(min(TABLE_STEPS, trajectory.steps + 1))
    table = tuple(
        (
            count(step),
            *(
                number(styles.params[place](trajectory.params[step, axis]), PARAMETER_ROLES[place])
                for place, axis in enumerate(pair)
            ),
            number(styles.loss(trajectory.losses[step]), Role.LOSS),
            *(number(steepness(value)) for value in trajectory.gradients[step, pair]),
        )
        for step in steps
    )
    if trajectory.stop == "diverged" and not trajectory.steps:
        raise InputError(
            f"At lr {trajectory.lr:g} the first step overflows, so there is no step to show. Use a smaller rate."
        )
    for stage in STAGES:
        planner.say(stage)
        planner.label(stage)
    batches = trajectory.method.batches
    planner.say("epoch", batches=counted_steps(planner.script, batches.per_epoch if batches else 1))
    remembers = trajectory.method.optimiser.name != "gd" and trajectory.steps > 1
    if remembers:
        planner.say("again")
    if len(steps) > 2 + remembers or run.outcome == Outcome.RESTING:
        changes = np.diff(trajectory.losses[: len(steps)])
        trend = "" if (changes < 0).all() else "growing" if (changes > 0).all() else "uneven"
        planner.say("table", "resting" if run.outcome == Outcome.RESTING else trend)
    of = '{L}_"batch"' if batches else "{L}"
    names = ("{w}", "{b}")[: len(pair)]
    headings = (*names, "{L}", *(partial(of, name) for name in names))
    laps = tuple(_working(planner, descent, step, steepness) for step in range(1 + remembers))
    scatter = planner.scatter(trajectory.params[:3])
    return OneStepPlan(planner.frame(), descent, scatter, laps, tuple(map(planner.formula, headings)), table)


def _working(planner: Planner, descent: Descent, step: int, steepness: NumberStyle) -> Working:
    fit, trajectory, symbols = planner.run.fit, descent.trajectory, planner.script.values
    numbers = []
    for axis, role, style in zip(planner.run.pair, PARAMETER_ROLES, descent.styles.params, strict=False):
        decimals = style.decimals
        shown = worked(
            *step_working(trajectory, step, axis), {"w": decimals, "old_w": decimals, "g": steepness.decimals}
        )
        roles = {"lr": Role.RATE, "w": role, "old_w": role, "g": role}
        numbers.append({name: number(text, roles.get(name)) for name, text in shown.items()})

    rule = rule_of(trajectory)
    update = [
        planner.formula(
            f"{'{name}' if line.result == 'w' else line.result} <- {line.numbers} = {{{line.result}}}",
            **numbers[axis],
            name=symbols["wb"[axis]],
        )
        for axis in range(len(numbers) if len(rule) == 1 else 1)
        for line in rule
    ]
    model, coefficients = planner.run.linear, fit.model.coefficients(trajectory.params[step])
    current = {
        f"c{index}_is": number(numeral(value), symbols[f"c{index}"][0].role) for index, value in enumerate(coefficients)
    }
    current |= {f"c{model.coefficient(axis)}_is": each["old_w"] for axis, each in zip(model.pair, numbers, strict=True)}
    loss = number(descent.styles.loss(trajectory.losses[step]), Role.LOSS)
    # Lasso's own term is not in the gradient that its rule takes.
    of = "{L}_0" if fit.lasso else '{L}_"batch"' if trajectory.method.batches else "{L}"
    gradient = (f"{'g = ' * (len(rule) > 1)}{partial(of, '{w}')} = {{g}}", f"{partial(of, '{b}')} = {{g}}")
    return {
        "predict": (planner.formula(f"{{y_hat}} = {model.in_numbers('thin {t%d}')}", **current),),
        "measure": (planner.formula(f"{{L}} = inline({model.loss()}) = {{value}}", value=loss),),
        "gradient": tuple(planner.formula(line, g=each["g"]) for line, each in zip(gradient, numbers, strict=False)),
        "update": tuple(update),
    }
