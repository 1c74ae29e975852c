"""Notices and progress, on stderr."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


def notify(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@contextmanager
def progress_bars(names: Sequence[str]) -> Iterator[Callable[[str, float], None]]:
    """A bar per name in a terminal; elsewhere, a line as each one finishes."""
    if not sys.stderr.isatty():
        finished: set[str] = set()

        def announce(name: str, share: float) -> None:
            if share == 1 and name not in finished:
                finished.add(name)
                notify(f"[{len(finished)}/{len(names)}] {name}")

        yield announce
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    with Progress("{task.description}", BarColumn(), TaskProgressColumn(), console=Console(stderr=True)) as bars:
        tasks = {name: bars.add_task(name, total=1) for name in names}
        yield lambda name, share: bars.update(tasks[name], completed=share)
