"""From a file or a DataFrame to a dataset."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gdcore.data.assembling import assembled, assembled_like
from gdcore.data.cells import DecimalMark, Markers, looks_numeric
from gdcore.data.choosing import Choice, choose, informative, is_identifier
from gdcore.data.dataset import Dataset, check_width, default_names
from gdcore.data.rows import data_columns, unsaved_formulas
from gdcore.data.sources import file_table, frame_table
from gdcore.data.table import Table
from gdcore.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

_ASSUMED = "The file is not Unicode, so it was read as Western European (cp1252). If {}, name its --encoding."


class ReadingNotice(UserWarning):
    """Something that `load` left out or decided."""


def load(
    source: "str | PathLike[str] | pd.DataFrame",
    x: Choice | Sequence[Choice] | None = None,
    y: Choice | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: str | float | Markers | None = None,
    decimal: DecimalMark | None = None,
    skip_rows: int | Iterable[int] | None = None,
    classes: bool = False,
    like: Dataset | None = None,
    quiet: bool = False,
) -> Dataset:
    """Columns go by name or 1-based number, and can be left out where just two hold numbers.

    x can be "all", or name columns of a few words. With `classes`, y may hold words, such as yes and no.
    `like` is a dataset that was loaded before: these are more rows for it, from the same columns.
    What was left out or decided is in the result's `notices`. Unless `quiet`, each is a `ReadingNotice` too.
    """
    if decimal not in (None, "point", "comma"):
        raise unknown("decimal mark", decimal, ["point", "comma"])
    skipped = _row_numbers(skip_rows)
    if like and like.columns_read:
        x, y = like.columns_read[:-1], like.columns_read[-1]
    if isinstance(source, str | PathLike):
        table = file_table(Path(source).expanduser(), sheet, encoding, skipped)
        if not any(looks_numeric(cell) for row in table.sample for cell in row) and not (classes and table.sample):
            raise (
                unsaved_formulas(str(source))
                if table.unsaved
                else InputError(f"{source} has no rows with numbers in them.")
            )
    else:
        table = frame_table(source, skipped)
    markers = [missing] if isinstance(missing, str | float | int) else list(() if missing is None else missing)
    try:
        data = _dataset(table, x, y, markers, decimal, classes, like)
    except InputError as error:
        asked = f"{x}{y}"
        if table.assumed_encoding and not f"{error}{asked}".replace("…", "").isascii():
            raise InputError(f"{error} {_ASSUMED.format('that is wrong')}") from None
        raise
    names = (*data.x_names, data.y_name) if table.header.names else ()
    garbled = [word for word in (*names, *(data.classes or ())) if not word.isascii()]
    if table.assumed_encoding and garbled:
        data = replace(data, notes=(_ASSUMED.format(f"{garbled[0]!r} looks wrong"), *data.notes))
    for notice in [] if quiet else data.notices:
        warnings.warn(notice, ReadingNotice, stacklevel=2)
    return data


def _row_numbers(skip_rows: int | Iterable[int] | None) -> frozenset[int]:
    numbers: list = [] if skip_rows is None else list(skip_rows) if np.iterable(skip_rows) else [skip_rows]
    if not all(isinstance(number, Integral) and int(number) >= 1 for number in numbers):
        raise InputError("skip_rows takes the numbers of rows, counted from 1, as in [2, 7].")
    return frozenset(map(int, numbers))


def _dataset(
    table: Table,
    x: Choice | Sequence[Choice] | None,
    y: Choice | None,
    missing: Markers,
    decimal: DecimalMark | None,
    classes: bool,
    like: Dataset | None,
) -> Dataset:
    chosen = choose(table, x, y, classes=classes)
    marks = (decimal, decimal) if decimal else table.usual_marks
    (*read, target), row_notes = data_columns(table, [*chosen.inputs, chosen.target], marks)
    inputs = dict(zip(chosen.inputs, read, strict=True))
    if classes and table.is_boolean(chosen.target) and not isinstance(target.cells, list):
        target = replace(target, cells=["" if np.isnan(cell) else bool(cell) for cell in target.cells])
    if like:
        more = assembled_like(like, read, target, missing=missing, marks=marks)
        return replace(more, notes=(*table.notes, *table.header.notes, *row_notes))
    column_notes: list[str] = []
    if chosen.everything:
        inputs, column_notes = informative(table, inputs, missing, marks)
        check_width(len(inputs))
    data = assembled(
        [replace(column, name=chosen.names.get(i, column.name)) for i, column in inputs.items()],
        replace(target, name=chosen.names.get(chosen.target, target.name)),
        classes=classes,
        missing=missing,
        marks=marks,
        may_end_in_summary=True,
    )
    if not table.header.names:
        data = data.labelled(default_names(len(inputs)), "y")
    notes = (*table.notes, *table.header.notes, *chosen.notes, *column_notes, *row_notes, *data.notes)
    named = table.header.names and len(set(table.names)) == len(table.names)
    read_as = tuple(table.names[i] if named else i + 1 for i in (*inputs, chosen.target))
    taken = ((x, data.x_names[0], data.x[:, 0]), (y, data.y_name, data.y))
    identifier = next((name for asked, name, values in taken if asked is None and is_identifier(name, values)), None)
    if identifier:
        notes = (*notes, f"Took the column {identifier!r}, which seems to hold identifiers: no other holds numbers.")
    return replace(data, notes=notes, columns_read=read_as, unnamed_identifier=identifier)
