"""The rows that a lesson names."""

from pathlib import Path

import numpy as np

import gdcore
from gdcore import Dataset, InputError
from gdplan.assets import samples
from gdplan.lesson.settings import Lesson


def data_file(lesson: Lesson) -> Path | None:
    return None if lesson.data is None else samples().get(lesson.data, Path(lesson.data))


def dataset_of(lesson: Lesson) -> Dataset:
    if file := data_file(lesson):
        missing, classes = lesson.missing or (), lesson.loss == "logistic"
        data = gdcore.load(
            file,
            lesson.x,
            lesson.y,
            sheet=lesson.sheet,
            encoding=lesson.encoding,
            missing=missing,
            decimal=lesson.decimal,
            classes=classes,
        )
    elif recipe := lesson.generate:
        data = Dataset.generated(recipe.slope, recipe.intercept, recipe.noise, recipe.rows, recipe.x, lesson.seed)
    else:
        if len({len(point) for point in lesson.points or ()}) != 1:
            raise InputError("Each of the points needs the same count of numbers: [x, y] or [x1, x2, …, y].")
        points = np.array(lesson.points)
        data = Dataset.of(points[:, :-1], points[:, -1])
    return data.labelled(lesson.x_label, lesson.y_label)
