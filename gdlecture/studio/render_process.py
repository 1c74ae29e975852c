"""The other end of a render. It reads its lesson from one line, and reports in lines. It stops when its input ends."""

import json
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread, main_thread

from gdcore import InputError
from gdlecture.rendering.pipeline import Options, render_lesson
from gdlecture.rendering.pool import Progress
from gdlecture.rendering.worker import own_answers
from gdlecture.studio.orders import own_orders
from gdplan.lesson.reading import Opened
from gdplan.lesson.settings import Lesson


def _stop_with_input(orders: int) -> None:
    os.read(orders, 1)
    if hasattr(signal, "pthread_kill"):  # only a real signal ends a wait
        signal.pthread_kill(main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    orders, answers = own_orders(), own_answers()

    def report(**news: object) -> None:
        answers.write(json.dumps(news) + "\n")  # in one piece, since several threads report

    @contextmanager
    def watch(names: Sequence[str]) -> Iterator[Progress]:
        report(progress=dict.fromkeys(names, 0))
        yield lambda name, share: report(progress={name: share})

    job = json.loads(orders.readline())
    Thread(target=_stop_with_input, args=(orders.fileno(),), daemon=True).start()
    opened = Opened(Lesson.model_validate(job["settings"]), job["name"], job["file"] and Path(job["file"]), {})
    try:
        result = render_lesson(opened, Options(Path(job["out"]), force=job["force"], watch=watch))
    except (InputError, RuntimeError, OSError) as error:
        report(state="failed", error=str(error))
        return
    files = [{"name": name, "bytes": (result.folder / name).stat().st_size} for name in result.files]
    report(state="done", files=files, summary=result.summary, problems=result.problems)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
