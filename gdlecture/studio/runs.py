"""Runs of lessons that differ a little, without working out their problem again."""

import os
import time
from collections import OrderedDict
from collections.abc import Collection
from threading import Lock
from typing import Generic, TypeVar

from gdcore import Problem, Trajectory
from gdlecture.studio.folder import named_paths
from gdplan.lesson.problem import problem_of
from gdplan.lesson.settings import SETTINGS, Lesson
from gdplan.run import Run

Item = TypeVar("Item")
DESCENT = frozenset({
    "optimizer", "momentum", "beta2", "batch_size", "lr", "schedule", "warmup", "start", "steps", "epochs", "tolerance",
})  # fmt: skip
OF_PROBLEM = {name for name, each in SETTINGS.items() if each.group in ("Data", "Descent")} - DESCENT | {
    "window",
    "plane",
}


class Recent(Generic[Item]):
    """The few that were used last."""

    def __init__(self, most: int) -> None:
        self._items: OrderedDict[str, Item] = OrderedDict()
        self._most, self._lock = most, Lock()

    def get(self, key: str) -> Item | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def keep(self, key: str, item: Item) -> Item:
        with self._lock:
            self._items[key] = item
            while len(self._items) > self._most:
                self._items.popitem(last=False)
        return item


def key_of(lesson: Lesson, names: Collection[str]) -> str:
    """Changes with these settings, and when a file that they name is edited."""
    files = [path for name, path in named_paths(lesson).items() if name in names and os.path.isfile(path)]  # noqa: PTH113
    states = [(state.st_mtime_ns, state.st_size) for state in map(os.stat, files)]
    return f"{lesson.model_dump_json(include=set(names))}{states}"


class Runs:
    def __init__(self) -> None:
        self._problems: Recent[Problem] = Recent(6)
        self._descents: Recent[tuple[Trajectory, float]] = Recent(8)  # with the seconds that each took

    def of(self, lesson: Lesson) -> Run:
        key = key_of(lesson, OF_PROBLEM | DESCENT)
        trajectory, _ = self._descents.get(key) or self._descents.keep(key, self._descent(lesson))
        return Run(lesson, trajectory)

    def passing(self, lesson: Lesson) -> Run:
        """A formula is searched around its start. For a start that is only passed, an earlier search will do."""
        return Run.of(lesson, self._problems.get(key_of(lesson, OF_PROBLEM)))

    def seconds_of(self, lesson: Lesson) -> float:
        """What a run that has been asked for took."""
        known = self._descents.get(key_of(lesson, OF_PROBLEM | DESCENT))
        return known[1] if known else 0.0

    def _descent(self, lesson: Lesson) -> tuple[Trajectory, float]:
        key = loose = key_of(lesson, OF_PROBLEM)
        if lesson.function is not None:
            key = f"{loose}{lesson.start}"
        problem = self._problems.get(key) or self._problems.keep(key, problem_of(lesson)[0])
        self._problems.keep(loose, problem)
        if lesson.function is not None:  # it has been told its start
            lesson = lesson.model_copy(update={"start": None})
        began = time.thread_time()
        return Run.of(lesson, problem).trajectory, time.thread_time() - began
