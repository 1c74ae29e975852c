"""The loop once in real numbers, then a table of the first steps."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome
from gdplan import notation
from gdplan.arithmetic import Equation, worked
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.notation import partial
from gdplan.numerals import NumberStyle
from gdplan.phrases import Formula, Phrase, number
from gdplan.plan import Descent, Plan, Planner
from gdplan.rows import row_numbers, row_working
from gdplan.scatter import Scatter
from gdplan.values import count

STAGES = ("predict", "measure", "gradient", "update")
TABLE_STEPS = 6


@dataclass(frozen=True, eq=False)
class OneStepPlan(Plan):
    descent: Descent
    scatter: Scatter
    working: dict[str, tuple[Formula, ...]]  # the lines of each stage
    headings: tuple[Formula, ...]
    table: tuple[tuple[Phrase, ...], ...]


def plan(planner: Planner) -> OneStepPlan:
    run, descent = planner.run, Descent.of(planner)
    fit, trajectory = run.fit, run.trajectory
    start, gradient, parameters = trajectory.params[0], trajectory.gradients[0], ("{w}", "{b}")
    values, equations = row_working(fit, start, [])
    values["lr"] = trajectory.lr
    for axis, name in enumerate("wb"):
        values |= {f"g{name}": gradient[axis], f"next_{name}": start[axis] - trajectory.lr * gradient[axis]}
        equations.append(
            Equation(f"next_{name}", (name, "lr", f"g{name}"), lambda old, lr, slope: old - lr * slope)
        )
    shown = worked(values, equations)
    numbers = row_numbers(shown, 0) | {
        "x_is": planner.script.values["x"],
        "x2_is": planner.script.values["x2"],
    }
    for name, role in zip("wb", PARAMETER_ROLES, strict=True):
        numbers |= {f"{each}_is": number(shown[each], role) for each in (f"g{name}", f"next_{name}")}

    templates = {
        "predict": [f"{{y_hat}} = {notation.model_in_numbers(fit)}".replace(" times ", " thin ")],
        "measure": [f"{{L}} = inline({notation.loss(fit)}) = {{start_loss}}"],
        "gradient": [" wide ".join(f"{partial('{L}', each)} = {{g{each[1]}_is}}" for each in parameters)],
        "update": [
            f"{{{name}}} <- {{{name}_is}} - {{lr!}} times {{g{name}_is!}} = {{next_{name}_is}}"
            for name in "wb"
        ],
    }
    steps = range(min(TABLE_STEPS, trajectory.steps + 1))
    size = np.abs(gradient).max()
    steepness = NumberStyle.resolving(size / 1000, size)
    table = tuple(
        (
            count(step),
            *(
                number(style(value), role)
                for style, value, role in zip(
                    descent.styles.params, trajectory.params[step], PARAMETER_ROLES, strict=True
                )
            ),
            number(descent.styles.loss(trajectory.losses[step]), Role.LOSS),
            *(number(steepness(value)) for value in trajectory.gradients[step]),
        )
        for step in steps
    )
    for stage in STAGES:
        planner.say(stage)
        planner.label(stage)
    planner.say("epoch")
    if len(steps) > 2 or run.outcome == Outcome.RESTING:
        falls = (np.diff(trajectory.losses[: len(steps)]) < 0).all()
        planner.say("table", "resting" if run.outcome == Outcome.RESTING else "" if falls else "rising")
    headings = (*parameters, "{L}", *(partial("{L}", each) for each in parameters))
    return OneStepPlan(
        planner.frame(),
        descent,
        Scatter.of(planner, trajectory.params[:3]),
        {
            stage: tuple(planner.formula(line, **numbers) for line in lines)
            for stage, lines in templates.items()
        },
        tuple(map(planner.formula, headings)),
        table,
    )
