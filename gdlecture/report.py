"""A run in words and numbers, for the terminal and for other programs."""

import csv
import json
from typing import TextIO

from gdcore import Outcome
from gdcore.arrays import Array
from gdcore.scaling import Line
from gdplan.numerals import exact, numeral
from gdplan.phrases import plain
from gdplan.plans.regression import line_equation
from gdplan.run import Run
from gdplan.values import stable_limit

SCALINGS = {"min-max": "rescaled to 0-1", "standard": "standardised"}
OUTCOMES = {
    Outcome.CONVERGED: "Converged after {steps}",
    Outcome.OVERSHOT: "Overshot, and converged after {steps}",
    Outcome.BOUNCING: "Still overshooting after {steps}",
    Outcome.CRAWLING: "Still crawling after {steps}",
    Outcome.UNFINISHED: "Stopped short of the minimum after {steps}",
    Outcome.HOVERING: "Hovering around the minimum after {steps}",
    Outcome.DIVERGED: "Diverged after {steps}",
    Outcome.RESTING: "Started at the minimum, and stayed there",
}


def notices(run: Run) -> list[str]:
    """What a lecturer should know before anything is drawn."""
    fit, lr, lines = run.fit, run.trajectory.lr, []
    if left_out := fit.data.rows_left_out:
        lines.append(f"Left out {_counted(left_out, 'row')} with a missing value; {fit.data.rows:,} remain.")
    if fit.scaling.name != "none":
        lines.append(f"x is {SCALINGS[fit.scaling.name]}. --scale none gives a textbook's raw numbers.")
    limit = f"it is stable below {stable_limit(run)}; " if fit.max_stable_lr else ""
    if run.outcome == Outcome.DIVERGED:
        lines.append(f"This run diverges at lr {exact(lr)}: {limit}--lr {run.good_lr:g} works.")
    elif fit.max_stable_lr and lr > fit.max_stable_lr:
        lines.append(
            f"With more steps this run would diverge at lr {exact(lr)}: {limit}--lr {run.good_lr:g} works."
        )
    return lines


def summary(run: Run) -> list[str]:
    fit, trajectory = run.fit, run.trajectory
    what = OUTCOMES[run.outcome].format(steps=_counted(trajectory.steps, "step"))
    first, last, lowest = (numeral(loss, 6) for loss in (*trajectory.losses[[0, -1]], fit.optimum.loss))
    lines = [
        f"{what} at lr {exact(trajectory.lr)}: {fit.loss.name} went from {first} to {last} (lowest {lowest})."
    ]
    if run.outcome != Outcome.DIVERGED:
        lines.append(f"Fit:      {_equation(run, trajectory.params[-1])}")
    return [*lines, f"Best fit: {_equation(run, fit.optimum.params)}"]


def write_json(run: Run, file: TextIO) -> None:
    fit, trajectory = run.fit, run.trajectory

    def described(line: Line) -> dict[str, object]:
        return {"weights": line.weights.tolist(), "intercept": line.intercept}

    rows = zip(
        trajectory.params.tolist(), trajectory.losses.tolist(), trajectory.gradients.tolist(), strict=True
    )
    trace = {
        "rows": fit.data.rows,
        "scale": fit.scaling.name,
        "lr": trajectory.lr,
        "max_stable_lr": fit.max_stable_lr,
        "stop": trajectory.stop,
        "outcome": run.outcome,
        "steps": [
            {"step": step, "params": params, "loss": loss, "gradient": gradient}
            for step, (params, loss, gradient) in enumerate(rows)
        ],
        "optimum": {"params": fit.optimum.params.tolist(), "loss": fit.optimum.loss},
        "fit": described(fit.line(trajectory.params[-1])),
        "best_fit": described(fit.line(fit.optimum.params)),
    }
    file.write(json.dumps(trace, allow_nan=False) + "\n")


def write_csv(run: Run, file: TextIO) -> None:
    columns = run.trajectory.columns(run.parameter_names)
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*(column.tolist() for column in columns.values()), strict=True))


def step_table(run: Run, first: int = 8, last: int = 3) -> list[str]:
    columns = run.trajectory.columns(run.parameter_names)
    count = run.trajectory.steps + 1
    shown = (
        list(range(count))
        if count <= first + last + 1
        else [*range(first), None, *range(count - last, count)]
    )
    rows = [
        list(columns),
        *(["…" if i is None else numeral(column[i], 6) for column in columns.values()] for i in shown),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]


def _equation(run: Run, params: Array) -> str:
    return " ".join(plain(line_equation(run.fit, run.fit.line(params))).split())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
