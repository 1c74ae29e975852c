"""Drawing clips in worker processes. This process never imports Manim."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from gdlecture.rendering import cache
from gdlecture.rendering.cache import Take
from gdplan.catalogue import Clip
from gdplan.look import Look

JOB_FILE, DONE = "job.pickle", "done"
Progress = Callable[[str, float], None]


class RenderError(RuntimeError):
    """A failure that is not the input's fault."""


@dataclass(frozen=True)
class Job:
    clip: Clip
    motion: bool  # false for just one still per beat


@dataclass(frozen=True)
class BridgeJob:
    """The frames that lead from one take to the next."""

    before: Take
    after: Take
    look: Look


class Worker:
    """Runs in an empty folder and without it on its path, so no scenes.py or manim.cfg of the user's is read."""

    def __init__(
        self, folder: Path, compiled: Path, module: str = "gdlecture.rendering.worker", *arguments: str
    ) -> None:
        folder.mkdir()
        self.log = folder / "errors.log"
        # It is killed when done, so its temporary files must lie where they are cleared away.
        settings = {"NUMBA_CACHE_DIR": str(compiled), "OPENBLAS_NUM_THREADS": "1", "TMPDIR": str(folder)}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, *arguments],
                cwd=folder,
                env=os.environ | settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                bufsize=1,
            )

    def draw(self, name: str, job: Job | BridgeJob, folder: Path, progress: Progress) -> None:
        assert self.process.stdin and self.process.stdout
        folder.mkdir()
        (folder / JOB_FILE).write_bytes(pickle.dumps(job))
        print(json.dumps(str(folder)), file=self.process.stdin)
        for line in self.process.stdout:
            if line.strip() == DONE:
                return
            progress(name, float(line))
        raise RenderError(f"Drawing {name} failed: {self.last_words()}")

    def last_words(self) -> str:
        """Of a worker that has ended."""
        status = self.process.wait()
        return self.log.read_text(errors="replace").strip() or f"its process ended with status {status}"

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


def take_key(job: Job) -> str:
    return cache.fingerprint(job.clip.source or job.clip.scene_class, job.clip.plan, job.motion)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Takes from the cache, or newly drawn; without the cache, they lie in `scratch`. Workers start when needed."""

    def __init__(self, scratch: Path, jobs: int | None, *, cached: bool) -> None:
        self.scratch, self.size, self.cached = scratch, jobs or usable_cores(), cached
        self._workers: list[Worker] = []
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._threads, self._held = ThreadPoolExecutor(self.size), ExitStack()
        self._compiled: Path | None = None
        self._keys: dict[Clip, str] = {}

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: Any) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown()
        self._held.__exit__(*error)

    def takes(self, clips: Sequence[Clip], progress: Progress, *, motion: bool) -> list[Take]:
        self._keys = {clip: self._key(clip, motion=motion) for clip in clips}
        longest_first = sorted(clips, key=lambda clip: -clip.effort)
        coming = {clip: self._take(clip.name, self._keys[clip], Job(clip, motion), progress) for clip in longest_first}
        return _results([coming[clip] for clip in clips])

    def bridges(self, clips: Sequence[Clip], takes: Sequence[Take]) -> dict[str, Take]:
        """Between the takes that were last asked for, by the name of the clip that each leads into."""
        coming = {}
        for (earlier, before), (clip, after) in pairwise(zip(clips, takes, strict=True)):
            if after.opening_frames:
                key, job = (
                    cache.fingerprint(self._keys[earlier], self._keys[clip]),
                    BridgeJob(before, after, clip.plan.frame.look),
                )
                coming[clip.name] = self._take(f"the way into {clip.name}", key, job, lambda name, share: None)
        return dict(zip(coming, _results(list(coming.values())), strict=True))

    def _key(self, clip: Clip, *, motion: bool) -> str:
        """A video that has been drawn has the stills too."""
        moving = take_key(Job(clip, motion=True))
        return moving if motion or (self.cached and cache.find(moving)) else take_key(Job(clip, motion=False))

    def _take(self, name: str, key: str, job: Job | BridgeJob, progress: Progress) -> Future[Take]:
        if self.cached and (found := cache.find(key)):
            progress(name, 1.0)
            ready: Future[Take] = Future()
            ready.set_result(Take(found))
            return ready
        if len(self._workers) < self.size:
            self._compiled = self._compiled or self._held.enter_context(cache.library_cache("numba", self.scratch))
            self._workers.append(Worker(self.scratch / f"worker-{len(self._workers)}", self._compiled))
            self._idle.put(self._workers[-1])
        return self._threads.submit(self._draw, name, key, job, progress)

    def _draw(self, name: str, key: str, job: Job | BridgeJob, progress: Progress) -> Take:
        worker, folder = self._idle.get(), self.scratch / f"take-{name}"
        try:
            worker.draw(name, job, folder, progress)
        finally:
            self._idle.put(worker)
        take = Take(cache.keep(key, folder) if self.cached else folder)
        progress(name, 1.0)
        return take


def _results(coming: Sequence[Future[Take]]) -> list[Take]:
    """The first failure is raised at once."""
    for finished in wait(coming, return_when=FIRST_EXCEPTION).done:
        finished.result()
    return [each.result() for each in coming]
