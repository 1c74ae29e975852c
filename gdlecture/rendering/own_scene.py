"""Playing the scenes in a lecturer's own file. It changes the whole process, which then draws nothing else."""

import configparser
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from manim import Scene, config
from manim.renderer.cairo_renderer import CairoRenderer
from manim.scene.scene_file_writer import SceneFileWriter

from gdlecture.rendering.recorder import Recorder
from gdmanim.engine.box import Box
from gdmanim.engine.scene import LectureScene
from gdplan.catalogue import Clip
from gdplan.plans.own import OwnPlan

OWN_MODULE = "own_scene"
STILL_SECONDS = 3  # for a scene that plays nothing
WIDEST_STOCK = 1.8  # in a wider picture, Manim would crop the top and the bottom


@dataclass(frozen=True)
class _Frame:
    pixel_array: np.ndarray
    changed: list[Box]


class _Writer(SceneFileWriter):
    """Passes a scene's frames to the lecture. A section with a beat's name begins that beat."""

    def __init__(self, scene: Scene, recorder: Recorder) -> None:
        self.recorder = recorder
        self.last: np.ndarray | None = None
        super().__init__(scene.file_writer_settings)

    def write_frame(self, pixels: np.ndarray, *, repeat: int = 1) -> None:
        if repeat:
            same = self.last is not None and np.array_equal(pixels, self.last)
            self.recorder.write(_Frame(pixels, [] if same else [Box(0, 0, *pixels.shape[1::-1])]), repeat)
            self.last = pixels

    def next_section(self, name: str, *args: Any, **kwargs: Any) -> None:
        super().next_section(name, *args, **kwargs)
        if name in self.recorder.frame.beats:
            self.recorder.begin_beat(name)

    def add_sound(self, sound_file: Any, *args: Any, **kwargs: Any) -> None:
        self.recorder.note(f"the sound {Path(sound_file).name} is left out, since a lecture has only its narration")


def play_own_file(clip: Clip, recorder: Recorder, configure: Callable[[], None]) -> None:
    """Each scene in the order of the file. `configure` sets what the lecture decides, whatever the file says."""
    file = Path(clip.scene_class)
    if not isinstance(clip.plan, OwnPlan):
        import_module("scenes")  # before a scenes.py of the lecturer's can stand in its way
    _enter(file)
    try:
        module = runpy.run_path(str(file), run_name=OWN_MODULE)
        found = [each for each in module.values() if _is_scene(each)]
        if not found:
            raise SystemExit(f"{file} defines no Scene with a construct method.")
        configure()
        frame_width = config.frame_width
        for kind in dict.fromkeys(found):
            keeps_width = config.aspect_ratio <= WIDEST_STOCK and not issubclass(kind, LectureScene)
            config.frame_width = frame_width if keeps_width else config.frame_height * config.aspect_ratio
            _play(kind(clip.plan, recorder) if issubclass(kind, LectureScene) else kind(), recorder)
    except Exception as error:
        raise SystemExit("\n" + _from_own_code(error, file)) from None


def _enter(file: Path) -> None:
    """As if `manim` were run in the file's folder, except that it writes nothing there."""
    config.media_dir, config.input_file = str(Path.cwd() / "media"), file
    os.chdir(file.parent)
    sys.path.insert(0, str(file.parent))
    sys.dont_write_bytecode = True
    settings = configparser.ConfigParser(interpolation=None)
    settings.read("manim.cfg")
    for key in ("background_color", "assets_dir"):
        if value := settings.get("CLI", key, fallback=None):
            config[key] = value


def _is_scene(value: object) -> bool:
    return (
        isinstance(value, type)
        and issubclass(value, Scene)
        and value.__module__ == OWN_MODULE
        and value.construct is not Scene.construct
    )


def _play(scene: Scene, recorder: Recorder) -> None:
    renderer = scene.renderer
    if not isinstance(renderer, CairoRenderer):
        raise SystemExit("A lecture is drawn by Manim's Cairo renderer, and this scene asks for another.")
    writer = renderer.file_writer = _Writer(scene, recorder)
    scene.render()
    if writer.subcaptions:
        recorder.note("its subcaptions are left out: give its sentences in [text]")
    # What came after the last animation is shown too, so that the slide rests on the finished picture.
    before = renderer.get_frame() if isinstance(scene, LectureScene) else writer.last
    renderer.static_image = None
    renderer.update_frame(scene)
    if not renderer.time:
        writer.write_frame(renderer.get_frame(), repeat=STILL_SECONDS * recorder.frame.look.fps)
    elif before is None or not np.array_equal(before, renderer.camera.pixel_array):
        writer.write_frame(renderer.get_frame())


def _from_own_code(error: Exception, file: Path) -> str:
    """The traceback, without our frames above the lecturer's first."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != str(file):
        trace = trace.tb_next
    if trace is None and not isinstance(error, SyntaxError):
        trace = error.__traceback__
    return "".join(traceback.format_exception(type(error), error, trace))
