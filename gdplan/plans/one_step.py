"""The loop once in real numbers, then a table of the first steps."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome
from gdplan.geometry.scatter import Scatter
from gdplan.language import notation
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
    size = np.abs(trajectory.gradients[0]).max()
    steepness = NumberStyle.resolving(size / 1000, size)
    steps = range(min(TABLE_STEPS, trajectory.steps + 1))
    table = tuple(
        (
            count(step),
            *(number(styles.params[axis](trajectory.params[step, axis]), PARAMETER_ROLES[axis]) for axis in (0, 1)),
            number(styles.loss(trajectory.losses[step]), Role.LOSS),
            *(number(steepness(value)) for value in trajectory.gradients[step]),
        )
        for step in steps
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
    headings = ("{w}", "{b}", "{L}", partial(of, "{w}"), partial(of, "{b}"))
    laps = tuple(_working(planner, descent, step, steepness) for step in range(1 + remembers))
    scatter = Scatter.of(planner, trajectory.params[:3])
    return OneStepPlan(planner.frame(), descent, scatter, laps, tuple(map(planner.formula, headings)), table)


def _working(planner: Planner, descent: Descent, step: int, steepness: NumberStyle) -> Working:
    fit, trajectory, symbols = planner.run.fit, descent.trajectory, planner.script.values
    numbers = []
    for axis, role in enumerate(PARAMETER_ROLES):
        decimals = descent.styles.params[axis].decimals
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
        for axis in ((0, 1) if len(rule) == 1 else (0,))
        for line in rule
    ]
    model = {"w_is": numbers[0]["old_w"], "b_is": numbers[1]["old_w"], "bias_is": number(numeral(fit.held_intercept))}
    model |= {"x_is": symbols["x"], "x2_is": symbols["x2"]}
    loss = number(descent.styles.loss(trajectory.losses[step]), Role.LOSS)
    # Lasso's own term is not in the gradient that its rule takes.
    of = "{L}_0" if fit.lasso else '{L}_"batch"' if trajectory.method.batches else "{L}"
    gradient = (f"{'g = ' * (len(rule) > 1)}{partial(of, '{w}')} = {{g}}", f"{partial(of, '{b}')} = {{g}}")
    return {
        "predict": (
            planner.formula(f"{{y_hat}} = {notation.model_in_numbers(fit)}".replace(" times ", " thin "), **model),
        ),
        "measure": (planner.formula(f"{{L}} = inline({notation.loss(fit)}) = {{value}}", value=loss),),
        "gradient": tuple(planner.formula(line, g=each["g"]) for line, each in zip(gradient, numbers, strict=True)),
        "update": tuple(update),
    }
