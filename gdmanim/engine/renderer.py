"""Manim's camera and renderer, changed to repaint only what moved and to hand frames to a sink."""

from collections.abc import Iterable
from typing import Any, Protocol

import cairo
import numpy as np
from manim import Camera, Mobject, Scene
from manim.renderer.cairo_renderer import CairoRenderer

from gdmanim.engine.box import FRAME_HEIGHT, Box
from gdmanim.engine.marks import use
from gdmanim.engine.part import Part, Sprite, visible
from gdplan.look import Role, Theme


class FrameSink(Protocol):
    """Takes the place of Manim's own file writer."""

    #: False where only each beat's last picture is wanted.
    wants_motion: bool

    def begin_beat(self, name: str, frames: int) -> None: ...

    def write(self, camera: "LectureCamera") -> None: ...


class LectureCamera(Camera):
    def __init__(self, theme: Theme, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.theme = theme
        self.scale = self.pixel_height / FRAME_HEIGHT
        self.frame_box = Box(0, 0, round(self.pixel_width / self.scale / 8) * 8, FRAME_HEIGHT)
        self.layers: list[tuple[Mobject, float]] = []
        self.changed: list[Box] = []  # since the frame before, in output pixels
        self._painted: set[tuple[Sprite, float]] | None = None
        surface = cairo.ImageSurface.create_for_data(
            self.pixel_array.data, cairo.FORMAT_ARGB32, self.pixel_width, self.pixel_height
        )
        self._context = cairo.Context(surface)

    def paint(self, mobjects: Iterable[Mobject]) -> None:
        self.layers = list(visible(mobjects))
        whole = Box(0, 0, self.pixel_width, self.pixel_height)
        design = Box(*(side / self.scale for side in whole))
        stack = [
            (mobject.sprite(self.theme, self.scale, design) if isinstance(mobject, Part) else mobject, opacity)
            for mobject, opacity in self.layers
        ]
        sprites = {(layer, opacity) for layer, opacity in stack if isinstance(layer, Sprite)}
        # Manim's own mobjects do not say when they change.
        all_parts = all(isinstance(mobject, Part) for mobject, _ in self.layers)
        before, self._painted = self._painted, sprites if all_parts else None
        self.changed = [sprite.box for sprite, _ in sprites ^ before] if all_parts and before is not None else [whole]
        if self.changed:
            self._repaint(stack)

    def _repaint(self, stack: list[tuple[Sprite | Mobject | None, float]]) -> None:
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
            elif layer and any(map(layer.box.overlaps, self.changed)):
                context.set_source_surface(layer.pixels, layer.box.left, layer.box.top)
                context.paint_with_alpha(opacity)


class LectureRenderer(CairoRenderer):
    camera: LectureCamera

    def __init__(self, theme: Theme, sink: FrameSink | None) -> None:
        super().__init__(camera_class=lambda: LectureCamera(theme))  # type: ignore[arg-type]
        self.sink = sink

    def update_frame(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        self.camera.paint(scene.mobjects)

    def save_static_frame_data(self, scene: Scene, static_mobjects: Iterable[Mobject]) -> None:
        """Each part keeps its own pixels, wherever it lies in the stack."""

    def play_frames(self, scene: Scene, animation: Any, frames: int) -> None:
        """Plays for exactly this many frames, the last of which shows the final state."""
        if self.sink is None:
            scene.play(animation, run_time=(frames - 0.5) / self.camera.frame_rate)
            return
        self._step_through(scene, animation, np.arange(1, frames) / frames if self.sink.wants_motion else ())
        self.camera.paint(scene.mobjects)
        self.sink.write(self.camera)

    def skip(self, scene: Scene, animation: Any) -> None:
        self._step_through(scene, animation, ())

    def _step_through(self, scene: Scene, animation: Any, shares: Iterable[float]) -> None:
        scene.compile_animation_data(animation)
        scene.begin_animations()
        for share in shares:
            assert self.sink is not None
            scene.update_to_time(share * animation.run_time)
            self.camera.paint(scene.mobjects)
            self.sink.write(self.camera)
        animation.finish()
        animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
