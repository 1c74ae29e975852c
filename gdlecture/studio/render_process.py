"""The other end of a render. It reads its lesson from one line, and reports in lines. It stops when its input ends."""

import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread, main_thread

from gdcore import InputError
from gdlecture.rendering.pipeline import Options, render_lesson
from gdlecture.rendering.pool import Progress
from gdlecture.studio.orders import own_orders
from gdplan.lesson.reading import Opened
from gdplan.lesson.settings import Lesson


def _report(**news: object) -> None:
    sys.stdout.write(json.dumps(news) + "\n")  # in one piece, since several threads report
    sys.stdout.flush()


@contextmanager
def _watch(names: Sequence[str]) -> Iterator[Progress]:
    _report(progress=dict.fromkeys(names, 0))
    yield lambda name, share: _report(progress={name: share})


def _stop_with_input(orders: int) -> None:
    os.read(orders, 1)
    if hasattr(signal, "pthread_kill"):  # only a real signal ends a wait
        signal.pthread_kill(main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    orders = own_orders()
    job = json.loads(orders.readline())
    Thread(target=_stop_with_input, args=(orders.fileno(),), daemon=True).start()
    opened = Opened(Lesson.model_validate(job["settings"]), job["name"], job["file"] and Path(job["file"]), {})
    try:
        result = render_lesson(opened, Options(Path(job["out"]), force=job["force"], watch=_watch))
    except (InputError, RuntimeError, OSError) as error:
        _report(state="failed", error=str(error))
        return
    files = [{"name": name, "bytes": (result.folder / name).stat().st_size} for name in result.files]
    _report(state="done", files=files, summary=result.summary, problems=result.problems)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
