"""Reading a column of cells as numbers, the way people write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.errors import InputError

DecimalMark = Literal["point", "comma"]
Markers = Sequence[str | float]

MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "?",
    "-",
    "–",
    "—",
    ".",
    "..",
    "#n/a",
    "#div/0!",
    "#value!",
    "#nv",
    "#wert!",
    "#n/d",
    "k.a.",
}
_UNITS = re.compile(r"(?:R|US|A|C)?\$|[€£¥₹%]|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_YES = re.compile("y|yes|t|true|ja|oui|s[ií]m?|pos.*|pass.*|admit.*|success")
_NO = re.compile(r"n|no\b.*|not\b.*|non.*|un.*|f|false|nein|neg.*|fail.*|reject.*")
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
    cells: list[Any]
    rows: list[int]  # each cell's, as a spreadsheet numbers them

    def error(self, cell: object, complaint: str) -> InputError:
        return InputError(
            f"Column {self.name!r}, row {self.rows[self.cells.index(cell)]}: {str(cell)[:60]!r} {complaint}"
        )


def is_missing(cell: object) -> bool:
    return str(cell).strip().casefold() in MISSING


def looks_numeric(cell: object) -> bool:
    return any(pattern.fullmatch(_bare(cell)) for pattern in _PATTERNS.values())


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
    numbers = None
    if with_points == "point" and "_" not in "".join(map(str, column.cells[:1000])):
        with suppress(ValueError, TypeError):  # most columns are plain numbers
            numbers = np.array(column.cells, dtype=float)
    if numbers is None or np.isinf(numbers).any():
        by_cell = _distinct_numbers(column, _markers(missing), with_points, with_commas)
        numbers = np.array([by_cell.get(cell, np.nan) for cell in column.cells])
    markers = [
        float(_bare(marker).replace(",", ".")) for marker in missing if re.fullmatch(r"-?\d+([.,]\d+)?", _bare(marker))
    ]
    return np.where(np.isin(numbers, markers), np.nan, numbers)


def column_classes(column: Column, missing: Markers) -> tuple[Array, tuple[str, str]]:
    """A column of two words as 0 and 1, with the words. The one that means yes, or else the later, is 1."""
    absent, folded = _markers(missing), [str(cell).strip().casefold() for cell in column.cells]
    names = {
        key: str(cell).strip() for key, cell in zip(folded[::-1], column.cells[::-1], strict=True) if key not in absent
    }
    if len(names) != 2:
        some = ", ".join(map(repr, sorted(names.values())[:5]))
        raise InputError(f"The logistic loss needs a y of two values, and {column.name!r} has {len(names):,}: {some}.")
    no, yes = sorted(names, key=lambda name: (bool(_YES.fullmatch(name)) - bool(_NO.fullmatch(name)), name))
    return np.array([{no: 0.0, yes: 1.0}.get(key, np.nan) for key in folded]), (names[no], names[yes])


def is_words(column: Column) -> bool:
    cells = {str(cell).strip().casefold() for cell in set(column.cells)} - MISSING
    return 1 < len(cells) <= min(20, len(column.cells) - 1) and all(cell[0].isalpha() for cell in cells)


def column_words(column: Column, missing: Markers, wanted: Mask) -> tuple[Array, list[str]]:
    """Each cell's place among the words of the wanted rows, which are in alphabetical order."""
    absent, cells = _markers(missing), [str(cell).strip() for cell in column.cells]
    names = {cell.casefold(): cell for cell, keep in zip(cells[::-1], wanted[::-1], strict=True) if keep}
    codes = {key: code for code, key in enumerate(sorted(names.keys() - absent))}
    if len(codes) < 2:
        raise InputError(f"Column {column.name!r} is the same in every row, so it cannot be an x.")
    return np.array([codes.get(cell.casefold(), np.nan) for cell in cells]), [names[key] for key in codes]


def _markers(missing: Markers) -> set[str]:
    return MISSING | {str(marker).strip().casefold() for marker in missing}


def _bare(cell: object) -> str:
    """Without its currency or per cent sign, and with an accountant's minus in front."""
    text = str(cell).strip()
    if text.replace(".", "").replace(",", "").isdecimal() and text.isascii():
        return text
    text = text if re.search("[²³¹½¼¾]", text) else unicodedata.normalize("NFKC", text)
    text = re.sub(r"^[−–-]\s*", "-", _UNITS.sub("", text).strip())
    return re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)


def _distinct_numbers(
    column: Column, absent: set[str], with_points: DecimalMark | None, with_commas: DecimalMark | None
) -> dict[Any, float]:
    cells = [cell for cell in dict.fromkeys(column.cells) if str(cell).strip().casefold() not in absent]
    texts = {cell: _bare(cell) for cell in cells if not isinstance(cell, int | float)}
    misfit = {
        mark: next((i for i, text in enumerate(texts.values()) if not pattern.fullmatch(text)), None)
        for mark, pattern in _PATTERNS.items()
    }
    fitting = [mark for mark, index in misfit.items() if index is None]
    if not fitting:
        cell = list(texts)[max(index or 0 for index in misfit.values())]
        if len(cells) == 2 and not any(map(looks_numeric, cells)):
            raise column.error(cell, "is not a number. To predict one of two words, use --loss logistic.")
        if looks_numeric(cell):
            raise column.error(cell, "has another decimal mark than the rows above it. Use one throughout.")
        raise column.error(
            cell,
            "is not a number. Correct it, choose another column, or name it with --missing to leave such rows out.",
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
    group, decimal = tuple(_GROUP_AND_DECIMAL[mark or "point"])
    return {
        cell: float(texts[cell].replace(group, "").replace(decimal, ".") if cell in texts else cell) for cell in cells
    }
