"""Reading a lesson from a file and flags, and writing one."""

import re
import tomllib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from gdcore.data.text_files import read_text
from gdcore.errors import InputError, unknown
from gdcore.models.formula import BUILT_IN
from gdcore.optimisers import OPTIMISERS
from gdplan.assets import ready_lessons, samples
from gdplan.lesson.setting_types import Contender, Generate, as_list
from gdplan.lesson.settings import SETTINGS, Lesson

DEFAULT_LESSON = "salary"
SYNONYMS = {
    **dict.fromkeys(("learning_rate", "alpha", "eta", "rate", "step_size"), "lr"),
    **dict.fromkeys(("epochs", "iterations", "iters", "max_iter"), "steps"),
}
UNPORTABLE = {"points", "own_scene", "voice", "narrate", "scene", "format", "split", "quality", "resolution", "fps"}
MAX_LESSON_BYTES = 64 * 2**20
#: In double quotes, TOML would read the \n of C:\new as a line break.
_WINDOWS_PATH = re.compile(
    r"""^(\s*(?:data|voice)\s*=\s*)"([^"'\n\\]*(?:\\(?!\\|u[0-9a-fA-F]{4})[^"'\n\\]+)+)\"""", re.MULTILINE
)
_TOML_HINTS = {
    r"=\s*[“”„‘]": 'Use straight quotes, as in "text".',
    "^[^#\"'\n]*\u00a0": "It has a no-break space, as from a word processor: retype the line.",
    r"=\s*(True|False)": "Write true and false in lower case.",
    r"=\s*-?\d+,\d": "Write decimals with a point, and two numbers in brackets.",
    r"=\s*(?!true|false|inf|nan)[A-Za-z]": 'Put names in quotes, as in "text".',
}
SOURCES = ("data", "points", "generate", "function")
READING = ("x", "y", "sheet", "encoding", "missing", "decimal", "skip_rows")
FITTING = ("x_label", "y_label", "loss", "huber_delta", "ridge", "lasso", "intercept", "scale", "batch_size", "degree")
NAMING_PARAMETERS = ("hold", "plane")


@dataclass(frozen=True)
class Opened:
    lesson: Lesson
    name: str  # of the lesson or its data: names the output folder
    file: Path | None
    overrides: Mapping[str, Any]  # what was given on top of the file

    @property
    def portable_overrides(self) -> dict[str, Any]:
        """Those that shape the pictures, as plain values that name no path. Of the data, just its file's name."""
        values = self.lesson.model_dump(mode="json", include=self.overrides.keys() - UNPORTABLE, exclude_none=True)
        return values | ({"data": Path(values["data"]).name} if "data" in values else {})


def open_lesson(source: str | Path | None = None, overrides: Mapping[str, Any] | None = None) -> Opened:
    """`source` is a file or a ready lesson's name. The overrides win over it."""
    given = _anchored({key: value for key, value in (overrides or {}).items() if value is not None}, Path())
    if source is None and not given.keys() & {*SOURCES, "x", "y"}:
        source = DEFAULT_LESSON
    file = None if source is None else _lesson_path(source)
    stored = {} if file is None else _anchored(_parse(file), file.parent)
    if file and not (stored.keys() | given.keys()) & {*SOURCES, "x", "y"}:
        stored = _parse(ready_lessons()[DEFAULT_LESSON]) | stored
    lesson = validated(without_displaced(stored, given) | given)
    name = _name_of(lesson) if file is None else file.stem
    if file and file.name == "resolved.toml":  # every output folder has one
        name = f"{file.absolute().parent.name}-resolved"
    return Opened(lesson, name, file, given)


def validated(settings: Mapping[str, Any]) -> Lesson:
    try:
        lesson = Lesson.model_validate(settings)
    except ValidationError as error:
        raise _explained(error, settings) from None
    sources = [key for key in SOURCES if getattr(lesson, key) is not None]
    if len(sources) > 1:
        raise InputError(f"A lesson has one source, but this sets {' and '.join(sources)}.")
    if not sources:
        raise InputError("The lesson names columns but has no data. Give your file with --data.")
    if lesson.data is None:
        for key in READING + FITTING * (lesson.function is not None):
            if key in SETTINGS and getattr(lesson, key) != Lesson.model_fields[key].default:
                raise InputError(f"{key} applies to a data file, but this lesson has {sources[0]} instead.")
    if lesson.huber_delta != 1 and lesson.loss != "huber":
        raise InputError(f"huber_delta has no effect on the loss {lesson.loss}. Use it with --loss huber.")
    if lesson.voice and not lesson.narrate and "narrate" not in lesson.model_fields_set:
        raise InputError("voice has no effect unless the lecture is narrated. Add --narrate.")
    return lesson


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


def toml_entry(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"[{name}]", *(row for key, item in value.items() for row in toml_entry(key, item))]
    if name == "contender" and isinstance(value[0], dict):
        tables = (", ".join(toml_entry(key, item)[0] for key, item in each.items()) for each in value)
        return [f"{name} = [", *(f"    {{ {table} }}," for table in tables), "]"]
    text = tomli_w.dumps({name: value}).strip()
    if isinstance(value, list | tuple):
        text = re.sub(r",\n\s*", ", ", re.sub(r",\n\s*\]", "]", re.sub(r"\[\n\s*", "[", text)))
    return [text]


def _name_of(lesson: Lesson) -> str:
    if lesson.function is None:
        return Path(lesson.data or "lesson").stem
    name = lesson.function.strip().lower()
    if name in BUILT_IN:
        return name
    # Two formulas that differ only in their signs must not share a folder.
    return f"{'-'.join(re.findall('[a-z0-9]+', name))[:32]}-{zlib.crc32(''.join(name.split()).encode()):08x}"


def _lesson_path(source: str | Path) -> Path:
    path, ready = Path(source).expanduser(), ready_lessons()
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{source} is data, not a lesson. Give it with --data.")
    if path.is_file():
        return path
    if str(source) in ready:
        return ready[str(source)]
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"There is no lesson file {source}.")
    raise unknown("lesson or command", str(source), [*ready, "preview", "trace", "refresh", "list"])


def _parse(file: Path) -> dict[str, Any]:
    text = _WINDOWS_PATH.sub(r"\1'\2'", read_text(file, MAX_LESSON_BYTES))
    try:
        settings = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hints = [hint for pattern, hint in _TOML_HINTS.items() if re.search(pattern, text, re.MULTILINE)]
        raise InputError(" ".join([f"{file} is not valid TOML: {error}.", *hints[:1]])) from None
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


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted surface.title as a table inside a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        flat |= {f"{key}.{name}": text for name, text in _dotted(value).items()} if nested else {key: value}
    return flat


def _anchored(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Makes paths absolute, so that they mean the same from any working folder."""
    if isinstance(voice := settings.get("voice"), str | Path) and Path(voice).suffix == ".onnx":
        settings = settings | {"voice": str((folder / Path(voice).expanduser()).absolute())}
    if own := settings.get("own_scene"):
        settings = settings | {"own_scene": [str((folder / file).absolute()) for file in as_list(own)]}
    data = settings.get("data")
    if not isinstance(data, str | Path):
        return settings
    path = folder / Path(data).expanduser()
    if not path.exists() and "\\" in str(data):
        path = folder / str(data).replace("\\", "/")
    if data in samples() and not path.is_file():
        return settings
    if not path.exists() and not path.suffix and len(Path(data).parts) == 1:
        raise unknown("data file or sample", str(data), samples())
    return settings | {"data": str(path.absolute())}


def without_displaced(stored: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out the stored settings that belong to something which the overrides replace."""
    displaced = {f"{axis}_label" for axis in "xy" if axis in given}
    if given.keys() & set(SOURCES):
        displaced |= set(SOURCES)
        if "data" not in stored and stored.keys() & set(SOURCES):
            displaced |= {"x_label", "y_label"}
        if "data" not in given:
            displaced |= {*READING, "x_label", "y_label"}
    if given.keys() & {*SOURCES, "x"}:
        displaced |= set(NAMING_PARAMETERS)
    if "function" in given:
        displaced |= set(FITTING)
    if "optimizer" in given:
        displaced |= {key for key in ("momentum", "beta2") if not hasattr(OPTIMISERS.get(given["optimizer"]), key)}
    if given.get("loss", "huber") != "huber":
        displaced.add("huber_delta")
    if "quality" in given:
        displaced |= {"resolution", "fps"}
    return {key: value for key, value in stored.items() if key not in displaced}


def unknown_setting(typed: str, valid: Iterable[str] = ()) -> InputError:
    """For a key, or a flag with its dashes."""
    key = typed.lstrip("-").replace("-", "_").lower()
    names = {name: f"--{name.replace('_', '-')}" if typed.startswith("-") else name for name in SETTINGS}
    if not typed.startswith("-") and (key in Generate.model_fields or "." in key):
        return InputError(
            f"{typed} belongs below a [{'text' if '.' in key else 'generate'}] line. Add that, or take its # off."
        )
    if key in SYNONYMS:
        return InputError(f"Unknown setting {typed!r}. Did you mean {names[SYNONYMS[key]]!r}?")
    return unknown("setting", typed, list(valid) or names.values())


def _explained(error: ValidationError, settings: Mapping[str, Any]) -> InputError:
    problems = error.errors()
    problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
    key, *inside = map(str, problem["loc"])
    if problem["type"] == "extra_forbidden":
        if key == "contender":
            return unknown("contender setting", inside[-1], Contender.model_fields)
        if inside and inside[0] in SETTINGS:
            return InputError(f"{inside[0]} stands below [{key}]. Move it above that line.")
        if inside:
            return unknown(f"[{key}] setting", inside[0], Generate.model_fields)
        return unknown_setting(key)
    if problem["type"] == "literal_error" and str(problem["input"]).lower() == "sgd":
        return InputError("For stochastic descent, keep the optimizer gd and give --batch-size.")
    if problem["type"] == "literal_error":
        return unknown(key, problem["input"], re.findall("'(.+?)'", problem["ctx"]["expected"]))
    if problem["type"] == "missing" and key == "generate":
        return InputError(f"[generate] needs a value for {inside[0]}.")
    name, value = (f"{key}.{inside[0]}", problem["input"]) if key == "generate" and inside else (key, settings[key])
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return InputError(f"Cannot use {name} = {str(value)[:60]}: {reason[0].lower()}{reason[1:]}.")
