"""Manim's camera and renderer, changed to repaint only what moved and to hand frames to a sink."""

import math
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from manim import Camera, ManimColor, Mobject, Scene, config
from manim.renderer.cairo_renderer import CairoRenderer

from gdmanim.engine.box import FRAME_HEIGHT, Box
from gdmanim.engine.marks import use
from gdmanim.engine.painting import Affine, Canvas, Layer, Painter, Picture, Sprite, context_on
from gdmanim.engine.part import Part, visible
from gdmanim.engine.view import View, theme_on
from gdplan.look import Role, Theme

GLANCES = 0.25, 0.65  # of a beat's moves


class Image(Protocol):
    @property
    def pixel_array(self) -> np.ndarray: ...

    @property
    def changed(self) -> list[Box]:
        """Since the frame before, in output pixels."""


class FrameSink(Protocol):
    """Takes the place of Manim's own file writer. It holds a beat that ends before its sentence has been read."""

    #: False where only each beat's last picture is wanted.
    wants_motion: bool

    def begin_beat(self, name: str) -> None: ...

    def write(self, image: Image, frames: int = 1) -> None: ...

    def glance(self, camera: "LectureCamera") -> None:
        """At a picture in mid-motion, where no motion is wanted."""


class LectureCamera(Camera):
    def __init__(self, theme: Theme) -> None:
        aspect = config.pixel_width / config.pixel_height
        super().__init__(frame_width=config.frame_height * aspect, background_color=ManimColor(theme[Role.BACKGROUND]))
        self.theme, self._ground = theme, self.background_color
        self.scale = self.pixel_height / FRAME_HEIGHT
        self.frame_box = Box(0, 0, round(self.pixel_width / self.scale / 8) * 8, FRAME_HEIGHT)
        self.layers: list[Layer] = []
        #: What each mobject shows, from the bottom up. None while one of Manim's own is on.
        self.pictures: list[tuple[Mobject, Picture]] | None = []
        self.changed: list[Box] = []
        self._painted: list[tuple[Sprite, float]] | None = None
        self._painter, self._context = Painter(), context_on(self.pixel_array)

    def paint(self, mobjects: Iterable[Mobject]) -> None:
        if self.background_color is not self._ground:  # the scene has chosen its own
            self.theme, self._ground, self._painted = theme_on(self.background_color), self.background_color, None
        whole = Box(0, 0, self.pixel_width, self.pixel_height)
        canvas = Canvas(self.theme, Affine(xx=self.scale, yy=self.scale), whole)
        shown = dict(visible(mobjects))
        self._painter.keep_only(shown)
        stack: list[tuple[Sprite | Mobject, float]] = []
        pictures: list[tuple[Mobject, Picture]] = []
        self.layers = []
        for mobject, opacity in sorted(shown.items(), key=lambda each: each[0].z_index):
            if isinstance(mobject, Part):
                picture = self._painter.picture([(mobject, opacity)], canvas)
            elif isinstance(mobject, View):
                picture = mobject.picture(self, self.theme, opacity)
            else:
                if self.type_or_raise(mobject) is not Mobject:  # a bare one, such as a ValueTracker, shows nothing
                    stack.append((mobject, opacity))
                continue
            stack += picture.sprites
            self.layers += picture.layers
            pictures.append((mobject, picture))
        sprites = [(layer, opacity) for layer, opacity in stack if isinstance(layer, Sprite)]
        # Manim's own mobjects do not say when they change.
        before, self._painted = self._painted, sprites if len(sprites) == len(stack) else None
        self.pictures = None if self._painted is None else pictures
        self.changed = [whole] if before is None or self._painted is None else _differences(before, sprites)
        if self.changed:
            self._repaint(stack)

    def _repaint(self, stack: list[tuple[Sprite | Mobject, float]]) -> None:
        context = self._context
        context.reset_clip()
        for box in self.changed:
            context.rectangle(box.left, box.top, box.width, box.height)
        context.clip()
        use(context, self.theme[Role.BACKGROUND])
        context.paint()
        for layer, opacity in stack:
            if isinstance(layer, Mobject):
                self.capture_mobjects([layer], include_submobjects=False)
            elif any(map(layer.box.overlaps, self.changed)):
                layer.paint(context, opacity)


def _differences(before: list[tuple[Sprite, float]], after: list[tuple[Sprite, float]]) -> list[Box]:
    """The boxes of the sprites that came, went, or changed places in the stack."""
    if before == after:
        return []
    common = set(before) & set(after)
    orders = ([each for each in stack if each in common] for stack in (before, after))
    reordered = [new for old, new in zip(*orders, strict=True) if old != new]
    boxes = (sprite.box for sprite, _ in (*set(before) ^ set(after), *reordered))
    return [box for box in boxes if box.width > 0 and box.height > 0]  # a layer with nothing in it has no area


class LectureRenderer(CairoRenderer):
    camera: LectureCamera

    def __init__(self, theme: Theme, sink: FrameSink | None) -> None:
        super().__init__(camera_class=lambda: LectureCamera(theme))  # type: ignore[arg-type]
        self.sink = sink

    def update_frame(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        self.camera.paint(scene.mobjects)

    def save_static_frame_data(self, scene: Scene, static_mobjects: Iterable[Mobject]) -> None:
        """Each part keeps its own pixels, wherever it lies in the stack."""

    def play(self, scene: Scene, *animations: Any, **settings: Any) -> None:
        if self.sink is None:
            super().play(scene, *animations, **settings)
        else:
            scene.compile_animation_data(*animations, **settings)
            self._step_through(scene, max(1, round(scene.duration * self.camera.frame_rate)))

    def play_frames(self, scene: Scene, animation: Any, frames: int, moving: float = 0.0) -> None:
        """Plays for exactly this many frames, the last of which shows the final state. A share of them is `moving`."""
        if self.sink is None:
            scene.play(animation, run_time=(frames - 0.5) / self.camera.frame_rate)
        else:
            scene.compile_animation_data(animation)
            self._step_through(scene, frames, moving)

    def skip(self, scene: Scene, animation: Any) -> None:
        scene.compile_animation_data(animation)
        scene.begin_animations()
        self._finish(scene)

    def _step_through(self, scene: Scene, frames: int, moving: float = 0.0) -> None:
        assert self.sink is not None
        scene.begin_animations()
        start, frozen = self.time, scene.is_current_animation_frozen_frame()
        shows = self.sink.wants_motion and not frozen
        unwritten = frames
        if moving * scene.duration > 1 and not self.sink.wants_motion and not runs_on_time(scene):
            for share in GLANCES:
                scene.update_to_time(share * moving * scene.duration)
                self.camera.paint(scene.mobjects)
                self.sink.glance(self.camera)
        on_time = not frozen and runs_on_time(scene)
        changing = frames if on_time or not moving else min(frames, math.ceil(moving * frames))
        for frame in range(1, changing) if shows or on_time else ():
            self.time = start + frame / self.camera.frame_rate
            scene.update_to_time(frame / frames * scene.duration)
            if scene.stop_condition and scene.stop_condition():
                unwritten, frames = unwritten - (frames - frame), frame
                break
            if shows:
                self.camera.paint(scene.mobjects)
                self.sink.write(self.camera)
                unwritten -= 1
        else:
            self.time = start + frames / self.camera.frame_rate
            if not frozen:
                scene.update_to_time(scene.duration)
        self._finish(scene)
        self.camera.paint(scene.mobjects)
        self.sink.write(self.camera, unwritten)

    def _finish(self, scene: Scene) -> None:
        for animation in scene.animations or ():
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)


def runs_on_time(scene: Scene) -> bool:
    """Whether it changes as time passes, with no animation."""
    family = scene.get_mobject_family_members()
    return bool(scene.updaters or scene.stop_condition or any(each.has_time_based_updater() for each in family))
