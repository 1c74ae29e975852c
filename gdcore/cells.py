"""Reading a column of cells as numbers, the way people write them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

DecimalMark = Literal["point", "comma"]

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "–", "—", ".")
_YES = re.compile("y|yes|t|true|ja|oui|s[ií]m?|pos.*|pass.*|admit.*|success")
_NO = re.compile(r"n|no\b.*|not\b.*|non.*|un.*|f|false|nein|neg.*|fail.*|reject.*")
_UNITS = re.compile(r"R\$|[$€£¥₹%]|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_THOUSANDS_AND_DECIMAL = {"point": (",", "."), "comma": (".", ",")}
_PATTERNS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{decimal}]\d*)?|[{decimal}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for mark, (group, decimal) in _THOUSANDS_AND_DECIMAL.items()
}


def looks_numeric(cell: object) -> bool:
    return any(pattern.fullmatch(_bare(cell)) for pattern in _PATTERNS.values())


def column_numbers(
    column: "pd.Series", missing: Sequence[str | float] = (), decimal: DecimalMark | None = None
) -> Array:
    """NaN stands for a missing value. The decimal mark is decided for the column as a whole."""
    import pandas as pd

    if pd.api.types.is_numeric_dtype(column):
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        codes, cells = pd.factorize(column, use_na_sentinel=False)
        rows = column.index[np.unique(codes, return_index=True)[1]]
        numbers = _distinct_numbers(list(cells), rows, str(column.name), _absent(missing), decimal)[codes]
    markers = pd.to_numeric(pd.Series(list(missing), dtype=object), errors="coerce")
    return np.where(np.isin(numbers, markers), np.nan, numbers)


def _bare(cell: object) -> str:
    text = _UNITS.sub("", str(cell)).replace("−", "-").strip()
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


def _distinct_numbers(
    cells: list[object], rows: Sequence[object], name: str, absent: set[str], decimal: DecimalMark | None
) -> Array:
    numbers = np.full(len(cells), np.nan)
    texts = {}
    for i, cell in enumerate(cells):
        if isinstance(cell, int | float):
            numbers[i] = cell
        elif str(cell).strip().casefold() not in absent:
            texts[i] = _bare(cell)

    def misfits(mark: str) -> list[int]:
        return [i for i, text in texts.items() if not _PATTERNS[mark].fullmatch(text)]

    mark: str = decimal or "point"
    wrong = misfits(mark)
    with_comma = next((i for i, text in texts.items() if "," in text), None)
    if decimal is None and (wrong or with_comma is not None):
        wrong_as_comma = misfits("comma")
        if not wrong and not wrong_as_comma and with_comma is not None:
            raise InputError(
                f"Column {name!r}, row {rows[with_comma]}: the comma in {cells[with_comma]!r} could mark "
                "thousands or decimals. Say which with --decimal point or --decimal comma."
            )
        if len(wrong_as_comma) < len(wrong):
            mark, wrong = "comma", wrong_as_comma
    if wrong:
        raise InputError(
            f"Column {name!r}, row {rows[wrong[0]]}: {cells[wrong[0]]!r} is not a number. "
            "Correct it, choose another column, or name it with --missing to leave such rows out."
        )
    group, point = _THOUSANDS_AND_DECIMAL[mark]
    numbers[list(texts)] = [float(text.replace(group, "").replace(point, ".")) for text in texts.values()]
    return numbers


def column_classes(column: "pd.Series", missing: Sequence[str | float] = ()) -> tuple[Array, tuple[str, str]]:
    """A column of two words as 0 and 1, with the words. The one that means yes, or else the later, is 1."""
    words = column.map(lambda cell: str(cell).strip())
    folded = words.str.casefold()
    present = ~folded.isin(_absent(missing))
    names = dict(zip(folded[present][::-1], words[present][::-1], strict=True))
    if len(names) != 2:
        some = ", ".join(map(repr, sorted(names.values())[:5]))
        raise InputError(
            f"The logistic loss needs a y of two values, and {column.name!r} has {len(names):,}: {some}."
        )
    no, yes = sorted(names, key=lambda name: (bool(_YES.fullmatch(name)) - bool(_NO.fullmatch(name)), name))
    return np.where(present, folded == yes, np.nan), (names[no], names[yes])


def _absent(missing: Sequence[str | float]) -> set[str]:
    return {*MISSING, "<na>", *(str(marker).strip().casefold() for marker in missing)}
