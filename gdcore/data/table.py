"""Finding the table in a text file, a workbook or a DataFrame."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from gdcore.data.cells import Column, is_missing, looks_numeric
from gdcore.data.text_files import read_bytes, read_text
from gdcore.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

SEPARATORS = "\t;|, "  # on a tie the earlier wins: "1,5;2,5" has decimal commas
LOOKAHEAD = 200
MAX_BYTES, MAX_ROWS = 200 * 2**20, 2_000_000
Row = Sequence[Any]
_SUMMARY = re.compile(
    r"(\w+[ -])?(sub)?(totals?|totale|totaal|sum|average|avg|mean)|summe|gesamt(summe)?|mittelwert|durchschnitt"
    r"|somme|moyenne|promedio|média|итого|среднее|合计|合計|平均",
    re.IGNORECASE,
)
_STATISTIC = re.compile(r"max(imum)?|min(imum)?|median|count|n|sd|st\w*[ .]*dev\w*|std|variance|range", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """`rows` goes through the whole source again, so that only the chosen columns are ever kept."""

    rows: Callable[[], Iterable[Row]]
    header: list[str]  # empty where there is none
    first: int  # the index of the first row of data
    sample: list[Row]
    separator: str = ""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Callable[[], Iterable[Row]], separator: str = "", notes: tuple[str, ...] = ()) -> "Table":
        top = list(islice(rows(), LOOKAHEAD))
        header, first = _find_header(top)
        names = [" ".join(str(name).split()) for name in header]
        return cls(
            rows, names, first, [row for row in top[first:] if any(cell != "" for cell in row)], separator, notes
        )

    @property
    def names(self) -> list[str]:
        """A column without one is "column 1" and so on."""
        width = len(self.header) or max(map(len, self.sample), default=0)
        return [name or f"column {i + 1}" for i, name in enumerate(self.header or [""] * width)]

    def glimpse(self, position: int) -> list[Any]:
        return [row[position] for row in self.sample if position < len(row) and not is_missing(row[position])]

    def columns(self, positions: Sequence[int]) -> tuple[list[Column], list[str]]:
        """The columns, and a note on each row that was left out for not being data."""
        names, needed = self.names, max(positions) + 1
        width = len(self.header) or Counter(map(len, self.sample)).most_common(1)[0][0]
        numbers: list[int] = []
        notes: dict[int, str] = {}
        columns = [Column(names[position], [], numbers) for position in positions]
        fill = [(column.cells.append, position) for column, position in zip(columns, positions, strict=True)]
        for number, row in enumerate(islice(self.rows(), self.first, None), self.first + 1):
            if number > MAX_ROWS + LOOKAHEAD:
                raise InputError(f"The table has more than {MAX_ROWS:,} rows. Give a sample of them.")
            if len(row) < needed or not str(row[0])[:1].isdigit():  # else it is plain data, as most rows are
                row = [*row, *[""] * (needed - len(row))]
                if not (filled := [cell for cell in row if cell != ""]):
                    continue
                chosen = [row[position] for position in positions]
                if reason := _not_data(filled, chosen, is_first=not numbers, follows_summary=number - 1 in notes):
                    notes[number] = f"Left out row {number}, {reason}."
                    continue
            if len(row) > width and any(cell != "" for cell in row[width:]):
                raise InputError(
                    f"Row {number} has more cells than the table has columns. Quote any cell that holds the separator."
                )
            numbers.append(number)
            for append, position in fill:
                append(row[position])
        return columns, [*notes.values()][:5] + [f"Left out {len(notes) - 5:,} more such rows."] * (len(notes) > 5)


def _not_data(filled: Row, chosen: Row, *, is_first: bool, follows_summary: bool) -> str:
    """Why a row is a total, a line of units or a footnote; empty if it is none of them."""
    name = str(filled[0]).strip(" :")
    if _SUMMARY.fullmatch(name) or (follows_summary and _STATISTIC.fullmatch(name)):
        return f"which is marked {name!r}"
    if is_first and not any(is_missing(cell) or looks_numeric(cell) for cell in chosen):
        return "which holds units or more headings"
    if len(filled) == 1 and " " in name and not looks_numeric(name):
        return "which is a note"
    return ""


def read_table(path: Path, sheet: str | None = None, encoding: str | None = None) -> Table:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"Cannot read a {path.suffix} file. Save {path.name} as xlsx or CSV.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        table = _workbook(path, sheet)
    elif sheet is not None:
        raise InputError(f"{path} is not an xlsx workbook, so it has no sheet {sheet!r}.")
    else:
        table = _text_table(path, encoding)
    if not any(looks_numeric(cell) for row in table.sample for cell in row):
        raise InputError(f"{path} has no rows with numbers in them.")
    return table


def frame_table(frame: "pd.DataFrame") -> Table:
    cells = frame.astype(object).where(frame.notna(), "")
    rows = partial(cells.itertuples, index=False, name=None)
    return Table(rows, [str(name) for name in frame.columns], 0, list(islice(rows(), LOOKAHEAD)))


def _workbook(path: Path, sheet: str | None) -> Table:
    """Without `sheet`, the first one that has two columns of numbers."""
    import pandas as pd

    content = io.BytesIO(read_bytes(path, MAX_BYTES))
    try:
        if sum(part.file_size for part in ZipFile(content).infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 2**20} MB. Save the table as CSV.")
        with pd.ExcelFile(content, engine="openpyxl") as book:
            names = [str(name) for name in book.sheet_names]
            wanted = [name for name in names if sheet is None or name.casefold() == sheet.strip().casefold()]
            if not wanted:
                raise unknown("sheet", sheet, names)
            for name in wanted:
                cells = pd.read_excel(book, name, header=None, dtype=object, na_filter=False).fillna("").values.tolist()
                note = f"Read the sheet {name!r}, of {len(names)}. --sheet chooses another."
                table = Table.of(cells.__iter__, notes=(note,) * (len(wanted) > 1))
                if sum(sum(map(looks_numeric, row)) > 1 for row in table.sample) > 1:
                    break
    except (OSError, BadZipFile, KeyError, ParseError) as error:
        raise InputError(f"Cannot read {path} as an xlsx workbook: {error}.") from None
    return table


def _text_table(path: Path, encoding: str | None) -> Table:
    text = read_text(path, MAX_BYTES, encoding)

    def split(separator: str) -> Iterable[Row]:
        lines: Iterable[str] = io.StringIO(text)
        if separator == " ":
            lines = (line.strip().replace("\t", " ") for line in lines)
        try:
            yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
        except csv.Error as error:
            raise InputError(f"Cannot read {path} as a table: {error}. Is a quote left open?") from None

    def regularity(separator: str) -> int:
        rows = islice(split(separator), LOOKAHEAD)
        return max(
            Counter(len(row) for row in rows if len(row) > 1 and any(map(looks_numeric, row))).values(), default=0
        )

    separator = max(SEPARATORS, key=regularity)
    return Table.of(partial(split, separator), separator)


def _find_header(rows: list[Row]) -> tuple[Row, int]:
    """The header (empty where there is none) and the index of the first row of data.

    Whatever stands above the header, such as a title, is passed over.
    """
    filled = [i for i, row in enumerate(rows) if sum(cell != "" for cell in row) > 1]
    numbers = {i: sum(map(looks_numeric, rows[i])) for i in filled}
    enough = min(2, max(numbers.values(), default=0))
    first = next((i for i in filled if numbers[i] >= enough), 0)
    # Rows with missing values can stand between the header and the first complete row.
    named = [i for i in filled if i < first and not numbers[i]]
    if named:
        header = max(reversed(named), key=lambda i: len({str(cell) for cell in rows[i] if not is_missing(cell)}))
        return rows[header], header + 1
    if filled and (not enough or _names_its_columns(rows[filled[0]], [rows[i] for i in filled[1:]])):
        return rows[filled[0]], filled[0] + 1
    return [], filled[0] if filled else 0


def _names_its_columns(row: Row, below: list[Row]) -> bool:
    """For a first row with numbers in it, such as "Country, 2019, 2020"."""

    def is_year(cell: object) -> bool:
        return bool(re.fullmatch(r"(19|20)\d\d", str(cell)))

    columns = [
        (cell, [each[i] for each in below if i < len(each) and not is_missing(each[i])]) for i, cell in enumerate(row)
    ]
    numeric = [(cell, rest) for cell, rest in columns if rest and all(map(looks_numeric, rest))]
    if any(not looks_numeric(cell) and not is_missing(cell) for cell, _ in numeric):
        return True
    years = len(numeric) > 1 and all(is_year(cell) and not all(map(is_year, rest)) for cell, rest in numeric)
    return years or [str(cell) for cell in row] == ["", *map(str, range(len(row) - 1))]
