"""No row is left out for its label alone, and none in silence."""

import pytest

from gdcore import InputError

HEADER, ROWS = "who,a,b\n", "Ann,1,52\nBo,2,55\nCy,4,71\nDi,7,80\nEd,9,98\n"
SCORES = [52, 55, 71, 80, 98]


def test_rows_are_left_out_for_the_chosen_columns_only_and_counted(read):
    data = read("a,b,c\n1,2,NA\n2,-200,1\n3,5,\n4,gone,1\n", "a", "b", missing=["-200", "gone"])
    assert read("1,2\n2,0\n3,-200\n", missing="-200").y.tolist() == [2, 0]
    assert (data.y.tolist(), data.rows_left_out) == ([2, 5], (3, 5))


def test_incomplete_rows_are_named_as_a_spreadsheet_numbers_them(read):
    data = read("Marks\n\na,b\n1,2\n2,\n\n3,NA\n,1\n5,9\n6,4\n7,7\n", skip_rows=4)
    assert data.notices[-1] == "Left out rows 5, 7-8, for a missing value; 3 remain."


@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        ("Total,23,356", [7]),
        ("TOTAL:,23,71.2", [7]),
        ("Class average,5,71", [7]),
        ("\nMean,4.60,71.20\nMedian,4,71\nMax,9,98\nMin,1,52\nStd. Dev.,3.36,18.9\nCount,5,5", range(8, 14)),
        ("Min,1,52\nMax,9,98", [7, 8]),
        ("count,5,5\nmean,4.6,71.2\nstd,3.3615,18.8865\n25%,2,55\n50%,4,71\n75%,7,80", range(7, 13)),
        ("Summe,23,356\nMittelwert,4.6,71.2\nQuelle: eine Umfrage", [7, 8, 9]),
        ("Points possible,10,100", [7]),
        ("* Ed sat the exam late, in May, at home, alone\nEND", [7, 8]),
    ],
)
def test_a_foot_that_its_numbers_bear_out(read, foot, rows):
    data = read(HEADER + ROWS + foot)
    assert data.y.tolist() == SCORES
    assert all(note.startswith("Left out row") for note in data.notes)
    assert any(f" {rows[0]}," in note or f" {rows[0]}-" in note for note in data.notes)


@pytest.mark.parametrize(
    ("content", "count", "is_doubtful"),
    [
        (ROWS + "Average,3,60", 6, True),
        (ROWS + "Total,3,60", 6, True),
        (ROWS + "Max,10,99", 6, False),
        (ROWS + "Max,9,98", 6, True),
        (ROWS + "Min,3,60", 6, False),
        ("Max,3,60\n" + ROWS, 6, False),
        ("Points possible,2,5\n" + ROWS, 6, True),
        ("Poor,1,30\nGood,5,70\nAverage,3,50\nFine,4,80\n", 4, False),
        ("Poor,1,30\nAverage,3,50\nGood,5,70\nAverage,3,50\n", 4, False),
        ("Heat,4,50\nTotal Recall,1,30\nMean Girls,2,35\nThe Sum of All Fears,3,80\nUp,9,9\n", 5, False),
    ],
)
def test_a_label_alone_drops_no_row(read, content, count, is_doubtful):
    data = read(HEADER + content)
    assert data.rows == count
    assert [note.startswith("Kept row") and "--skip-rows" in note for note in data.notes] == [True] * is_doubtful


@pytest.mark.parametrize(
    "content",
    [
        "Ann,1,52\nBo,2,55\nSubtotal,3,107\nCy,4,71\nDi,7,80\nEd,9,98\nSubtotal,20,249\nGrand total,23,356",
        "Ann,1,52\nBo,2,55\nA Total,3,107\nCy,4,71\nDi,7,80\nB Total,11,151\nEd,9,98\nC Total,9,98\nTotal,23,356",
        "Ann,1,52\nBo,2,55\nTotal,3,107\nCy,4,71\nDi,7,80\nEd,9,98\nTotal,20,249\nTotal,23,356",
        "Ann,1,52\nBo,2,55\nAverage,1.5,53.5\nCy,4,71\nDi,7,80\nEd,9,98\nAverage,6.67,83",
        "Total,23,356\n" + ROWS,
        "Due date,2024-01-02,2024-03-02\nPoints,10,100\nSet on,2024-01-01,2024-03-01\n" + ROWS,
        ROWS + "\nstatistic,a,b\nmean,4.6,71.2",
        "Max points,8,100\n" + ROWS,
        "Out of,10,100\n" + ROWS + "Average,4.6,71.2",
        ROWS.replace("Ed", "Max") + "Average,4.6,71.2",
    ],
)
def test_subtotals_and_points_possible(read, content):
    data = read(HEADER + content)
    assert data.y.tolist() == SCORES
    assert data.notes


def test_a_column_that_is_not_chosen_can_bear_a_total_out(read):
    content = "land,people,birth,death\nA,10,9.1,8\nB,70,12.5,7\nC,20,10.2,11\nTotal,100,11.7,7.9\n"
    assert read(content, "birth", "death").rows == 3


def test_a_gradebook_with_all_its_extra_rows(read):
    content = (
        "Student,ID,Section,Quiz 1 (101),Final (102),Current Score\n"
        ",,,Manual Posting,Manual Posting,\n"
        "    Points Possible,,,10.00,100.00,(read only)\n"
        '"Lee, Ann",71,A,5.00,50.00,50.0\n"Ray, Bo",72,A,11.00,55.00,60.0\n"Orr, Cy",73,A,7.00,65.00,65.5\n'
        '"Student, Test",74,A,,,\n'
    )
    assert read(content, "Quiz 1", "Final").y.tolist() == [50, 55, 65]
    assert read(content, "Quiz 1", "Current Score").y.tolist() == [50, 60, 65.5]


@pytest.mark.parametrize(
    ("foot", "message", "skip"),
    [
        ("Yhteensä,23,356", "Row 7 is the sum", 7),
        (",4.6,71.2", "Row 7 is the mean", 7),
        ("Average,4.6,71.2\nPass rate,0.8,0.6", "Row 8 stands below the summary in row 7", 8),
        ("Fay,absent,3", "row 7: 'absent'", 7),
        ("Fay,1,2,3", "Row 7 has more cells", 7),
    ],
)
def test_a_refusal_points_to_skip_rows_which_works(read, foot, message, skip):
    with pytest.raises(InputError, match=f"{message}.*--skip-rows {skip}"):
        read(HEADER + ROWS + foot)
    data = read(HEADER + ROWS + foot, skip_rows=skip)
    assert (data.y.tolist(), data.notes[0]) == (SCORES, f"Left out row {skip}, as asked.")


def test_skipped_rows_count_as_a_spreadsheet_does(read):
    content = '7,7,7\n\nnote,a,b\n"two\nlines",1,2\nx,2,3\nx,3,5\nx,4,9\n'
    assert read(content, "a", "b", skip_rows=[1, 5]).y.tolist() == [2, 5, 9]
    with pytest.raises(InputError, match="names row 8, but the last row is 7"):
        read(content, "a", "b", skip_rows=[1, 8])
    with pytest.raises(InputError, match="counted from 1"):
        read(content, skip_rows=[0])
