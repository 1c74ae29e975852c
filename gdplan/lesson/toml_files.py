"""From a lesson file's text to its settings, not yet checked."""

import re
import tomllib
from pathlib import Path
from typing import Any

from gdcore.data.text_files import read_text
from gdcore.errors import InputError
from gdplan.lesson.settings import SETTINGS

MAX_LESSON_BYTES = 64 * 2**20
#: In double quotes, TOML would read the \n of C:\new as a line break.
_WINDOWS_PATH = re.compile(
    r"""^(\s*(?:data|validation|voice|recordings)\s*=\s*)"([^"'\n\\]*(?:\\(?!\\|u[0-9a-fA-F]{4})[^"'\n\\]+)+)\"""",
    re.MULTILINE,
)
#: Nor does the \a of "\alpha" mean anything to it.
_SYMBOLS_TABLE = re.compile(r"^[ \t]*(?:\[symbols\].*(?:\n(?![ \t]*\[).*)*|symbols[ \t]*[.=].*)", re.MULTILINE)
_LATEX_COMMAND = re.compile(r"""\"([^"'\n\\]*(?:\\(?!\\|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})[^"'\n\\]+)+)\"|"[^"\n]*\"""")
#: By what the faulty line holds.
_TOML_HINTS = {
    "^```": "Delete the lines that begin with ```.",
    r"^\w+:\s": "Write each setting as name = value.",
    r"^[^#\"'\n]*[=\[,]\s*-?\.\d": "Write a 0 before the point, as in 0.1.",
    r"=\s*[“”„‘]": 'Use straight quotes, as in "text".',
    "^[^#\"'\n]*\u00a0": "It has a no-break space, as from a word processor: retype the line.",
    r"=\s*(True|False)": "Write true and false in lower case.",
    r"=\s*-?\d+,\d": "Write decimals with a point, and two numbers in brackets.",
    r"=\s*(?!true|false|inf|nan)[A-Za-z]": 'Put names in quotes, as in "text".',
}
MAX_DEPTH = 32
#: tomllib's memory grows with the square of a key's parts, so a long key is refused before it is parsed.
_LONG_KEY = re.compile(
    rf"""(?:^|[\[{{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_DEPTH}}}""", re.MULTILINE
)


def stored_settings(file: Path) -> dict[str, Any]:
    text = _WINDOWS_PATH.sub(r"\1'\2'", read_text(file, MAX_LESSON_BYTES))
    text = _SYMBOLS_TABLE.sub(lambda table: _LATEX_COMMAND.sub(_as_literal, table[0]), text)
    too_deep = InputError(f"{file} nests its keys or lists more than {MAX_DEPTH} deep, which no setting does.")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        settings = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}. {_hint(text, error)}".strip()) from None
    except ValueError:
        raise InputError(f"{file} holds a number with thousands of digits.") from None
    if _depth(settings) > MAX_DEPTH:
        raise too_deep
    for name in settings.keys() & SETTINGS.keys():
        if not SETTINGS[name].in_file:
            raise InputError(f"{name} runs code, so it cannot stand in a lesson file. Give it as a flag.")
    if isinstance(settings.get("text"), dict):
        if stray := sorted(
            key for key in settings["text"].keys() & SETTINGS.keys() if not isinstance(settings["text"][key], dict)
        ):
            raise InputError(f"{stray[0]} is a setting, but stands below [text]. Move it above that line.")
        settings["text"] = _dotted(settings["text"])
    return settings


def _hint(text: str, error: tomllib.TOMLDecodeError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    no_settings = "" if "=" in text else "It has no setting in it. If it is data, give it with --data."
    return next((hint for pattern, hint in _TOML_HINTS.items() if re.search(pattern, line)), no_settings)


def _as_literal(string: re.Match[str]) -> str:
    return f"'{string[1]}'" if string[1] else string[0]


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted surface.title as a table inside a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        flat |= {f"{key}.{name}": text for name, text in _dotted(value).items()} if nested else {key: value}
    return flat


def _depth(settings: dict[str, Any]) -> int:
    level: list[Any] = [settings]
    depth = 0
    while level:
        items = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level, depth = [item for item in items if isinstance(item, dict | list)], depth + 1
    return depth
