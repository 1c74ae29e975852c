"""Picking x and y out of a file or a DataFrame."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gdcore.cells import DecimalMark, column_classes, column_numbers, looks_numeric
from gdcore.dataset import Dataset
from gdcore.errors import InputError, unknown
from gdcore.table import read_table

if TYPE_CHECKING:
    import pandas as pd

Column = str | int


def load(
    source: "str | PathLike[str] | pd.DataFrame",
    x: Column | Sequence[Column] | None = None,
    y: Column | None = None,
    *,
    sheet: str | None = None,
    missing: Sequence[str | float] = (),
    decimal: DecimalMark | None = None,
    classes: bool = False,
) -> Dataset:
    """Columns go by name or 1-based number, and can be left out where just two hold numbers.

    Rows that lack a value in a chosen column are left out, and counted in `rows_left_out`. With
    `classes`, y may hold two words, such as yes and no.
    """
    table = read_table(Path(source), sheet) if isinstance(source, str | PathLike) else source
    names = [str(name) for name in table.columns]
    wanted = [x] if isinstance(x, str | int) else list(x or ())
    inputs = [_position(column, names) for column in wanted]
    targets = [] if y is None else [_position(y, names)]
    if not inputs or not targets:
        numeric = [
            i for i in range(len(names)) if _mostly_numeric(table.iloc[:, i]) or (classes and len(names) == 2)
        ]
        free = [i for i in numeric if i not in inputs + targets]
        if len(numeric) < 2:
            raise InputError(f"A line needs two columns of numbers, and the table has {len(numeric)}.")
        if len(free) != (not inputs) + (not targets):
            choices = ", ".join(repr(names[i]) for i in numeric)
            raise InputError(f"Choose the columns with --x and --y. These hold numbers: {choices}.")
        inputs, targets = inputs or free[:1], targets or free[-1:]
    if len(inputs) > 2:
        raise InputError(f"x can be one or two columns, not {len(inputs)}.")
    if len({*inputs, *targets}) <= len(inputs):
        raise InputError("The same column is chosen twice. x and y must be different columns.")
    xs = np.column_stack([column_numbers(table.iloc[:, i], missing, decimal) for i in inputs])
    target, words = table.iloc[:, targets[0]], None
    if classes and not _mostly_numeric(target):
        ys, words = column_classes(target, missing)
    else:
        ys = column_numbers(target, missing, decimal)
    headed = any(name != f"column {i + 1}" for i, name in enumerate(names))
    data = (
        Dataset.of(xs, ys, tuple(names[i] for i in inputs), names[targets[0]])
        if headed
        else Dataset.of(xs, ys)
    )
    return replace(data, classes=words)


def _position(column: Column, names: list[str]) -> int:
    def folded(name: str) -> str:
        return " ".join(name.split()).casefold()

    if isinstance(column, str):
        matches = [i for i, name in enumerate(names) if name == column]
        matches = matches or [i for i, name in enumerate(names) if folded(name) == folded(column)]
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


def _mostly_numeric(column: "pd.Series") -> bool:
    cells = [cell for cell in column.head(500) if str(cell).strip()]
    return 2 * sum(map(looks_numeric, cells)) > len(cells)
