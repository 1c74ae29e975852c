"""Picking x and y out of a file or a DataFrame."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gdcore.arrays import Array
from gdcore.data.cells import (
    DecimalMark,
    column_classes,
    column_numbers,
    column_words,
    is_missing,
    is_words,
    looks_numeric,
    marks_shown,
)
from gdcore.data.dataset import Dataset, Indicator, check_width, default_names
from gdcore.data.table import Table, frame_table, read_table
from gdcore.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

Choice = str | int


def load(
    source: "str | PathLike[str] | pd.DataFrame",
    x: Choice | Sequence[Choice] | None = None,
    y: Choice | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: str | float | Sequence[str | float] = (),
    decimal: DecimalMark | None = None,
    classes: bool = False,
) -> Dataset:
    """Columns go by name or 1-based number, and can be left out where just two hold numbers.

    Rows that lack a value in a chosen column are left out, and counted in `rows_left_out`. With
    `classes`, y may hold two words, such as yes and no.
    """
    table = read_table(Path(source), sheet, encoding) if isinstance(source, str | PathLike) else frame_table(source)
    names, missing = table.names, [missing] if isinstance(missing, str | float | int) else missing
    wanted = [x] if isinstance(x, str | int) else list(x or ())
    check_width(len(wanted))
    targets = [] if y is None else [_position(y, names)]
    everything = len(wanted) == 1 and str(wanted[0]).casefold() == "all" and wanted[0] not in names
    if everything and not targets:
        raise InputError("With --x all, name the column to predict with --y.")
    inputs = [i for i in range(len(names)) if i not in targets] if everything else [_position(c, names) for c in wanted]
    if not inputs or not targets:
        numeric = [i for i in range(len(names)) if _mostly_numeric(table.glimpse(i)) or (classes and len(names) == 2)]
        free = [i for i in numeric if i not in inputs + targets]
        if len(numeric) < 2:
            text = next((i for i in range(len(names)) if i not in numeric and table.glimpse(i)), None)
            example = (
                ""
                if text is None
                else f" Column {names[text]!r} holds text, such as {str(table.glimpse(text)[0])[:40]!r}."
            )
            raise InputError(f"A line needs two columns of numbers, and the table has {len(numeric)}.{example}")
        if len(free) != (not inputs) + (not targets):
            choices = ", ".join(repr(names[i]) for i in numeric)
            raise InputError(f"Choose the columns with --x and --y. These hold numbers: {choices}.")
        inputs, targets = inputs or free[:1], targets or free[-1:]
    if len({*inputs, *targets}) <= len(inputs):
        raise InputError("The same column is chosen twice. x and y must be different columns.")
    (*columns, target), notes = table.columns(inputs + targets)
    marks = (decimal, decimal) if decimal else _usual_marks(table)
    numeric_x: dict[int, Array | None] = {}
    for i, column in zip(inputs, columns, strict=True):
        cells = [cell for cell in column.cells[:1000] if not is_missing(cell)]
        if everything and cells and not _mostly_numeric(cells):
            notes.append(f"Passed over the column {column.name!r}, which holds text.")
        elif not everything and is_words(column):
            numeric_x[i] = None
        else:
            values = column_numbers(column, missing, *marks)
            if everything and (reason := uninformative(values, named=not table.header or bool(table.header[i]))):
                notes.append(f"Left out the column {column.name!r}, which {reason}.")
            else:
                numeric_x[i] = values
    if not numeric_x:
        raise InputError("No other column holds numbers that vary. Name a column with --x.")
    if classes and not _mostly_numeric(table.glimpse(targets[0])):
        ys, words = column_classes(target, missing)
    else:
        ys, words = column_numbers(target, missing, *marks), None
    both = np.column_stack([*(values for values in numeric_x.values() if values is not None), ys])
    if (
        len(both) > 4
        and both.shape[1] > 1
        and both[-1].all()
        and np.allclose(np.nansum(both[:-1], axis=0), both[-1], rtol=1e-9, atol=0)
    ):
        raise InputError(
            f"Row {target.rows[-1]} is the sum of the rows above it. Delete it, or move it up if it is data."
        )
    complete = ~np.isnan(both).any(axis=1)
    xs: list[Array] = []
    x_names: list[str] = []
    indicators: list[Indicator] = []
    labels = [names[i] for i in numeric_x] if table.header else default_names(len(numeric_x))
    for (i, read), label in zip(numeric_x.items(), labels, strict=True):
        if read is not None:
            xs.append(read)
            x_names.append(label)
            continue
        codes, found = column_words(columns[inputs.index(i)], missing, complete)
        for code, word in enumerate(found[1:], 1):
            indicators.append(Indicator(len(xs), label, word, found[0]))
            xs.append(np.where(np.isnan(codes), np.nan, codes == code))
            x_names.append(indicators[-1].name)
        notes.append(f"{label!r} holds words, so each but {found[0]!r} becomes a column of 0 and 1.")
    data = Dataset.of(np.column_stack(xs), ys, tuple(x_names), target.name if table.header else "y")
    return replace(data, classes=words, notes=(*table.notes, *notes), indicators=tuple(indicators))


def uninformative(values: Array, *, named: bool) -> str:
    present = values[~np.isnan(values)]
    if not len(present):
        return "is empty"
    if np.ptp(present) == 0:
        return f"is {present[0]:g} in every row"
    if (present[0] in (0, 1) and (np.diff(present) == 1).all()) or (not named and (present % 1 == 0).all()):
        return "numbers the rows"
    return ""


def _usual_marks(table: Table) -> tuple[DecimalMark | None, DecimalMark | None]:
    """What the rest of the file says about a column such as 1.200, and about one such as 1,200."""
    shown = marks_shown(cell for row in table.sample for cell in row)
    continental = table.separator != "," and ("comma" in shown or (table.separator == ";" and not shown))
    only = shown.pop() if len(shown) == 1 else None
    return None if continental else "point", only


def _position(column: Choice, names: list[str]) -> int:
    def folded(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()

    if isinstance(column, str) or column > len(names):  # a year can be a name
        column = str(column)
        matches = [i for i, name in enumerate(names) if name == column]
        matches = matches or [i for i, name in enumerate(names) if folded(name) == folded(column)]
        without_units = (re.sub(r"\s*[(\[].*[)\]]$", "", name) for name in names)
        matches = matches or [i for i, name in enumerate(without_units) if folded(name) == folded(column)]
        if len(matches) > 1:
            numbers = " and ".join(str(i + 1) for i in matches)
            raise InputError(f"Columns {numbers} are all called {column!r}. Choose one by its number.")
        if matches:
            return matches[0]
        if not column.strip().isdecimal():
            raise unknown("column", column, names)
    if not 1 <= int(column) <= len(names):
        raise InputError(f"There is no column {column}: the columns are numbered 1 to {len(names)}.")
    return int(column) - 1


def _mostly_numeric(cells: list[object]) -> bool:
    return 2 * sum(map(looks_numeric, cells)) > len(cells)
