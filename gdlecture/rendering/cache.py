"""Drawn scenes, kept under a key made of everything that they depend on."""

import hashlib
import json
import os
import pickle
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
from typing import NamedTuple

from platformdirs import user_cache_path

from gdcore.errors import InputError
from gdplan.assets import ASSETS

SIZE_LIMIT = 2 * 1024**3
IN_USE_SECONDS = 3600  # another render may be reading anything this recent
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

    def still(self, beat: str) -> Path:
        return self.folder / f"{beat}.png"

    @cached_property
    def beats(self) -> list[BeatFrames]:
        return [BeatFrames(*beat) for beat in json.loads(self.record.read_bytes())["beats"]]

    @property
    def problems(self) -> list[str]:
        return list(json.loads(self.record.read_bytes())["problems"])


def cache_folder() -> Path:
    return Path(os.environ.get("GDLECTURE_CACHE") or user_cache_path("gdlecture")).absolute()


@contextmanager
def workspace() -> Iterator[Path]:
    """A private folder on the cache's own disk, so that finished work can be renamed into the cache."""
    root = cache_folder() / "work"
    try:
        root.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True)
    except OSError as error:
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
    for file in sorted(sources) + sorted([*ASSETS.glob("fonts/*.otf"), *ASSETS.glob("*.html")]):
        digest.update(file.read_bytes())
    return digest.digest()


def find(key: str) -> Path | None:
    folder = cache_folder() / "kept" / key
    try:
        os.utime(folder)  # marks it as in use
    except FileNotFoundError:
        return None
    return folder


def keep(key: str, finished: Path) -> Path:
    """Moves a whole folder in at once, so that nobody finds half of one."""
    folder = cache_folder() / "kept" / key
    folder.parent.mkdir(exist_ok=True)
    try:
        finished.rename(folder)
    except OSError:
        if not folder.is_dir():  # else another render was first, with the same result
            raise
    return folder


def size(folder: Path | None = None) -> int:
    """In bytes; by default, of everything that is kept."""
    return sum(file.stat().st_size for file in (folder or cache_folder() / "kept").rglob("*") if file.is_file())


def trim(limit: int = SIZE_LIMIT, in_use_seconds: float = IN_USE_SECONDS) -> None:
    """Drops the least recently used folders beyond the limit, and what killed runs left behind."""
    root, now, total = cache_folder(), time.time(), 0
    with suppress(FileNotFoundError), workspace() as bin_:  # another render may be trimming too
        for folder in sorted(root.glob("kept/*"), key=lambda each: -each.stat().st_mtime):
            total += size(folder)
            if total > limit and now - folder.stat().st_mtime >= in_use_seconds:
                folder.rename(bin_ / folder.name)
        for folder in root.glob("work/*"):
            if now - folder.stat().st_mtime > 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)
