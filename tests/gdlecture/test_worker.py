import gc

from manim import tempconfig

from gdlecture.rendering import pool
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


def test_the_worker_that_started_early_is_the_first_hired_and_all_stop_with_their_crew(monkeypatch):
    monkeypatch.setattr(pool, "usable_cores", lambda: 2)
    with pool.Crew() as crew:
        crew.start_early()
        workers = [crew.hire(), crew.hire()]
        assert [worker.log.parent.name for worker in workers] == ["worker-0", "worker-1"]
    assert all(worker.process.poll() is not None and not worker.log.exists() for worker in workers)
