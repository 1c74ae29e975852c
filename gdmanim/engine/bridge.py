"""From one scene's last picture to the next one's first, so that a lecture is one continuous shot."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cairo
import numpy as np

from gdcore import Window
from gdmanim.engine.box import FRAME_HEIGHT, Box
from gdmanim.engine.dial import phase, smooth
from gdmanim.engine.glide import DISSOLVE, MOVABLE, Bearings, between
from gdmanim.engine.jointed import Joints, carried, carrier
from gdmanim.engine.marks import Mark, use
from gdmanim.engine.painting import Affine, Canvas, Picture, Sprite, context_on, flattened, painted
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.renderer import Image, LectureCamera
from gdmanim.engine.view import View
from gdplan.look import Role, Theme

WORDS = 100  # the z_index of titles, captions and readouts, which never dissolve into each other
WIPE_EDGE, WIPE_GAP = 0.22, 0.04  # of the frame's width


class Pixels(NamedTuple):
    """A sprite that can be stored."""

    box: Box
    packed: bytes

    @classmethod
    def of(cls, sprites: Sequence[tuple[Sprite, float]]) -> "Pixels":
        sheet = flattened(sprites)
        return cls(sheet.box, zlib.compress(sheet.pixels.get_data() if sheet.box.width else b"", 1))

    def sprite(self) -> Sprite:
        sprite = Sprite.blank(self.box)
        if self.box.width:
            sprite.pixels.get_data()[:] = zlib.decompress(self.packed)
            sprite.pixels.mark_dirty()
        return sprite


@dataclass(frozen=True, eq=False)
class Plot:
    """A view that can glide into another of the same `identity`."""

    identity: object
    room: Box
    box: Box
    window: Window
    layers: list[tuple[Sequence[Mark], Box | None, float]]  # marks, clip and opacity
    pixels: Pixels

    def content(self) -> Part:
        parts = [fixed(*marks, clip=clip) for marks, clip, _ in self.layers]
        for part, (*_, opacity) in zip(parts, self.layers, strict=True):
            part.shown.value = opacity
        return Part(None, *parts)

    def bearings(self, reference: Window) -> Bearings:
        shares = self.window.share([reference.low, reference.high])
        return Bearings(self.room, self.box, Box.around([self.box.at(across, 1 - up) for across, up in shares]))


@dataclass(frozen=True, eq=False)
class Diagram:
    """A view that can glide into another with as many columns of joints."""

    joints: Joints
    layers: list[tuple[Sequence[Mark], float]]  # marks and opacity
    pixels: Pixels

    def toward(self, other: "Diagram", share: float, canvas: Canvas) -> Sprite:
        carry = carrier(self.joints, other.joints, share)
        legible = 1 - phase(share, 0.15, 0.5)  # the two sides' names would be read through each other
        moved = [([carried(mark, carry, legible) for mark in marks], opacity) for marks, opacity in self.layers]
        sprites = [(painted(marks, None, canvas), opacity) for marks, opacity in moved]
        return flattened([(sprite, opacity) for sprite, opacity in sprites if sprite])


@dataclass(frozen=True, eq=False)
class Tableau:
    """A frame taken apart."""

    plots: list[Plot]
    rest: Pixels
    words: list[Pixels]
    diagrams: Sequence[Diagram] = ()

    @classmethod
    def of(cls, image: Image) -> "Tableau":
        if not isinstance(image, LectureCamera) or image.pictures is None:
            height, width = image.pixel_array.shape[:2]
            return cls([], Pixels(Box(0, 0, width, height), zlib.compress(image.pixel_array.tobytes(), 1)), [])
        plots, rest, words, diagrams = [], [], [], []
        for mobject, picture in image.pictures:
            if mobject.z_index >= WORDS:
                words.append(Pixels.of(picture.sprites))
            elif isinstance(mobject, View) and (plot := _plot(mobject, picture, image.scale)):
                plots.append(plot)
            elif isinstance(mobject, View) and (diagram := _diagram(mobject, picture, image.scale)):
                diagrams.append(diagram)
            else:
                rest += picture.sprites
        return cls(plots, Pixels.of(rest), words, diagrams)

    def without(self, gliding: Sequence[Plot | Diagram]) -> Sprite:
        """All else but the words."""
        views: list[Plot | Diagram] = [*self.plots, *self.diagrams]
        staying = [view.pixels for view in views if view not in gliding]
        return flattened([(each.sprite(), 1.0) for each in (*staying, self.rest)])


def _in_its_room(picture: Picture, scale: float) -> bool:
    return all(np.allclose(layer.matrix, Affine(xx=scale, yy=scale), atol=0.02) for layer in picture.layers)


def _diagram(view: View, picture: Picture, scale: float) -> Diagram | None:
    if not (picture.sprites and _in_its_room(picture, scale) and (joints := view.joints())):
        return None
    return Diagram(joints, [(layer.marks, layer.opacity) for layer in picture.layers], Pixels.of(picture.sprites))


def _plot(view: View, picture: Picture, scale: float) -> Plot | None:
    movable = all(type(mark) in MOVABLE for layer in picture.layers for mark in layer.marks)
    if not (picture.sprites and _in_its_room(picture, scale) and movable and (standing := view.standing())):
        return None
    layers = [(layer.marks, layer.clip, layer.opacity) for layer in picture.layers]
    return Plot(standing[0], view.room, standing[1], standing[2], layers, Pixels.of(picture.sprites))


def bridge(before: Tableau, after: Tableau, theme: Theme, size: tuple[int, int], count: int) -> Iterator[np.ndarray]:
    """The frames between the two.

    Plots of the same thing glide, as does a diagram, and words give way in turn. Pictures that are much the same
    dissolve; any other is wiped away ahead of the next, since the two would be a muddle together.
    """
    whole, scale = Box(0, 0, *size), size[1] / FRAME_HEIGHT
    canvas, pixels = Canvas(theme, Affine(xx=scale, yy=scale), whole), np.zeros((size[1], size[0], 4), np.uint8)
    context = context_on(pixels)
    diagrams = _like_diagrams(before.diagrams, after.diagrams)
    pairs = _like_plots(before.plots, after.plots)
    if not diagrams and _stand_still(pairs):
        pairs = []
    contents = [[plot.content() for plot in pair] for pair in pairs]
    bearings = [[plot.bearings(pair[0].window) for plot in pair] for pair in pairs]
    old, new = (side.without([*diagrams, *(plot for pair in pairs for plot in pair)]) for side in (before, after))
    alike = _alike(old, new, whole)
    staying = [each.sprite() for each in before.words if each in after.words]
    going, coming = (
        [each.sprite() for each in one.words if each not in other.words]
        for one, other in ((before, after), (after, before))
    )
    for frame in range(1, count + 1):
        share = frame / (count + 1)
        left, arrived = 1 - phase(share, 0.0, 0.35), phase(share, 0.62, 1.0)
        use(context, theme[Role.BACKGROUND])
        context.paint()
        if pairs or diagrams:
            way = smooth(phase(share, 0.1, 0.9))
            for content, its_bearings in zip(contents, bearings, strict=True):
                for sprite, opacity in between(content, its_bearings, canvas, way).sprites:
                    sprite.paint(context, opacity)
            if diagrams:
                first, last = diagrams
                moved = first.toward(last, way, canvas), last.toward(first, 1 - way, canvas)
                _dissolve(context, *moved, phase(way, *DISSOLVE))
            _paint(context, [old], left)
            _paint(context, [new], arrived)
        elif alike:
            _dissolve(context, old, new, smooth(share))
        else:
            _wipe(context, old, new, share, size[0])
        _paint(context, staying, 1.0)
        _paint(context, going, left)
        _paint(context, coming, arrived)
        yield pixels


def _like_diagrams(before: Sequence[Diagram], after: Sequence[Diagram]) -> Sequence[Diagram]:
    """One of each, or none."""
    return next(((old, new) for old in before for new in after if len(old.joints) == len(new.joints)), ())


def _like_plots(before: list[Plot], after: list[Plot]) -> list[tuple[Plot, Plot]]:
    """Each plot with its like. Far larger or smaller windows show nothing in common."""
    pairs, waiting = [], sorted(after, key=lambda plot: -plot.box.width * plot.box.height)
    for old in sorted(before, key=lambda plot: -plot.box.width * plot.box.height):
        for new in waiting:
            if new.identity == old.identity and np.abs(np.log(new.window.size / old.window.size)).max() < 2.5:
                pairs.append((old, new))
                waiting.remove(new)
                break
    return pairs


def _stand_still(pairs: list[tuple[Plot, Plot]]) -> bool:
    return all(np.allclose(old.bearings(old.window), new.bearings(old.window), atol=0.5) for old, new in pairs)


def _paint(context: cairo.Context, sprites: Sequence[Sprite], opacity: float) -> None:
    for sprite in sprites if opacity > 0 else ():
        sprite.paint(context, opacity)


def _dissolve(context: cairo.Context, old: Sprite, new: Sprite, share: float) -> None:
    """What both show stays at full strength."""
    context.push_group()
    old.paint(context, 1 - share)
    context.set_operator(cairo.OPERATOR_ADD)
    new.paint(context, share)
    context.pop_group_to_source()
    context.paint()


def _alike(old: Sprite, new: Sprite, whole: Box) -> bool:
    """Whether much of what either shows is the same in the other."""
    before, after = (
        np.frombuffer(flattened([(Sprite.blank(whole), 0.0), (each, 1.0)]).pixels.get_data(), np.uint32)[::7]
        for each in (old, new)
    )
    shown = (before | after) != 0
    return bool(((before == after) & shown).sum() >= 0.3 * shown.sum())


def _wipe(context: cairo.Context, old: Sprite, new: Sprite, share: float, width: float) -> None:
    """From left to right, as a board is cleaned and written on again."""
    reach = WIPE_EDGE + WIPE_GAP / 2
    middle = -reach + share * (1 + 2 * reach)
    for sprite, side in ((old, 1), (new, -1)):
        mask = cairo.LinearGradient((middle + side * WIPE_GAP / 2) * width, 0, (middle + side * reach) * width, 0)
        mask.add_color_stop_rgba(0, 0, 0, 0, 0)
        mask.add_color_stop_rgba(1, 0, 0, 0, 1)
        context.set_source_surface(sprite.pixels, sprite.box.left, sprite.box.top)
        context.mask(mask)
