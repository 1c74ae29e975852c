import gc

from manim import tempconfig

from gdlecture.rendering.cache import Take
from gdlecture.rendering.drawing import draw
from gdlecture.rendering.pool import Job
from gdmanim.engine.renderer import LectureCamera
from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def live_cameras():
    gc.collect()
    return sum(type(each) is LectureCamera for each in gc.get_objects())


def test_a_drawn_scene_leaves_no_pixels_behind(tmp_path, tiny):
    (clip,) = plan_clips(Run.of(open_lesson(None, tiny | {"scene": "closing"}).lesson))
    before = live_cameras()
    with tempconfig({}):
        draw(Job(clip, motion=True), Take(tmp_path), lambda share: None)
    assert Take(tmp_path).video.exists()
    assert live_cameras() <= before
