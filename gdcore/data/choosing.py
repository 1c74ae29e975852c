"""Which columns are x and y."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np

from gdcore.arrays import Array
from gdcore.data.cells import Column, DecimalMark, Markers, column_numbers, is_missing, looks_numeric, mostly_numeric
from gdcore.data.dataset import MAX_COLUMNS, check_width
from gdcore.data.table import Table
from gdcore.errors import MOST_LISTED, InputError, listed, unknown

Choice = str | int


@dataclass
class Chosen:
    inputs: list[int] = field(default_factory=list)
    target: int = -1
    everything: bool = False  # whether x is "all", so that some of the inputs may yet be left out
    names: dict[int, str] = field(default_factory=dict)  # where a column was asked for by another of its names
    notes: list[str] = field(default_factory=list)


def choose(table: Table, x: Choice | Sequence[Choice] | None, y: Choice | None, *, classes: bool) -> Chosen:
    wanted = [] if x is None else list(x) if np.iterable(x) and not isinstance(x, str) else [x]
    check_width(len(wanted))
    chosen = Chosen()
    chosen.everything = len(wanted) == 1 and _folded(str(wanted[0])) == "all" and wanted[0] not in table.names
    targets = [] if y is None else [_position(y, table, chosen)]
    inputs = [] if chosen.everything else [_position(column, table, chosen) for column in wanted]
    if not targets or not (inputs or chosen.everything):
        numeric = _candidates(table, classes=classes, taken=inputs + targets)
        free = [i for i in numeric if i not in inputs + targets]
        if len(free) != [inputs, targets].count([]):
            task = "Choose the column to predict with --y" if wanted else "Choose the columns with --x and --y"
            raise InputError(f"{task}. These hold numbers: {listed(repr(table.names[i]) for i in numeric)}.")
        inputs, targets = inputs or free[:1], targets or free[-1:]
    if chosen.everything:
        inputs = _all_but(targets[0], table, chosen.notes)
    if len({*inputs, *targets}) <= len(inputs):
        raise InputError("The same column is chosen twice. x and y must be different columns.")
    chosen.inputs, chosen.target = inputs, targets[0]
    return chosen


def informative(
    table: Table, columns: dict[int, Column], missing: Markers, marks: tuple[DecimalMark | None, DecimalMark | None]
) -> tuple[dict[int, Column], list[str]]:
    """Those that x = "all" takes, read as numbers, and a note on each of the others."""
    kept, reasons = {}, {}
    for position, column in columns.items():
        if (
            isinstance(column.cells, list)
            and not mostly_numeric(column.cells)
            and not all(map(is_missing, column.cells))
        ):
            reasons[position] = "holds text"
            continue
        values = column_numbers(column, missing, *marks)
        kept[position] = Column(column.name, values, column.rows)
        if reason := _uninformative(values, unnamed=_is_unnamed(table, position)):
            reasons[position] = reason
        elif is_identifier(column.name, values):
            reasons[position] = "holds identifiers; name it with --x to use it"
    if reasons.keys() >= columns.keys():  # days 1, 2, 3 with nothing beside them are x after all
        counting = [i for i, reason in reasons.items() if reason == _INDEX and not _is_unnamed(table, i)]
        if not counting:
            raise InputError("No other column holds measurements that vary. Name a column with --x.")
        del reasons[counting[-1]]
    notes = [f"Left out the column {columns[i].name!r}, which {reason}." for i, reason in reasons.items()]
    return {i: column for i, column in kept.items() if i not in reasons}, notes


_INDEX = "numbers the rows"
_IDENTIFIER = re.compile(
    r"\b(id|[su]id|matric|matricule|matriculation|matrikel\w*)\b(?! (score|mark|grade|result)s?\b)"
    r"|\b(student|pupil|candidate|patient|participant|employee|customer|user|roll|reg|registration|enroll?ment|exam|seat)"
    r" ?(id|no|nr|num|number|nummer|code)$"
    r"|^(student|candidate|no|nr)$"
)


def is_identifier(name: str, values: Array) -> bool:
    """A student's number predicts nothing, and the lecture would show it beside that student's marks."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("#", " no "))
    present = values[~np.isnan(values)]
    return (
        bool(_IDENTIFIER.search(" ".join(re.findall(r"[^\W_]+", _folded(spaced)))))
        and bool((present == present.round()).all())
        and len(np.unique(present)) > 2  # a 0/1 column called `student` is a measurement
    )


def _uninformative(values: Array, *, unnamed: bool) -> str:
    present = values[~np.isnan(values)]
    if not len(present):
        return "is empty"
    if unnamed and 2 * len(present) < len(values):
        return "has no name and is mostly empty"
    if present.min() == present.max():
        return f"is {present[0]:g} in every row"
    counts_up = present[0] in (0, 1) and len(present) > 2 and (present == present[0] + np.arange(len(present))).all()
    is_index = unnamed and (present == present.round()).all() and len(np.unique(present)) == len(present)
    return _INDEX if counts_up or is_index else ""


def _is_unnamed(table: Table, position: int) -> bool:
    return bool(table.header.names) and not table.header.names[position]


def _all_but(target: int, table: Table, notes: list[str]) -> list[int]:
    """Columns that start out empty are taken for now: they may have numbers further down."""
    others = [i for i in range(table.width) if i != target]
    if len(others) > MAX_COLUMNS + 1:  # known from the first rows, before a huge file is read
        varying = sum(len(set(cells := table.glimpse(i)[:20])) > 1 and mostly_numeric(cells) for i in others)
        if varying > MAX_COLUMNS + 1:
            check_width(varying)
    texts = [i for i in others if table.glimpse(i) and not table.is_numeric(i)]
    if texts:
        names = listed(repr(table.names[i]) for i in texts)
        notes.append(
            f"Passed over the text {'column' if len(texts) == 1 else 'columns'} {names}. "
            "A column of a few words can be named with --x."
        )
    return [i for i in others if i not in texts]


def _candidates(table: Table, *, classes: bool, taken: list[int]) -> list[int]:
    """The columns that x or y could be, where they are not named."""
    if classes and table.width == 2:
        return [0, 1]
    # A few figures beside the table are no column of it.
    columns = [
        i for i in range(table.width) if not _is_unnamed(table, i) or 2 * len(table.glimpse(i)) > len(table.sample)
    ]
    numeric = [i for i in columns if table.is_numeric(i)]
    if len({*numeric, *taken}) < 2:  # reading a column with some numbers in it will name the cell that is none
        numeric = [i for i in columns if i in numeric or any(map(looks_numeric, table.glimpse(i)))]
    if len({*numeric, *taken}) < 2:
        text = next((i for i in columns if i not in numeric and table.glimpse(i)), None)
        example = ""
        if text is not None:
            example = f" Column {table.names[text]!r} holds text, such as {str(table.glimpse(text)[0])[:40]!r}."
        elif empty := [i for i in columns if i not in numeric]:
            example = f" Column {table.names[empty[0]]!r} has no values."
        raise InputError(f"A line needs two columns of numbers, and the table has {len(numeric)}.{example}")
    return numeric


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def _named(wanted: str, names: Sequence[str]) -> list[int]:
    folded = _folded(wanted)
    return (
        [i for i, name in enumerate(names) if name == wanted]
        or [i for i, name in enumerate(names) if _folded(name) == folded]
        or [i for i, name in enumerate(names) if _folded(re.sub(r"\s*[(\[].*[)\]]$", "", name)) == folded]
    )


def _position(column: object, table: Table, chosen: Chosen) -> int:
    """Text is a name if any column has it. A whole number is a position, unless it could be either."""
    name = " ".join(map(str, column)) if isinstance(column, tuple) else str(column)
    number = int(name) if re.fullmatch(r"\s*-?\d{1,9}\s*", name) else None
    is_position = number is not None and 1 <= number <= table.width
    for names in (table.names, *table.header.other_names):
        matches = _named(name, names) if name.strip() else []
        if matches and is_position and matches != [int(name) - 1]:
            if isinstance(column, Integral):
                raise InputError(
                    f"{name} is ambiguous: it is the label of column {matches[0] + 1}, and the position of the column "
                    f'labelled {table.names[int(name) - 1]!r}. Give the label as text, as in "{name}".'
                )
            chosen.notes.append(f"Took {name} as the name of column {matches[0] + 1}, not as a column's number.")
        if len(matches) > 1:
            numbers = " and ".join(str(i + 1) for i in matches[:MOST_LISTED])
            raise InputError(f"Columns {numbers} are all called {name!r}. Choose one by its number.")
        if matches:
            chosen.names[matches[0]] = names[matches[0]]
            return matches[0]
    parts = name.split(",")
    if len(parts) > 1 and all(part.strip().isdecimal() or _named(part, table.names) for part in parts):
        raise InputError(f"{name!r} is several columns. y is one, and each x has its own flag, as in --x a --x b.")
    if number is None:
        raise unknown("column", name, table.names)
    if not is_position:
        raise InputError(f"There is no column {name}: the columns are numbered 1 to {table.width}.")
    return number - 1
