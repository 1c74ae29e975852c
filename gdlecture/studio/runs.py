"""Runs of lessons that differ a little, without working out their problem again."""

import os
from collections import OrderedDict
from collections.abc import Collection
from threading import Lock
from typing import Generic, TypeVar

from gdcore import Problem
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

    def of(self, lesson: Lesson, *, passing: bool = False) -> Run:
        """A formula is searched around its start. For a start that is only `passing`, an earlier search will do."""
        loose = key_of(lesson, OF_PROBLEM)
        exact = loose if lesson.function is None else f"{loose}{lesson.start}"
        if passing and (earlier := self._problems.get(loose)):
            return Run.of(lesson, earlier)
        problem = self._problems.get(exact) or self._problems.keep(exact, problem_of(lesson)[0])
        self._problems.keep(loose, problem)
        if lesson.function is None:
            return Run.of(lesson, problem)
        return Run(lesson, Run.of(lesson.model_copy(update={"start": None}), problem).trajectory)  # it knows its start
