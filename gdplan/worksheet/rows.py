"""The lesson's rows, in units that make them small whole numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdcore import Dataset
from gdcore.arrays import Array, magnitude, round_significant
from gdplan.language.phrases import Phrase, column_name, words
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.wording import figure

MOST_READ, FEWEST_REAL, MOST_CLASSES, Y_REACH = 3000, 10, 3, 5


@dataclass(frozen=True)
class Unit:
    """(value − origin) / size, to the nearest whole number."""

    name: str
    origin: float
    size: float

    @classmethod
    def fitting(cls, name: str, values: Array, reach: int) -> "Unit":
        """Most values come to lie within `reach` of zero."""
        low, middle, high = np.quantile(values, [0.03, 0.5, 0.97])
        if low == high:
            low, high = values.min(), values.max()
        least = (high - low) / (2 * reach + 0.8) or abs(high) or 1.0
        power = 10.0 ** magnitude(least)
        size = round_significant(math.ceil(least / power) * power, 1)
        if size < 1 and (values % 1 == 0).all():
            return cls(name, 0.0 if max(-low, high) <= reach else round(middle), 1.0)
        return cls(name, round_significant(round(middle / size) * size, 12), size)

    def __call__(self, values: Array) -> Array:
        return np.round((values - self.origin) / self.size) + 0.0

    @property
    def definition(self) -> Phrase:
        shifted = column_name(self.name)
        if self.origin:
            shifted += words("\u00a0−\u00a0" if self.origin > 0 else "\u00a0+\u00a0") + figure(abs(self.origin))
        if self.size == 1:
            return shifted
        return (
            (words("(") + shifted + words(")") if self.origin else shifted) + words("\u00a0/\u00a0") + figure(self.size)
        )


@dataclass(frozen=True, eq=False)
class FriendlyRows:
    x: Array
    y: Array
    x_units: tuple[Unit, ...]
    y_unit: Unit | None  # None for classes
    classes: tuple[int, ...]  # which of the lesson's classes each of ours is
    made_up: bool  # the table was too short to give every version rows of its own

    @classmethod
    def of(cls, data: Dataset, columns: int, reach: int, *, classes: bool) -> "FriendlyRows":
        read = np.random.RandomState(0).permutation(data.rows)
        kept: list[int] = []
        if classes:
            counts = np.bincount(data.y.astype(int))
            kept = sorted(np.argsort(-counts, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(counts))].tolist())
            read = np.concatenate([read[data.y[read] == each][: MOST_READ // len(kept)] for each in kept])
        x, y = data.x[read[:MOST_READ]], data.y[read[:MOST_READ]]
        chosen = _telling_columns(x, y, columns)
        x_units = tuple(Unit.fitting(data.x_names[each], x[:, each], reach) for each in chosen)
        y_unit = None if classes else Unit.fitting(data.y_name, y, Y_REACH)
        x = np.column_stack([unit(x[:, each]) for unit, each in zip(x_units, chosen, strict=True)])
        y = y_unit(y) if y_unit else np.searchsorted(kept, y).astype(float)
        near = (np.abs(x) <= reach).all(axis=1) & (np.abs(y) <= Y_REACH + 1)
        made_up = near.sum() < FEWEST_REAL or len(set(y[near])) < len(kept) or not np.ptp(x[near], axis=0).all()
        if made_up:
            x, y = _with_neighbours(x, y, reach, classes=classes)
        else:
            x, y = x[near], y[near]
        if not classes:  # a value that most rows have would crowd out the others
            distinct = np.unique(np.column_stack([x, y]), axis=0)
            x, y = distinct[:, :-1], distinct[:, -1]
        return cls(x, y, x_units, y_unit, tuple(kept), bool(made_up))

    @cached_property
    def has_few_places(self) -> bool:
        """Whether rows will have to share their x."""
        return len(np.unique(self.x, axis=0)) < 5

    def some(self, draw: Draw, count: int) -> Dataset:
        """Classes get equal shares of them."""
        groups = [np.flatnonzero(self.y == each) for each in range(len(self.classes))] or [np.arange(len(self.y))]
        shuffled = [draw.random.permutation(groups[each]) for each in draw.random.permutation(len(groups))]
        rows = [shuffled[i % len(groups)].take(i // len(groups), mode="wrap") for i in draw.random.permutation(count)]
        return Dataset(self.x[rows], self.y[rows], tuple(unit.name for unit in self.x_units), "y")


def _telling_columns(x: Array, y: Array, count: int) -> Sequence[int]:
    """Those that follow y most closely, and measurements before columns of two values."""
    spreads = x.std(axis=0)
    closeness = np.abs((y - y.mean()) @ ((x - x.mean(axis=0)) / np.where(spreads > 0, spreads, 1.0)))
    order = sorted(range(x.shape[1]), key=lambda each: (-min(len(np.unique(x[:, each])), 4), -closeness[each]))
    return sorted(order[:count])


def _with_neighbours(x: Array, y: Array, reach: int, *, classes: bool) -> tuple[Array, Array]:
    random = np.random.RandomState(0)
    x, y = np.tile(x, (30, 1)), np.tile(y, 30)
    x = np.clip(x + random.randint(-1, 2, x.shape), -reach, reach)
    return x, y if classes else np.clip(y + random.randint(-1, 2, y.shape), -Y_REACH, Y_REACH)
