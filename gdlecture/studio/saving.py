"""The lesson as a file, and as a command. Each is read back, and offered only if it gives this very lesson."""

import filecmp
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from gdcore import InputError
from gdlecture.cli.flags import flag_words, given, lesson_options
from gdlecture.rendering.protection import input_files
from gdlecture.studio import folder
from gdlecture.studio.lessons import opened_file, settings_of
from gdplan.lesson.reading import Opened, validated
from gdplan.lesson.settings import SETTINGS, Lesson
from gdplan.lesson.writing import HEADING, lesson_toml

LONGEST_COMMAND = 600  # characters of flags


def save_lesson(lesson: Lesson, name: str, if_taken: folder.IfTaken, scratch: Path) -> str:
    """Returns the name that it went under."""
    if not name.strip() or Path(name).name.startswith("."):
        raise InputError("Give the file a name, as in week-2.toml.")
    target = Path(name.strip() if name.strip().lower().endswith(".toml") else f"{name.strip()}.toml")
    place = folder.inside(target.parent)
    draft = scratch / "lesson.toml"
    draft.write_text(lesson_toml(validated(settings_of(lesson, place)), HEADING, complete=False), "utf-8")
    return folder.relative(folder.put(draft, target, if_taken, input_files(Opened(lesson, name, None, {}))))


def is_saved(lesson: Lesson, file: str) -> bool:
    try:
        return bool(file) and settings_of(opened_file(file).lesson) == settings_of(lesson)
    except InputError:
        return False


def command_for(lesson: Lesson, base: str | None) -> str | None:
    """From `base` if it can be, so that it writes to the same folder. None where only a saved file holds the lesson."""
    for start in dict.fromkeys((base, None)):
        for words in _commands_from(start, lesson):
            quoted = _quoted_for_windows if sys.platform == "win32" else shlex.quote
            return " ".join(map(quoted, [*_program(), "render", *words]))
    return None


def _quoted_for_windows(word: str) -> str:
    """Not only at a space: cmd drops the ^ of a bare x^2, and PowerShell reads brackets and commas."""
    escaped = subprocess.list2cmdline([word])
    return escaped if escaped.startswith('"') or re.fullmatch(r"[\w./\\:=-]+", word) else f'"{escaped}"'


def _commands_from(base: str | None, lesson: Lesson) -> Iterator[list[str]]:
    with suppress(InputError, click.UsageError):
        stored = settings_of(opened_file(base).lesson) if base else {}
        wanted = settings_of(lesson) | {"own_scene": [folder.relative(file) for file in lesson.own_scene or ()]}
        defaults = {name: Lesson.model_fields[name].default for name in stored.keys() - wanted.keys()}
        wanted |= {name: default for name, default in defaults.items() if default is not None}
        differing = [
            name
            for name in SETTINGS
            if name in wanted and wanted[name] != stored.get(name, Lesson.model_fields[name].default)
        ]
        # A flag can displace settings of the file, which must then be given again.
        for names in (differing, [name for name in SETTINGS if name in wanted]):
            flags = [word for name in names if SETTINGS[name].flag for word in flag_words(name, wanted[name])]
            with suppress(InputError):
                if sum(map(len, flags)) < LONGEST_COMMAND and _same(_read_back(base, flags), lesson):
                    yield [f"./{base}" if base.startswith("-") else base, *flags] if base else flags


def _read_back(base: str | None, flags: list[str]) -> Lesson:
    command = click.command()(lesson_options(lambda **_: None))
    return opened_file(base, given(command.make_context("render", list(flags)).params)).lesson


def _same(first: Lesson, second: Lesson) -> bool:
    values = (each.model_dump(mode="json", exclude={"own_scene"}) | settings_of(each) for each in (first, second))
    one, other = values
    return one == other and first.own_scene == second.own_scene


def _program() -> list[str]:
    """How this very installation is called from the studio's folder."""
    if not (own := shutil.which("gdlecture", path=sysconfig.get_path("scripts"))):
        return [sys.executable, "-P", "-m", "gdlecture"]
    if (on_path := shutil.which("gdlecture")) and filecmp.cmp(on_path, own):  # uv and pipx put a link or a copy there
        return ["gdlecture"]
    return [os.path.relpath(own) if Path(own).parent.parent.parent == Path.cwd() else own]
