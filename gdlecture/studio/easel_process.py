"""The other end of an easel. It reads a line for each task or change of mind, and answers each task with a line."""

import gc
import json
import os
import shutil
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from tempfile import mkdtemp
from threading import Thread
from typing import Any, TextIO

from gdcore import InputError
from gdcore.descent.watching import watched_by
from gdlecture.rendering import cache
from gdlecture.rendering.cache import Take
from gdlecture.rendering.pool import Job, Worker, take_key
from gdlecture.rendering.worker import drawing, own_answers
from gdlecture.studio.orders import own_orders
from gdlecture.studio.runs import Runs
from gdlecture.studio.story import clip_of, offered_scenes, outline
from gdplan.lesson.settings import Lesson
from gdplan.look import Look

#: In pixels: of the one still in view, of a scene's stills, and of a draft clip.
STILL_HEIGHT, STRIP_HEIGHT, CLIP_HEIGHT = 720, 270, 480
CLIP_FPS = 15
tasks: SimpleQueue[dict[str, Any]] = SimpleQueue()
unwanted: set[int] = set()  # by number
runs = Runs()


class Unwanted(Exception):
    pass


def _check_wanted(job: dict[str, Any], *progress: object) -> None:
    """Warming up gives way to any real task."""
    if job["number"] in unwanted or (job["task"] == "warm" and not tasks.empty()):
        raise Unwanted


def _drafted(lesson: Lesson, height: int) -> Lesson:
    """In the video's own shape, but smaller."""
    width, full_height = Look.of(lesson).size
    return lesson.model_copy(
        update={"resolution": (2 * round(height * width / full_height / 2), height), "fps": CLIP_FPS}
    )


def _answer(task: str, lesson: Lesson, choice: str, check_wanted: Callable[..., None]) -> Any:
    if task == "outline":
        run = runs.of(lesson)
        offered = {"offered": offered_scenes(run), "usual": run.scenes}
        try:
            return offered | outline(run)
        except InputError as error:  # the page still needs the scenes, to choose others
            return offered | {"scenes": [], "problem": str(error)}
    height = CLIP_HEIGHT if task == "clip" else STILL_HEIGHT if ":" in choice else STRIP_HEIGHT
    run = runs.of(_drafted(lesson, height))
    if task == "warm":  # loads Manim, the fonts and the compiled rasteriser
        drawing()
        _draw(Job(clip_of(run, "surface:start"), motion=True), None, check_wanted)
        return None
    job = Job(clip_of(run, choice), motion=task == "clip")
    key = take_key(job)
    take = Take(cache.find(key) or _draw(job, key, check_wanted))
    beats = {beat.name: beat.first / CLIP_FPS for beat in take.beats}
    return {"take": key, "beats": beats, "problems": take.problems}


def _draw(job: Job, key: str | None, check_wanted: Callable[..., None]) -> Path:
    check_wanted()
    scratch = Path(mkdtemp(dir=Path.cwd()))
    try:
        if job.clip.source is None:
            (scratch / "take").mkdir()
            drawing()(job, Take(scratch / "take"), check_wanted)
        else:  # a lecturer's own code never runs in this process
            worker = Worker(scratch / "worker", Path(os.environ["NUMBA_CACHE_DIR"]))
            try:
                worker.draw(job.clip.name, job, scratch / "take", check_wanted)
            finally:
                worker.stop()
        return cache.keep(key, scratch / "take") if key else scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _read(orders: TextIO) -> None:
    for order in map(json.loads, orders):
        if "unwanted" in order:
            unwanted.add(order["unwanted"])
        else:
            tasks.put(order)
    os._exit(0)  # the studio is gone


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    answers = own_answers()
    Thread(target=_read, args=(own_orders(),), daemon=True).start()
    while True:
        job = tasks.get()
        check_wanted = partial(_check_wanted, job)
        try:
            check_wanted()
            with watched_by(check_wanted):
                lesson = Lesson.model_validate(job["settings"])
                reply = {"answer": _answer(job["task"], lesson, job["choice"], check_wanted)}
        except Unwanted:
            reply = {"answer": None}
        except (Exception, SystemExit) as error:  # a scene that cannot be played exits
            traceback.print_exc()
            reply = {"error": str(error) or type(error).__name__, "is_input": isinstance(error, InputError)}
        print(json.dumps(reply | {"number": job["number"]}), file=answers)
        if tasks.empty():
            gc.collect()  # a scene's pixels are held in cycles


if __name__ == "__main__":
    main()
