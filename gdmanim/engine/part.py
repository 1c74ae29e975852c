"""A mobject that is a function of dials, and keeps its pixels until one of them turns."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import cairo
from manim import Animation, Mobject

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, noting_dials
from gdmanim.engine.marks import Mark
from gdplan.look import Theme

Draw = Callable[[], Iterable[Mark]]


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: cairo.ImageSurface
    box: Box  # in whole output pixels


class Part(Mobject):
    """Draws its own marks, then its children. `draw` may depend on dials and on nothing else that changes."""

    def __init__(
        self, draw: Draw | None = None, *children: "Part", clip: Box | None = None, shown: bool = True
    ) -> None:
        super().__init__()
        self.draw, self.clip = draw, clip
        self.shown = Dial(float(shown))
        self._marks: list[Mark] | None = None
        self._read: dict[Dial, float] = {}
        self._sprite: Sprite | None = None
        self.add(*children)

    def hidden(self) -> Self:
        self.shown.value = 0.0
        return self

    def appear(self, seconds: float = 0.5) -> Animation:
        return self.shown.to(1, seconds)

    def vanish(self, seconds: float = 0.4) -> Animation:
        return self.shown.to(0, seconds)

    @property
    def marks(self) -> list[Mark]:
        if self._marks is None or any(dial.value != value for dial, value in self._read.items()):
            with noting_dials() as self._read:
                self._marks = [mark for mark in self.draw() if mark.opacity > 0] if self.draw else []
            self._sprite = None
        return self._marks

    def sprite(self, theme: Theme, scale: float, frame: Box) -> Sprite | None:
        marks = self.marks
        if self._sprite is None and (boxes := [box for mark in marks if (box := mark.bounds())]):
            box = Box.union(boxes).padded(1).within(self.clip or frame).within(frame)
            left, top = math.floor(box.left * scale), math.floor(box.top * scale)
            right, bottom = math.ceil(box.right * scale), math.ceil(box.bottom * scale)
            if right > left and bottom > top:
                pixels = cairo.ImageSurface(cairo.FORMAT_ARGB32, right - left, bottom - top)
                context = cairo.Context(pixels)
                context.set_matrix(cairo.Matrix(scale, 0, 0, scale, -left, -top))
                context.set_tolerance(0.2)
                context.set_line_cap(cairo.LINE_CAP_ROUND)
                context.set_line_join(cairo.LINE_JOIN_ROUND)
                for mark in marks:
                    mark.paint(context, theme)
                self._sprite = Sprite(pixels, Box(left, top, right, bottom))
        return self._sprite


def fixed(*marks: Mark, clip: Box | None = None) -> Part:
    return Part(lambda: marks, clip=clip)


def visible(mobjects: Iterable[Mobject], opacity: float = 1.0) -> Iterator[tuple[Mobject, float]]:
    """Each mobject with something to draw, in order, with the opacity that it has from its parents."""
    for mobject in mobjects:
        own = opacity * mobject.shown.value if isinstance(mobject, Part) else opacity
        if own > 0:
            if mobject.draw if isinstance(mobject, Part) else mobject.has_points():
                yield mobject, own
            yield from visible(mobject.submobjects, own)
