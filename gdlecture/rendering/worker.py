"""The process that draws. It reads one job's folder per line, and answers with its progress."""

import gc
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TextIO

from gdlecture.rendering.cache import Take
from gdlecture.rendering.pool import DONE, JOB_FILE, BridgeJob, Job

ALONE = "--alone"
COLLECT_EVERY = 50_000  # new objects. Imports and drawing make many, and leave few in cycles.


@cache
def drawing() -> Callable[[Job | BridgeJob, Take, Callable[[float], None]], None]:
    gc.set_threshold(COLLECT_EVERY)
    # On import, Manim reads the manim.cfg in the user's home and loads the plugins that it names.
    environment = dict(os.environ)
    os.environ.update(HOME=str(Path.cwd()), USERPROFILE=str(Path.cwd()))
    import_module("manim")
    os.environ.clear()
    os.environ.update(environment)
    from gdlecture.rendering.drawing import draw

    gc.freeze()  # the imports' objects are many, and need never be looked at again
    return draw


def _draw_apart(line: str, answers: TextIO) -> None:
    """In a process of its own, so that nothing which a lecturer's code changes can reach another scene."""
    command = [sys.executable, "-P", "-m", "gdlecture.rendering.worker", ALONE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        child.stdin.write(line)
        child.stdin.close()
        answer = ""
        for answer in child.stdout:
            answers.write(answer)
    if answer.strip() != DONE:
        sys.exit(1)


def own_answers() -> TextIO:
    """What was stdout, where nothing that a library prints can now go."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return answers


def main() -> None:
    answers = own_answers()  # writing here fails once the parent is gone, which ends this process too
    draw = drawing()  # while the parent may still be planning
    for line in sys.stdin:
        folder = Path(json.loads(line))
        job = pickle.loads((folder / JOB_FILE).read_bytes())
        if isinstance(job, Job) and job.clip.source is not None and ALONE not in sys.argv:
            _draw_apart(line, answers)
            continue
        (folder / JOB_FILE).unlink()
        try:
            draw(job, Take(folder), lambda share: print(share, file=answers))
        except OSError as error:  # such as a full disk: there is nothing to debug
            print(error, file=sys.stderr, flush=True)
            os._exit(1)
        print(DONE, file=answers)
        del job
        gc.collect()  # a scene's pixels are held in cycles


if __name__ == "__main__":
    main()
