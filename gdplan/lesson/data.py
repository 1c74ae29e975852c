"""The rows that a lesson names."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import gdcore
from gdcore import Dataset, InputError
from gdcore.data.assembling import of_points
from gdcore.data.dataset import default_names
from gdcore.data.holding_out import Validation
from gdcore.data.samples import SHAPES, sample
from gdplan.assets import samples
from gdplan.language import notation
from gdplan.lesson.setting_types import Generate
from gdplan.lesson.settings import Lesson

if TYPE_CHECKING:
    import pandas as pd


def data_file(lesson: Lesson) -> Path | None:
    return None if lesson.data is None else samples().get(lesson.data, Path(lesson.data))


def dataset_of(lesson: Lesson) -> Dataset:
    if file := data_file(lesson):
        return read_as(lesson, file).labelled(lesson.x_label, lesson.y_label)
    if recipe := lesson.generate:
        data = _generated(recipe, lesson.seed).labelled(lesson.x_label, lesson.y_label)
    else:
        data = of_points(lesson.points or (), lesson.x_label, lesson.y_label, classes=lesson.allows_classes)
    return _named_by_symbols(data, lesson) if lesson.symbols else data


def _named_by_symbols(data: Dataset, lesson: Lesson) -> Dataset:
    """Columns that nobody has named go by their letters."""
    symbols, x_names = notation.of(lesson), None
    if not lesson.x_label and list(data.x_names) == list(default_names(data.columns)):
        x_names = [symbols.of_term("x", column, data.columns).text for column in range(data.columns)]
    return data.labelled(x_names, symbols.symbol("y").text if not lesson.y_label and data.y_name == "y" else None)


def loss_for(lesson: Lesson, data: Dataset) -> str:
    """For `auto`, y is classes where it is words, has two values, or was generated as classes."""
    if lesson.loss != "auto":
        return lesson.loss
    shape = SHAPES.get(lesson.generate.shape) if lesson.generate else None
    if data.classes or (shape and shape.classes) or len(np.unique(data.y)) == 2 < data.rows:
        return "logistic"
    return "half-mse" if lesson.notation == "ng" else "mse"


def refuse_unnamed_identifier(data: Dataset) -> None:
    if name := data.unnamed_identifier:
        raise InputError(
            f"The column {name!r} seems to hold identifiers, which the lecture would show beside each one's values. "
            "To use it even so, name the columns with --x and --y."
        )


def _generated(recipe: Generate, seed: int) -> Dataset:
    if recipe.slope is None:
        return sample(recipe.shape, recipe.rows, recipe.noise, seed)
    noise = 1.0 if recipe.noise is None else recipe.noise
    return Dataset.generated(recipe.slope, recipe.intercept, noise, recipe.rows or 30, recipe.x, seed)


def datasets_of(lesson: Lesson) -> tuple[Dataset, Validation]:
    """With what to validate on."""
    if not isinstance(lesson.validation, str):
        return dataset_of(lesson), lesson.validation
    file, second = data_file(lesson), Path(lesson.validation)
    assert file
    data = read_as(lesson, file)
    # Row numbers belong to the first file, and so does a sheet's name unless both are workbooks.
    own = {"skip_rows": None, "sheet": lesson.sheet if second.suffix == file.suffix else None}
    try:
        held_out = read_as(lesson.model_copy(update=own), second, like=data)
    except InputError as error:
        raise InputError(f"In the validation file {second.name}: {error}") from None
    notes = (f"In {second.name}: {note}" for note in replace(held_out, classes=None).notices)
    return replace(data, notes=(*data.notes, *notes)).labelled(lesson.x_label, lesson.y_label), held_out


def read_as(lesson: Lesson, source: "Path | pd.DataFrame", like: Dataset | None = None) -> Dataset:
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
        classes=lesson.allows_classes,
        like=like,
        quiet=True,
    )
