"""A warm process that plans and draws for the page, so that neither holds up a drag."""

import json
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock, Thread
from typing import Any, Literal

from gdcore import InputError
from gdlecture.rendering.pool import RenderError, Worker
from gdplan.lesson.settings import Lesson

Task = Literal["warm", "outline", "stills", "clip"]


class Easel:
    """Does one task at a time. A new one takes the place of the one before, whose answer is then None."""

    def __init__(self, scratch: Path, compiled: Path, niceness: int) -> None:
        self._scratch, self._compiled, self._niceness = scratch, compiled, niceness
        self._worker: Worker | None = None
        self._waiting: dict[int, Future[Any]] = {}
        self._numbers, self._lock = count(), Lock()

    @property
    def has_begun(self) -> bool:
        return self._worker is not None

    def ask(self, task: Task, lesson: Lesson, choice: str = "") -> Future[Any]:
        settings = lesson.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        with self._lock:
            number = next(self._numbers)
            if self._worker is None:
                place = self._scratch / f"easel-{self._niceness}-{number}"
                self._worker = Worker(place, self._compiled, "gdlecture.studio.easel_process", str(self._niceness))
                Thread(target=self._listen, args=(self._worker,), daemon=True).start()
            answer = self._waiting[number] = Future()
            answer.set_running_or_notify_cancel()
            with suppress(OSError):  # it has died, which `_listen` is about to report
                job = {"number": number, "task": task, "settings": settings, "choice": choice}
                print(json.dumps(job), file=self._worker.process.stdin)
        return answer

    def stop(self) -> None:
        if worker := self._worker:
            worker.stop()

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
