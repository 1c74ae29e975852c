"""A run in words and numbers, for the terminal and for other programs."""

import csv
import json
from collections.abc import Sequence
from typing import TextIO

from gdcore import Outcome
from gdcore.arrays import Array
from gdplan.catalogue import Clip
from gdplan.language.named_values import stable_limit
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import plain
from gdplan.plans.race import RacePlan
from gdplan.plans.regression import line_equation
from gdplan.run import Run

SCALINGS = {"min-max": "rescaled to 0-1", "standard": "standardised"}
OUTCOMES = {
    Outcome.CONVERGED: "Converged after {steps}",
    Outcome.OVERSHOT: "Overshot, and converged after {steps}",
    Outcome.BOUNCING: "Still overshooting after {steps}",
    Outcome.CRAWLING: "Still crawling after {steps}",
    Outcome.UNFINISHED: "Stopped short of the minimum after {steps}",
    Outcome.HOVERING: "Hovering around the minimum after {steps}",
    Outcome.DIVERGED: "Diverged after {steps}",
    Outcome.SHORT: "Stopped on its way after {steps}",
    Outcome.LOCAL: "Stuck in a local minimum after {steps}",
    Outcome.STALLED: "Stalled on level ground after {steps}",
    Outcome.ENDLESS: "Still falling, with no minimum to reach, after {steps}",
    Outcome.UNDEFINED: "Stepped to where the function is undefined after {steps}",
    Outcome.RESTING: "Started at the minimum, and stayed there",
}


def notices(run: Run, clips: Sequence[Clip] = ()) -> list[str]:
    """What a lecturer should know before anything is drawn."""
    lr, limit = run.trajectory.lr, run.trajectory.max_stable_lr
    lines: list[str] = []
    if run.has_data:
        data = run.fit.data
        lines += data.notes
        if data.rows_left_out:
            lines.append(f"Left out {_counted(data.rows_left_out, 'row')} with a missing value; {data.rows:,} remain.")
        if data.classes:
            lines.append(
                f"{data.y_name} counts as 1 where it is {data.classes[1]}, and 0 where it is {data.classes[0]}."
            )
        if run.fit.scaling.name != "none":
            lines.append(f"x is {SCALINGS[run.fit.scaling.name]}. --scale none gives a textbook's raw numbers.")
        if not run.fit.optimum.exists:
            lines.append("The two classes separate perfectly, so there is no best fit. --ridge gives one.")
    if race_in(clips) and len(clips) == 1:
        return lines + ["A race does not use lr. Give a contender its own, as in adam:lr=0.1."] * bool(run.lesson.lr)
    advice = f"it is stable below {stable_limit(run)}; " * bool(limit) + f"--lr {run.good_lr:g} works."
    if run.outcome == Outcome.DIVERGED:
        lines.append(f"This run diverges at lr {exact(lr)}: {advice}")
    elif limit and lr > limit:
        lines.append(f"With more steps this run would diverge at lr {exact(lr)}: {advice}")
    return lines


def summary(run: Run) -> list[str]:
    trajectory, optimum = run.trajectory, run.objective.optimum
    what = OUTCOMES[run.outcome].format(steps=_counted(trajectory.steps, "step"))
    first, last, lowest = (numeral(loss, 6) for loss in (*trajectory.losses[[0, -1]], optimum.loss))
    floor = f" (lowest {lowest})" * optimum.exists
    name = run.fit.loss.name if run.has_data else "f"
    lines = [f"{what} at lr {exact(trajectory.lr)}: {name} went from {first} to {last}{floor}."]
    ended, best = ("Fit:     ", "Best fit:") if run.has_data else ("Ended at:", "Minimum: ")
    lines += [f"{ended} {_described(run, trajectory.params[-1])}"] * (run.outcome != Outcome.DIVERGED)
    return lines + [f"{best} {_described(run, optimum.params)}"] * optimum.exists


def race_in(clips: Sequence[Clip]) -> RacePlan | None:
    return next((clip.plan for clip in clips if isinstance(clip.plan, RacePlan)), None)


def summary_of_clips(run: Run, clips: Sequence[Clip]) -> list[str]:
    """Of the descents that these clips show."""
    race = race_in(clips)
    runners = [
        f"{plain(trial.name)}: {summary(Run(run.lesson, trial.trajectory))[0]}"
        for trial in (race.trials if race else ())
    ]
    return (summary(run) if len(clips) > 1 or not race else []) + runners


def write_race_csv(run: Run, race: RacePlan, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["contender", "optimizer", "lr", *run.trajectory.columns(run.parameter_names)])
    for number, trial in enumerate(race.trials, 1):
        own = (number, trial.trajectory.method.optimiser.name, trial.trajectory.lr)
        columns = (column.tolist() for column in trial.trajectory.columns(run.parameter_names).values())
        writer.writerows((*own, *row) for row in zip(*columns, strict=True))


def write_json(run: Run, file: TextIO) -> None:
    trajectory, optimum = run.trajectory, run.objective.optimum

    def fit(params: Array) -> dict[str, object] | None:
        line = run.fit.line(params) if run.has_data else None
        return {"weights": line.weights.tolist(), "intercept": line.intercept} if line else None

    rows = zip(trajectory.params.tolist(), trajectory.losses.tolist(), trajectory.gradients.tolist(), strict=True)
    trace = {
        "rows": run.objective.rows,
        "scale": run.fit.scaling.name if run.has_data else None,
        "lr": trajectory.lr,
        "max_stable_lr": trajectory.max_stable_lr,
        "stop": trajectory.stop,
        "outcome": run.outcome,
        "steps": [
            {"step": step, "params": params, "loss": loss, "gradient": gradient}
            for step, (params, loss, gradient) in enumerate(rows)
        ],
        "optimum": {"params": optimum.params.tolist(), "loss": optimum.loss} if optimum.exists else None,
        "fit": fit(trajectory.params[-1]),
        "best_fit": fit(optimum.params) if optimum.exists else None,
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
    shown = list(range(count)) if count <= first + last + 1 else [*range(first), None, *range(count - last, count)]
    rows = [
        list(columns),
        *(["…" if i is None else numeral(column[i], 6) for column in columns.values()] for i in shown),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]


def _described(run: Run, params: Array) -> str:
    if not run.has_data:
        return f"x = {numeral(params[0], 6)}, y = {numeral(params[1], 6)}"
    return " ".join(plain(line_equation(run.fit, params)).split())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
