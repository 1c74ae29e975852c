"""Writing a lesson as a TOML file."""

import re
from itertools import groupby
from typing import Any

import tomli_w

from gdplan.lesson.settings import SETTINGS, Lesson

HEADING = "A gdlecture lesson. Take the # off a setting to use it.\nPaths are relative to this file."


def lesson_toml(lesson: Lesson, heading: str, *, complete: bool) -> str:
    """A commented file. Unless `complete`, settings at their defaults are commented out."""
    values = lesson.model_dump(mode="json", exclude_none=True, exclude_unset=not complete)
    lines = [f"# {line}" for line in heading.splitlines()]
    tables: list[str] = []
    for group, names in groupby(SETTINGS, key=lambda name: SETTINGS[name].group):
        lines += ["", f"# ---- {group} ----"]
        for name in names:
            setting, default = SETTINGS[name], Lesson.model_fields[name].default
            if not setting.in_file or (complete and name not in values):
                continue
            value = values.get(name, setting.example if default is None else default)
            entry = toml_entry(name, value)
            block = ["", f"# {setting.help}", *(entry if name in values else (f"# {row}" for row in entry))]
            # Every key after a table's header would belong to that table.
            (tables if isinstance(value, dict) else lines).extend(block)
    return "\n".join(lines + tables) + "\n"


def _inline(table: dict[str, Any]) -> str:
    entries = (
        f"{key} = {_inline(item)}" if isinstance(item, dict) else toml_entry(key, item)[0]
        for key, item in table.items()
    )
    return f"{{ {', '.join(entries)} }}"


def toml_entry(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"[{name}]", *(row for key, item in value.items() for row in toml_entry(key, item))]
    if name == "contender" and isinstance(value[0], dict):
        return [f"{name} = [", *(f"    {_inline(table)}," for table in value), "]"]
    text = tomli_w.dumps({name: value}).strip()
    if isinstance(value, list | tuple):
        text = re.sub(r",\n\s*", ", ", re.sub(r",\n\s*\]", "]", re.sub(r"\[\n\s*", "[", text)))
    return [text]
