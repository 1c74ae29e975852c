"""Encoding on several cores. FFmpeg runs without Python's lock, so threads are enough."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from gdlecture.rendering.pool import usable_cores
from gdlecture.rendering.production import Production, Shot

THREADS = min(usable_cores(), 4)  # each holds an encoder's pictures


def for_each_shot(production: Production, write: Callable[[Shot], None]) -> None:
    """The longest first, so that the cores finish together."""
    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(write, sorted(production.shots, key=lambda shot: -shot.video.stat().st_size)))
