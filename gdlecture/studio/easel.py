"""A warm process that plans and draws for the page, so that neither holds up a drag."""

import json
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock, Thread
from typing import Any, Literal

from gdcore import InputError
from gdcore.descent.watching import WATCHER
from gdlecture.rendering.pool import RenderError, Worker
from gdlecture.studio.lessons import given_values
from gdplan.lesson.settings import Lesson

Task = Literal["warm", "outline", "stills", "clip"]
WATCH_SECONDS = 0.01


class Easel:
    """Does one task at a time, in the order asked, for any number of pages."""

    def __init__(self, scratch: Path, compiled: Path, niceness: int) -> None:
        self._scratch, self._compiled, self._niceness = scratch, compiled, niceness
        self._worker: Worker | None = None
        self._waiting: dict[int, Future[Any]] = {}
        self._numbers, self._lock = count(), Lock()

    @property
    def has_begun(self) -> bool:
        return self._worker is not None

    def answer(self, task: Task, lesson: Lesson, choice: str = "") -> Any:
        """The task ends as this thread's descents do, when their watcher says that nobody waits any more."""
        with self._lock:
            number = next(self._numbers)
            if self._worker is None:
                place = self._scratch / f"easel-{self._niceness}-{number}"
                self._worker = Worker(place, self._compiled, "gdlecture.studio.easel_process", str(self._niceness))
                Thread(target=self._listen, args=(self._worker,), daemon=True).start()
            answer = self._waiting[number] = Future()
            self._tell(number=number, task=task, settings=given_values(lesson), choice=choice)
        try:
            while (check_wanted := WATCHER.get()) and not wait([answer], WATCH_SECONDS).done:
                check_wanted()
        except Exception:
            with self._lock:
                self._tell(unwanted=number)
            raise
        return answer.result()

    def stop(self) -> None:
        if worker := self._worker:
            worker.stop()

    def _tell(self, **order: object) -> None:
        if self._worker:
            with suppress(OSError):  # it has died, which `_listen` is about to report
                print(json.dumps(order), file=self._worker.process.stdin)

    def _listen(self, worker: Worker) -> None:
        assert worker.process.stdout
        for line in worker.process.stdout:
            reply = json.loads(line)
            answer = self._waiting.pop(reply["number"])
            if "error" in reply:
                answer.set_exception((InputError if reply["is_input"] else RenderError)(reply["error"]))
            else:
                answer.set_result(reply["answer"])
        with self._lock:  # the next task starts another
            self._worker = None
            while self._waiting:
                self._waiting.popitem()[1].set_exception(RenderError(f"Drawing failed: {worker.last_words()}"))
