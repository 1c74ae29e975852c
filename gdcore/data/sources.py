"""Opening a file or a DataFrame as a table."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gdcore.data import table
from gdcore.data.delimited import BLOCK_ROWS, Delimited
from gdcore.data.header import Header
from gdcore.data.table import Block, Table
from gdcore.data.text_files import decoded, read_bytes
from gdcore.data.workbooks import is_workbook, workbook_table
from gdcore.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def file_table(path: Path, sheet: str | None, encoding: str | None, skipped: frozenset[int]) -> Table:
    if path.suffix.lower() == ".numbers":
        raise InputError(f"Cannot read a .numbers file. Export {path.name} as xlsx or CSV.")
    content = read_bytes(path, table.MAX_BYTES)
    if is_workbook(content, path):
        return workbook_table(content, path, sheet, skipped)
    if sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    text, used = decoded(content, path, encoding)
    lines = Delimited.of(text)
    assumed = encoding is None and used == "cp1252"
    return Table.of(lines.blocks, skipped, separator=lines.separator, assumed_encoding=assumed)


def frame_table(frame: "pd.DataFrame", skipped: frozenset[int]) -> Table:
    """Its rows are numbered from 1, whatever its index."""
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise InputError(f"The data must be a file's path or a pandas DataFrame, not {type(frame).__name__}.")
    all_numbers = all(dtype.kind in "iuf" for dtype in frame.dtypes)

    def blocks(arrays: bool) -> Iterator[Block]:
        if arrays and all_numbers and not np.isinf(numbers := frame.to_numpy(dtype=float, na_value=np.nan)).any():
            yield numbers
            return
        for start in range(0, len(frame), 8 * BLOCK_ROWS):
            part = frame.iloc[start : start + 8 * BLOCK_ROWS]
            rows = np.where(part.isna(), "", part.to_numpy(dtype=object)).tolist()
            yield [[cell if isinstance(cell, str | float | int) else str(cell) for cell in row] for row in rows]

    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    names = ["" if name.startswith("Unnamed: ") and name[9:].isdigit() else name for name in names]
    last = enumerate(frame.index[-table.FOOT :], max(0, len(frame) - table.FOOT) + 1)
    labels = {number: label for number, label in [*enumerate(frame.index[:3], 1), *last] if isinstance(label, str)}
    return Table.of(blocks, skipped, Header(names, 0, [[str(name) for name in frame.columns]]), labels=labels)
