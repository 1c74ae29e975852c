"""Telling the rows of data from units, notes and summaries, and saying which were left out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from gdcore.data.cells import Column, DecimalMark, Row, is_missing, is_text, looks_numeric, number_in
from gdcore.data.header import is_comment, row_list
from gdcore.data.summaries import Summaries, kind_of
from gdcore.data.table import LOOKAHEAD, Gathered, Table
from gdcore.errors import InputError

MOST_NOTES = 8
MOST_EVIDENCE = 8  # columns that a summary is checked against
_TEXT = "which holds text in place of numbers"
_FOOTNOTE = re.compile(r"\W*[^\W\d]+( [^\W\d]+)?:(\s.*)?|[*†©].*", re.DOTALL)


def data_columns(
    table: Table, positions: Sequence[int], marks: tuple[DecimalMark | None, DecimalMark | None]
) -> tuple[list[Column], list[str]]:
    """The columns without the rows that are not data, and a note on each of those."""
    judge = _Judge(table, positions, [i for i in positions if table.is_numeric(i)])
    found = table.gather(positions, judge.is_suspect, plain=marks[0] == "point")
    if beyond := [number for number in table.skipped if number > found.last]:
        raise InputError(f"skip_rows names row {min(beyond)}, but the last row is {found.last}.")
    left_out = judge.not_data(found)
    labels = {number: _label(row) for number, row in (found.flagged | found.foot).items()}
    labels |= {
        number: label for number, label in table.labels.items() if kind_of(label) and number not in table.skipped
    }
    labels = {
        number: label
        for number, label in labels.items()
        if label and label not in judge.words and number not in left_out
    }
    for position, column in zip(positions, found.columns, strict=True):
        unsaved = {*table.unsaved.get(position, ())} - left_out.keys() - table.skipped
        if bare := [number for number in unsaved - labels.keys() if number > table.header.first]:
            raise unsaved_formulas(f"Column {column.name!r}, row {min(bare)}")
        left_out |= dict.fromkeys(unsaved & labels.keys(), "whose formulas hold no saved values")
    labels = {number: label for number, label in labels.items() if number not in left_out}
    notes = [f"Left out {row_list([*table.skipped])}, as asked."] if table.skipped else []
    doubtful: list[int] = []
    if labels:
        summaries = judge.summaries(found, labels, [*left_out], marks[1] or marks[0] or "comma")
        left_out, doubtful = left_out | summaries.left_out, summaries.doubtful
    notes += _notes(left_out)
    notes += [
        f"Kept row {number} as data, although it is marked {labels[number]!r}. --skip-rows {number} leaves it out."
        for number in doubtful
    ]
    kept = ~np.isin(found.rows, [*left_out])
    if hidden := np.intersect1d(found.rows[kept], [*table.hidden]).astype(int).tolist():
        notes.append(f"Read the hidden {row_list(hidden)} too. --skip-rows leaves rows out.")
    return [column.where(kept) for column in found.columns] if left_out else found.columns, notes


def unsaved_formulas(place: str) -> InputError:
    return InputError(f"{place}: the formulas hold no saved values. Open the workbook in a spreadsheet, and save it.")


def _label(row: Row) -> str:
    """The first text in the row, if it is what a summary would be called."""
    for cell in row:
        if isinstance(cell, str) and cell and not cell[0].isdigit() and (kind_of(cell) or is_text(cell)):
            return cell.strip(" :") if kind_of(cell) else ""
    return ""


def _notes(left_out: dict[int, str]) -> list[str]:
    by_reason: dict[str, list[int]] = {}
    for number, reason in sorted(left_out.items()):
        by_reason.setdefault(reason, []).append(number)
    notes = [
        f"Left out {row_list(rows)}, {reason if len(rows) == 1 else f'each of {reason}'}."
        for reason, rows in by_reason.items()
    ]
    rest = [number for rows in [*by_reason.values()][MOST_NOTES:] for number in rows]
    return notes[:MOST_NOTES] + ([f"Left out {row_list(rest)} for such reasons too."] if rest else [])


@dataclass(frozen=True)
class _Judge:
    table: Table
    positions: Sequence[int]
    numeric: Sequence[int]  # those of the positions that hold numbers

    def is_suspect(self, row: Row) -> bool:
        """Quick, since it is asked of every row that begins with a name."""
        number = row[self.numeric[0] if self.numeric else -1]
        if isinstance(number, str) and not number[-1:].isdigit() and not looks_numeric(number):
            return True
        name = str(row[0])
        if not name[:1].isalpha():
            return is_comment(row, labelled=False) or bool(_label(row))
        return not name[-1].isdigit() and bool(kind_of(name)) and name not in self.words

    @cached_property
    def words(self) -> set[str]:
        """Labels too frequent to close groups of rows, such as Low, Average and High."""
        names = [str(row[0]) for row in self.table.sample]
        in_a_row = {name for name, following in pairwise(names) if name == following}
        frequent = {name for name, count in Counter(names).items() if count > LOOKAHEAD / 4}
        return {name for name in in_a_row | frequent if kind_of(name) != "total"}

    def not_data(self, found: Gathered) -> dict[int, str]:
        """The rows that could not be fitted if they were kept, with what they are instead."""
        left_out = {number: reason for number, row in found.flagged.items() if (reason := self._anywhere(row))}
        for number in found.rows[:5].tolist():
            row = self.table.top[number - 1] if number <= len(self.table.top) else []
            if self._is_words(row):
                left_out.setdefault(number, _TEXT)
            elif number not in left_out and not _label(row):
                break
        for number, row in reversed(found.foot.items()):
            if number in left_out or not self._cells(row):
                continue
            is_unreadable = any(map(is_text, self._cells(row))) or any(row[self.table.width :])
            if not self._is_words(row) and not (is_unreadable and _FOOTNOTE.fullmatch(str(row[0]))):
                break
            left_out[number] = _TEXT
        for number, row in found.flagged.items():
            if number not in left_out and any(str(cell).strip() for cell in row[self.table.width :]):
                raise InputError(
                    f"Row {number} has more cells than the table has columns. "
                    f"Quote any cell that holds the separator, or leave the row out with --skip-rows {number}."
                )
        return left_out

    def _cells(self, row: Row) -> list[object]:
        return [row[i] for i in self.numeric if i < len(row) and not is_missing(row[i])]

    def _is_words(self, row: Row) -> bool:
        """Text where the numbers belong, and no number beside it."""
        cells = self._cells(row)
        return (
            bool(cells)
            and all(isinstance(cell, str) and is_text(cell) for cell in cells)
            and not any(map(looks_numeric, row[:1]))
        )

    def _anywhere(self, row: Row) -> str:
        if self.table.separator and is_comment(row, labelled=self.table.comments[1]):
            return "which is a comment"
        names = [self.table.header.names[i] for i in self.numeric] if self.table.header.names else []
        if (
            names
            and [" ".join(str(cell).split()) for cell in self._cells(row)] == names
            and not looks_numeric(names[0])
        ):
            return "which repeats the header"
        filled = [i for i, cell in enumerate(row) if cell != ""]
        if len(filled) == 1 and is_text(row[filled[0]]) and re.search(r"[^\W\d]", str(row[filled[0]])):
            is_incomplete = len(row) == self.table.width and filled[0] not in self.numeric
            return "" if is_incomplete else _TEXT
        return ""

    def summaries(self, found: Gathered, labels: dict[int, str], without: list[int], mark: DecimalMark) -> Summaries:
        """The other columns count too: of a total's population and rates, only the population adds up."""
        table = self.table
        columns = dict(zip(self.positions, found.columns, strict=True))
        others = [i for i in range(min(table.width, 50)) if i not in columns and table.is_numeric(i)]
        if others := others[: max(0, MOST_EVIDENCE - len(self.numeric))]:
            columns |= zip(others, table.gather(others, self.is_suspect, plain=mark == "point").columns, strict=True)
        kept = ~np.isin(found.rows, without)
        values = np.zeros((kept.sum(), 0))
        for position in [*self.numeric[:MOST_EVIDENCE], *others]:
            cells = columns[position].where(kept).cells
            if isinstance(cells, list):
                by_cell = {cell: number_in(cell, mark) for cell in set(cells)}
                cells = np.array([by_cell[cell] for cell in cells], dtype=float)
            values = np.column_stack([values, cells])
        complete = np.isnan(values[:, : len(self.numeric)]).sum(axis=1) == 0
        summaries = Summaries(found.rows[kept], np.where(np.isinf(values), np.nan, values), labels, complete)
        summaries.judge()
        return summaries
