"""A table file as a DataFrame of its cells, indexed by the row numbers that a spreadsheet shows."""

import csv
import io
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from gdcore.cells import looks_numeric
from gdcore.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

SEPARATORS = "\t;|, "  # on a tie the earlier wins: "1,5;2,5" has decimal commas
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
LOOKAHEAD = 200


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        decoded = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return str(decoded)


def read_table(path: Path, sheet: str | None = None) -> "pd.DataFrame":
    """Columns take their names from the header; where there is none, they are "column 1" and so on."""
    import pandas as pd

    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    if sheet is not None and not is_workbook:
        raise InputError(f"{path} is not an xlsx workbook, so it has no sheet {sheet!r}.")
    rows = _workbook_rows(path, sheet) if is_workbook else _text_rows(path)
    header, first = _find_header(rows[:LOOKAHEAD])
    cells = pd.DataFrame(rows[first:], index=range(first + 1, len(rows) + 1), dtype=object).fillna("")
    cells = cells[(cells != "").any(axis=1)]
    if cells.empty:
        raise InputError(f"{path} has no rows of data.")
    names = [" ".join(str(name).split()) for name in header]
    if names and cells.shape[1] > len(names):
        spilled = cells.index[(cells.iloc[:, len(names) :] != "").any(axis=1)]
        if len(spilled):
            raise InputError(
                f"Row {spilled[0]} of {path} has more cells than the header has names. "
                "Put quotes around any cell that contains the separator."
            )
    names += [""] * cells.shape[1]
    cells.columns = [names[i] or f"column {i + 1}" for i in range(cells.shape[1])]
    return cells


def _workbook_rows(path: Path, sheet: str | None) -> list[list]:
    import pandas as pd

    try:
        with pd.ExcelFile(path, engine="openpyxl") as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise unknown("sheet", sheet, map(str, book.sheet_names))
            return list(book.parse(sheet or 0, header=None, dtype=object, na_filter=False).values.tolist())
    except (OSError, BadZipFile, KeyError) as error:
        raise InputError(f"Cannot read {path} as an xlsx workbook: {error}.") from None


def _text_rows(path: Path) -> list[list]:
    lines = io.StringIO(read_text(path), newline=None).readlines()

    def split(part: list[str], separator: str) -> list[list[str]]:
        tidy = map(str.strip, part) if separator == " " else part
        return list(csv.reader(tidy, delimiter=separator, skipinitialspace=True))

    def regularity(separator: str) -> int:
        rows = split(lines[:LOOKAHEAD], separator)
        widths = Counter(len(row) for row in rows if len(row) > 1 and any(map(looks_numeric, row)))
        return max(widths.values(), default=0)

    try:
        return split(lines, max(SEPARATORS, key=regularity))
    except csv.Error as error:
        raise InputError(f"Cannot read {path} as a table: {error}.") from None


def _find_header(rows: list[list]) -> tuple[list, int]:
    """The header (empty where there is none) and the index of the first row of data.

    Whatever stands above the header, such as a title, is passed over.
    """
    filled = [i for i, row in enumerate(rows) if sum(cell != "" for cell in row) > 1]
    numbers = {i: sum(map(looks_numeric, rows[i])) for i in filled}
    enough = min(2, max(numbers.values(), default=0))
    first = next((i for i in filled if numbers[i] >= enough), 0)
    above = [i for i in filled if i < first]
    # Rows with missing values can stand between the header and the first complete row.
    named = [i for i in above if not numbers[i]] or above
    if not named:
        return ([], first) if enough or not rows else (rows[first], first + 1)
    header = max(named, key=lambda i: len({str(cell) for cell in rows[i]} - {""}))
    return rows[header], header + 1
