"""From Python: DataFrames, and notices as warnings."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore import InputError
from gdcore.data.loading import ReadingNotice

load = partial(gdcore.load, quiet=True)
X, Y = [1.5, 2.25, -3], [1200.5, 980, 52000]


def test_a_dataframe():
    data = load(pd.DataFrame({"a": [*X, None], "b": pd.array([*Y, 1], dtype="Float64")}), "a", "b")
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.rows_left_out) == (X, Y, (4,))


@pytest.mark.parametrize(
    ("name", "options"),
    [("rating.csv", {}), ("word_x.csv", {"x": "soil", "y": "sprouted"}), ("three_x.csv", {"x": "all", "y": "y"})],
)
def test_a_dataframe_gives_what_its_file_gives(files, name, options):
    frame, file = load(pd.read_csv(files / name), **options), load(files / name, **options)
    assert (frame.x.tolist(), frame.x_names, frame.notices) == (file.x.tolist(), file.x_names, file.notices)


def test_the_caller_is_told_what_was_left_out():
    frame = pd.DataFrame({"a": [1, 2, 4, 5, np.nan], "b": [3, 5, 9, 1, 2]})
    frame.loc["Total"] = frame.sum()
    with pytest.warns(ReadingNotice) as caught:
        assert gdcore.load(frame, skip_rows=[]).rows == 4
    assert [str(each.message) for each in caught] == [
        "Left out row 6, which is marked 'Total' and sums up the rows above it.",
        "Left out row 5, for a missing value; 4 remain.",
    ]
    assert caught[0].filename == __file__


def test_rows_are_skipped_by_their_place_from_1():
    assert load(pd.DataFrame({"a": [1, 2, 4], "b": [3, 5, 9]}, index=[7, 1, 2]), skip_rows=[1]).y.tolist() == [5, 9]


def test_a_number_that_is_both_a_label_and_a_position_is_refused():
    frame = pd.DataFrame(np.array([[1, 2, 3], [4, 6, 9], [5, 7, 2]]))
    with pytest.raises(InputError, match=r'2 is ambiguous.*as in "2"'):
        load(frame, x=1, y=2)
    assert load(frame, x="1", y="2").y.tolist() == [3, 9, 2]
    assert load(frame.rename(columns=lambda label: label + 1), x=np.int64(1), y=2).y.tolist() == [2, 6, 7]


def test_other_types_of_column():
    frame = pd.DataFrame(
        {
            "when": pd.date_range("2024-01-01", periods=4),
            "kind": pd.Categorical(["b", "a", "a", "b"]),
            "flag": [True, False, False, True],
            "size": [3, 1, 4, 1],
            "won": [True, True, False, False],
        }
    )
    data = load(frame, "all", "won", classes=True)
    assert (data.x_names, data.classes, data.y.tolist()) == (("flag", "size"), ("False", "True"), [1, 1, 0, 0])
    assert load(frame, frame.columns[1:2], "size").x_names == ("kind: b",)
    with pytest.raises(InputError, match="is a date"):
        load(frame, "when", "size")


@pytest.mark.parametrize(
    "source", [np.eye(2), pd.Series([1, 2]), pd.DataFrame(), pd.DataFrame({"a": [1, np.inf], "b": [[1], [2]]}), None]
)
def test_anything_else_is_refused(source):
    with pytest.raises(InputError):
        load(source, 1, 2)
