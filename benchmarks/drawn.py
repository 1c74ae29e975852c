"""Draws a scene into memory, to learn what its video cannot tell: how long it moves, and what encoding lost."""

from pathlib import Path
from pkgutil import resolve_name

import av
import numpy as np
from manim import tempconfig

from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

EVERY = 15  # frames between two that are compared
BT709_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) * 219 / 255


class Tally:
    wants_motion = True

    def __init__(self, video: Path | None) -> None:
        self.decoded = av.open(str(video)).decode(video=0) if video else iter(())
        self.frames = self.moving = 0
        self.squared_errors: list[float] = []

    def begin_beat(self, name: str) -> None:
        pass

    def write(self, camera, frames: int = 1) -> None:
        for index, frame in zip(range(self.frames, self.frames + frames), self.decoded, strict=False):
            if index % EVERY == 0:
                drawn = 16 + camera.pixel_array[..., :3].astype(np.float32) @ BT709_LUMA
                self.squared_errors.append(float(np.mean((frame.to_ndarray()[: frame.height] - drawn) ** 2)))
        self.frames += frames
        self.moving += bool(camera.changed)


def tally(scene: str, video: Path | None = None, lesson: str | None = None) -> Tally:
    """For a scene of a ready lesson, by default the first, at 1080p30."""
    (clip,) = plan_clips(Run.of(open_lesson(lesson, {"scene": scene}).lesson))
    sink = Tally(video)
    with tempconfig(
        {"dry_run": True, "verbosity": "ERROR", "pixel_width": 1920, "pixel_height": 1080, "frame_rate": 30}
    ):
        played = resolve_name(clip.scene_class)(clip.plan, sink)
        played.setup()
        played.construct()
    return sink
