"""The process that draws. It reads one job's folder per line, and answers with its progress."""

import gc
import json
import os
import pickle
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from manim import config
from manim._config.utils import config_file_paths

from gdlecture.media.encoder import Encoder, save_png
from gdlecture.rendering.cache import Take
from gdlecture.rendering.pool import DONE, JOB_FILE, Job
from gdmanim.engine.inspection import layout_problems
from gdmanim.engine.renderer import LectureCamera
from gdmanim.engine.scene import LectureScene
from gdplan.catalogue import Clip

OWN_MODULE = "own_scene"
REPORT_EVERY = 12  # frames


class Recorder:
    """A frame sink that keeps the video, each beat's last picture, and that picture's layout problems."""

    def __init__(self, job: Job, take: Take, report: Callable[[float], None]) -> None:
        frame = job.clip.plan.frame
        self.take, self.report, self.wants_motion = take, report, job.motion
        self.encoder = (
            Encoder(take.video, frame.look.size, frame.look.fps, fine_motion=job.clip.entry.is_3d)
            if job.motion
            else None
        )
        self.beat_count = sum(beat.played for beat in frame.beats.values())
        self.beats: list[tuple[str, int, int]] = []
        self.problems: dict[str, str] = {}
        self.written = 0

    def begin_beat(self, name: str, frames: int) -> None:
        self.beats.append((name, self.written, frames))

    def write(self, camera: LectureCamera) -> None:
        name, first, count = self.beats[-1]
        if self.encoder:
            # A keyframe at each beat lets the video be cut there without encoding it again.
            self.encoder.write(camera.pixel_array, camera.changed, key=self.written == first)
        self.written += 1 if self.encoder else count
        if self.written == first + count:
            (self.encoder.save_still if self.encoder else save_png)(camera.pixel_array, self.take.still(name))
            for problem in layout_problems(camera):
                self.problems.setdefault(problem, name)
        if self.written % REPORT_EVERY == 0 or not self.encoder:
            self.report((len(self.beats) - 1 + (self.written - first) / count) / self.beat_count)

    def close(self) -> None:
        if self.encoder:
            self.encoder.close()
        problems = [f"{beat}: {problem}" for problem, beat in self.problems.items()]
        self.take.record.write_text(json.dumps({"beats": self.beats, "problems": problems}))


def scene_class(clip: Clip) -> type[LectureScene]:
    if clip.source is None:
        return resolve_name(clip.scene_class)
    module = runpy.run_path(clip.scene_class, run_name=OWN_MODULE)
    found = [
        each
        for each in module.values()
        if isinstance(each, type) and issubclass(each, LectureScene) and each.__module__ == OWN_MODULE
    ]
    if len(found) != 1:
        raise SystemExit(f"{clip.scene_class} must define one LectureScene, and it defines {len(found)}.")
    return found[0]


def draw(job: Job, take: Take, report: Callable[[float], None]) -> None:
    look = job.clip.plan.frame.look
    config.digest_file(config_file_paths()[0])  # Manim's own defaults, over any manim.cfg in the user's home
    config.pixel_width, config.pixel_height = look.size
    config.frame_rate = look.fps
    config.frame_width = config.frame_height * look.size[0] / look.size[1]
    config.verbosity, config.progress_bar, config.dry_run = "ERROR", "none", True
    recorder = Recorder(job, take, report)
    scene = scene_class(job.clip)(job.clip.plan, recorder)
    scene.setup()
    scene.construct()
    if unplayed := job.clip.beats.keys() - {name for name, *_ in recorder.beats}:
        raise SystemExit(f"[text] has a sentence for the beat {min(unplayed)!r}, which the scene never plays.")
    recorder.close()
    # Manim's animation groups lead back to the scene through NumPy arrays, where the collector cannot follow.
    vars(scene).clear()


def main() -> None:
    gc.freeze()  # the imports' objects are many, and need never be looked at again
    # Writing here fails once the parent is gone, which ends this process too.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in sys.stdin:
        folder = Path(json.loads(line))
        job = pickle.loads((folder / JOB_FILE).read_bytes())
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
