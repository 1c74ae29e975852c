"""The page's controls, made from the lesson's model, and each value as the text that would be typed for it."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gdcore import InputError
from gdcore.models.losses import LOSSES
from gdcore.optimisers import OPTIMISERS
from gdlecture.cli.flags import ONE_PER_FLAG, choices, flag_values
from gdplan.language.script import standard_texts
from gdplan.lesson.reading import FITTING, READING, SOURCES
from gdplan.lesson.settings import SETTINGS, Lesson
from gdplan.lesson.writing import toml_entry

#: Where a setting's own name would puzzle a newcomer.
LABELS = {
    "lr": "Learning rate",
    "optimizer": "Optimiser",
    "scale": "Scaling",
    "hidden": "Hidden units",
    "x": "Input columns",
    "y": "Column to predict",
    "x_label": "Name of x",
    "y_label": "Name of y",
    "function": "Formula",
    "data": "Table file",
    "beta2": "β₂",
    "fps": "Frames a second",
    "contender": "Contenders",
    "format": "Files",
    "scene": "Scenes",
    "split": "One slide per",
    "variants": "Worksheets",
}
WORDS = {
    "format.mp4": "Video",
    "format.gif": "GIF",
    "format.webm": "WebM",
    "format.png": "Stills",
    "format.pptx": "PowerPoint",
    "format.html": "Web player",
    "format.pdf": "Handout",
    "format.worksheet": "Worksheet",
    "format.playground": "Playground",
    "quality.draft": "Draft, 480p",
    "quality.hd": "HD, 1080p",
    "quality.4k": "4K",
}
_FLAG = re.compile(r"(?<![\w-])(?<!render\.sh )--([a-z][a-z0-9-]*)(=| \w[\w-]*)?")
_REFUSED = re.compile(r"^Cannot use (\w+) = ")


def label_of(name: str) -> str:
    return LABELS.get(name, name.replace("_", " ").capitalize())


def controls() -> dict[str, dict[str, Any]]:
    """Every setting that a lesson file may hold. The others run code."""
    return {name: _control(name) for name, setting in SETTINGS.items() if setting.in_file}


def _control(name: str) -> dict[str, Any]:
    setting, default, words = SETTINGS[name], Lesson.model_fields[name].default, choices(name)
    kind = "lines" if name in ONE_PER_FLAG or not setting.flag else "text"
    if isinstance(default, bool):
        kind = "switch"
    elif words:
        kind = "choices" if setting.repeated else "choice"
    summaries: Mapping[str, Any] = {"optimizer": OPTIMISERS, "loss": LOSSES}.get(name, {})  # type: ignore[assignment]
    return {
        "label": label_of(name),
        "group": setting.group,
        "help": setting.help,
        "kind": kind,
        "default": default,
        "example": "" if setting.example is None else _as_text(name, setting.example),
        "choices": [
            {
                "value": word,
                "label": (standard_texts() if name == "optimizer" else WORDS).get(f"{name}.{word}", word),
                "help": summaries[word].summary if word in summaries else "",
            }
            for word in words
        ],
    }


def idle_controls(lesson: Lesson) -> list[str]:
    """Those that would have no effect on this lesson. A source is chosen in a dialog of its own."""
    rule = OPTIMISERS[lesson.optimizer]
    applies = dict.fromkeys(READING, lesson.data is not None) | dict.fromkeys(SOURCES, False)
    applies |= {name: hasattr(rule, name) for name in ("momentum", "beta2")} | {
        "huber_delta": lesson.loss == "huber",
        "activation": bool(lesson.hidden),
        "voice": lesson.narrate,
        "variants": "worksheet" in lesson.format,
        "loop": "pptx" in lesson.format,
        "split": bool({"pptx", "pdf", "gif", "webm", "png"} & {*lesson.format}),
    }
    if lesson.function is not None:
        applies |= dict.fromkeys((*FITTING, "hold", "plane"), False)
    return [name for name, holds in applies.items() if not holds and name not in lesson.model_fields_set]


def typed_values(settings: Mapping[str, Any]) -> dict[str, str]:
    return {name: _as_text(name, value) for name, value in settings.items()}


def _as_text(name: str, value: Any) -> str:
    if SETTINGS[name].flag and name != "contender":
        return "\n".join(flag_values(name, value, ", "))
    if name == "contender" and _reads_back(name, lines := flag_values(name, value), value):
        return "\n".join(lines)
    lines = toml_entry(name, value)
    return "\n".join(lines[1:]) if isinstance(value, dict) else "\n".join(lines).removeprefix(f"{name} = ")


def _reads_back(name: str, lines: list[str], value: Any) -> bool:
    try:
        return Lesson.model_validate({name: lines}) == Lesson.model_validate({name: value})
    except ValidationError:
        return False


def parsed(name: str, value: Any) -> Any:
    """What was typed, in the form that a flag or a file would give it. None leaves the setting out."""
    if not isinstance(value, str):
        return value
    if not (text := value.strip()):
        return None
    if not SETTINGS[name].flag or (name == "contender" and text.startswith("[")):
        try:
            return tomllib.loads(f"rows = {text}")["rows"] if text.startswith("[") else tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not written as in a lesson file: {error}.") from None
    return [line.strip() for line in text.splitlines() if line.strip()] if name in ONE_PER_FLAG else text


def for_the_page(message: str) -> str:
    """With the controls' names in place of flags and settings, and without the folder's own path."""

    def control(flag: re.Match[str]) -> str:
        name, after = flag[1].replace("-", "_"), (flag[2] or "").replace("=", " ")
        if name not in SETTINGS:
            return flag[0]
        return f"“{label_of(name)}:{after}”" if after.strip() in choices(name) else f"“{label_of(name)}”{after}"

    if (refused := _REFUSED.match(message)) and refused[1] in SETTINGS:
        message = f"“{label_of(refused[1])}” cannot be {message[refused.end() :]}"
    folder = Path.cwd()
    return _FLAG.sub(control, message.replace(str(folder / "_")[:-1], "") if folder.name else message)
