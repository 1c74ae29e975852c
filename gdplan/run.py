"""A lesson worked out: its data, its descent and what happened."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

import gdcore
from gdcore import Dataset, InputError, LineFit, Outcome, Trajectory
from gdcore.automatic import automatic_lr, random_start
from gdplan.assets import samples
from gdplan.lesson import Lesson


@dataclass(frozen=True, eq=False)
class Run:
    lesson: Lesson
    fit: LineFit
    trajectory: Trajectory

    @classmethod
    def of(cls, lesson: Lesson) -> "Run":
        fit = LineFit(_dataset(lesson), lesson.loss, lesson.scale, lesson.intercept, lesson.huber_delta)
        start = random_start(fit, lesson.seed) if isinstance(lesson.start, str) else lesson.start
        return cls(lesson, fit, gdcore.descend(fit, lesson.lr, start, lesson.steps, lesson.tolerance))

    @cached_property
    def outcome(self) -> Outcome:
        return gdcore.outcome_of(self.trajectory)

    @property
    def parameter_names(self) -> tuple[str, str]:
        """As column headings; the same in every notation, so that programs can rely on them."""
        return ("w", "b") if self.fit.data.columns == 1 else ("w1", "w2")

    @property
    def good_lr(self) -> float:
        return automatic_lr(self.fit, self.trajectory.params[0])

    @cached_property
    def reference(self) -> Trajectory:
        """The descent from the same start at the automatic rate: what the camera is aimed by."""
        return gdcore.descend(self.fit, start=self.trajectory.params[0], steps=200)

    @property
    def resolved(self) -> Lesson:
        """The lesson with every choice written out."""
        trajectory = self.trajectory
        chosen = {
            "scale": self.fit.scaling.name,
            "lr": trajectory.lr,
            "start": tuple(trajectory.params[0].tolist()),
            "steps": trajectory.budget,
            "tolerance": trajectory.tolerance,
        }
        return self.lesson.model_copy(update=chosen)


def data_file(lesson: Lesson) -> Path | None:
    return None if lesson.data is None else samples().get(lesson.data, Path(lesson.data))


def _dataset(lesson: Lesson) -> Dataset:
    if file := data_file(lesson):
        data = gdcore.load(
            file, lesson.x, lesson.y, sheet=lesson.sheet, missing=lesson.missing or (), decimal=lesson.decimal
        )
    elif recipe := lesson.generate:
        data = Dataset.generated(
            recipe.slope, recipe.intercept, recipe.noise, recipe.rows, recipe.x, lesson.seed
        )
    else:
        if len({len(point) for point in lesson.points or ()}) != 1:
            raise InputError("Each of the points needs the same count of numbers: [x, y] or [x1, x2, y].")
        points = np.array(lesson.points)
        data = Dataset.of(points[:, :-1], points[:, -1])
    if lesson.x_label and len(lesson.x_label) != data.columns:
        raise InputError(f"x_label needs one name for each x column, and there are {data.columns}.")
    return replace(data, x_names=tuple(lesson.x_label or data.x_names), y_name=lesson.y_label or data.y_name)
