from dataclasses import dataclass
from pkgutil import resolve_name

import pytest
from manim import tempconfig

from gdmanim.engine.inspection import layout_problems
from gdmanim.engine.view import View
from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


@dataclass
class Picture:
    beat: str
    marks: list
    problems: list
    pixels: object

    def tagged(self, tag):
        return [mark for mark in self.marks if mark.tag == tag]

    def one(self, tag):
        return self.tagged(tag)[0]


class Film:
    """A scene played into memory. `watch` is called on each frame, while the scene's dials still stand there."""

    def __init__(self, run, clip, motion, watch):
        self.run, self.plan, self.wants_motion, self.watch = run, clip.plan, motion, watch
        self.stills, self.seconds, self.pictures, self.opacities = {}, 0, [], {}
        look = clip.plan.frame.look
        size = {"pixel_width": look.size[0], "pixel_height": look.size[1], "frame_rate": look.fps}
        with tempconfig({"dry_run": True, "verbosity": "ERROR", **size}):
            self.scene = resolve_name(clip.scene_class)(clip.plan, self)
            self.scene.setup()
            self.scene.construct()

    def begin_beat(self, name):
        self.beat = name

    def write(self, camera, frames=1):
        self.seconds += frames / self.plan.frame.look.fps
        marks = [mark for layer in camera.layers for mark in layer.marks]
        picture = self.stills[self.beat] = Picture(self.beat, marks, layout_problems(camera), camera.pixel_array.copy())
        self.pictures.append(Picture(self.beat, marks, picture.problems, None))
        self.opacities[self.beat] = [layer.opacity for layer in camera.layers for _ in layer.marks]
        if self.watch:
            self.watch(self, picture)

    def glance(self, camera):
        self.pictures.append(Picture(self.beat, [], layout_problems(camera), None))

    def find(self, kind):
        family = self.scene.get_mobject_family_members()
        inside = [part for view in family if isinstance(view, View) for part in view.content.get_family()]
        return [part for part in family + inside if isinstance(part, kind)]


@pytest.fixture(scope="session")
def films():
    def play(lesson=None, *, motion=False, watch=None, **settings):
        run = Run.of(open_lesson(lesson, {"resolution": "640x360", "fps": 3} | settings).lesson)
        return {clip.name: Film(run, clip, motion, watch) for clip in plan_clips(run)}

    return play


@pytest.fixture(scope="session")
def film(films):
    return lambda scene, lesson=None, **settings: next(iter(films(lesson, scene=scene, **settings).values()))
