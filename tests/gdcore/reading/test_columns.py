"""Choosing columns: by name, by number, all of them, and those of words."""

import numpy as np
import pytest

from gdcore import Dataset, InputError

SOILS = "soil,water,y\nsand,1,1\nClay,2,4\nloam,4,2\nclay,3,8\nsand,9,3\nLOAM,5,7\npeat,NA,1\nNA,1,2\n"


def test_columns_by_number_or_in_another_case_with_stray_spaces(read):
    data = read("id, Study  Hours ,2020\n1,5,7\n2,6,9\n", "study hours", 2020)
    assert (data.x_names, data.y.tolist()) == (("Study Hours",), [7, 9])
    assert read("id,Area (m²),b\n1,5,7\n2,6,9\n", "area", "b").x_names == ("Area (m²)",)
    assert read("id,a,b\n1,5,7\n2,6,9\n", "2", 3).x[:, 0].tolist() == [5, 6]


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("false", "TRUE"), ("unpaid", "paid"), ("cat", "dog")])
def test_two_words_are_two_classes(read, no, yes):
    data = read(f"a,b\n1,{yes}\n2,{no}\n3,NA\n4,{yes.lower()}\n", classes=True)
    assert (data.y.tolist(), data.classes) == ([1, 0, 1], (no, yes))


def test_all_leaves_out_what_cannot_be_an_x_and_says_so(read):
    data = read(",id,who,a,same,none,b,y\n9,1,A,5,7,,1,2\n4,2,B,3,7,,0,4\n6,3,C,4,7,,8,9\n", "all", "y")
    assert (data.x_names, data.x.tolist()) == (("a", "b"), [[5, 1], [3, 0], [4, 8]])
    assert len(data.notes) == 5
    assert all(f"'{name}'" in " ".join(data.notes) for name in ("column 1", "id", "who", "same", "none"))


@pytest.mark.parametrize(
    "name",
    ["ID", "Student ID", "student_id", "StudentID", "SIS User ID", "ID number", "Roll No.", "Student #", "Matrikelnr."],
)
def test_all_keeps_the_numbers_of_students_out_of_the_lecture(read, name):
    content = f"{name},a,y\n2270415,5,2\n2270100,3,4\n2270933,4,9\n"
    data = read(content, "all", "y")
    assert data.x_names == ("a",)
    assert f"{name!r}, which holds identifiers" in data.notes[0]
    assert read(content, [name, "a"], "y").columns == 2


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *(
            (name, (41200, 38950, 52000))
            for name in ("Salary", "Reynolds number", "No. of students", "Paid", "Matric score")
        ),
        ("Pipe ID", (1.5, 2.25, 3)),
        ("student", (0, 1, 0)),
    ],
)
def test_all_keeps_measurements_that_resemble_identifiers(read, name, values):
    assert read("{},a,y\n{},5,2\n{},3,4\n{},4,9\n".format(name, *values), "all", "y").x_names == (name, "a")


def test_all_keeps_a_counting_column_that_stands_alone(read):
    assert read("day,y\n1,5\n2,7\n3,8\n", ["all"], "y").x_names == ("day",)


def test_all_does_not_pass_over_a_typo(read):
    with pytest.raises(InputError, match="row 3: '2o'"):
        read("a,b,y\n5,1,1\n3,2o,4\n4,7,2\n", "all", "y")


def test_a_column_can_be_called_all(read):
    content = "all,b,y\n5,1,1\n3,2,4\n4,7,2\n"
    assert (read(content, "all", "y").columns, read(content, "ALL", "y").columns) == (1, 2)


def test_up_to_200_columns(read):
    rows = np.random.default_rng(0).normal(size=(3, 204))

    def content(width):
        return "\n".join(",".join(map(repr, row[:width])) for row in rows.tolist())

    data = read(content(201), "all", 201)
    assert np.array_equal(data.x, rows[:, :200])
    assert (data.x_names[11], Dataset.of(rows[:, :12], rows[:, -1]).x_names[-1]) == ("x₁₂", "x₁₂")
    for width in (202, 204):
        with pytest.raises(InputError, match=f"at most 200 columns, and this makes {width - 1}"):
            read(content(width), "all", 1)


def test_words_become_columns_of_0_and_1(read):
    data = read(SOILS, ["soil", "water"], "y")
    assert data.x_names == ("soil: loam", "soil: sand", "water")
    assert data.x.tolist() == [[0, 1, 1], [0, 0, 2], [1, 0, 4], [0, 0, 3], [0, 1, 9], [1, 0, 5]]
    assert [each.position for each in data.indicators] == [0, 1]
    assert data.rows_left_out == (8, 9)
    assert "0 for 'Clay'" in data.notes[0]


def test_labels_name_the_chosen_columns_or_the_expanded_ones(read):
    data = read(SOILS, ["soil", "water"], "y")
    assert data.labelled(["earth", "rain"]).x_names == ("earth: loam", "earth: sand", "rain")
    assert data.labelled(["L", "S", "rain"]).x_names == ("L", "S", "rain")
    with pytest.raises(InputError, match="2, or 3"):
        data.labelled(["earth"])


def test_words_on_both_sides_and_none_as_a_word(read):
    data = read("dose,cured\nNone,no\nHigh,yes\nNone,yes\nHigh,yes\n", "dose", "cured", classes=True)
    assert (data.x_names, data.x[:, 0].tolist(), data.y.tolist()) == (("dose: None",), [1, 0, 1, 0], [0, 1, 1, 1])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["Ann", "Bo", "Cy", "Di"], "4 different words"),
        ([f"town {i}" for i in range(21)] * 3, "21 different words"),
        (["1", "2", "two", "two"] * 2, "'two' is not a number"),
        (["5 kg", "6 kg"] * 3, "'5 kg' is not a number"),
        (["2020-01-05", "2020-01-06"] * 3, "is a date"),
        (["5/1/2020 10:00", "6/1/2020 10:00"] * 3, "is a date"),
        (["clay"] * 3, "'clay' in every row"),
    ],
)
def test_other_text_is_no_x(read, cells, message):
    with pytest.raises(InputError, match=message):
        read("a,y\n" + "".join(f"{cell},{i * i}\n" for i, cell in enumerate(cells)), "a", "y")
