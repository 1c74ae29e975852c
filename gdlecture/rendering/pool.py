"""Drawing clips in worker processes. This process never imports Manim."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from gdlecture.rendering import cache
from gdlecture.rendering.cache import Take

if TYPE_CHECKING:  # a worker is started before the plans are imported
    from gdplan.catalogue import Clip
    from gdplan.look import Look

JOB_FILE, DONE = "job.pickle", "done"
Progress = Callable[[str, float], None]
#: Each frame frees megabytes. Left alone, glibc hands them back to the system, which must clear them for the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20)}


class RenderError(RuntimeError):
    """A failure that is not the input's fault."""


@dataclass(frozen=True)
class Job:
    clip: "Clip"
    motion: bool  # false for just one still per beat


@dataclass(frozen=True)
class BridgeJob:
    """The frames that lead from one take to the next."""

    before: Take
    after: Take
    look: "Look"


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
                env=KEEP_MEMORY | os.environ | settings,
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
        with suppress(OSError):  # it has died, and its last words say why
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


class Crew(ExitStack):
    """Worker processes, with a workspace of their own. Closing it stops them."""

    def __init__(self) -> None:
        super().__init__()
        self._folders: tuple[Path, Path] | None = None
        self._spare: Worker | None = None
        self._started = 0

    def start_early(self) -> None:
        """On a core that would be idle, one worker loads Manim while the lesson is being worked out."""
        if usable_cores() > 1:
            self._spare = self.hire()

    def hire(self) -> Worker:
        if spare := self._spare:
            self._spare = None
            return spare
        if self._folders is None:
            scratch = self.enter_context(cache.workspace())
            self._folders = scratch, self.enter_context(cache.library_cache("numba", scratch))
        scratch, compiled = self._folders
        worker = Worker(scratch / f"worker-{self._started}", compiled)
        self.callback(worker.stop)
        self._started += 1
        return worker


class Pool:
    """Takes from the cache, or newly drawn; without the cache, they lie in `scratch`. Workers start when needed."""

    def __init__(self, scratch: Path, jobs: int | None, *, cached: bool, crew: Crew | None = None) -> None:
        self.scratch, self.size, self.cached = scratch, jobs or usable_cores(), cached
        self._crew, self._workers = crew or Crew(), 0
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._threads = ThreadPoolExecutor(self.size)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: Any) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        try:
            self._crew.__exit__(*error)
        finally:
            self._threads.shutdown()

    def takes(
        self, clips: Sequence["Clip"], progress: Progress, *, motion: bool, joined: bool = False
    ) -> tuple[list[Take], dict[str, Take]]:
        """With the bridges, if they are to be `joined`, by the name of the clip that each leads into.

        A bridge is asked for as soon as both of its ends are drawn. The first failure is raised at once.
        """
        keys = {clip: self._key(clip, motion=motion) for clip in clips}
        longest_first = sorted(clips, key=lambda clip: -clip.effort)
        coming = {self._take(clip.name, keys[clip], Job(clip, motion), progress): clip for clip in longest_first}
        takes: dict[Clip, Take] = {}
        bridges: dict[Future[Take], str] = {}
        for finished in as_completed(coming):
            takes[newest := coming[finished]] = finished.result()
            for earlier, clip in pairwise(clips) if joined else ():
                if newest in (earlier, clip) and earlier in takes and clip in takes and takes[clip].opening_frames:
                    key = cache.fingerprint(keys[earlier], keys[clip])
                    job = BridgeJob(takes[earlier], takes[clip], clip.plan.frame.look)
                    bridges[self._take(f"the way into {clip.name}", key, job, lambda name, share: None)] = clip.name
        return [takes[clip] for clip in clips], {bridges[each]: each.result() for each in as_completed(bridges)}

    def _key(self, clip: "Clip", *, motion: bool) -> str:
        """A video that has been drawn has the stills too."""
        moving = take_key(Job(clip, motion=True))
        return moving if motion or (self.cached and cache.find(moving)) else take_key(Job(clip, motion=False))

    def _take(self, name: str, key: str, job: Job | BridgeJob, progress: Progress) -> Future[Take]:
        if self.cached and (found := cache.find(key)):
            progress(name, 1.0)
            ready: Future[Take] = Future()
            ready.set_result(Take(found))
            return ready
        if self._workers < self.size:
            self._idle.put(self._crew.hire())
            self._workers += 1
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
