"""The rows that a line is fitted to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.data.header import row_list
from gdcore.errors import InputError

# Within these sizes, squares and the overshoot of a diverging run stay finite.
LARGEST, SMALLEST = 1e50, 1e-50
MAX_COLUMNS, MAX_CLASSES = 200, 12
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Indicator:
    """An x column that is 1 where a column of words has `word`, and 0 elsewhere."""

    position: int  # among the x columns
    column: str
    word: str
    baseline: str  # the word that has no column of its own

    @property
    def name(self) -> str:
        return f"{self.column}: {self.word}"

    def is_named_by(self, label: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(self.word)}(?!\w)", label, re.IGNORECASE))


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Array  # rows × columns
    y: Array
    x_names: tuple[str, ...]
    y_name: str
    rows_left_out: tuple[int, ...] = ()  # the incomplete ones, numbered as in the source
    notes: tuple[str, ...] = ()  # on anything else that reading decided
    classes: tuple[str, ...] | None = None  # what 0, 1 and so on stand for, unless y was just 0 and 1
    indicators: tuple[Indicator, ...] = ()
    rows_held_out: int = 0
    columns_read: tuple[int | str, ...] = ()  # the x columns and then y, as `load` would be told them
    unnamed_identifier: str | None = None  # a column of identifiers that was taken since no other holds numbers

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, x_names: tuple[str, ...] | None = None, y_name: str = "y") -> "Dataset":
        """Checks the arrays, and leaves out the rows that hold a NaN."""
        try:
            inputs, targets = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"x and y must hold numbers: {error}") from None
        inputs = inputs[:, None] if inputs.ndim == 1 else inputs
        if inputs.ndim != 2 or not inputs.shape[1] or targets.shape != inputs.shape[:1]:
            raise InputError("x must be one or more columns and y one column, all of the same length.")
        check_width(inputs.shape[1])
        names = x_names or default_names(inputs.shape[1])
        if len(names) != inputs.shape[1]:
            raise InputError(f"x_names needs one name for each x column, and there are {inputs.shape[1]}.")
        complete = ~np.isnan(inputs).any(axis=1) & ~np.isnan(targets)
        if not complete.all():
            inputs, targets = inputs[complete], targets[complete]
        if len(targets) < 2:
            raise InputError(f"A line needs at least 2 complete rows, and the data has {len(targets)}.")
        for name, column in zip((*names, y_name), (*inputs.T, targets), strict=True):
            size = max(column.max(), -column.min())
            if size > LARGEST or 0 < size < SMALLEST:
                raise InputError(f"Column {name!r} reaches {size:g}. Use units between 1e-50 and 1e50.")
        for name, column in zip(names, inputs.T, strict=True):
            if np.ptp(column) == 0:
                raise InputError(f"Column {name!r} is {column[0]:g} in every row, so it cannot be an x.")
        return cls(frozen(inputs), frozen(targets), names, y_name, tuple((np.flatnonzero(~complete) + 1).tolist()))

    @classmethod
    def generated(
        cls, slope: float, intercept: float, noise: float, rows: int, x_range: tuple[float, float], seed: int
    ) -> "Dataset":
        """Points around a line with Gaussian noise, rounded as measurements would be."""
        # RandomState's stream is frozen, so a lesson gives the same points under every NumPy.
        random = np.random.RandomState(seed)
        low, high = x_range
        spread_evenly = (random.permutation(rows) + random.uniform(size=rows)) / rows
        x = _as_measured(low + (high - low) * spread_evenly, (high - low) / 200)
        y = slope * x + intercept
        if noise:
            y = _as_measured(y + random.normal(0, noise, rows), noise / 50)
        return cls.of(x, y)

    def with_classes(self) -> "Dataset":
        """For a y of a few values: the lowest becomes 0, the next 1, and so on."""
        values, places = np.unique(self.y, return_inverse=True)
        check_class_count(len(values), self.rows, self.y_name)
        if values.tolist() == [0, 1] and not (self.classes and len(self.classes) > 2):
            return self
        names = tuple(self.classes[int(each)] if self.classes else f"{each:.12g}" for each in values)
        return replace(self, y=frozen(places), classes=names)

    def with_classes_of(self, other: "Dataset") -> "Dataset":
        """With its classes numbered as the other's are."""
        values, places = np.unique(self.y, return_inverse=True)
        known = [name.casefold() for name in other.class_names]
        names = [self.classes[int(each)] if self.classes else f"{each:.12g}" for each in values]
        for name in (name for name in names if name.casefold() not in known):
            raise InputError(f"The validation rows have the class {name!r}, and the training rows do not.")
        numbers = np.array([known.index(name.casefold()) for name in names])
        return replace(self, y=frozen(numbers[places]), classes=other.classes)

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.classes or ("0", "1")

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    def split(self, share: float, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """The rows to train on, and this share of them held out. Each class keeps a row to train on."""
        count = round(share * self.rows) if 0 < share < 1 else 0
        order = np.random.RandomState([seed, 1]).permutation(self.rows)
        if self.classes or np.isin(self.y, (0, 1)).all():
            order = np.delete(order, self.rows - 1 - np.unique(self.y[order[::-1]], return_index=True)[1])
        if not 1 <= count <= min(self.rows - 2, len(order)):
            raise InputError(
                f"A validation share of {share:g} of {self.rows:,} rows must leave at least one row to test on, "
                "and two, or one of each class, to train on."
            )
        held = np.isin(np.arange(self.rows), order[:count])
        training, validation = (replace(self, x=frozen(self.x[rows]), y=frozen(self.y[rows])) for rows in (~held, held))
        for name in np.array(self.x_names)[np.ptp(training.x, axis=0) == 0]:
            raise InputError(f"Column {str(name)!r} is the same in every training row. Try another seed or share.")
        return replace(training, rows_held_out=count), replace(validation, rows_left_out=(), notes=())

    def labelled(self, x_labels: Sequence[str] | None = None, y_label: str | None = None) -> "Dataset":
        """`x_labels` name either every x column, or the columns as they were before words became 0 and 1."""
        names, indicators = list(x_labels or self.x_names), self.indicators
        if len(names) != self.columns:
            by_position = {each.position: each for each in indicators}
            continued = {b.position for a, b in pairwise(indicators) if a.column == b.column}
            if len(names) != (chosen := self.columns - len(continued)):
                counts = f"{chosen}, or {self.columns} with a column for each word" if continued else chosen
                raise InputError(f"x_label needs one name for each x column, and there are {counts}.")
            for position in sorted(continued):
                names.insert(position, names[position - 1])
        elif x_labels and len(indicators) == len({each.column for each in indicators}):
            # Both readings fit. A label that has the word in it already names the 0/1 column.
            by_position = {i.position: i for i in indicators if not i.is_named_by(names[i.position])}
        else:
            by_position = {}
        renamed = {position: replace(each, column=names[position]) for position, each in by_position.items()}
        indicators = tuple(renamed.get(each.position, each) for each in indicators)
        reworded = dict(zip(notes_on_words(self.indicators), notes_on_words(indicators), strict=False))
        return replace(
            self,
            notes=tuple(reworded.get(note, note) for note in self.notes),
            x_names=tuple(renamed[i].name if i in renamed else name for i, name in enumerate(names)),
            y_name=y_label or self.y_name,
            indicators=indicators,
        )

    @property
    def notices(self) -> list[str]:
        """All that a reader should know about how these rows came from the source."""
        lines = list(self.notes)
        if self.rows_left_out:
            remain = self.rows + self.rows_held_out
            lines.append(f"Left out {row_list(self.rows_left_out)}, for a missing value; {remain:,} remain.")
        if self.classes and len(self.classes) > 2:
            lines.append(f"{self.y_name} has {len(self.classes)} classes: {', '.join(self.classes)}.")
        elif self.classes:
            lines.append(
                f"{self.y_name} counts as 1 where it is {self.classes[1]}, and 0 where it is {self.classes[0]}."
            )
        return lines

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def columns(self) -> int:
        return int(self.x.shape[1])


def notes_on_words(indicators: Sequence[Indicator]) -> list[str]:
    by_column: dict[tuple[str, str], list[str]] = {}
    for each in indicators:
        by_column.setdefault((each.column, each.baseline), []).append(repr(each.name))
    return [
        f"{column!r} holds words, so it becomes the 0/1 {'column' if len(names) == 1 else 'columns'} "
        f"{', '.join(names)}. {'It is' if len(names) == 1 else 'All are'} 0 for {baseline!r}."
        for (column, baseline), names in by_column.items()
    ]


def check_class_count(count: int, rows: int, name: str, examples: str = "") -> None:
    """Values that hardly recur are measurements, and not classes."""
    if count != 2 and not 2 < count <= min(MAX_CLASSES, rows * 2 / 3):
        raise InputError(
            f"The logistic loss needs a y of two values, or of up to {MAX_CLASSES} that recur, "
            f"and {name!r} has {count:,} in {rows:,} rows{examples}."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"x can be at most {MAX_COLUMNS} columns, and this makes {columns:,}. Choose fewer with --x.")


def default_names(columns: int) -> tuple[str, ...]:
    return ("x",) if columns == 1 else tuple(f"x{number + 1}".translate(_SUBSCRIPTS) for number in range(columns))


def _as_measured(values: Array, precision: float) -> Array:
    return np.round(values, -int(np.floor(np.log10(precision))))
