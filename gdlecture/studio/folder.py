"""The folder that the studio was started in: the only one whose files it reads and writes."""

import filecmp
import os
from collections.abc import Collection, Iterator
from itertools import count, islice
from pathlib import Path
from typing import Literal

from gdcore import InputError
from gdlecture.rendering.folder import write_whole
from gdlecture.rendering.naming import OUT, safe_name
from gdlecture.rendering.protection import Protection
from gdlecture.voice.piper_voices import config_of
from gdplan.assets import samples
from gdplan.lesson.settings import Lesson

TABLES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LESSONS = (".toml",)
MOST_LISTED, MOST_FOLDERS, DEEPEST = 100, 300, 2
#: What to do about a file that is already there. None is to ask. A render replaces an edited file only by "force".
IfTaken = Literal["replace", "force", "keep"] | None


class Taken(Exception):
    """Something is already there, and the user must say what to do. The message is the question's subject."""


def root() -> Path:
    """Its real path. On a mapped network drive, Windows' current folder is not that."""
    return Path.cwd().resolve()


def inside(name: str | Path) -> Path:
    """The real path, once every link is followed. It need not exist."""
    try:
        real = Path(os.path.realpath(name))
    except (ValueError, OSError):
        raise InputError(f"{str(name)!r} cannot be a file's name.") from None
    if not real.is_relative_to(root()):
        raise InputError(
            f"{name} leads outside the studio's folder. Copy it in, or start the studio in a folder that holds it."
        )
    return real


def all_inside(folder: str | Path) -> Path:
    """The same for a folder, and for all that it holds."""
    waiting, seen = [inside(folder)], set()
    while waiting:
        if (top := waiting.pop()) not in seen:
            seen.add(top)
            for parent, folders, files in os.walk(top):
                waiting += [inside(path) for name in folders + files if (path := Path(parent, name)).is_symlink()]
    return inside(folder)


def relative(path: str | Path, folder: Path | None = None) -> str:
    """As a lesson file in that folder, by default the studio's, would name it."""
    real = Path(os.path.realpath(Path(path).parent), Path(path).name)
    if not real.is_relative_to(root()):  # a link that leads back in
        real = inside(path)
    name = Path(os.path.relpath(real, folder or root())).as_posix()
    return f"./{name}" if name.startswith("~") else name


def named_paths(lesson: Lesson) -> dict[str, str]:
    """By setting: the files and folders that it names. A sample's name and a voice's are no paths."""
    paths = {
        "data": None if lesson.data in samples() else lesson.data,
        "validation": lesson.validation,
        "recordings": lesson.recordings,
        "voice": lesson.voice if lesson.voice and lesson.voice.endswith(".onnx") else None,
    }
    return {name: path for name, path in paths.items() if isinstance(path, str)}


def check_paths(lesson: Lesson) -> None:
    paths = named_paths(lesson)
    if "recordings" in paths:
        all_inside(paths.pop("recordings"))
    if "voice" in paths:
        regular_file(config_of(Path(paths["voice"])))
    for path in (*paths.values(), *(lesson.own_scene or ())):
        regular_file(path)


def regular_file(name: str | Path) -> Path:
    """It may be absent, which whoever reads it will say. Reading a pipe would never end."""
    if os.path.exists(real := inside(name)) and not real.is_file():  # noqa: PTH110, as a name may be too long
        raise InputError(f"{name} is not a file.")
    return real


def listed(suffixes: Collection[str]) -> list[str]:
    """Those near the top, without what is hidden or rendered, links, and the locks that Excel leaves."""

    def found() -> Iterator[str]:
        for parent, folders, files in islice(os.walk("."), MOST_FOLDERS):
            here = Path(parent)
            deeper = sorted(name for name in folders if name[0] != "." and here / name != OUT)
            folders[:] = deeper if len(here.parts) < DEEPEST else []
            visible = (name for name in sorted(files) if not name.startswith((".", "~$")) and name.isprintable())
            for file in (here / name for name in visible):
                if file.suffix.lower() in suffixes and file.name != "pyproject.toml" and not file.is_symlink():
                    yield file.as_posix()

    return list(islice(found(), MOST_LISTED))


def free_name(path: Path, suffix: str = "") -> Path:
    """The first of name-2, name-3 and so on that is not taken."""
    numbered = (path.with_name(f"{path.name.removesuffix(suffix)}-{number}{suffix}") for number in count(2))
    return next(each for each in numbered if not os.path.lexists(each))


def dropped_name(name: str) -> Path:
    """Where a file that is dropped on the page goes."""
    path = Path(Path(name).name)
    if path.suffix.lower() not in TABLES + LESSONS:
        raise InputError(f"{name} is neither a table nor a lesson. Give one of: {', '.join(TABLES + LESSONS)}.")
    return Path(safe_name(path.stem) + path.suffix)


def put(draft: Path, target: Path, if_taken: IfTaken, inputs: Collection[Path] = ()) -> Path:
    """Copies a file in, and returns where it went."""
    if os.path.lexists(real := regular_file(target)):
        if filecmp.cmp(draft, real, shallow=False):
            return target
        if if_taken is None:
            raise Taken(f"{target.as_posix()} is already in the folder.")
        if if_taken == "keep":
            real = inside(target := free_name(target, target.suffix))
    protection = Protection(inputs, force=if_taken in ("replace", "force"))
    write_whole(real, lambda new: new.write_bytes(draft.read_bytes()), protection, renewable=False)
    return target
