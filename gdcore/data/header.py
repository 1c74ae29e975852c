"""Finding the header and the first row of data, below whatever titles and comments stand above them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from gdcore.data.cells import Row, is_date, is_missing, is_text, looks_numeric

_COMMENT = re.compile(r"\s*(#+|//+|%+)")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[gmlsVAWJN]|Hz|h|min|k?Pa|°.|%|[$€£]|EUR|USD|\w{1,3}/\w{1,3}")
MOST_TITLE_ROWS = 3  # of those that look just like the data


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where the table has no header; "" for a column without a name
    first: int  # the index of the first row below it
    other_names: Sequence[Sequence[str]] = ()  # from the other rows of a header of several, each like `names`
    notes: tuple[str, ...] = ()


def is_comment(row: Row, *, labelled: bool) -> bool:
    """In a table whose first column holds labels, "#1, 5, 7" is data."""
    mark = _COMMENT.match(row[0]) if row and isinstance(row[0], str) else None
    if mark is None or is_missing(row[0]):
        return False
    is_spaced = not row[0][mark.end() : mark.end() + 1].strip()
    return is_spaced or not labelled or not any(map(looks_numeric, row[1:]))


def comments_in(rows: Sequence[Row]) -> tuple[set[int], bool]:
    """Their indices, and whether the first column holds labels."""
    marked = {i for i, row in enumerate(rows) if is_comment(row, labelled=False)}
    others = [row for i, row in enumerate(rows) if i not in marked and any(map(looks_numeric, row))]
    labelled = 2 * sum(is_text(row[0]) for row in others) >= len(others)
    return {i for i in marked if is_comment(rows[i], labelled=labelled)}, labelled


def find_header(top: Sequence[Row], *, spaced: bool) -> Header:
    """`spaced` is for cells that are set apart by spaces, where any sentence splits into cells too."""
    comments, _ = comments_in(top)
    rows = {i: row for i, row in enumerate(top) if i not in comments and sum(cell != "" for cell in row) > 1}
    numbers = {i: _numeric_places(row) for i, row in rows.items()}
    if not any(numbers.values()):
        return Header(_names(rows[min(rows)]), min(rows) + 1) if rows else Header([], 0)
    enough = min(2, median_high(len(places) for places in numbers.values() if places))
    headings = [i for i in rows if not numbers[i] and any(map(is_text, rows[i]))]
    full = [i for i in rows if len(numbers[i]) >= enough]
    body = _body(full, headings, rows)
    passed = [i + 1 for i in full if i < body[0]]
    notes = (f"Passed over {row_list(passed)}, above the table.",) if passed else ()
    width = Counter(len(rows[i]) for i in body).most_common(1)[0][0]
    start = passed[-1] if passed else 0
    first = min(i for i in rows if i >= start)
    below = [rows[i] for i in body[1:]]
    # Rows with missing values can stand between the header and the first complete row.
    fitted = {i: _fitted(top[i], width, spaced=spaced) for i in headings if start <= i < body[0]}
    named = {i: names for i, names in fitted.items() if names}
    is_covered = any(all(i < len(names) and names[i] for i in numbers[body[0]]) for names in named.values())
    if not is_covered and _numbers_its_columns(rows[body[0]], below):
        return Header(_names(rows[body[0]]), body[0] + 1, notes=notes)
    if named:
        best = max(named, key=lambda i: _fitness(named[i], i))
        return _stacked(top, best, named, comments, notes)
    if not fitted and _has_text_above_numbers(rows[first], [rows[i] for i in body if i > first]):
        return Header(_names(rows[first]), first + 1, notes=(*notes, f"Took row {first + 1} for the header."))
    first = min(i for i in rows if i > max(fitted, default=first - 1))
    return Header(_in_comments([top[i] for i in sorted(comments) if i < first], width, spaced), first, notes=notes)


def row_list(numbers: Sequence[int]) -> str:
    """As in "rows 2, 7-9", which is also how skip_rows takes them."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in runs[:8])
    more = f" and {sum(high - low + 1 for low, high in runs[8:]):,} more" if runs[8:] else ""
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed}{more}"


def _numeric_places(row: Row) -> frozenset[int]:
    return frozenset(i for i, cell in enumerate(row) if looks_numeric(cell))


def _names(row: Row) -> list[str]:
    # A workbook holds the year 2019 as 2019.0.
    return [f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split()) for cell in row]


def _body(full: list[int], headings: list[int], rows: dict[int, Row]) -> list[int]:
    """The rows with numbers, less those of a title or a small table that a later heading sets apart."""
    for heading in headings:
        before, after = [i for i in full if i < heading], [i for i in full if i > heading]
        if not before or len(before) >= len(after):
            continue
        width, places = Counter((len(rows[i]), _numeric_places(rows[i])) for i in after).most_common(1)[0][0]
        names = [cell for i, cell in enumerate(rows[heading]) if i in places and is_text(cell)]
        if len(set(names)) < len(places) or any(rows[i] == rows[heading] for i in headings if i < before[0]):
            continue
        alike = any(len(rows[i]) == width and _numeric_places(rows[i]) <= places for i in before)
        has_header = any(sum(map(is_text, rows[i])) >= width - 1 for i in headings if i < before[0])
        is_title = len(before) <= MOST_TITLE_ROWS and not has_header and all(is_text(rows[i][0]) for i in before)
        if is_title or not (alike or (has_header and len(rows[before[0]]) == width)):
            full = after
    return full


def _fitted(row: Row, width: int, *, spaced: bool) -> list[str]:
    """A heading's names, one above each column. Empty where it is a sentence."""
    names = _names(row)
    if not spaced or len(names) == width:
        return names
    if len(names) == width + 1 and names[0].endswith(":"):
        return names[1:]
    return ["", *names] if len(names) == width - 1 else []  # R does not name its column of row names


def _fitness(names: list[str], index: int) -> tuple[bool, int, bool, bool, int]:
    """The header is the fullest heading that is not a row of units. Titles come before it."""
    filled = [name for name in names if not is_missing(name)]
    are_units = all(_UNIT.fullmatch(name) for name in filled) and any(len(name) > 1 for name in filled)
    return not are_units, len(filled), len(set(filled)) > len(filled) / 2 + 0.5, not any(map(is_date, filled)), index


def _stacked(
    top: Sequence[Row], best: int, named: dict[int, list[str]], comments: set[int], notes: tuple[str, ...]
) -> Header:
    """Merged cells and units make a header of several rows. They tell apart the columns of one name."""
    width = len(named[best])

    def padded(names: list[str]) -> list[str]:
        return (names + [""] * width)[:width]

    is_heading = best - 1 in named or (best > 0 and best - 1 not in comments and list(top[best - 1][:1]) == [""])
    above = padded(named.get(best - 1) or _names(top[best - 1]) if is_heading else [])
    below = padded(named.get(best + 1, []))
    groups = list(above)
    for i in range(1, width):
        groups[i] = groups[i] or groups[i - 1]
    counts = Counter(named[best])
    names = [
        f"{group} {name} {'' if group else under}".strip() if name and counts[name] > 1 else name or over or under
        for name, over, group, under in zip(named[best], above, groups, below, strict=True)
    ]
    joined = [" ".join(" ".join(parts).split()) for parts in zip(groups, named[best], below, strict=True)]
    return Header(names, best + 1, [named[best], joined, below, above], notes)


def _in_comments(comments: list[Row], width: int, spaced: bool) -> list[str]:
    """The names in the last comment with words in it, as numpy.savetxt writes them."""
    names = next((_names(row) for row in reversed(comments) if re.search(r"\w", str(row))), [""])
    is_a_name = re.fullmatch(r"(#|%|# of .*|% ?\w.*)", names[0]) and len(names) == width
    if not is_a_name or (spaced and len(names[0]) > 1):
        first = _COMMENT.sub("", names[0], count=1).strip()
        names = [first, *names[1:]] if first else names[1:]
    names = _fitted(names, width, spaced=spaced) if len(names) >= width else []
    return names if len(names) == width and not any(map(looks_numeric, names)) else []


def _over_numbers(row: Row, below: list[Row]) -> list[tuple[object, list[object]]]:
    """The cells of the row that have only numbers below them, with those numbers."""
    columns = [
        (cell, [each[i] for each in below if i < len(each) and not is_missing(each[i])]) for i, cell in enumerate(row)
    ]
    return [(cell, rest) for cell, rest in columns if rest and all(map(looks_numeric, rest))]


def _has_text_above_numbers(row: Row, below: list[Row]) -> bool:
    return any(is_text(cell) for cell, _ in _over_numbers(row, below))


def _numbers_its_columns(row: Row, below: list[Row]) -> bool:
    """For "Country, 2019, 2020", and for the ", 0, 1" and "0, 1, 2" that pandas writes."""

    def is_year(cell: object) -> bool:
        return bool(re.fullmatch(r"(19|20)\d\d(\.0)?", str(cell)))

    names, counting = _names(row), [str(i) for i in range(len(row))]
    if names == ["", *counting[:-1]] and len(row) > 2:
        return True
    if names != counting and sum(map(is_year, row)) < 2:
        return False
    numeric = [(cell, rest) for cell, rest in _over_numbers(row, below) if cell != ""]
    if names == counting:
        return len(numeric) > 2 and all("." in str(rest[0]) for _, rest in numeric) and "." not in str(row[0])
    if len(numeric) < 2 or not all(is_year(cell) and not is_year(rest[0]) for cell, rest in numeric):
        return False
    return all(abs(b - a) <= 10 for a, b in pairwise(float(str(cell)) for cell, _ in numeric))
