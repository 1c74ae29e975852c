"""Drawing clips in worker processes. This process never imports Manim."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from gdlecture.rendering import cache
from gdlecture.rendering.cache import Take
from gdplan.catalogue import Clip

JOB_FILE, DONE = "job.pickle", "done"
Progress = Callable[[str, float], None]


class RenderError(RuntimeError):
    """A failure that is not the input's fault."""


@dataclass(frozen=True)
class Job:
    clip: Clip
    motion: bool  # false for just one still per beat


class Worker:
    """Runs in an empty folder and without it on its path, so no scenes.py or manim.cfg of the user's is read."""

    def __init__(self, folder: Path, compiled: Path) -> None:
        folder.mkdir()
        self.log = folder / "errors.log"
        settings = {"NUMBA_CACHE_DIR": str(compiled), "OPENBLAS_NUM_THREADS": "1"}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "gdlecture.rendering.worker"],
                cwd=folder,
                env=os.environ | settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                bufsize=1,
            )

    def draw(self, job: Job, folder: Path, progress: Progress) -> None:
        assert self.process.stdin and self.process.stdout
        folder.mkdir()
        (folder / JOB_FILE).write_bytes(pickle.dumps(job))
        print(json.dumps(str(folder)), file=self.process.stdin)
        for line in self.process.stdout:
            if line.strip() == DONE:
                return
            progress(job.clip.name, float(line))
        status = self.process.wait()
        details = self.log.read_text(errors="replace").strip() or f"its process ended with status {status}"
        raise RenderError(f"Drawing {job.clip.name} failed: {details}")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def draw_clips(
    clips: Sequence[Clip], scratch: Path, progress: Progress, *, motion: bool, jobs: int | None, cached: bool
) -> list[Take]:
    """One take per clip, from the cache or newly drawn; without the cache, they lie in `scratch`."""
    keys = {clip: cache.fingerprint(clip.source or clip.scene_class, clip.plan, motion) for clip in clips}
    folders = {clip: folder for clip in clips if cached and (folder := cache.find(keys[clip]))}
    waiting = sorted((clip for clip in clips if clip not in folders), key=lambda clip: -clip.effort)
    for clip in folders:
        progress(clip.name, 1.0)
    workers: list[Worker] = []
    idle: SimpleQueue[Worker] = SimpleQueue()

    def draw(clip: Clip) -> None:
        worker, folder = idle.get(), scratch / f"take-{clip.name}"
        try:
            worker.draw(Job(clip, motion), folder, progress)
        finally:
            idle.put(worker)
        folders[clip] = cache.keep(keys[clip], folder) if cached else folder
        progress(clip.name, 1.0)

    if waiting:
        count = min(jobs or usable_cores(), len(waiting))
        with cache.library_cache("numba", scratch) as compiled:
            threads = ThreadPoolExecutor(count)
            try:
                for index in range(count):
                    workers.append(Worker(scratch / f"worker-{index}", compiled))
                    idle.put(workers[-1])
                drawing = [threads.submit(draw, clip) for clip in waiting]
                for finished in wait(drawing, return_when=FIRST_EXCEPTION).done:
                    finished.result()
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
                for worker in workers:
                    worker.stop()
                threads.shutdown()
    return [Take(folders[clip]) for clip in clips]
