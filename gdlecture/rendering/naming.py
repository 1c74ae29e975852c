"""Which folder under out/ is a lesson's: the same one every time, and never another lesson's."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from gdlecture.rendering.checksums import digest
from gdplan.assets import ASSETS
from gdplan.lesson.data import data_file
from gdplan.lesson.reading import Opened

OUT, OWNER = Path("out"), ".gdlecture-source"
MOST_BYTES = 100
NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]')
WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$)(?= *(\.|$))", re.IGNORECASE)


def safe_name(name: str) -> str:
    """One visible folder's name, on every system."""
    short = NOT_IN_NAMES.sub("_", name).lstrip(". ").encode()[:MOST_BYTES].decode(errors="ignore").rstrip(". ")
    return WINDOWS_DEVICE.sub(r"\1_", short) or "lesson"


def default_folder(opened: Opened) -> Path:
    """out/<name>; or out/<name>-2 and so on, where that holds the work of another file of the same name."""
    first = OUT / safe_name(opened.name)
    numbered = sorted(each for each in OUT.glob("*-[0-9]*") if each.name.rpartition("-")[0] == first.name)
    for folder in (first, *numbered):
        if _owner(folder) & _identity(opened, folder):
            return folder
    if not _owner(first):
        return first
    return next(folder for number in count(2) if not os.path.lexists(folder := OUT / f"{first.name}-{number}"))


def mark_owner(folder: Path, opened: Opened) -> None:
    """The first lesson that writes to a folder keeps it."""
    with suppress(FileExistsError), (folder / OWNER).open("x") as file:
        file.write("\n".join(sorted(_identity(opened, folder))))


def _owner(folder: Path) -> set[str]:
    try:
        return set((folder / OWNER).read_text("ascii").split())
    except (OSError, ValueError):
        return set()


def _identity(opened: Opened, folder: Path) -> set[str]:
    """Digests of where the lesson comes from. One survives moving the folder alone, and one moving both."""
    source = opened.file or data_file(opened.lesson)
    if source is None:
        return {digest(opened.name)}
    if source.is_relative_to(ASSETS):
        return {digest(f"bundled {source.name}")}
    paths = [str(source.resolve())]
    with suppress(ValueError):  # on another of Windows' drives
        paths.append(os.path.relpath(source.resolve(), folder.resolve()))
    return set(map(digest, paths))
