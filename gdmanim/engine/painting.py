"""From marks to pixels, through any affine map."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cairo
import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Mark
from gdmanim.engine.part import Part
from gdplan.look import Theme


class Affine(NamedTuple):
    """A map of the plane, in the order of Cairo's matrices."""

    xx: float = 1.0
    yx: float = 0.0
    xy: float = 0.0
    yy: float = 1.0
    x0: float = 0.0
    y0: float = 0.0

    @classmethod
    def of(cls, matrix: cairo.Matrix) -> "Affine":
        return cls(matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.x0, matrix.y0)

    @classmethod
    def onto(cls, box: Box, corners: Array) -> "Affine":
        """Takes the box's corners to these."""
        across, down = (corners[1] - corners[0]) / box.width, (corners[3] - corners[0]) / box.height
        origin = corners[0] - box.left * across - box.top * down
        # Rounded, so that the noise of arithmetic does not count as a move.
        return cls(*np.round([*across, *down], 12).tolist(), *np.round(origin, 6).tolist())

    def __call__(self, points: ArrayLike) -> Array:
        return np.asarray(points) @ np.reshape(self[:4], (2, 2)) + self[4:]

    def then(self, outer: "Affine") -> "Affine":
        return Affine.of(cairo.Matrix(*self).multiply(cairo.Matrix(*outer)))

    def around(self, box: Box) -> Box:
        corners = [(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)]
        xs = [x * self.xx + y * self.xy + self.x0 for x, y in corners]
        ys = [x * self.yx + y * self.yy + self.y0 for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))

    @property
    def magnification(self) -> float:
        return math.sqrt(abs(self.xx * self.yy - self.xy * self.yx))


class Canvas(NamedTuple):
    """Where marks go: `matrix` takes design pixels to those of the output, whose whole extent is `frame`."""

    theme: Theme
    matrix: Affine
    frame: Box


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: cairo.ImageSurface
    box: Box  # in whole output pixels

    @classmethod
    def blank(cls, box: Box) -> "Sprite":
        return cls(cairo.ImageSurface(cairo.FORMAT_ARGB32, int(box.width), int(box.height)), box)

    def context(self) -> cairo.Context:
        """In output pixels."""
        context = cairo.Context(self.pixels)
        context.translate(-self.box.left, -self.box.top)
        return context

    def paint(self, context: cairo.Context, opacity: float = 1.0) -> None:
        context.set_source_surface(self.pixels, self.box.left, self.box.top)
        context.paint_with_alpha(opacity)


class Layer(NamedTuple):
    """Marks as a frame shows them, which tests and the layout check read."""

    marks: Sequence[Mark]
    clip: Box | None
    matrix: Affine
    opacity: float


class Picture(NamedTuple):
    """Each sprite with its opacity, from the bottom up, and what they were painted from."""

    sprites: list[tuple[Sprite, float]]
    layers: list[Layer]


def whole_pixels(box: Box) -> Box:
    return Box(math.floor(box.left), math.floor(box.top), math.ceil(box.right), math.ceil(box.bottom))


def painted(marks: Sequence[Mark], clip: Box | None, canvas: Canvas) -> Sprite | None:
    matrix, boxes = canvas.matrix, [box for mark in marks if (box := mark.bounds())]
    if not boxes or matrix.magnification < 1e-3:
        return None
    reach = Box.union(boxes).padded(1)
    reach = reach.within(clip or reach)
    if reach.width <= 0 or reach.height <= 0:
        return None
    box = whole_pixels(matrix.around(reach).within(canvas.frame))
    if box.width <= 0 or box.height <= 0:
        return None
    sprite = Sprite.blank(box)
    context = sprite.context()
    context.transform(cairo.Matrix(*matrix))
    if clip and (matrix.xy or matrix.yx):  # upright, the sprite's own edges clip it
        context.rectangle(clip.left, clip.top, clip.width, clip.height)
        context.clip()
    context.set_tolerance(0.2)
    context.set_line_cap(cairo.LINE_CAP_ROUND)
    context.set_line_join(cairo.LINE_JOIN_ROUND)
    for mark in marks:
        mark.paint(context, canvas.theme)
    return sprite


def flattened(sprites: Sequence[tuple[Sprite, float]]) -> Sprite:
    whole = Sprite.blank(Box.union(sprite.box for sprite, _ in sprites) if sprites else Box(0, 0, 0, 0))
    context = whole.context()
    for sprite, opacity in sprites:
        sprite.paint(context, opacity)
    return whole


def context_on(pixels: np.ndarray) -> cairo.Context:
    height, width = pixels.shape[:2]
    return cairo.Context(cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height))


class Painter:
    """Keeps each part's pixels for as long as its marks and its place stay the same."""

    __slots__ = ("_flat", "_kept")  # Manim's cache looks inside whatever has a __dict__

    def __init__(self) -> None:
        self._kept: dict[Part, tuple[list[Mark], Canvas, Sprite | None]] = {}
        self._flat: tuple[list[tuple[Sprite, float]], Sprite] | None = None

    def keep_only(self, parts: Iterable[object]) -> None:
        wanted = set(parts)
        self._kept = {part: kept for part, kept in self._kept.items() if part in wanted}

    def picture(self, parts: Iterable[tuple[Part, float]], canvas: Canvas) -> Picture:
        picture = Picture([], [])
        for part, opacity in parts:
            marks, kept = part.marks, self._kept.get(part)
            if kept is None or kept[0] is not marks or kept[1] != canvas:
                kept = self._kept[part] = marks, canvas, painted(marks, part.clip, canvas)
            picture.layers.append(Layer(marks, part.clip, canvas.matrix, opacity))
            if kept[2]:
                picture.sprites.append((kept[2], opacity))
        return picture

    def faded(self, picture: Picture, opacity: float) -> Picture:
        """As one sheet, so that what it covers of itself stays covered."""
        if opacity >= 1:
            self._flat = None
            return picture
        if self._flat is None or self._flat[0] != picture.sprites:
            self._flat = picture.sprites, flattened(picture.sprites)
        layers = [layer._replace(opacity=layer.opacity * opacity) for layer in picture.layers]
        return Picture([(self._flat[1], opacity)], layers)
