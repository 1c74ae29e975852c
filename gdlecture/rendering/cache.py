"""Drawn scenes, kept under a key made of everything that they depend on."""

import hashlib
import json
import os
import pickle
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Literal, NamedTuple

from platformdirs import user_cache_path

from gdlecture.rendering.checksums import checksums, is_intact, seal
from gdplan.assets import ASSETS

SIZE_LIMIT = 2 * 1024**3
IN_USE_SECONDS = 3600  # another render may be reading anything this recent
ABANDONED_SECONDS = 24 * 3600
OWN_FOLDER = "gdlecture-cache"
#: Nothing is ever deleted unless it has a name that we would give it.
KEY, WORKSPACE_PREFIX = re.compile("[0-9a-f]{32}"), "gdlecture-work-"
DRAWING_LIBRARIES = ("manim", "typst", "av", "pycairo", "numpy", "numba", "contourpy")


class BeatFrames(NamedTuple):
    name: str
    first: int
    frames: int


@dataclass(frozen=True)
class Take:
    """What a worker leaves in a folder for one clip."""

    folder: Path

    @property
    def video(self) -> Path:
        return self.folder / "video.mp4"

    @property
    def record(self) -> Path:
        return self.folder / "take.json"

    def tableau(self, which: Literal["opening", "ending"]) -> Path:
        """Its first or last picture, taken apart."""
        return self.folder / f"{which}.tableau"

    @cached_property
    def opening_frames(self) -> int:
        """For how many its first picture stands, with a keyframe after them. A bridge may take their place."""
        return int(json.loads(self.record.read_bytes())["opening"])

    def still(self, beat: str) -> Path:
        return self.folder / f"{beat}.png"

    @cached_property
    def beats(self) -> list[BeatFrames]:
        return [BeatFrames(*beat) for beat in json.loads(self.record.read_bytes())["beats"]]

    @property
    def problems(self) -> list[str]:
        return list(json.loads(self.record.read_bytes())["problems"])


def cache_folder() -> Path:
    """The folder that GDLECTURE_CACHE names may hold anything, so we make our own inside it."""
    chosen = os.environ.get("GDLECTURE_CACHE")
    return (Path(chosen).expanduser() / OWN_FOLDER if chosen else user_cache_path("gdlecture")).absolute()


@contextmanager
def workspace() -> Iterator[Path]:
    """A private folder on the cache's own disk, so that finished work can be renamed into the cache."""
    root = cache_folder() / "work"
    try:
        root.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=WORKSPACE_PREFIX, dir=root, ignore_cleanup_errors=True)
    except OSError as error:
        from gdcore import InputError  # late, since the first worker is started before NumPy is loaded

        raise InputError(f"Cannot write to the cache {root.parent}: {error.strerror}. Set GDLECTURE_CACHE.") from None
    with scratch as folder:
        yield Path(folder)


def fingerprint(*things: object) -> str:
    digest = hashlib.sha256(_code_fingerprint())
    pickler = pickle.Pickler(SimpleNamespace(write=digest.update), protocol=5)
    pickler.fast = True  # by value alone: which objects are shared must not matter
    pickler.dump(things)
    return digest.hexdigest()[:32]


@cache
def _code_fingerprint() -> bytes:
    digest = hashlib.sha256(repr([version(name) for name in DRAWING_LIBRARIES]).encode())
    packages = [find_spec(name) for name in ("gdcore", "gdplan", "gdmanim", "scenes", "gdlecture")]
    sources = [file for spec in packages if spec and spec.origin for file in Path(spec.origin).parent.rglob("*.py")]
    assets = [*ASSETS.glob("fonts/*.otf"), *ASSETS.glob("web/player/*"), ASSETS / "web/page.html"]
    for file in sorted(sources) + sorted(assets):
        digest.update(file.read_bytes())
    return digest.digest()


def find(key: str) -> Path | None:
    """An entry that is whole. A damaged one is dropped, to be made again."""
    folder = cache_folder() / "kept" / key
    try:
        os.utime(folder)  # marks it as in use
    except FileNotFoundError:
        return None
    if is_intact(folder):
        return folder
    _drop(folder)
    return None


def keep(key: str, finished: Path) -> Path:
    seal(finished)
    return _move_in(finished, cache_folder() / "kept" / key)


@contextmanager
def library_cache(name: str, scratch: Path) -> Iterator[Path]:
    """A checked copy of a library's own cache, for one that trusts whatever it finds. What it adds is kept."""
    kept, copy = cache_folder() / f"checked-{name}", scratch / name
    with suppress(OSError):  # absent, or being replaced by another render
        shutil.copytree(kept, copy)
    if not is_intact(copy):
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
    before = checksums(copy)
    yield copy
    if checksums(copy) != before:
        with suppress(OSError):  # the drawing is done, and this only saves time later
            seal(copy)
            _drop(kept)
            _move_in(copy, kept)


def size() -> int:
    """In bytes, of everything that is kept."""
    return sum(map(_size, _entries()))


def trim(limit: int = SIZE_LIMIT, in_use_seconds: float = IN_USE_SECONDS) -> None:
    """Drops the least recently used entries beyond the limit, and what killed runs left behind."""
    now, total = time.time(), 0
    with suppress(FileNotFoundError):  # another render may be trimming too
        for folder in sorted(_entries(), key=lambda each: -each.stat().st_mtime):
            total += _size(folder)
            if total > limit and now - folder.stat().st_mtime >= in_use_seconds:
                _drop(folder)
        for folder in cache_folder().glob(f"work/{WORKSPACE_PREFIX}*"):
            if now - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _entries() -> list[Path]:
    return [folder for folder in cache_folder().glob("kept/*") if KEY.fullmatch(folder.name)]


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _move_in(finished: Path, folder: Path) -> Path:
    """All at once, so that nobody finds half of it."""
    folder.parent.mkdir(exist_ok=True)
    try:
        finished.rename(folder)
    except OSError:
        if not folder.is_dir():  # else another render was first, with the same result
            raise
    return folder


def _drop(folder: Path) -> None:
    with suppress(FileNotFoundError), workspace() as bin_:
        folder.rename(bin_ / folder.name)
