"""The rows that a lesson names."""

from pathlib import Path
from typing import TYPE_CHECKING

import gdcore
from gdcore import Dataset
from gdcore.data.assembling import of_points
from gdcore.data.samples import sample
from gdplan.assets import samples
from gdplan.lesson.setting_types import Generate
from gdplan.lesson.settings import Lesson

if TYPE_CHECKING:
    import pandas as pd


def data_file(lesson: Lesson) -> Path | None:
    return None if lesson.data is None else samples().get(lesson.data, Path(lesson.data))


def dataset_of(lesson: Lesson) -> Dataset:
    if file := data_file(lesson):
        data = read_as(lesson, file)
    elif recipe := lesson.generate:
        data = _generated(recipe, lesson.seed)
    else:
        return of_points(lesson.points or (), lesson.x_label, lesson.y_label, classes=lesson.loss == "logistic")
    return data.labelled(lesson.x_label, lesson.y_label)


def _generated(recipe: Generate, seed: int) -> Dataset:
    if recipe.slope is None:
        return sample(recipe.shape, recipe.rows, recipe.noise, seed)
    noise = 1.0 if recipe.noise is None else recipe.noise
    return Dataset.generated(recipe.slope, recipe.intercept, noise, recipe.rows or 30, recipe.x, seed)


def read_as(lesson: Lesson, source: "Path | pd.DataFrame") -> Dataset:
    """With the lesson's columns and rules. The notices are the caller's to pass on."""
    return gdcore.load(
        source,
        lesson.x,
        lesson.y,
        sheet=lesson.sheet,
        encoding=lesson.encoding,
        missing=lesson.missing,
        decimal=lesson.decimal,
        skip_rows=lesson.skip_rows,
        classes=lesson.loss == "logistic",
        quiet=True,
    )
