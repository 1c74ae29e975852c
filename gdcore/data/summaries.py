"""Totals, averages and points possible. A label makes a row a suspect, and only its numbers convict it."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.data.cells import RowNumbers
from gdcore.errors import InputError

_LABELS = {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        "ceiling": r"(total )?(points|marks|pts) (possible|available)|possible( points| marks| score)?|out of"
        r"|full marks|max(imum|\.)?( possible)? (possible|points|pts|marks?|score|grade)"
        r"|max(imale|\.)? punkt\w*|barème|points|pts|marks",
        "weight": r"weight(s|ing)?",
        "total": r"(.* )?(sub-?)?(totals?|totale|totaal|sum|summe)( .*)?|all|overall|gesamt\w*|insgesamt|zwischensumme"
        r"|somme|suma|soma|итого|всего|合计|合計|总计|Σ",
        "mean": r"(.* )?(averages?|avg\.?|means?)( .*)?|mittel(wert)?|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde"
        r"|среднее|平均|Ø",
        "median": r"(\w+ )?m[eé]dian[ae]?|50%",
        "highest": r"max(imum|\.)?|high(est)?( \w+)?",
        "lowest": r"min(imum|\.)?|low(est)?( \w+)?",
        "spread": r"s\.?d\.?|std|st\w*[ .]*(dev|abw)\w*\.?|[eé]cart[- ]type|var(iance)?|range",
        "count": r"count|n|anzahl",
    }.items()
}
_STATISTICS: dict[str, Callable[[Array], Sequence[float]]] = {
    "total": lambda v: [v.sum(), v.mean()],  # a row of totals often averages its rates
    "mean": lambda v: [v.mean()],
    "median": lambda v: [float(np.median(v))],
    "highest": lambda v: [v.max()],
    "lowest": lambda v: [v.min()],
    "spread": lambda v: [v.std(), v.std(ddof=1), v.var(), v.var(ddof=1), np.ptp(v)],
    "count": lambda v: [len(v)],
    "other": lambda v: [*np.percentile(v, [25, 50, 75]), v.std(ddof=1) / np.sqrt(len(v))],
}
_ANY_LABEL = re.compile("|".join(f"(?P<{kind}>{each.pattern})" for kind, each in _LABELS.items()), re.IGNORECASE)
_NAMES = ("max", "min")  # of people too
MOST_BELOW = 5  # rows that are not understood, below what is still taken for the table's summary


@lru_cache(1024)
def kind_of(label: str) -> str:
    """What a row with this label would hold if it were a summary. Empty for any other label."""
    match = _ANY_LABEL.fullmatch(label.strip(" :*=")) if len(label) < 50 else None
    return next(kind for kind in _LABELS if match[kind]) if match else ""


class Summaries:
    """Judges the rows with such labels, from some of the table's columns of numbers."""

    def __init__(self, rows: RowNumbers, values: Array, labels: Mapping[int, str], complete: Mask) -> None:
        """`labels` go by row number. `complete` marks the rows that would be fitted if they were kept."""
        self.rows, self.values, self.complete = rows, values, complete
        self.left_out: dict[int, str] = {}  # by row number, with the reason
        self.doubtful: list[int] = []
        self._labels = {int(np.searchsorted(rows, row)): label for row, label in sorted(labels.items())}
        self._is_data = np.ones(len(rows), dtype=bool)

    def judge(self) -> None:
        by_label = defaultdict(list)
        for index, label in self._labels.items():
            by_label[label.casefold()].append(index)
        single = [indices[0] for indices in by_label.values() if len(indices) == 1]
        for index in single:
            self._judge_ceiling(index)
        for indices in by_label.values():
            if kind_of(self._labels[indices[0]]) == "total" or len(indices) > 1:
                self._judge_groups(indices)
        for index in single:
            if self._is_data[index] and self._judge_foot(index):
                break
        for index in single:
            is_leading_total = index == 0 and kind_of(self._labels[0]) == "total"
            if is_leading_total and self._bears_out(0, self.values[1:][self._is_data[1:]], sums_only=True):
                self._leave_out(0, "sums up the rows below it")
            if self._is_data[index] and self.complete[index] and self._is_doubtful(index):
                self.doubtful.append(int(self.rows[index]))

    def _is_doubtful(self, index: int) -> bool:
        """Kept, although it stands where a summary would and is called what one would be."""
        kind = kind_of(self._labels[index])
        at_foot = all(later in self._labels or not self.complete[later] for later in range(index, len(self.rows)))
        if kind in ("total", "mean", "median", "ceiling", "weight"):
            return at_foot or index == 0
        if index == 0:
            return kind == "highest" and self._bounds(0)
        return at_foot and self._bears_out(index, self._above(index))

    def _leave_out(self, index: int, reason: str) -> None:
        self._is_data[index] = False
        marked = f"is marked {self._labels[index]!r} and " if index in self._labels else ""
        self.left_out[int(self.rows[index])] = f"which {marked}{reason}"

    def _above(self, index: int) -> Array:
        return self.values[:index][self._is_data[:index]]

    def _judge_ceiling(self, index: int) -> None:
        label = self._labels[index]
        is_named = kind_of(label) == "ceiling" or (
            index == 0 and label.casefold() in ("maximum", "total points", "total marks")
        )
        if is_named and (index < 3 or index >= len(self.rows) - 2 * MOST_BELOW) and self._bounds(index):
            self._leave_out(index, "holds the highest marks possible")

    def _bounds(self, index: int) -> bool:
        """Extra credit lets a few rows exceed the points possible."""
        limits, others = self.values[index], np.delete(self.values, index, axis=0)
        compared = (limits > 0) & ~np.isnan(others)
        return bool(compared.any() and (others > limits)[compared].mean() <= 0.2)

    def _judge_groups(self, indices: list[int]) -> None:
        """A label that closes groups of rows must be borne out each time, or it is just a word in the data."""
        for index in indices:
            end = index
            while end and end - 1 in self._labels and kind_of(self._labels[end - 1]) in ("total", "mean"):
                end -= 1
            start = end
            while start and kind_of(self._labels.get(start - 1, "")) not in ("total", "mean", "ceiling"):
                start -= 1
            sums_only = len(indices) == 1
            is_last = len(indices) > 1 and index == indices[-1]
            alone = len(self._labels) > 1 and end - start == 1 and kind_of(self._labels[index]) == "total"
            if not (
                self._bears_out(index, self.values[start:end], sums_only=sums_only)
                or (alone and np.array_equal(self.values[start], self.values[index], equal_nan=True))
                or (is_last and self._bears_out(index, np.delete(self.values[:index], indices[:-1], axis=0)))
            ):
                return
        if indices == [next(iter(self._labels))] and self._judge_foot(indices[0]):
            return
        for index in indices:
            self._leave_out(index, "sums up the rows above it")

    def _judge_foot(self, start: int) -> bool:
        """Whether the table's summary begins here. If so, the rows below must belong to it too."""
        if len(self.rows) - start > 4 * MOST_BELOW:
            return False
        above = self._above(start)
        if not self._bears_out(start, above):
            return False
        below = [index for index in range(start + 1, len(self.rows)) if self._is_data[index]]
        borne = [index for index in below if self._bears_out(index, above)]
        strays = [index for index in below if index not in borne and self.complete[index]]
        unlabelled = [index for index in strays if index not in self._labels]
        if len(unlabelled) > min(MOST_BELOW, len(above) // 4) or (
            self._labels[start].casefold() in _NAMES and not borne
        ):
            return False
        if strays:
            rows = ",".join(str(self.rows[index]) for index in strays)
            raise InputError(
                f"Row {self.rows[strays[0]]} stands below the summary in row {self.rows[start]}. "
                f"Leave it out with --skip-rows {rows}, or move it up if it is data."
            )
        for index in [start, *borne]:
            self._leave_out(index, "sums up the rows above it")
        return True

    def _bears_out(self, index: int, others: Array, *, sums_only: bool = False) -> bool:
        """One column's sum is proof enough. Anything else could be chance, so most columns must agree."""
        kind = kind_of(self._labels.get(index, "")) or "other"
        agreements = []
        for value, column in zip(self.values[index], others.T, strict=True):
            present = column[~np.isnan(column)]
            if not np.isfinite(value) or len(present) < 2 or np.abs(present).max() > 1e100:
                continue
            is_sum = abs(present.sum() - value) <= max(_rounding(value), 0.002 * abs(value))
            if kind == "total" and is_sum and abs(value) > np.abs(present).max():
                return True
            expected = [present.sum()] if sums_only else _STATISTICS.get(kind, _STATISTICS["highest"])(present)
            agreements.append(any(abs(each - value) <= _rounding(value) for each in expected))
        return 2 * sum(agreements) > len(agreements)


def _rounding(value: float) -> float:
    """How far the true value can be from one that was written with these digits."""
    return 0.5 * 10.0 ** -_decimals(value) + 1e-9 * abs(value)


def _decimals(value: float) -> int:
    return max(0, -int(Decimal(repr(float(value))).normalize().as_tuple().exponent))


def check_last_row(columns: Sequence[Array], row: int) -> None:
    """With no label that we know, a row is never left out. But one that can hardly be data is refused."""
    if len(columns) < 2 or len(columns[0]) < 5:
        return
    sums, means, is_finer = [], [], False
    for column in columns:
        last, above = column[-1], column[:-1][~np.isnan(column[:-1])]
        if not last or not len(above) or not np.abs(np.append(above, last)).max() < 1e100:
            return
        sums.append(abs(above.sum() - last) <= 1e-9 * abs(last))
        means.append(abs(above.mean() - last) <= _rounding(last))
        if not sums[-1] and not means[-1]:
            return
        is_finer = is_finer or _decimals(last) > max(map(_decimals, above[:200]))
    if all(sums) or (all(means) and is_finer):
        raise InputError(
            f"Row {row} is the {'sum' if all(sums) else 'mean'} of the rows above it. "
            f"Leave it out with --skip-rows {row}, or move it up if it is data."
        )
