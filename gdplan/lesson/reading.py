"""Reading a lesson from a file and flags."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gdcore.errors import InputError, unknown
from gdcore.models.formula import BUILT_IN
from gdcore.optimisers import OPTIMISERS
from gdplan.assets import ready_lessons, samples
from gdplan.lesson.complaints import explained
from gdplan.lesson.setting_types import as_list, flattened, share_in
from gdplan.lesson.settings import SETTINGS, Lesson
from gdplan.lesson.toml_files import stored_settings

DEFAULT_LESSON = "salary"
SOURCES = ("data", "points", "generate", "function")
READING = ("x", "y", "sheet", "encoding", "missing", "decimal", "skip_rows")
FITTING = (
    *("x_label", "y_label", "loss", "huber_delta", "ridge", "lasso", "intercept", "scale", "batch_size", "degree"),
    *("validation", "hidden", "activation", "epochs"),
)
NAMING_PARAMETERS = ("hold", "plane")
OTHER_COMMANDS = ("studio", "preview", "trace", "new", "text", "refresh", "list", "cache")


@dataclass(frozen=True)
class Opened:
    lesson: Lesson
    name: str  # of the lesson or its data: names the output folder
    file: Path | None
    overrides: Mapping[str, Any]  # what was given on top of the file


def open_lesson(source: str | Path | None = None, overrides: Mapping[str, Any] | None = None) -> Opened:
    """`source` is a file or a ready lesson's name. The overrides win over it."""
    given = _anchored({key: value for key, value in (overrides or {}).items() if value is not None}, Path())
    if source is None and not given.keys() & {*SOURCES, "x", "y"}:
        source = DEFAULT_LESSON
    file = None if source is None else _lesson_path(source, has_flags=bool(given))
    stored = {} if file is None else _anchored(stored_settings(file), file.parent)
    if file and not (stored.keys() | given.keys()) & {*SOURCES, "x", "y"}:
        stored = stored_settings(ready_lessons()[DEFAULT_LESSON]) | stored
    lesson = validated(without_displaced(stored, given) | given)
    name = _name_of(lesson) if file is None else file.stem
    if file and file.name == "resolved.toml":  # every output folder has one
        name = f"{file.absolute().parent.name}-resolved"
    return Opened(lesson, name, file, given)


def validated(settings: Mapping[str, Any]) -> Lesson:
    try:
        lesson = Lesson.model_validate(settings)
    except ValidationError as error:
        raise explained(error, settings) from None
    sources = [key for key in SOURCES if getattr(lesson, key) is not None]
    if len(sources) > 1:
        raise InputError(f"A lesson has one source, but this sets {' and '.join(sources)}.")
    if not sources:
        raise InputError("The lesson names columns but has no data. Give your file with --data.")
    if lesson.data is None:
        for key in READING + FITTING if lesson.function is not None else READING:
            if getattr(lesson, key) != Lesson.model_fields[key].default:
                raise InputError(f"{key} applies to a data file, but this lesson has {sources[0]} instead.")
    if lesson.huber_delta != 1 and lesson.loss != "huber":
        raise InputError(f"huber_delta has no effect on the loss {lesson.loss}. Use it with --loss huber.")
    if lesson.activation != "tanh" and not lesson.hidden:
        raise InputError("activation has no effect without a hidden layer. Add one, as in --hidden 8.")
    for name in (name for name in lesson.tuned or () if name not in SETTINGS):
        raise unknown("setting in tuned:", name, SETTINGS)
    if lesson.steps and lesson.epochs:
        raise InputError("steps and epochs both say how long to train. Give one of them.")
    if isinstance(lesson.validation, str) and lesson.data is None:
        raise InputError(f"validation names a second file, but this lesson has {sources[0]} in place of a first.")
    if lesson.voice and not lesson.narrate and "narrate" not in lesson.model_fields_set:
        raise InputError("voice has no effect unless the lecture is narrated. Add --narrate.")
    return lesson


def _name_of(lesson: Lesson) -> str:
    if lesson.function is None:
        return Path(lesson.data or "lesson").stem
    name = lesson.function.strip().lower()
    if name in BUILT_IN:
        return name
    # Two formulas that differ only in their signs must not share a folder.
    return f"{'-'.join(re.findall('[a-z0-9]+', name))[:32]}-{zlib.crc32(''.join(name.split()).encode()):08x}"


def _lesson_path(source: str | Path, *, has_flags: bool) -> Path:
    path, ready = Path(source).expanduser(), ready_lessons()
    if path.suffix.lower() in (".csv", ".tsv", ".dat", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        raise InputError(f"{source} is data, not a lesson. Give it with --data.")
    if path.suffix.lower() == ".pptx":
        raise InputError(f"{source} is a deck, not a lesson. To renew its clips, use: refresh DECK LESSON.")
    if path.is_file():
        return path
    if str(source) in ready:
        return ready[str(source)]
    if (with_ending := path.with_name(f"{path.name}.toml") if path.name else path).is_file():
        return with_ending
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"There is no lesson file {source}.")
    error = unknown("lesson or command", str(source), [*ready, *OTHER_COMMANDS])
    raise InputError(f"{error} A flag takes one value, in quotes if it has spaces.") if has_flags else error


def _anchored(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Makes paths absolute, so that they mean the same from any working folder."""
    if isinstance(voice := settings.get("voice"), str | Path) and Path(voice).suffix == ".onnx":
        settings = settings | {"voice": str(_within(folder, voice).absolute())}
    if own := settings.get("own_scene"):
        settings = settings | {"own_scene": [str((folder / str(file)).absolute()) for file in as_list(own)]}
    for key in ("validation", "recordings"):
        if isinstance(name := settings.get(key), str | Path) and (key == "recordings" or share_in(name) is None):
            settings = settings | {key: str(_within(folder, name).absolute())}
    data = settings.get("data")
    if not isinstance(data, str | Path):
        return settings
    path = _within(folder, data)
    if data in samples() and not path.is_file():
        return settings
    if not path.exists() and not path.suffix and len(Path(data).parts) == 1:
        raise unknown("data file or sample", str(data), samples())
    return settings | {"data": str(path.absolute())}


def _within(folder: Path, name: str | Path) -> Path:
    """A lesson that was written on Windows names its files with backslashes."""
    path = folder / Path(name).expanduser()
    return path if path.exists() or "\\" not in str(name) else folder / str(name).replace("\\", "/")


def without_displaced(stored: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out the stored settings that belong to something which the overrides replace."""
    displaced = {f"{axis}_label" for axis in "xy" if axis in given}
    if given.keys() & set(SOURCES):
        displaced |= set(SOURCES)
        if "data" not in stored and stored.keys() & set(SOURCES):
            displaced |= {"x_label", "y_label"}
        if "data" not in given:
            displaced |= {*READING, "x_label", "y_label"}
    other_file = "data" in given and Path(str(given["data"])).name != Path(str(stored.get("data", given["data"]))).name
    if other_file or given.get("sheet", stored.get("sheet")) != stored.get("sheet"):
        displaced.add("skip_rows")
    if (other_file or given.keys() & set(SOURCES[1:])) and share_in(stored.get("validation")) is None:
        displaced.add("validation")
    if "x" in given or (given.keys() & set(SOURCES) and stored.keys() & set(SOURCES)):
        displaced |= set(NAMING_PARAMETERS)
    becomes_network = "hidden" in given and "hidden" not in stored
    tuned = {"tuned", *map(str, flattened(stored.get("tuned", ())))}
    if other_file or any(key in given and key not in stored for key in SOURCES):
        displaced |= tuned
    elif becomes_network:
        displaced |= tuned - {*READING, "x_label", "y_label"}
    if "function" in given:
        displaced |= set(FITTING)
    if "optimizer" in given:
        displaced |= {key for key in ("momentum", "beta2") if not hasattr(OPTIMISERS.get(str(given["optimizer"])), key)}
    if given.get("loss", "huber") != "huber":
        displaced.add("huber_delta")
    if given.keys() & {"steps", "epochs"}:
        displaced |= {"steps", "epochs"}
    if becomes_network:
        displaced |= {*NAMING_PARAMETERS, "intercept"}
        if stored.get("start") not in ("zeros", "random"):
            displaced.add("start")
    if "quality" in given:
        displaced |= {"resolution", "fps"}
    return {key: value for key, value in stored.items() if key not in displaced}
