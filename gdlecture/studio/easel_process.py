"""The other end of an easel. It reads a task per line, and answers each with a line."""

import gc
import json
import os
import shutil
import sys
import traceback
from pathlib import Path
from queue import SimpleQueue
from tempfile import mkdtemp
from threading import Thread
from typing import Any

from gdcore import InputError
from gdcore.descent.watching import watched_by
from gdlecture.rendering import cache
from gdlecture.rendering.cache import Take
from gdlecture.rendering.pool import Job, Worker, take_key
from gdlecture.rendering.worker import drawing, own_answers
from gdlecture.studio.runs import Runs
from gdlecture.studio.story import clip_of, offered_scenes, outline
from gdplan.lesson.settings import Lesson
from gdplan.look import Look
from gdplan.run import Run

#: In pixels: of the one still in view, of a scene's stills, and of a draft clip.
STILL_HEIGHT, STRIP_HEIGHT, CLIP_HEIGHT = 720, 270, 480
CLIP_FPS = 15
tasks: SimpleQueue[dict[str, Any]] = SimpleQueue()
runs = Runs()


class Superseded(Exception):
    pass


def _give_way(share: float = 0) -> None:
    if not tasks.empty():
        raise Superseded


def _drafted(lesson: Lesson, height: int) -> Lesson:
    """In the video's own shape, but smaller."""
    width, full_height = Look.of(lesson).size
    return lesson.model_copy(
        update={"resolution": (2 * round(height * width / full_height / 2), height), "fps": CLIP_FPS}
    )


def _answer(task: str, lesson: Lesson, choice: str) -> Any:
    if task == "outline":
        run = runs.of(lesson)
        offered = {"offered": offered_scenes(run), "usual": run.scenes}
        try:
            return offered | outline(run)
        except InputError as error:  # the page still needs the scenes, to choose others
            return offered | {"scenes": [], "problem": str(error)}
    height = CLIP_HEIGHT if task == "clip" else STILL_HEIGHT if ":" in choice else STRIP_HEIGHT
    run = runs.of(_drafted(lesson, height))
    if task == "warm":
        return _warm_up(run)
    job = Job(clip_of(run, choice), motion=task == "clip")
    key = take_key(job)
    take = Take(cache.find(key) or _draw(job, key))
    beats = {beat.name: beat.first / CLIP_FPS for beat in take.beats}
    return {"take": key, "beats": beats, "problems": take.problems}


def _warm_up(run: Run) -> None:
    """Loads Manim, the fonts and the compiled rasteriser."""
    drawing()
    _draw(Job(clip_of(run, "surface:start"), motion=True), None)


def _draw(job: Job, key: str | None) -> Path:
    _give_way()
    scratch = Path(mkdtemp(dir=Path.cwd()))
    try:
        if job.clip.source is None:
            (scratch / "take").mkdir()
            drawing()(job, Take(scratch / "take"), _give_way)
        else:  # a lecturer's own code never runs in this process
            worker = Worker(scratch / "worker", Path(os.environ["NUMBA_CACHE_DIR"]))
            try:
                worker.draw(job.clip.name, job, scratch / "take", lambda name, share: _give_way())
            finally:
                worker.stop()
        return cache.keep(key, scratch / "take") if key else scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _read_tasks() -> None:
    for line in sys.stdin:
        tasks.put(json.loads(line))
    os._exit(0)  # the studio is gone


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    answers = own_answers()
    Thread(target=_read_tasks, daemon=True).start()
    while True:
        job = tasks.get()
        try:
            _give_way()
            with watched_by(_give_way):
                reply = {"answer": _answer(job["task"], Lesson.model_validate(job["settings"]), job["choice"])}
        except Superseded:
            reply = {"answer": None}
        except (Exception, SystemExit) as error:  # a scene that cannot be played exits
            traceback.print_exc()
            reply = {"error": str(error) or type(error).__name__, "is_input": isinstance(error, InputError)}
        print(json.dumps(reply | {"number": job["number"]}), file=answers)
        if tasks.empty():
            gc.collect()  # a scene's pixels are held in cycles


if __name__ == "__main__":
    main()
