"""Command-line flags for the lesson's settings, made from its model."""

from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

import click

from gdplan.lesson.settings import SETTINGS, Lesson

Command = Callable[..., None]
#: Their items may hold commas, so one flag cannot give several.
ONE_PER_FLAG = ("x", "x_label", "missing", "contender", "own_scene")


def flag_name(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def choices(setting: str) -> tuple[str, ...]:
    """The words that a setting takes, where it takes nothing else."""
    pending = [Lesson.model_fields[setting].annotation]
    words: list[str] = []
    while pending:
        kind = pending.pop()
        if get_origin(kind) is Literal:
            words += get_args(kind)
        elif kind is not type(None):
            inner = [each for each in get_args(kind) if isinstance(each, type) or get_origin(each)]
            if not inner:
                return ()
            pending += inner
    return tuple(words)


def lesson_options(command: Command) -> Command:
    """Flags pass their text on as it is: the model checks it, as it does a file's."""
    for name, setting in reversed(SETTINGS.items()):
        if not setting.flag:
            continue
        flag, default = flag_name(name), Lesson.model_fields[name].default
        if isinstance(default, bool):
            option = click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=setting.help)
        else:
            default = ", ".join(default) if isinstance(default, tuple) else default
            text = setting.help
            if choices(name):
                text += f" One of: {', '.join(choices(name))}."
            if setting.repeated:
                text += " Repeatable."
            if default is not None:
                text += f" [{default}]"
            option = click.option(flag, name, multiple=setting.repeated, metavar="VALUE", help=text)
        command = option(command)
    return command


def flag_values(setting: str, value: Any, comma: str = ",") -> list[str]:
    """A value of a lesson's dump, as the text after each use of its flag."""

    def typed(item: Any) -> str:
        if isinstance(item, dict):
            pairs = comma.join(f"{name}={typed(each)}" for name, each in item.items() if name != "optimizer")
            return f"{item['optimizer']}:{pairs}".removesuffix(":") if "optimizer" in item else pairs
        if isinstance(item, list | tuple):
            return ("x" if setting == "resolution" else comma).join(map(typed, item))
        return repr(item).removesuffix(".0") if isinstance(item, float) and setting != "levels" else str(item)

    if setting in ONE_PER_FLAG and isinstance(value, list | tuple):
        return [typed(item) for item in value]
    return [typed(value)]


def flag_words(setting: str, value: Any) -> list[str]:
    """The words of a command that give a setting this value."""
    flag = flag_name(setting)
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    texts = flag_values(setting, value)
    return [word for text in texts for word in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])]


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None and value != ()}
