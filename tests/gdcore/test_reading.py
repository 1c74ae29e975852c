"""Files as people save them give the right numbers, or a message that names the cause."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import gdcore
from gdcore import InputError, LineFit
from gdcore.data import table

X, Y = [1.5, 2.25, -3], [1200.5, 980, 52000]


@pytest.fixture
def read(tmp_path):
    def load(content, *columns, encoding="utf-8", **options):
        (tmp_path / "rows.csv").write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return gdcore.load(tmp_path / "rows.csv", *columns, **options)

    return load


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n1.5,1200.5\n2.25,980\n-3,52000",
        "1.5,1200.5\r\n2.25,980\r\n-3,52000\r\n",
        "a\tb\r1.5\t1200.5\r2.25\t980\r-3\t52000\r",
        "   a      b\n 1.5 1200.5\n2.25    980\n  -3  52000\n",
        "a | b\n1.5 | 1200.5\n2.25 | 980\n-3 | 52000\n",
        "a;b\n1,5;1.200,5\n2,25;980\n-3;52.000\n",
        "1,5;1 200,5 €\n2,25;980 €\n−3;52\u00a0000 €\n",
        'a,b\n"1,5","$1,200.50"\n"2,25",$980\n(3),"$52,000"\n',
        "a,b\n1.5%,1'200.5\n2.25 %,980\n3%-,52'000\n",
        "sep=;\nPay survey 2024\n\na;b;\n\n1.5;1200.5;\n;;\n2.25;980;\n-3;52000;\n\n",
        "Report,spring\na,b,note\n1.5,1200.5,x\n2.25,980\n-3,52000,\n",
        "a,b\nNA,1\n1.5,1200.5\n?,2\n2.25,980\n4,\n-3,52000\n5,#DIV/0!\n",
        "who,a,b\nAnn,1.5,1200.5\nBo,2.25,980\nCy,-3,52000\nTotal,0.75,54180.5\n",
        "who,a,b\n,kg,EUR\nAnn,1.5,1200.5\nBo,2.25,980\nMax,-3,52000\n"
        "\nClass average,0.25,18060\nMax,2.25,52000\nSource: a survey\n",
        "a;b\n1,5;1200,5\n2,25;980\n7;#NV\n-3;52000\nMittelwert;18060\n",
        "Country,2019,2020\nChad,1.5,1200.5\nPeru,2.25,980\nFiji,-3,52000\n",
        "NA,7\n1.5,1200.5\n2.25,980\n-3,52000\n",
    ],
)
def test_the_same_rows_however_they_are_written(read, content):
    data = read(content)
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "Température (°C)") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(("cp1252", name) for name in ("Größe", "año", "m²", "Preis €", "µg/m³", "Fläche über Grund")),
    ],
)
def test_encodings(read, encoding, name):
    assert read(f"{name},b\n1,2\n2,5\n", encoding=encoding).x_names == (name,)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "температура"), ("gb18030", "学习时间"), ("shift_jis", "時間")]
)
def test_other_encodings_by_name(tmp_path, encoding, name):
    (tmp_path / "rows.csv").write_bytes(f"{name},b\n1,2\n2,5\n".encode(encoding))
    assert gdcore.load(tmp_path / "rows.csv", encoding=encoding).x_names == (name,)


def test_columns_by_number_or_in_another_case_with_stray_spaces(read):
    data = read("id, Study  Hours ,2020\n1,5,7\n2,6,9\n", "study hours", 2020)
    assert (data.x_names, data.y.tolist()) == (("Study Hours",), [7, 9])
    assert read("id,Area (m²),b\n1,5,7\n2,6,9\n", "area", "b").x_names == ("Area (m²)",)
    assert read("id,a,b\n1,5,7\n2,6,9\n", "2", 3).x[:, 0].tolist() == [5, 6]


def test_rows_are_left_out_for_the_chosen_columns_only_and_counted(read):
    data = read("a,b,c\n1,2,NA\n2,-200,1\n3,5,\n4,gone,1\n", "a", "b", missing=["-200", "gone"])
    assert read("1,2\n2,0\n3,-200\n", missing="-200").y.tolist() == [2, 0]
    assert (data.y.tolist(), data.rows_left_out) == ([2, 5], 2)


@pytest.mark.parametrize(
    ("content", "options", "y"),
    [
        ('a,b\n1.5,"1,200"\n2.5,"3,450"\n', {}, [1200, 3450]),
        ("a;b\n1,5;1,200\n2,5;3,450\n", {}, [1.2, 3.45]),
        ('a,b\n"1,5",1.200\n"2,5",3.450\n', {}, [1.2, 3.45]),
        ('a,b\n1,"$1,200"\n2,"$3,450"\n', {}, [1200, 3450]),
        ("a;b\n1,5;1.200\n2,5;3.450\n", {"decimal": "comma"}, [1200, 3450]),
        ("a;b\n1,5;1.200\n2,5;3.450\n", {"decimal": "point"}, [1.2, 3.45]),
        ('a,b\n1,"1,23,456"\n2,7\n', {}, [123456, 7]),
    ],
)
def test_three_digits_after_a_mark_follow_the_rest_of_the_file(read, content, options, y):
    assert read(content, **options).y.tolist() == y


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b\n1,"1,200"\n2,"3,450"\n', "'b', row 2: '1,200'.*--decimal"),
        ("a;b\n1,5;980\n2,5;3.450\n", "'b', row 3: '3.450'.*--decimal"),
        ("a;b\n1;1.5\n2;2,5\n3;4\n", "'b', row 3: '2,5' has another decimal mark"),
        ("Title\n\na,b\n1,2\n2,about 3\n3,4\n", "'b', row 5: 'about 3' is not a number.*--missing"),
        ("a,b\n1,2\n2,inf\n3,4\n", "row 3: 'inf' is not a number"),
        ("a,b\n1,2\n2,1_000\n3,4\n", "row 3: '1_000' is not a number"),
        ("a,b\n1,2\n2,1,200\n3,4\n", "Row 3 has more cells"),
        ("a,b\n1,2\n2,3\n3,5\n4,1\n10,11\n", "Row 6 is the sum"),
        ("a,b\nx,2\ny,3\n", "Column 'a' holds text"),
        ("a,b,c\n1,2,3\n2,3,5\n", "--x and --y.*'a', 'b', 'c'"),
        ("a,b\n1,2\n", "at least 2"),
        ("a,b\n1,2\n1,3\n", "'a' is 1 in every row"),
        ("a,b\n", "no rows"),
        ("", "is empty"),
        (bytes(range(256)) * 9, "not a text file"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_limits(read, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="more than 10 rows"):
        read("1,2\n" * 300)
    monkeypatch.setattr(table, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than"):
        read("1,2\n" * 300)


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_stored_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    sheet = book.create_sheet("Data")
    for row in (["Pay"], [], [None, "a", "b"], [None, 1.5, "1,200.50"], [None, "2.25", 980], [], [None, -3, 52000]):
        sheet.append(row)
    book.save(tmp_path / "pay.XLSX")
    data = gdcore.load(tmp_path / "pay.XLSX")
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (X, Y)
    assert "'Data'" in data.notes[0]
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        gdcore.load(tmp_path / "pay.XLSX", sheet="dta")


def test_a_dataframe():
    data = gdcore.load(pd.DataFrame({"a": [*X, None], "b": pd.array([*Y, 1], dtype="Float64")}), "a", "b")
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.rows_left_out) == (X, Y, 1)


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("false", "TRUE"), ("unpaid", "paid"), ("cat", "dog")])
def test_two_words_are_two_classes(read, no, yes):
    data = read(f"a,b\n1,{yes}\n2,{no}\n3,NA\n4,{yes.lower()}\n", classes=True)
    assert (data.y.tolist(), data.classes) == ([1, 0, 1], (no, yes))


@pytest.mark.parametrize(
    ("file", "x", "y", "rows", "slope", "intercept"),
    [
        ("Advertising.csv", "TV", "sales", 200, 0.04753664043, 7.032593549),
        ("Salary_Data.csv", "YearsExperience", "Salary", 30, 9449.962321, 25792.2002),
        ("ex1data1.txt", 1, 2, 97, 1.1930336442, -3.8957808783),
        ("Auto.csv", "horsepower", "mpg", 392, -0.1578447334, 39.93586102),
        ("penguins.csv", "flipper_length_mm", "body_mass_g", 342, 49.68556641, -5780.831358),
        ("winequality-red.csv", "alcohol", "quality", 1599, 0.3608417653, 1.874974887),
        ("Consumo_cerveja.csv", "Temperatura Maxima (C)", "Consumo de cerveja (litros)", 365, 0.654845584, 7.974939379),
        ("cost_revenue_dirty.csv", "production_budget_usd", "worldwide_gross_usd", 5390, 3.089516431, -7272215.856),
        ("SeoulBikeData.csv", "Dew point temperature(°C)", "Rented Bike Count", 8760, 18.75615996, 628.1929705),
        ("Drugstore Sales.xlsx", "Promote", "Sales", 50, 0.7622964849, 25.12642006),
    ],
)
def test_real_files(real_data, file, x, y, rows, slope, intercept):
    fit = LineFit(gdcore.load(real_data / file, x, y))
    run = gdcore.descend(fit)
    best, found = fit.line(fit.optimum.params), fit.line(run.params[-1])
    assert (fit.rows, run.stop) == (rows, "converged")
    assert np.append(best.weights, best.intercept) == pytest.approx([slope, intercept], rel=1e-8)
    assert found.weights[0] == pytest.approx(slope, rel=1e-3)
