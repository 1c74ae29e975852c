"""A run's numbers as CSV and JSON, for other programs."""

import csv
import json
from typing import TextIO

import numpy as np

from gdcore.arrays import Array
from gdcore.models.fit import Fit
from gdplan.plans.race import RacePlan
from gdplan.run import Run

MANY_PARAMETERS, MANY_VALUES = 50, 250_000


def validation_losses(run: Run, steps: int | slice = slice(None)) -> Array | None:
    fit = run.objective
    if not isinstance(fit, Fit) or not fit.validation:
        return None
    with np.errstate(all="ignore"):
        return np.nan_to_num(fit.validation_loss(run.trajectory.params[steps]), nan=np.finfo(float).max)


def step_columns(run: Run) -> dict[str, np.ndarray]:
    """The columns that only some lessons have come last."""
    trajectory, columns = run.trajectory, run.trajectory.columns()
    if trajectory.method.schedule.varies:
        columns["learning_rate" if "lr" in columns else "lr"] = trajectory.rates
    if (held_out := validation_losses(run)) is not None:
        columns["validation_loss"] = held_out
    return columns


def write_csv(run: Run, file: TextIO, *, brief: bool = False) -> None:
    """If `brief`, a large run leaves out its parameters and their gradients."""
    columns, size = step_columns(run), run.objective.size
    if brief and size > MANY_PARAMETERS and size * run.trajectory.steps > MANY_VALUES:
        columns = {name: columns[name] for name in ("step", "loss", "lr", "validation_loss") if name in columns}
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*(column.tolist() for column in columns.values()), strict=True))


def write_race_csv(run: Run, race: RacePlan, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["contender", "optimizer", "lr", *run.trajectory.columns()])
    for number, trial in enumerate(race.trials, 1):
        own = (number, trial.trajectory.method.optimiser.name, trial.trajectory.lr)
        columns = (column.tolist() for column in trial.trajectory.whole.columns().values())
        writer.writerows((*own, *row) for row in zip(*columns, strict=True))


def write_json(run: Run, file: TextIO) -> None:
    trajectory, optimum = run.trajectory, run.objective.optimum
    rows = zip(trajectory.params.tolist(), trajectory.losses.tolist(), trajectory.gradients.tolist(), strict=True)
    held_out = validation_losses(run)
    scaled = run.objective if isinstance(run.objective, Fit) else None
    trace = {
        "rows": run.objective.rows,
        "names": run.objective.names,
        "scale": scaled and scaled.scaling.name,
        "y_scale": scaled and scaled.y_scaling.name,
        "lr": trajectory.lr,
        "max_stable_lr": trajectory.max_stable_lr,
        "stop": trajectory.stop,
        "outcome": run.outcome,
        "steps": [
            {
                "step": step,
                "params": params,
                "loss": loss,
                "gradient": gradient,
                "lr": float(trajectory.rates[step]),
                "epoch": step // trajectory.method.steps_per_epoch if run.objective.rows else None,
                "validation_loss": None if held_out is None else float(held_out[step]),
            }
            for step, (params, loss, gradient) in enumerate(rows)
        ],
        "optimum": {"params": optimum.params.tolist(), "loss": optimum.loss} if optimum.exists else None,
        "accuracy": run.explainer.accuracy(trajectory.params[-1]),
        "fit": run.explainer.record(trajectory.params[-1]),
        "best_fit": run.explainer.record(optimum.params) if optimum.exists else None,
    }
    file.write(json.dumps(trace, allow_nan=False) + "\n")
