"""Workbooks, with what only they can hold: sheets, hidden rows, merged cells, formulas and dates."""

import datetime
import zipfile
from functools import partial

import openpyxl
import pytest

import gdcore
from gdcore import InputError

load = partial(gdcore.load, quiet=True)
ROWS = [["a", "b"], [1, 3], [2, 5], [4, 9]]
X, Y = [1.5, 2.25, -3], [1200.5, 980, 52000]


@pytest.fixture
def saved(tmp_path):
    def save(rows, change=lambda sheet: None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        change(book.active)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def edited(source, target, part, old, new):
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(target, "w") as after:
        assert old in before.read(part)
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new) if name == part else before.read(name))
    return target


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_stored_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    sheet = book.create_sheet("Data")
    for row in (["Pay"], [], [None, "a", "b"], [None, 1.5, "1,200.50"], [None, "2.25", 980], [], [None, -3, 52000]):
        sheet.append(row)
    book.save(tmp_path / "pay.XLSX")
    data = load(tmp_path / "pay.XLSX")
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (X, Y)
    assert "'Data'" in data.notes[0]
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        load(tmp_path / "pay.XLSX", sheet="dta")


def test_a_hidden_sheet_is_read_only_by_name(files):
    assert load(files / "hiddensheet.xlsx", sheet="lookup").x_names == ("band",)


def test_hidden_rows_are_read_with_a_notice(saved):
    file = saved(ROWS, lambda sheet: sheet.row_dimensions.group(3, 3, hidden=True))
    assert (load(file).rows, load(file).notes) == (3, ("Read the hidden row 3 too. --skip-rows leaves rows out.",))
    assert load(file, skip_rows=3).notes == ("Left out row 3, as asked.",)


def test_hidden_rows_of_an_ods_file(files, tmp_path):
    row = b"<table:table-row"
    file = edited(files / "line.ods", tmp_path / "a.ods", "content.xml", row, row + b' table:visibility="filter"')
    assert "hidden rows 2-4" in load(file).notes[0]


def test_merged_cells(saved):
    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "D1:E1", "A3:A4"):
            sheet.merge_cells(cells)

    rows = [["dose", "Midterm", None, "Final"], [None, "hours", "score", "hours", "score"], [5, 1, 2, 3, 4]]
    data = load(saved([*rows, [None, 2, 3, 5, 7], [8, 4, 4, 4, 9]], merge), ["dose", "Midterm hours"], "Final score")
    assert (data.x.tolist(), data.y.tolist()) == ([[5, 1], [5, 2], [8, 4]], [4, 7, 9])


def test_years_as_names_and_figures_beside_the_table(saved):
    data = load(saved([["land", 2019, 2020], ["A", 1, 3, None, "mean", 5.7], ["B", 2, 5], ["C", 4, 9]]))
    assert (data.x_names, data.y_name, data.rows) == (("2019",), "2020", 3)


def test_formulas_without_values(saved, tmp_path):
    file = saved([["a", "b"], [1, "=A2*2"], [2, "=A3*2"], [3, "=A4*2"]])
    zeros = edited(file, tmp_path / "zeros.xlsx", "xl/worksheets/sheet1.xml", b"</f>", b"</f><v>0</v>")
    for each in (file, zeros):
        with pytest.raises(InputError, match="'b', row 2: the formulas hold no saved values"):
            load(each)
    with pytest.raises(InputError, match="row 5: the formulas"):
        load(saved([*ROWS, [5, "=A5*2"]]))
    assert load(saved([*ROWS, ["Total", "=SUM(B2:B4)"]])).rows == 3


def test_dates_are_not_numbers(saved):
    file = saved([["day", "a", "b"], *([datetime.date(2024, 1, i), i, i * i] for i in (1, 2, 5))])
    assert load(file).x_names == ("a",)
    with pytest.raises(InputError, match=r"'day', row 2: '2024-01-01' is a date"):
        load(file, "day", "b")


def test_a_stray_cell_far_away_is_refused_before_it_takes_the_memory(saved):
    with pytest.raises(InputError, match="stray cell"):
        load(saved(ROWS, lambda sheet: sheet.cell(1_000_000, 90, 1)))


def test_content_counts_for_more_than_the_name(files, tmp_path):
    (tmp_path / "marks.xls").write_text("a\tb\n1\t3\n2\t5\n3\t7\n", encoding="utf-16")
    (tmp_path / "marks.csv").write_bytes((files / "line.xls").read_bytes())
    assert load(tmp_path / "marks.xls").y.tolist() == load(tmp_path / "marks.csv").y.tolist() == [3, 5, 7]


@pytest.mark.parametrize("name", ["line.xls", "line.ods", "mergedhead.xlsx"])
def test_a_file_that_is_cut_short(files, tmp_path, name):
    (tmp_path / name).write_bytes((files / name).read_bytes()[:900])
    with pytest.raises(InputError, match="as a workbook"):
        load(tmp_path / name)
