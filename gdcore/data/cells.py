"""Reading a column of cells as numbers, the way people write them."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Array, Mask
from gdcore.errors import InputError

DecimalMark = Literal["point", "comma"]
Row = Sequence[Any]
RowNumbers = NDArray[np.int64]
Markers = Sequence[str | float]

MISSING = {
    "",
    *["na", "n/a", "n.a.", "<na>", "nan", "null", "none", "k.a.", "…", "–", "—"],
    *["#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv", "#wert!", "#n/d"],
    *(sign * count for sign in "?-.*" for count in range(1, 21)),  # Fortran and SAS fill a whole field
}
_DATE = re.compile(r"\d{4}[-/]\d\d?([-/]\d\d?\b.*|T.*)?|\d\d?([-/.])(\d\d?|[^\W\d]{3,9})\2\d{2,4}\b.*|\d\d?:\d\d\b.*")
_UNITS = re.compile(r"(?:R|US|A|C)?\$|[€£¥₹%]|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_GROUP_AND_DECIMAL: dict[DecimalMark, str] = {"point": ",.", "comma": ".,"}
_PATTERNS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d\d\d?)*[{group}]\d{{3}})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, (group, decimal) in ((mark, tuple(signs)) for mark, signs in _GROUP_AND_DECIMAL.items())
}


@dataclass(frozen=True)
class Column:
    name: str
    cells: "list[Any] | Array"  # an array where they are all plain numbers, or missing
    rows: RowNumbers  # each cell's, as a spreadsheet numbers them

    def where(self, kept: Mask) -> "Column":
        cells = list(compress(self.cells, kept)) if isinstance(self.cells, list) else self.cells[kept]
        return Column(self.name, cells, self.rows[kept])

    def error(self, cell: object, complaint: str) -> InputError:
        row = self.rows[list(self.cells).index(cell)]
        return InputError(f"Column {self.name!r}, row {row}: {str(cell)[:60]!r} {complaint.format(row=row)}")


def is_missing(cell: object) -> bool:
    return str(cell).strip().casefold() in MISSING


def looks_numeric(cell: object) -> bool:
    return any(pattern.fullmatch(_bare(cell)) for pattern in _PATTERNS.values())


def is_text(cell: object) -> bool:
    return not is_missing(cell) and not looks_numeric(cell)


def is_date(cell: object) -> bool:
    return bool(_DATE.fullmatch(str(cell).strip()))


def mostly_numeric(cells: Iterable[Any]) -> bool:
    """Of the cells that have a value."""
    kinds = [looks_numeric(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(kinds) > len(kinds)


def plain_numbers(cells: Sequence[Any]) -> Array | None:
    """None unless each cell is missing or a number as programs write it, which takes no thought to read."""
    numbers = None
    with suppress(ValueError, TypeError, OverflowError):
        try:
            numbers = np.array(cells, dtype=float)
        except ValueError:
            numbers = np.array([np.nan if is_missing(cell) else cell for cell in cells], dtype=float)
    # Python would read 1_000 and inf.
    if numbers is None or numbers.ndim != 1 or np.isinf(numbers).any():
        return None
    return None if "_" in "".join([cell for cell in cells if type(cell) is str]) else numbers


def number_in(cell: object, mark: DecimalMark) -> float:
    """One cell on its own, with `mark` as the decimal mark if it can be. NaN if it is no number."""
    text = _bare(cell)
    marks: list[DecimalMark] = [mark, "point", "comma"] if isinstance(cell, str) else ["point"]
    return next((_value(text, each) for each in marks if _PATTERNS[each].fullmatch(text)), np.nan)


def marks_shown(cells: Iterable[Any]) -> set[DecimalMark]:
    """The decimal marks that these cells prove, by being a number with only one of them."""
    fits = (
        [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(_bare(cell))]
        for cell in cells
        if isinstance(cell, str)
    )
    return {marks[0] for marks in fits if len(marks) == 1}


def column_numbers(
    column: Column, missing: Markers, with_points: DecimalMark | None, with_commas: DecimalMark | None
) -> Array:
    """NaN stands for a missing value. The decimal mark is decided for the column as a whole.

    A column such as 1.200, 3.450 (or 1,200, 3,450) fits either mark. It is read `with_points` (or `with_commas`),
    and refused where that is None.
    """
    if isinstance(column.cells, list):
        by_cell = _distinct_numbers(column, markers_of(missing), with_points, with_commas)
        numbers = np.array([by_cell.get(cell, np.nan) for cell in column.cells], dtype=float)
    else:
        numbers = column.cells
    markers = [
        float(_bare(marker).replace(",", ".")) for marker in missing if re.fullmatch(r"-?\d+([.,]\d+)?", _bare(marker))
    ]
    return np.where(np.isin(numbers, markers), np.nan, numbers) if markers else numbers


def markers_of(missing: Markers) -> set[str]:
    return MISSING | {str(marker).strip().casefold() for marker in missing}


def _bare(cell: object) -> str:
    """Without its currency or per cent sign, and with an accountant's minus in front."""
    text = str(cell).strip()
    if text.removeprefix("-").replace(".", "").replace(",", "").isdecimal() and text.isascii():
        return text
    text = text if re.search("[²³¹½¼¾]", text) else unicodedata.normalize("NFKC", text)
    text = re.sub(r"(?<=\d)[.,][-–—]+(?=\W*$)", "", text)  # a price such as 12.-
    # A minus stands behind an amount, but 1- is a grade.
    if text.endswith("-") and (re.search(r"\d[.,]\d\d", text) or _UNITS.search(text)):
        text = f"-{text[:-1]}"
    text = re.sub(r"^[−–-]\s*", "-", _UNITS.sub("", text).strip())
    return re.sub(r"^\((.+)\)$", r"-\1", text)


def _value(text: str, mark: DecimalMark) -> float:
    return float(text.replace(",", "") if mark == "point" else text.replace(".", "").replace(",", "."))


def _distinct_numbers(
    column: Column, absent: set[str], with_points: DecimalMark | None, with_commas: DecimalMark | None
) -> dict[Any, float]:
    cells = [cell for cell in dict.fromkeys(column.cells) if str(cell).strip().casefold() not in absent]
    texts = {cell: _bare(cell) for cell in cells if not _is_number(cell)}
    misfit = {
        mark: next((i for i, text in enumerate(texts.values()) if not pattern.fullmatch(text)), None)
        for mark, pattern in _PATTERNS.items()
    }
    fitting = [mark for mark, index in misfit.items() if index is None]
    if not fitting:
        cell = list(texts)[max(index or 0 for index in misfit.values())]
        if is_date(cell):
            raise column.error(cell, "is a date or a time. Choose a column of numbers, such as days since the start.")
        if looks_numeric(cell):
            raise column.error(cell, "has another decimal mark than the rows above it. Use one throughout.")
        raise column.error(
            cell,
            "is not a number. Correct it, leave out such rows with --missing, or this one with --skip-rows {row}.",
        )
    mark: DecimalMark | None = fitting[0]
    if len(fitting) == 2 and (marked := next((cell for cell, text in texts.items() if re.search("[.,]", text)), None)):
        mark = (
            "point" if re.search(r"(?<!R)\$|£", str(marked)) else with_commas if "," in texts[marked] else with_points
        )
        if mark is None:
            raise column.error(
                marked,
                "could be thousands or a decimal. Name the decimal mark: --decimal point or --decimal comma.",
            )
    return {cell: _value(texts[cell], mark or "point") if cell in texts else float(cell) for cell in cells}


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and abs(cell) <= sys.float_info.max
