"""Frames, as a scene hands them over, into a take."""

import json
import math
import pickle
from collections.abc import Callable

from gdlecture.media.encoder import Encoder, save_png
from gdlecture.rendering.cache import Take
from gdlecture.rendering.pool import Job
from gdmanim.engine.bridge import Tableau
from gdmanim.engine.inspection import layout_problems
from gdmanim.engine.renderer import Image, LectureCamera
from gdmanim.engine.scene import beat_frames
from gdplan.plan import OPENING

REPORT_EVERY, GLANCE_EVERY = 12, 8  # frames
TYPICAL_SECONDS = 4  # of a beat, for reporting progress


class Recorder:
    """A frame sink that keeps the video, each beat's last picture, and the layout problems at rest and in motion.

    Frames that come before any beat belong to the first.
    """

    def __init__(self, job: Job, take: Take, report: Callable[[float], None]) -> None:
        self.frame = frame = job.clip.plan.frame
        self.take, self.report, self.wants_motion = take, report, job.motion
        self.encoder = (
            Encoder(take.video, frame.look.size, frame.look.fps, fine_motion=job.clip.entry.is_3d)
            if job.motion
            else None
        )
        self.beat_count = len(job.clip.beats)
        self.beats: list[tuple[str, int, int]] = []
        self.problems: dict[str, str] = {}
        self.passing: dict[str, str] = {}  # those seen in mid-motion
        self.beat = next(iter(frame.beats))
        self.first = self.written = 0
        self.opening = math.floor(OPENING / frame.look.pace * frame.look.fps) if job.motion else 0
        self.last: Image | None = None  # of this beat

    def begin_beat(self, name: str) -> None:
        if name != self.beat:
            self._end_beat()
            self.beat, self.first, self.last = name, self.written, None

    def write(self, image: Image, frames: int = 1) -> None:
        if not self.frame.beats[self.beat].played:
            return
        if self.encoder and not self.written:
            self.take.tableau("opening").write_bytes(pickle.dumps(Tableau.of(image)))
        elif image.changed and self.written < self.opening:
            self.opening = 0
        self.last = image
        if isinstance(image, LectureCamera) and image.changed and self.written % GLANCE_EVERY == 0:
            self.glance(image)
        self._encode(image.changed, 1)
        self._encode([], frames - 1)

    def glance(self, camera: LectureCamera) -> None:
        for problem in layout_problems(camera):
            self.passing.setdefault(problem, self.beat)

    def note(self, problem: str) -> None:
        self.problems.setdefault(problem, self.beat)

    def close(self) -> None:
        self._end_beat()
        if self.encoder:
            self.encoder.close()
        opening = self.opening if self.beats and self.opening < self.beats[0][2] else 0
        problems = [f"{beat}: {problem}" for problem, beat in self.problems.items()]
        problems += [f"{beat}: in passing, {each}" for each, beat in self.passing.items() if each not in self.problems]
        self.take.record.write_text(json.dumps({"beats": self.beats, "problems": problems, "opening": opening}))

    def _end_beat(self) -> None:
        """Holds its last picture until its sentence has been read or heard."""
        if self.last is None:
            return
        if self.frame.beats[self.beat].sentence:
            self._encode([], self.first + beat_frames(self.frame, self.beat) - self.written)
        self.beats.append((self.beat, self.first, self.written - self.first))
        (self.encoder.save_still if self.encoder else save_png)(self.last.pixel_array, self.take.still(self.beat))
        if self.encoder and len(self.beats) >= self.beat_count:
            self.take.tableau("ending").write_bytes(pickle.dumps(Tableau.of(self.last)))
        if isinstance(self.last, LectureCamera):
            for problem in layout_problems(self.last):
                self.note(problem)

    def _encode(self, changed: list, frames: int) -> None:
        assert self.last
        for _ in range(frames):
            if self.encoder:
                # A keyframe at each beat lets the video be cut there without encoding it again.
                self.encoder.write(self.last.pixel_array, changed, key=self.written in (self.first, self.opening))
            self.written += 1
            if self.written % REPORT_EVERY == 0:
                share = 1 - 0.3 ** ((self.written - self.first) / (TYPICAL_SECONDS * self.frame.look.fps))
                self.report(min((len(self.beats) + share) / self.beat_count, 1))
