"""The lesson as a file, and as a command. Each is read back, and offered only if it gives this very lesson."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from gdcore import InputError
from gdlecture.cli.flags import flag_name, flag_values, given, lesson_options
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


def command_for(lesson: Lesson, bases: Sequence[str]) -> str | None:
    """The shortest from one of these lessons, or from none. None where only a saved file can hold this one."""
    commands = [words for base in (*bases, None) for words in _commands_from(base, lesson)]
    if not commands:
        return None
    words = [*_program(), "render", *min(commands, key=len)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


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
            flags = [word for name in names if SETTINGS[name].flag for word in _flags(name, wanted[name])]
            with suppress(InputError):
                if sum(map(len, flags)) < LONGEST_COMMAND and _same(_read_back(base, flags), lesson):
                    yield [f"./{base}" if base.startswith("-") else base, *flags] if base else flags


def _flags(name: str, value: object) -> list[str]:
    flag = flag_name(name)
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    texts = flag_values(name, value)
    return [word for text in texts for word in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])]


def _read_back(base: str | None, flags: list[str]) -> Lesson:
    command = click.command()(lesson_options(lambda **_: None))
    return opened_file(base, given(command.make_context("render", list(flags)).params)).lesson


def _same(first: Lesson, second: Lesson) -> bool:
    values = (each.model_dump(mode="json", exclude={"own_scene"}) | settings_of(each) for each in (first, second))
    one, other = values
    return one == other and first.own_scene == second.own_scene


def _program() -> list[str]:
    """How this very installation is called from the studio's folder."""
    script = Path(sys.executable).with_name("gdlecture")
    if (on_path := shutil.which("gdlecture")) and Path(on_path).parent == script.parent:
        return ["gdlecture"]
    if not script.is_file():
        return [sys.executable, "-P", "-m", "gdlecture"]
    return [str(script.relative_to(Path.cwd()) if script.parent.parent.parent == Path.cwd() else script)]
