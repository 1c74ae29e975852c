"""Tables in workbooks: xlsx, xlsm, xlsb, xls and ods."""

import io
import re
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from gdcore.data.cells import looks_numeric
from gdcore.data.table import MAX_BYTES, Table
from gdcore.errors import InputError, unknown

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MAX_CELLS = 20_000_000  # up to the last one with a value, since the empty ones take memory too
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)>\s*<f\b(?:[^>]*/>|[^>]*>[^<]*</f>)\s*(?:<v>([^<]*))?')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row r="(\d+)"[^>]* hidden="(?:1|true)"')


def is_workbook(content: bytes, path: Path) -> bool:
    """Some gradebooks give a text table the name .xls."""
    starts_as_one = content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    return starts_as_one or path.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".ods")


def workbook_table(content: bytes, path: Path, sheet: str | None, skipped: frozenset[int]) -> Table:
    """Without `sheet`, the first visible one that has two columns of numbers."""
    from python_calamine import CalamineWorkbook, PasswordError

    try:
        archive = (
            ZipFile(io.BytesIO(content)) if content.startswith(b"PK") and is_zipfile(io.BytesIO(content)) else None
        )
        if archive and sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 2**20} MB. Save the table as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = _sheet_names(book, sheet)
        tables = []
        for name in names:
            notes = (f"Read the sheet {name!r}, of {len(names)}. --sheet chooses another.",) if names[1:] else ()
            tables.append(_sheet_table(book, archive, name, skipped, notes))
            if sum(map(tables[-1].is_numeric, range(tables[-1].width))) > 1 and len(tables[-1].sample) > 1:
                return tables[-1]
        return max(tables, key=lambda table: sum(any(map(looks_numeric, row)) for row in table.sample))
    except PasswordError:
        raise InputError(f"{path} is locked with a password. Save a copy without one.") from None
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # on a damaged file calamine can panic, which is no Exception
        if "Cell limit" in str(error):
            raise _too_large() from None
        reason = " ".join(str(error).split())[:100].rstrip(".")
        raise InputError(f"Cannot read {path} as a workbook ({reason}). Save the table as xlsx or CSV.") from None


def _sheet_names(book: "CalamineWorkbook", sheet: str | None) -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        if visible := [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]:
            return visible
        raise InputError("The workbook has no visible sheet of cells. Name a hidden one with --sheet.")
    for each in sheets:
        if each.name.strip().casefold() == str(sheet).strip().casefold():
            return [each.name]
    raise unknown("sheet", sheet, [each.name for each in sheets])


def _sheet_table(
    book: "CalamineWorkbook", archive: ZipFile | None, name: str, skipped: frozenset[int], notes: tuple[str, ...]
) -> Table:
    parts = archive.namelist() if archive else []
    xml = _sheet_xml(archive, name) if archive and "xl/workbook.xml" in parts else b""
    _check_extent(xml)
    is_ods = "content.xml" in parts
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
        raise _too_large()
    cells: list[Any] = sheet.to_python(skip_empty_area=False)
    # A cell that is merged downwards shows its value beside each of its rows.
    for (top, left), (bottom, right) in [] if is_ods else sheet.merged_cell_ranges:
        for row in cells[top + 1 : bottom + 1] if left == right and cells and left < len(cells[0]) else []:
            row[left] = cells[top][left]
    unsaved = _unsaved(xml, archive.read("xl/workbook.xml")) if archive and xml else {}
    hidden = _hidden_in_ods(archive, name) if archive and is_ods else [int(row) for row in _HIDDEN_ROW.findall(xml)]
    return Table.of(lambda _: [cells], skipped, notes=notes, unsaved=unsaved, hidden=hidden)


def _too_large() -> InputError:
    return InputError(
        f"The sheet spans more than {MAX_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
    )


# What follows reads the little that calamine does not tell.


def _sheet_xml(archive: ZipFile, name: str) -> bytes:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = next(value for s in sheets if s.get("name") == name for key, value in s.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    part = target[1:] if target.startswith("/") else f"xl/{target}"
    return archive.read(part) if part in archive.namelist() else b""


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_extent(xml: bytes) -> None:
    """Before calamine makes room for every cell. The stated extent also counts cells that are only formatted."""
    stated = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096])
    if stated and _column_number(stated[1]) * int(stated[2]) > MAX_CELLS:
        filled = _FILLED_CELL.findall(xml)
        if filled and max(map(_column_number, {letters for letters, _ in filled})) * int(filled[-1][1]) > MAX_CELLS:
            raise _too_large()


def _unsaved(xml: bytes, workbook_xml: bytes) -> dict[int, set[int]]:
    """Programs that cannot calculate write a formula with no value, or with 0 and a request to calculate on opening."""
    formulas = _FORMULA.findall(xml) if b"<f" in xml else []
    all_zero = b'fullCalcOnLoad="1"' in workbook_xml and all(value == b"0" for *_, value in formulas)
    unsaved: dict[int, set[int]] = defaultdict(set)
    for letters, row, attributes, value in formulas:
        if all_zero or (not value and b't="str"' not in attributes):
            unsaved[_column_number(letters) - 1].add(int(row))
    return dict(unsaved)


def _hidden_in_ods(archive: ZipFile, name: str) -> list[int]:
    xml, space = archive.read("content.xml"), "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    if not re.search(rb'visibility="(collapse|filter)"', xml):
        return []
    sheet = next(each for each in ElementTree.fromstring(xml).iter(f"{space}table") if each.get(f"{space}name") == name)
    hidden: list[int] = []
    number = 1
    for row in sheet.iter(f"{space}table-row"):
        count = int(row.get(f"{space}number-rows-repeated", 1))
        if row.get(f"{space}visibility", "visible") != "visible" and any(row.itertext()):
            hidden += range(number, number + count)
        number += count
    return hidden
