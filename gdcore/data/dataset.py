"""The rows that a line is fitted to."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.errors import InputError

# Within these sizes, squares and the overshoot of a diverging run stay finite.
LARGEST, SMALLEST = 1e50, 1e-50


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Array  # rows × one or two columns
    y: Array
    x_names: tuple[str, ...]
    y_name: str
    rows_left_out: int = 0
    notes: tuple[str, ...] = ()  # on anything else that reading decided
    classes: tuple[str, str] | None = None  # what 0 and 1 stand for, where y was something else

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, x_names: tuple[str, ...] | None = None, y_name: str = "y") -> "Dataset":
        """Checks the arrays, and leaves out the rows that hold a NaN."""
        try:
            inputs, targets = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"x and y must hold numbers: {error}") from None
        inputs = inputs[:, None] if inputs.ndim == 1 else inputs
        if inputs.ndim != 2 or inputs.shape[1] not in (1, 2) or targets.shape != inputs.shape[:1]:
            raise InputError("x must be one or two columns and y one column, all of the same length.")
        names = x_names or (("x",) if inputs.shape[1] == 1 else ("x₁", "x₂"))
        complete = ~np.isnan(inputs).any(axis=1) & ~np.isnan(targets)
        inputs, targets = inputs[complete], targets[complete]
        if len(targets) < 2:
            raise InputError(f"A line needs at least 2 complete rows, and the data has {len(targets)}.")
        for name, column in zip((*names, y_name), (*inputs.T, targets), strict=True):
            size = np.abs(column).max()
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

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def columns(self) -> int:
        return int(self.x.shape[1])


def _as_measured(values: Array, precision: float) -> Array:
    return np.round(values, -int(np.floor(np.log10(precision))))
