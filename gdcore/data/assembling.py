"""From columns of cells to a dataset, and from a dataset back to rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdcore.arrays import Array, frozen
from gdcore.data.cells import Column, DecimalMark, Markers, column_numbers, markers_of, mostly_numeric, plain_numbers
from gdcore.data.dataset import LARGEST, Dataset, Indicator, check_width, default_names, notes_on_words
from gdcore.data.summaries import check_last_row
from gdcore.data.words import column_classes, column_kinds, has_word, holds_words, places_among
from gdcore.errors import InputError

Point = Sequence[float | str]


def assembled(
    inputs: Sequence[Column],
    target: Column,
    *,
    classes: bool,
    missing: Markers = (),
    marks: tuple[DecimalMark | None, DecimalMark | None] = ("point", None),
    may_end_in_summary: bool = False,
) -> Dataset:
    """An input of words becomes a 0/1 column for each word but the first."""
    numbers = {
        i: column_numbers(each, missing, *marks) for i, each in enumerate(inputs) if not holds_words(each, missing)
    }
    words = None
    if classes and isinstance(target.cells, list) and not mostly_numeric(target.cells[:1000]):
        y, words = column_classes(target, missing)
    else:
        y = _numbers_to_predict(target, missing, marks)
    if may_end_in_summary and len(y):
        check_last_row([*numbers.values(), y], int(target.rows[-1]))
    complete = ~np.isnan(y)
    for i, column in enumerate(inputs):
        complete &= ~np.isnan(numbers[i]) if i in numbers else has_word(column, missing)
    if complete.sum() < 2:
        empty = [inputs[i].name for i, values in numbers.items() if np.isnan(values).all()]
        empty += [target.name] if np.isnan(y).all() else []
        cause = f" Column {empty[0]!r} has no values." if empty and len(y) else ""
        raise InputError(f"A line needs at least 2 complete rows, and the data has {complete.sum()}.{cause}")
    xs: list[Array] = []
    names: list[str] = []
    indicators: list[Indicator] = []
    for i, column in enumerate(inputs):
        if i in numbers:
            xs.append(numbers[i])
            names.append(column.name)
            continue
        places, kinds = column_kinds(column, missing, complete)
        for place, word in enumerate(kinds[1:], 1):
            indicators.append(Indicator(len(xs), column.name, word, baseline=kinds[0]))
            xs.append(np.where(complete, places == place, np.nan))
            names.append(indicators[-1].name)
        check_width(len(xs))
    data = Dataset.of(np.column_stack(xs), y, tuple(names), target.name)
    left_out, notes = tuple(target.rows[~complete].tolist()), tuple(notes_on_words(indicators))
    return replace(data, rows_left_out=left_out, classes=words, indicators=tuple(indicators), notes=notes)


def _numbers_to_predict(
    target: Column, missing: Markers, marks: tuple[DecimalMark | None, DecimalMark | None]
) -> Array:
    if holds_words(target, missing):
        word = next(cell for cell in target.cells if str(cell).strip().casefold() not in markers_of(missing))
        raise target.error(word, "is not a number, and the column has none. To predict classes, add --loss logistic.")
    return column_numbers(target, missing, *marks)


def assembled_like(
    like: Dataset,
    inputs: Sequence[Column],
    target: Column,
    *,
    missing: Markers,
    marks: tuple[DecimalMark | None, DecimalMark | None],
) -> Dataset:
    """More rows for a dataset: its words mean what they meant there, and a column need not vary."""
    xs: list[Array] = []
    for column in inputs:
        first = next((each for each in like.indicators if each.position == len(xs)), None)
        if first is None:
            xs.append(column_numbers(column, missing, *marks))
            continue
        words = [first.baseline, *(each.word for each in like.indicators if each.column == first.column)]
        places = places_among(column, words, missing)
        xs += [np.where(np.isnan(places), np.nan, places == place) for place in range(1, len(words))]
    y = places_among(target, like.classes, missing) if like.classes else column_numbers(target, missing, *marks)
    table = np.column_stack([*xs, y])
    if len(y):
        check_last_row(list(table.T), int(target.rows[-1]))
    incomplete = np.isnan(table).any(axis=1)
    rows, left_out = table[~incomplete], tuple(target.rows[incomplete].tolist())
    if not len(rows) or np.abs(rows).max() > LARGEST:
        raise InputError("It has numbers past 1e50." if len(rows) else "It has no complete row.")
    return replace(like, x=frozen(rows[:, :-1]), y=frozen(rows[:, -1]), rows_left_out=left_out, notes=())


def of_points(points: Sequence[Point], x_names: Sequence[str] | None, y_name: str | None, *, classes: bool) -> Dataset:
    """Rows of x values and then y, which may be words as a file's may."""
    if len({len(point) for point in points}) != 1:
        raise InputError("Each of the points needs the same count of values: [x, y] or [x1, x2, …, y].")
    count = len(points[0]) - 1
    names = [*(x_names if x_names and len(x_names) == count else default_names(count)), y_name or "y"]
    rows = np.arange(1, len(points) + 1)
    columns = []
    for name, cells in zip(names, zip(*points, strict=True), strict=True):
        numbers = plain_numbers(cells)
        columns.append(Column(name, list(cells) if numbers is None else numbers, rows))
    data = assembled(columns[:-1], columns[-1], classes=classes)
    return data if x_names and len(x_names) == count else data.labelled(x_names)


def as_points(data: Dataset) -> tuple[list[list[float | str]], list[str]]:
    """The rows with their words back in place, and the names of their x columns."""
    columns: list[np.ndarray] = []
    names: list[str] = []
    indicators = {each.position: each for each in data.indicators}
    for position, (name, values) in enumerate(zip(data.x_names, data.x.T, strict=True)):
        indicator, previous = indicators.get(position), indicators.get(position - 1)
        if indicator is None:
            columns.append(values.astype(object))
            names.append(name)
            continue
        if previous is None or previous.column != indicator.column:
            columns.append(np.full(data.rows, indicator.baseline, dtype=object))
            names.append(indicator.column)
        columns[-1][values == 1] = indicator.word
    y = np.array(data.classes, dtype=object)[data.y.astype(int)] if data.classes else data.y.astype(object)
    return np.column_stack([*columns, y]).tolist(), names
