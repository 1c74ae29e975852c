"""Times whole processes, in a scratch folder with a cache of its own."""

import json
import os
import shlex
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
WORK = Path(os.environ.setdefault("GDLECTURE_BENCHMARK", tempfile.gettempdir() + f"/gdlecture-benchmark-{os.getpid()}"))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # else every run would compile its modules again
CACHE = WORK / "cache"
MANIM = (sys.executable, "-m", "manim", "-r", "1920,1080", "--fps", 30, "--disable_caching", "--silent")
Row = tuple[str, ...]


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def timed(*command: object, **environment: object) -> Timing:
    settings = os.environ | {"GDLECTURE_CACHE": str(CACHE)} | {name: str(value) for name, value in environment.items()}
    started = time.perf_counter()
    process = Popen(list(map(str, command)), cwd=WORK, env=settings, stdout=DEVNULL, stderr=DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {shlex.join(map(str, command))}")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def ours(arguments: str, *, cached: bool = False) -> Timing:
    if not cached:
        shutil.rmtree(CACHE / "gdlecture-cache/kept", ignore_errors=True)
        shutil.rmtree(WORK / "out", ignore_errors=True)
    return timed(sys.executable, "-P", "-m", "gdlecture", *shlex.split(arguments))


def playing_time() -> float:
    (manifest,) = WORK.glob("out/*/manifest.json")
    return json.loads(manifest.read_bytes())["scenes"][-1]["end"]


def apart(function, *arguments):
    """In another process: a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def moving_and_still(scene: str, lesson: str | None = None) -> tuple[float, float]:
    from drawn import tally

    counted = tally(scene, lesson=lesson)
    return counted.moving / 30, (counted.frames - counted.moving) / 30


def row(name: str, timing: Timing, also: str = "") -> Row:
    return name, f"{timing.seconds:.1f} s", f"{timing.megabytes:.0f} MB", also
