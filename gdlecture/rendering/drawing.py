"""One clip, played into a take."""

import pickle
from collections.abc import Callable
from pkgutil import resolve_name

from manim import config

from gdlecture.media.encoder import Encoder
from gdlecture.rendering.cache import Take
from gdlecture.rendering.own_scene import play_own_file
from gdlecture.rendering.pool import BridgeJob, Job
from gdlecture.rendering.recorder import Recorder
from gdmanim.engine.bridge import bridge
from gdmanim.engine.typeset import use_locale
from gdplan.look import Look
from gdplan.plans.own import OwnPlan


def draw(job: Job | BridgeJob, take: Take, report: Callable[[float], None]) -> None:
    if isinstance(job, BridgeJob):
        _draw_bridge(job, take)
        return
    clip, recorder = job.clip, Recorder(job, take, report)
    _configure(clip.plan.frame.look)
    if clip.source is None:
        config.frame_width = config.frame_height * config.aspect_ratio
        scene = resolve_name(clip.scene_class)(clip.plan, recorder)
        scene.setup()
        scene.construct()
        # Manim's animation groups lead back to the scene through NumPy arrays, where the collector cannot follow.
        vars(scene).clear()
    else:
        play_own_file(clip, recorder, lambda: _configure(clip.plan.frame.look))
    recorder.close()
    if unplayed := clip.beats.keys() - {name for name, *_ in recorder.beats}:
        scene_name, beat = clip.choice.partition(":")[0], min(unplayed)
        remedy = "" if isinstance(clip.plan, OwnPlan) else f' To leave it out, put {scene_name}.{beat} = "" in [text].'
        raise SystemExit(f"There is a sentence for the beat {beat!r}, which the scene never plays.{remedy}")


def _configure(look: Look) -> None:
    config.pixel_width, config.pixel_height = look.size
    config.frame_rate = look.fps
    config.verbosity, config.progress_bar = "ERROR", "none"
    config.dry_run = config.disable_caching = True
    use_locale(look.locale)


def _draw_bridge(job: BridgeJob, take: Take) -> None:
    before, after = (
        pickle.loads(file.read_bytes()) for file in (job.before.tableau("ending"), job.after.tableau("opening"))
    )
    encoder, whole = Encoder(take.video, job.look.size, job.look.fps, fine_motion=False), [(0, 0, *job.look.size)]
    for index, pixels in enumerate(bridge(before, after, job.look.theme, job.look.size, job.after.opening_frames)):
        encoder.write(pixels, whole, key=not index)
    encoder.close()
