"""Writes a lesson's frames as PNGs, to be judged by eye: each beat at rest, and in mid-motion.

    .venv/bin/python scripts/frames.py FOLDER [LESSON] [SETTINGS] [--every SECONDS]

Each scene also gets sheets of all its frames. Layout problems and each scene's length are printed.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click
from manim import tempconfig
from PIL import Image, ImageDraw

from gdlecture.cli.flags import given, lesson_options
from gdmanim.engine.inspection import layout_problems
from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

COLUMNS, WIDTH = 4, 480


class Saver:
    """A frame sink that keeps the frames in which something moved."""

    wants_motion = True

    def __init__(self) -> None:
        self.beats: dict[str, list[Image.Image]] = {}
        self.problems: dict[str, str] = {}
        self.frames = 0

    def begin_beat(self, name: str) -> None:
        self.beat = name

    def write(self, image: Any, frames: int = 1) -> None:
        self.frames += frames
        kept = self.beats.setdefault(self.beat, [])
        if not kept or image.changed:
            if kept and all(box.height <= 30 for box in image.changed):  # too slight for a frame of its own
                kept.pop()
            kept.append(Image.fromarray(image.pixel_array[..., :3].copy()))
        for problem in layout_problems(image):
            self.problems.setdefault(problem, self.beat)


def save(saver: Saver, folder: Path, scene: str) -> None:
    named = [
        (f"{scene}.{beat}" + (f".{index}" if index < len(frames) else ""), frame)
        for beat, frames in saver.beats.items()
        for index, frame in enumerate(frames, 1)
    ]
    height = WIDTH * named[0][1].height // named[0][1].width + 18
    for page, first in enumerate(range(0, len(named), COLUMNS**2), 1):
        some = named[first : first + COLUMNS**2]
        sheet = Image.new("RGB", (COLUMNS * (WIDTH + 4), -(-len(some) // COLUMNS) * height), "#555")
        for index, (name, frame) in enumerate(some):
            frame.save(folder / f"{name}.png", compress_level=1)
            left, top = index % COLUMNS * (WIDTH + 4), index // COLUMNS * height
            sheet.paste(frame.resize((WIDTH, height - 18), Image.Resampling.BOX), (left, top + 16))
            ImageDraw.Draw(sheet).text((left + 2, top + 1), name, font_size=13)
        sheet.save(folder / f"{scene}.sheet{page}.png", compress_level=1)


@click.command()
@click.argument("folder", type=Path)
@click.argument("lesson", required=False)
@click.option("--every", type=float, default=1.5, help="Seconds between two frames.")
@lesson_options
def main(folder: Path, lesson: str | None, every: float, **flags: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for clip in plan_clips(Run.of(open_lesson(lesson, given(flags)).lesson)):
        width, height = clip.plan.frame.look.size
        for old in folder.glob(f"{clip.name}.*.png"):
            old.unlink()
        size = {"pixel_width": width, "pixel_height": height, "frame_rate": 1 / every}
        with tempconfig({"dry_run": True, "verbosity": "ERROR", **size}):
            scene = resolve_name(clip.scene_class)(clip.plan, saver := Saver())
            scene.setup()
            scene.construct()
        save(saver, folder, clip.name)
        print(f"{clip.name}: {scene.seconds:.0f} s")
        for problem, beat in saver.problems.items():
            print(f"  {beat}: {problem}")


if __name__ == "__main__":
    main()
