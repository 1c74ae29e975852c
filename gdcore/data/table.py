"""A table of cells from any source, and the one pass that gathers its chosen columns."""

import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from gdcore.arrays import Array
from gdcore.data.cells import (
    Column,
    DecimalMark,
    Row,
    RowNumbers,
    is_missing,
    marks_shown,
    mostly_numeric,
    plain_numbers,
)
from gdcore.data.header import Header, comments_in, find_header, is_comment
from gdcore.errors import InputError

MAX_BYTES, MAX_ROWS = 200 * 2**20, 2_000_000
LOOKAHEAD, MOST_PREAMBLE, FOOT = 200, 5000, 20  # rows
MOST_SAMPLED = 50_000  # cells, so that a very wide table is judged as quickly as any
_RULE = re.compile(r"\s*[-=_+:]{3}[-=_+:\s]*|\s*")
#: Some rows in a run. A source may give an array in their place, if allowed, where every cell is a plain number.
Block = list[Row] | Array
Blocks = Callable[[bool], Iterable[Block]]


@dataclass(frozen=True)
class Gathered:
    columns: list[Column]
    rows: RowNumbers
    flagged: dict[int, Row]  # by number: those that may be no data
    foot: dict[int, Row]  # the last rows, where they were read as text
    last: int  # the number of the source's last row


@dataclass(frozen=True, eq=False)
class Table:
    """`blocks` goes through the whole source again, so that only the chosen columns are ever kept."""

    blocks: Blocks
    header: Header
    top: list[Row]
    skipped: frozenset[int] = frozenset()
    separator: str = ""
    notes: tuple[str, ...] = ()
    assumed_encoding: bool = False
    labels: Mapping[int, str] = field(default_factory=dict)  # by row number: a DataFrame's index
    unsaved: Mapping[int, Collection[int]] = field(default_factory=dict)  # by column: rows whose formula has no value
    hidden: Collection[int] = ()  # row numbers

    @classmethod
    def of(cls, blocks: Blocks, skipped: frozenset[int], header: Header | None = None, **more: Any) -> "Table":
        top: list[Row] = []
        wanted, cells = LOOKAHEAD, 0
        for number, row in enumerate((row for block in blocks(False) for row in block), 1):
            top.append([] if number in skipped else row)
            if _filled(top[-1]) and not is_comment(row, labelled=False):
                wanted -= 1
            cells += len(row)
            if (
                (cells > MOST_SAMPLED and wanted < LOOKAHEAD - FOOT)
                or not wanted
                or number > MOST_PREAMBLE + len(skipped)
            ):
                break
        return cls(blocks, header or find_header(top, spaced=more.get("separator") == " "), top, skipped, **more)

    @cached_property
    def comments(self) -> tuple[set[int], bool]:
        return comments_in(self.top)

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows of data."""
        rows = enumerate(self.top[self.header.first :], self.header.first)
        return [row for i, row in rows if _filled(row) and i not in self.comments[0]]

    @cached_property
    def width(self) -> int:
        widths = Counter(len(row) for row in self.sample if len(row) > 1).most_common(1)
        return len(self.header.names) or (widths[0][0] if widths else 1)

    @cached_property
    def names(self) -> list[str]:
        """A column without one is "column 1" and so on."""
        return [name or f"column {i + 1}" for i, name in enumerate(self.header.names or [""] * self.width)]

    def glimpse(self, position: int) -> list[Any]:
        return [row[position] for row in self.sample if position < len(row) and not is_missing(row[position])]

    def is_numeric(self, position: int) -> bool:
        is_computed = len(self.unsaved.get(position, ())) > 1
        return is_computed or self.is_boolean(position) or mostly_numeric(self.glimpse(position))

    def is_boolean(self, position: int) -> bool:
        return {type(cell) for cell in self.glimpse(position)} == {bool}

    @cached_property
    def usual_marks(self) -> tuple[DecimalMark | None, DecimalMark | None]:
        """What the rest of the file says about a column such as 1.200, and about one such as 1,200."""
        shown = marks_shown({cell for row in self.sample for cell in row[:60] if isinstance(cell, str)})
        continental = self.separator != "," and ("comma" in shown or (self.separator == ";" and not shown))
        only = shown.pop() if len(shown) == 1 else None
        return None if continental else "point", only

    def gather(self, positions: Sequence[int], flag: Callable[[Row], bool], *, plain: bool) -> Gathered:
        """Where `plain` allows it, a column of plain numbers becomes an array block by block, to save memory.

        `flag` is asked about each row that does not begin with a digit, and must hold for the blank ones.
        """
        texts = {i for i in positions if not plain or plain_numbers(self.glimpse(i)) is None}
        parts: dict[int, list[Any]] = {position: [] for position in positions}
        numbers: list[RowNumbers] = [np.zeros(0, dtype=np.int64)]
        flagged: dict[int, Row] = {}
        foot: deque[tuple[int, Row]] = deque(maxlen=FOOT)
        spoiled: set[int] = set()
        last = 0
        for start, block in self._numbered(arrays=not texts and 3 * len(positions) >= self.width):
            last = start + len(block) - 1
            if isinstance(block, list):
                kept, rows = self._data_rows(start, block, flag, flagged)
                foot.extend(zip(kept[-FOOT:], rows[-FOOT:], strict=True))
                numbers.append(np.array(kept, dtype=np.int64))
                for i in parts.keys() - spoiled:
                    cells = [row[i] for row in rows]
                    parts[i].append(cells if i in texts else plain_numbers(cells))
                    if parts[i][-1] is None:
                        spoiled.add(i)
            else:
                wanted = np.array([number not in self.skipped for number in range(start, last + 1)], dtype=bool)
                foot.clear()
                numbers.append(np.flatnonzero(wanted) + start)
                for i, part in parts.items():
                    part.append(block[wanted, i])
        rows_read = np.concatenate(numbers)
        columns = dict(zip(spoiled, self.gather([*spoiled], flag, plain=False).columns, strict=True)) if spoiled else {}
        for i in parts.keys() - spoiled:
            part = parts.pop(i)
            whole = [cell for cells in part for cell in cells] if i in texts else np.concatenate([[], *part])
            columns[i] = Column(self.names[i], whole, rows_read)
        return Gathered([columns[i] for i in positions], rows_read, flagged, dict(foot), last)

    def _numbered(self, *, arrays: bool) -> Iterator[tuple[int, Block]]:
        """The blocks below the header, each with the number of its first row."""
        count = 0
        for block in self.blocks(arrays):
            above = min(len(block), max(0, self.header.first - count))
            if not isinstance(block, list) and block.shape[1] != self.width:
                block = block.tolist()
            yield count + above + 1, block[above:]
            count += len(block)
            if count - self.header.first > MAX_ROWS:
                raise InputError(f"The table has more than {MAX_ROWS:,} rows. Give a sample of them.")

    def _data_rows(
        self, start: int, block: list[Row], flag: Callable[[Row], bool], flagged: dict[int, Row]
    ) -> tuple[list[int], list[Row]]:
        """The rows that are neither blank nor skipped, at full width, and their numbers."""
        width, skipped = self.width, self.skipped
        numbers, rows = [], []
        for number, row in enumerate(block, start):
            if number in skipped:
                continue
            # Most rows begin with a number, and need no second look.
            if len(row) != width or (not str(row[0]).lstrip("-")[:1].isdigit() and flag(row)):
                if not _filled(row):
                    continue
                flagged[number] = row
                row = [*row, *[""] * (width - len(row))]
            numbers.append(number)
            rows.append(row)
        return numbers, rows


def _filled(row: Row) -> bool:
    """Neither blank nor a rule drawn across the table."""
    first = next((cell for cell in row if cell != ""), None)
    return first is not None and not (_RULE.fullmatch(str(first)) and _RULE.fullmatch("".join(map(str, row))))
