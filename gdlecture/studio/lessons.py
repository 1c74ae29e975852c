"""Between a lesson and the settings that the page holds, whose paths are relative to the studio's folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gdcore import InputError
from gdlecture.studio import folder
from gdlecture.studio.controls import parsed
from gdplan.assets import ready_lessons
from gdplan.lesson.complaints import unknown_setting
from gdplan.lesson.reading import SOURCES, Opened, open_lesson, without_displaced
from gdplan.lesson.settings import SETTINGS, Lesson

Values = Mapping[str, Any]
#: These decide what the parameters are, and the next are given in the parameters' terms.
SHAPING = {*SOURCES, "x", "y", "degree", "hidden", "hold", "intercept", "scale"}
IN_PARAMETERS = {"start", "plane", "window"}
#: These are tuned to one landscape, and are of no use on other data.
TUNED = {"lr", "steps", "epochs", "tolerance", "rates", "levels"}
#: What is cleared along with a setting.
GOING_WITH = {"hidden": ("activation",), "loss": ("huber_delta",), "optimizer": ("momentum", "beta2")}


def opened_file(source: str | None, overrides: Values | None = None) -> Opened:
    """A ready lesson, or a file in the folder."""
    try:
        if source is not None and (source not in ready_lessons() or Path(source).is_file()):
            folder.regular_file(Path(source).expanduser())
        opened = open_lesson(source, overrides)
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError) as error:  # such as a name that is too long, or nobody's home
        raise InputError(f"That cannot be a file's name: {getattr(error, 'strerror', None) or error}") from None
    folder.check_paths(opened.lesson)
    return opened


def lesson_of(settings: Values, own_scenes: Sequence[str] = ()) -> Lesson:
    """Only the command that started the studio can name `own_scenes`."""
    _check_names(settings)
    if all(settings.get(name) is None for name in SOURCES):
        raise InputError("A lesson needs rows of data or a formula.")
    return opened_file(None, {**settings, "own_scene": list(own_scenes) or None}).lesson


def given_values(lesson: Lesson) -> dict[str, Any]:
    return lesson.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def settings_of(lesson: Lesson, within: Path | None = None) -> dict[str, Any]:
    """Those that were given, with their paths as a file `within` that folder would name them."""
    values = {name: value for name, value in given_values(lesson).items() if name != "own_scene"}
    paths = {name: folder.relative(path, within) for name, path in folder.named_paths(lesson).items()}
    return values | paths


def changed(settings: Values, typed: Values) -> dict[str, Any]:
    """With what was typed, and without the settings that belong to whatever that replaces."""
    _check_names(typed)
    changes = {name: parsed(name, value) for name, value in typed.items()}
    changes = {name: value for name, value in changes.items() if value != settings.get(name)}
    given = {name: value for name, value in changes.items() if value is not None}
    # New rows or a new formula replace the source. Editing the present recipe or formula does not.
    edited = {name for name in ("generate", "points") if name in settings}
    kept = without_displaced(settings, {name: value for name, value in given.items() if name not in edited})
    if "quality" in given:  # each has its own control, where it can be seen to win
        kept |= {name: settings[name] for name in ("resolution", "fps") if name in settings}
    replaced = changes.keys() - edited
    dropped = {each for name in changes.keys() - given.keys() for each in GOING_WITH.get(name, ())}
    if replaced & SHAPING:
        dropped |= IN_PARAMETERS
    if replaced & {*SOURCES, "x", "y"}:
        dropped |= TUNED
    if replaced & {*SOURCES} and "generate" in settings:
        dropped.add("seed")  # it chose those rows
    if "function" in given and "function" not in settings:
        dropped.add("scene")
    merged = {name: value for name, value in kept.items() if name not in dropped} | changes
    merged |= {name: settings[name] for name in typed if name in settings and name not in changes}
    return {name: value for name, value in merged.items() if value is not None}


def _check_names(settings: Values) -> None:
    for name in settings:
        if name not in SETTINGS:
            raise unknown_setting(name)
        if not SETTINGS[name].in_file:
            raise InputError(
                f"{name} runs code, so the page cannot set it. Give it as a flag when starting the studio."
            )
