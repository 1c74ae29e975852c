"""The top of a table, for choosing its columns."""

from pathlib import Path
from typing import Any

from gdcore.data.sources import file_table
from gdlecture.studio import folder
from gdplan.assets import samples
from gdplan.lesson.reading import validated

ROWS_SHOWN, MOST_COLUMNS, LONGEST_CELL = 8, 400, 40


def table_preview(name: str, sheet: str | None, encoding: str | None) -> dict[str, Any]:
    is_sample = name in samples() and not Path(name).is_file()
    reading = validated({"data": name, "sheet": sheet, "encoding": encoding})
    path = samples()[name] if is_sample else folder.regular_file(name)
    table = file_table(path, reading.sheet, reading.encoding, frozenset())
    columns = []
    for position, column in enumerate(table.names[:MOST_COLUMNS]):
        is_plain = table.header.names and table.names.count(column) == 1 and column == " ".join(column.split())
        columns.append(
            {
                "name": column,
                "choice": column if is_plain else position + 1,
                "numeric": table.is_numeric(position),
                "values": len(set(table.glimpse(position))),
                "cells": [_shown(row[position]) if position < len(row) else "" for row in table.sample[:ROWS_SHOWN]],
            }
        )
    return {"columns": columns, "notes": [*table.notes, *table.header.notes]}


def _shown(cell: object) -> str:
    return (f"{cell:.12g}" if isinstance(cell, float) else str(cell))[:LONGEST_CELL]
