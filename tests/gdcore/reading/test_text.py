"""Text files as people save them give the right numbers, or a message that names the cause."""

import numpy as np
import pytest

import gdcore
from gdcore import InputError
from gdcore.data import delimited, table

X, Y = [1.5, 2.25, -3], [1200.5, 980, 52000]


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
        "| a | b |\n|---|---|\n| 1.5 | 1200.5 |\n| 2.25 | 980 |\n| -3 | 52000 |\n",
        "a;b\n1.5;1200.5\n2.25;980.-\n3.00-;52'000.–\n",
        'a,b,note\n1.5,1200.5,"two\nlines, 7"\n2.25,980,a 5" nail\n-3,52000,"say ""no"""\n',
        "a,b\n1.5,1200.5\n7,*****\n2.25,980\n8,--\n-3,52000\n9,#REF!\n",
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
    assert read(f"{name},b\n1,2\n2,5\n", saved_as=encoding).x_names == (name,)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "температура"), ("gb18030", "学习时间"), ("shift_jis", "時間")]
)
def test_other_encodings_by_name(tmp_path, encoding, name):
    (tmp_path / "rows.csv").write_bytes(f"{name},b\n1,2\n2,5\n".encode(encoding))
    assert gdcore.load(tmp_path / "rows.csv", encoding=encoding).x_names == (name,)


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
        ("a,b\n1,2\n2,1-\n3,4\n", "row 3: '1-' is not a number.*--skip-rows 3"),
        ('a,b,c\n1,2,x\n2,3,"y\n3,5,z\n4,6,"w\n5,7,"v"\n', "Row 3 opens a quote"),
        ('a,b,c\n1,2,x\n2,3,"\n3,5,"\n4,6,w\n', "Row 3 opens a quote"),
        ('c,a,b\nx,1,2\n"y,2,3\nz,3,5\n"w",4,6\n', "Row 3 opens a quote"),
        ('a,b\n1,2\n2,3\n3,"5', "Row 4 opens a quote"),
        pytest.param('a,b\n1,"2\n' + "3,4\n" * 50_000, "Row 2 opens a quote", id="long"),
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


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("# a b\n{}", ("a", "b")),
        ("#a b\n# ----\n{}", ("a", "b")),
        ("% made on 4 May 2019\n% a b\n{}", ("a", "b")),
        ("// 2018 2019\n{}", ("x", "y")),
        ("# comment 1 2\n" * 400 + "a b\n{}", ("a", "b")),
        ("Study hours   Exam score\n{}", ("Study hours", "Exam score")),
        ('"Study hours" "Exam score"\n{}', ("Study hours", "Exam score")),
        ("A log of the pond\n{}", ("x", "y")),
        ("Data: a b\n{}", ("a", "b")),
        ("a b\n--- ---\n{}Measured by hand in 2019\n", ("a", "b")),
        ("# a,b\n{}", ("a", "b")),
        ("# of rooms,price\n{}", ("# of rooms", "price")),
        ("% change,price\n{}", ("% change", "price")),
        ("#,price\n{}", ("#", "price")),
        ("# run 7, 2019, 12\na,b\n{}", ("a", "b")),
        ("length,mass\ncm,kg\n{}", ("length", "mass")),
        ("Rate,100\nGain,2\n\na,b\n{}", ("a", "b")),
        ("Midterm,Final\nscore,score\n{}", ("Midterm", "Final")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_titles_comments_and_headers(read, content, names):
    rows = "1 3\n2 5\n#3 100\n4 9\n"
    data = read(content.format(rows.replace(" ", ",") if "," in content else rows))
    assert (*data.x_names, data.y_name) == names
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([1, 2, 4], [3, 5, 9])
    assert any("comment" in note for note in data.notes)


@pytest.mark.parametrize(
    "content",
    [
        "rank,a,b\n#1,1,3\n#2,2,5\n#3,4,9\n",
        "tag,a,b\nplain,1,3\n#cats,2,5\n# left out,7,7\ndogs,4,9\n",
        '"a" "b"\n"1" 1 3\n"2" 2 5\n"3" 4 9\n',
        "city  a  b\nNew York  1  3\nRome  2  5 # checked\nOslo  4  9\n",
        "Term,2,2024\nRoom,14,30\n\nwho,a,b\nA,1,3\nB,2,5\nC,4,9\n",
        ",Before,,After,\nid,c,d,a,b\n1,0,0,1,3\n2,0,0,2,5\n3,0,0,4,9\n",
        "a,b\n1,3\n2,5\na,b\n4,9\nSource: a survey, 2020\n",
    ],
)
def test_named_columns_in_odd_layouts(read, content):
    data = read(content, "a", "b")
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([1, 2, 4], [3, 5, 9])


def test_years_below_a_title_are_a_header(read):
    data = read("Source,a bank\nCountry,2019,2020\nChad,1,3\nPeru,2,5\n")
    assert (data.x_names, data.y.tolist()) == (("2019",), [3, 5])


@pytest.mark.parametrize("header", ["area,price\n2000,2001\n", "2000,1950\n"])
def test_numbers_that_only_look_like_years_are_data(read, header):
    assert read(header + "1500,1800\n900,1000\n").x[:, 0].tolist() == [2000, 1500, 900]


@pytest.mark.parametrize("encoding", ["cp1251", "cp1253", "gb18030"])
def test_an_assumed_encoding_is_named(read, encoding):
    name = {"cp1251": "часы", "cp1253": "ώρες", "gb18030": "时间"}[encoding]
    content = f"{name},b\n1,2\n2,5\n"
    assert "cp1252" in (note := read(content, saved_as=encoding).notes[0]) and "--encoding" in note
    with pytest.raises(InputError, match=r"Unknown column.*cp1252.*--encoding"):
        read(content, name, "b", saved_as=encoding)
    assert read(content, saved_as=encoding, encoding=encoding).notes == read(content).notes == ()


@pytest.mark.parametrize(
    "line", ["7,NA", "", "# 1,2", '"7",8', "7,$8", "7,nan", "7,8,", "7,inf", "7,1_0", "7,8,9", "7;8"]
)
def test_the_fast_reader_of_plain_lines_changes_nothing(read, monkeypatch, line):
    rows = [f"{x!r},{y!r}" for x, y in np.random.default_rng(0).normal(size=(600, 2)).tolist()]
    content = "\r\n".join(["a,b", *rows[:400], line, *rows[400:]])

    def outcome():
        try:
            data = read(content, skip_rows=[300, 500])
        except InputError as error:
            return str(error)
        return data.x.tolist(), data.y.tolist(), data.notices

    monkeypatch.setattr(delimited, "CHUNK", 500)
    fast = outcome()
    monkeypatch.setattr(delimited, "CHUNK", 10**6)
    monkeypatch.setattr(delimited.Delimited, "_numbers", lambda *_: None)
    monkeypatch.setattr(table, "plain_numbers", lambda _: None)
    assert fast == outcome()
    assert "ow 402" in fast if isinstance(fast, str) else len(fast[1]) in (598, 599)
