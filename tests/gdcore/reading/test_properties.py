"""A table in any supported form reads back the same, and anything else is read or refused, but never crashes."""

import csv
import io
from contextlib import suppress

import numpy as np
import openpyxl
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gdcore
from gdcore import InputError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
CENTS = st.integers(-(10**8), 10**8)
LABELS = st.sampled_from(["Ann", "Max", "Low", "Average", "N", "O'Neil, Bo", 'a "b"', "two\nlines", "Zoë; 2", "#1"])
ROWS = st.lists(st.tuples(LABELS, CENTS, CENTS), min_size=3, max_size=9, unique_by=(lambda r: r[1], lambda r: r[2]))
STYLES = {
    "plain": lambda value: f"{value:.2f}",
    "exponent": lambda value: f"{value:.10e}",
    "comma": lambda value: f"{value:.2f}".replace(".", ","),
    "grouped": lambda value: f"{value:,.2f}",
    "continental": lambda value: f"{value:,.2f} €".translate(str.maketrans(",.-", ".,−")),
    "swiss": lambda value: f"{value:,.2f}".replace(",", "'"),
    "accounts": lambda value: f"(${-value:,.2f})" if value < 0 else f"${value:,.2f}",
}


def numbers_of(rows):
    """Not where the last row happens to look like a summary."""
    numbers = np.array([row[1:] for row in rows]) / 100
    assume(np.abs(numbers[-1, 0] - [numbers[:-1, 0].sum(), numbers[:-1, 0].mean()]).min() > 1)
    assume(np.ptp(numbers, axis=0).min() > 10)
    return numbers


@seeded
@given(
    rows=ROWS,
    style=st.sampled_from(sorted(STYLES)),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sampled_from([[], [["Survey 2024"], []], [["# saved 4 May 2019"]], [["Term", "2", "2024"]]]),
    total=st.booleans(),
)
def test_a_text_table_reads_back(read, rows, style, separator, quoting, line_end, encoding, above, total):
    numbers, text = numbers_of(rows), io.StringIO()
    lines = [[row[0], *map(STYLES[style], values)] for row, values in zip(rows, numbers, strict=True)]
    if total:
        lines += [[], ["Total", *map(STYLES[style], numbers.sum(axis=0))]]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([*above, ["who", "größe", "b"], *lines])
    data = read(text.getvalue().replace("\r\n", line_end), "größe", "b", saved_as=encoding)
    assert np.column_stack([data.x, data.y]).tolist() == numbers.tolist()


@seeded
@given(
    rows=st.lists(st.tuples(st.just(""), st.floats(-1e9, 1e9), st.floats(-1e9, 1e9)), min_size=3, max_size=9),
    separator=st.sampled_from([" ", "   ", "\t", ",", ", "]),
    header=st.booleans(),
)
def test_what_numpy_saves_reads_back(read, rows, separator, header):
    numbers, text = numbers_of(rows), io.StringIO()
    np.savetxt(text, numbers, delimiter=separator, header=f"a{separator}b" if header else "")
    data = read(text.getvalue())
    assert np.column_stack([data.x, data.y]).tolist() == numbers.tolist()
    assert data.y_name == ("b" if header else "y")


@settings(seeded, max_examples=15)
@given(rows=ROWS, top=st.integers(0, 3), left=st.integers(0, 3))
def test_a_workbook_reads_back(tmp_path_factory, rows, top, left):
    numbers, book, file = numbers_of(rows), openpyxl.Workbook(), tmp_path_factory.getbasetemp() / "any.xlsx"
    for row in [[]] * top + [["who", "a", "b"]] + [[row[0], row[1] / 100, row[2] / 100] for row in rows]:
        book.active.append([None] * left + row)
    book.save(file)
    data = gdcore.load(file, quiet=True)
    assert np.column_stack([data.x, data.y]).tolist() == numbers.tolist()


CELLS = st.sampled_from(
    [
        *(
            "1",
            "2",
            "3",
            "0",
            "-4.5",
            "2019",
            "2020",
            "1e999",
            "1e308",
            "1,200",
            "nan",
            "inf",
            "1-",
            "(2)",
            "٣",
            "9" * 400,
        ),
        *("", "", " ", '"', '""', "#", "# a", "%", "---", "a", "b", "a:", "yes", "no", "kg", "{x}", "2020-01-02"),
        *("Total", "Mean", "Max", "Min", "Count", "SD", "Points Possible", "all", "\x0c", "\u2028"),
    ]
)
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.lists(st.lists(st.sampled_from("12357"), min_size=3, max_size=3) | st.lists(CELLS, max_size=4), max_size=9),
    st.sampled_from(",;\t| "),
)


@settings(seeded, max_examples=4 * seeded.max_examples)
@given(
    content=TABLES | TABLES.map(lambda rows: b"who,a,b\n" + rows) | st.binary(max_size=60),
    columns=st.sampled_from([(), (1, 2), (2, 3), ("all", 2), ("a", "b"), ([1, 3], 2), (None, 1)]),
    classes=st.booleans(),
    skip_rows=st.sampled_from([(), (), (1,), (2, 3)]),
)
def test_any_other_input_is_read_or_refused(read, content, columns, classes, skip_rows):
    with suppress(InputError):
        data = read(content, *columns, classes=classes, skip_rows=skip_rows)
        assert data.rows >= 2 and np.isfinite(data.x).all() and np.isfinite(data.y).all()
