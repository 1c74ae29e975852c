"""A way to end descents whose result nobody waits for any more, however deep in other work they are."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

WATCHER: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Callable[[], None]) -> Iterator[None]:
    """Each descent of this thread calls it before every step. It ends them by raising."""
    token = WATCHER.set(watcher)
    try:
        yield
    finally:
        WATCHER.reset(token)
