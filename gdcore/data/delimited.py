"""Tables in text: finding the separator, and splitting the lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from gdcore.arrays import Array
from gdcore.data.cells import Row, looks_numeric
from gdcore.data.header import is_comment
from gdcore.data.table import LOOKAHEAD, MOST_PREAMBLE, Block
from gdcore.data.text_files import with_newlines
from gdcore.errors import InputError

SEPARATORS = "\t;|, "  # on a tie the earlier wins: "1,5;2,5" has decimal commas
CHUNK = 2**17  # characters
BLOCK_ROWS = 512
_END = "\0"  # a last line, which only an open quote takes into a cell; text never holds this character
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Delimited:
    text: str
    separator: str
    width: int  # of most rows

    @classmethod
    def of(cls, text: str) -> "Delimited":
        lines = [line for line in islice(_lines(text, 0, _line_end(text, 2**21)), MOST_PREAMBLE) if line.strip()]
        lines = ([line for line in lines if not is_comment([line], labelled=False)][:LOOKAHEAD] or lines)[:LOOKAHEAD]

        def regularity(separator: str) -> tuple[int, int, int]:
            rows = [row for line in lines if len(row := _split(line, separator)) > 1]
            with_numbers = Counter(len(row) for row in rows if any(map(looks_numeric, row)))
            width, count = (with_numbers or Counter(map(len, rows)) or Counter([1])).most_common(1)[0]
            # Among words alone, a space is no separator.
            return with_numbers[width], count if rows and not with_numbers and separator != " " else 0, width

        scores = {separator: regularity(separator) for separator in SEPARATORS}
        separator = max(SEPARATORS, key=lambda each: scores[each][:2])
        return cls(text, separator, scores[separator][2])

    def blocks(self, arrays: bool) -> Iterator[Block]:
        """Up to the last quote a cell can span lines. From there on, each chunk of lines is read on its own."""
        quoted = 0 if self.separator == " " or '"' not in self.text else _line_end(self.text, self.text.rfind('"'))
        yield from self._quoted_blocks(_lines(self.text, 0, quoted))
        for chunk in _chunks(self.text, quoted, len(self.text)):
            lines = chunk.removesuffix("\n").split("\n")
            if arrays and chunk.isascii() and (numbers := self._numbers(lines)) is not None:
                yield numbers
            elif self.separator == " ":
                yield [self._spaced(line) for line in lines]
            elif " " in chunk:
                yield [[cell.lstrip(" ") for cell in line.split(self.separator)] for line in lines]
            else:
                yield [line.split(self.separator) for line in lines]

    def _numbers(self, lines: list[str]) -> Array | None:
        if lines[0].strip():
            with suppress(ValueError):
                numbers = np.loadtxt(lines, delimiter=self.separator.strip(" ") or None, comments=None, ndmin=2)
                if numbers.shape == (len(lines), self.width) and np.isfinite(numbers).all():
                    return numbers
        return None

    def _spaced(self, line: str) -> Row:
        cells = _split(line, " ")
        if len(cells) > self.width and len(aligned := re.split(r"\s{2,}|\t", line.strip())) == self.width:
            return cells if all(map(looks_numeric, cells)) else aligned  # names with spaces in them
        return cells

    def _quoted_blocks(self, lines: Iterable[str]) -> Iterator[list[Row]]:
        reader = csv.reader(chain(lines, [_END]), delimiter=self.separator, skipinitialspace=True)
        count = 0
        while True:
            rows: list[Row] = []
            lines_before = reader.line_num
            try:
                rows.extend(islice(reader, BLOCK_ROWS))
            except csv.Error:  # a cell of over 128 kB
                raise _open_quote(count + len(rows) + 1) from None
            if reader.line_num - lines_before > len(rows):
                for number, row in enumerate(rows, count + 1):
                    if self._swallows_rows(row):
                        raise _open_quote(number)
            if rows[-1] == [_END]:
                yield rows[:-1]
                return
            if "".join(rows[-1]).endswith(_END):
                raise _open_quote(count + len(rows))
            yield rows
            count += len(rows)

    def _swallows_rows(self, row: Row) -> bool:
        """Whether a quote runs on to a later quote, over lines that are rows themselves."""
        whole = self.separator.join(row)
        if "\n" not in whole:
            return False
        places = [i for i, cell in enumerate(row) if looks_numeric(cell)]
        lines = [line.split(self.separator) for line in whole.split("\n")]
        like_it = [cells for cells in lines if len(cells) >= len(row) and all(looks_numeric(cells[i]) for i in places)]
        return bool(places) and len(like_it) > 1


def _open_quote(row: int) -> InputError:
    return InputError(f'Row {row} opens a quote (") and does not close it. Close the quote, or delete it.')


def _split(line: str, separator: str) -> Row:
    """One line on its own."""
    if separator == " ":
        line = re.sub(r"(?<=\d)\s+#\s.*", "", line).strip().replace("\t", " ")
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [line]


def _line_end(text: str, position: int) -> int:
    end = _LINE_END.search(text, position)
    return end.end() if end else len(text)


def _chunks(text: str, start: int, stop: int) -> Iterator[str]:
    """Of whole lines, which end in a newline."""
    while start < stop:
        end = min(stop, _line_end(text, start + CHUNK))
        yield with_newlines(text[start:end])
        start = end


def _lines(text: str, start: int, stop: int) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, _chunks(text, start, stop)))
