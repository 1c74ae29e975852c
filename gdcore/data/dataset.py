"""The rows that a line is fitted to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.errors import InputError

# Within these sizes, squares and the overshoot of a diverging run stay finite.
LARGEST, SMALLEST = 1e50, 1e-50
MAX_COLUMNS = 200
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
    rows_left_out: int = 0
    notes: tuple[str, ...] = ()  # on anything else that reading decided
    classes: tuple[str, str] | None = None  # what 0 and 1 stand for, where y was something else
    indicators: tuple[Indicator, ...] = ()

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
        return cls(frozen(inputs), frozen(targets), names, y_name, int((~complete).sum()))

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
        """For a y of two values: the lower becomes 0 and the higher 1."""
        values = np.unique(self.y)
        if len(values) != 2:
            raise InputError(f"The logistic loss needs a y of two values, and {self.y_name!r} has {len(values):,}.")
        if values.tolist() == [0, 1]:
            return self
        return replace(self, y=frozen(self.y == values[1]), classes=(f"{values[0]:g}", f"{values[1]:g}"))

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
            counted = "1 row" if self.rows_left_out == 1 else f"{self.rows_left_out:,} rows"
            lines.append(f"Left out {counted} with a missing value; {self.rows:,} remain.")
        if self.classes:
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


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"x can be at most {MAX_COLUMNS} columns, and this makes {columns:,}. Choose fewer with --x.")


def default_names(columns: int) -> tuple[str, ...]:
    return ("x",) if columns == 1 else tuple(f"x{number + 1}".translate(_SUBSCRIPTS) for number in range(columns))


def _as_measured(values: Array, precision: float) -> Array:
    return np.round(values, -int(np.floor(np.log10(precision))))
