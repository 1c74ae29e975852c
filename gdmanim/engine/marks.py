"""What a part draws: plain geometry in design pixels, which tests and the layout check can read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from math import tau
from typing import Literal

import cairo
import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.stencil import fill_text
from gdmanim.engine.typeset import CAP_HEIGHT, Text
from gdplan.look import Colour, Role, Theme, dimmed_ink, mix

Ink = Role | Colour
FAR = 1e5  # Cairo's coordinates wrap around not far beyond this
DIMMEST, LEAVING = 0.5, 0.2  # text that is lit less gets no fainter, until it is on its way out


def colour_of(ink: Ink, theme: Theme) -> Colour:
    return theme[ink] if isinstance(ink, Role) else ink


def use(context: cairo.Context, colour: Colour, opacity: float = 1.0) -> None:
    # Manim's pixels are RGBA in memory, which Cairo reads as BGRA.
    context.set_source_rgba(colour[2], colour[1], colour[0], opacity)


def _trace(context: cairo.Context, paths: Sequence[Array] | Array) -> None:
    move_to, line_to = context.move_to, context.line_to
    lists = (
        np.clip(paths, -FAR, FAR).tolist()
        if isinstance(paths, np.ndarray)
        else (np.clip(path, -FAR, FAR).tolist() for path in paths)
    )
    for path in lists:
        if path:
            move_to(*path[0])
            for x, y in path[1:]:
                line_to(x, y)


def _around(paths: Sequence[Array] | Array, padding: float) -> Box | None:
    points = paths if isinstance(paths, np.ndarray) or not paths else np.concatenate(paths)
    return Box.around(points).padded(padding) if np.size(points) else None


@dataclass(eq=False)
class Mark(ABC):
    _: KW_ONLY
    opacity: float = 1.0
    tag: str = ""

    def dimmed(self, lit: float) -> "Mark":
        return replace(self, opacity=self.opacity * lit)

    @abstractmethod
    def bounds(self) -> Box | None: ...

    @abstractmethod
    def paint(self, context: cairo.Context, theme: Theme) -> None: ...


@dataclass(eq=False)
class Lines(Mark):
    paths: Sequence[Array] | Array
    ink: Ink
    width: float = 3.0
    dash: tuple[float, ...] = ()
    halo: float = 0.0  # an edge in the background's colour, to stand out on anything

    def bounds(self) -> Box | None:
        return _around(self.paths, self.width / 2 + self.halo)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        _trace(context, self.paths)
        context.set_dash(self.dash)
        if self.halo:
            use(context, theme[Role.BACKGROUND], 0.6 * self.opacity)
            context.set_line_width(self.width + 2 * self.halo)
            context.stroke_preserve()
        use(context, colour_of(self.ink, theme), self.opacity)
        context.set_line_width(self.width)
        context.stroke()
        context.set_dash(())


@dataclass(eq=False)
class Shapes(Mark):
    outlines: Sequence[Array] | Array
    ink: Ink
    holes: bool = False
    halo: float = 0.0

    def bounds(self) -> Box | None:
        return _around(self.outlines, self.halo)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        _trace(context, self.outlines)
        if self.halo:
            use(context, theme[Role.BACKGROUND], 0.6 * self.opacity)
            context.set_line_width(2 * self.halo)
            context.stroke_preserve()
        context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD if self.holes else cairo.FILL_RULE_WINDING)
        use(context, colour_of(self.ink, theme), self.opacity)
        context.fill()
        context.set_fill_rule(cairo.FILL_RULE_WINDING)


@dataclass(eq=False)
class Dots(Mark):
    centres: Array
    radius: float
    ink: Ink
    rim: Ink | None = None

    def bounds(self) -> Box | None:
        return _around(self.centres, self.radius + 3)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        rings = [(self.radius, self.ink)]
        if self.rim is not None:
            rings.insert(0, (self.radius + min(2.5, self.radius / 3), self.rim))
        for x, y in np.clip(self.centres, -FAR, FAR).reshape(-1, 2).tolist():
            for radius, ink in rings:
                use(context, colour_of(ink, theme), self.opacity)
                context.arc(x, y, radius, 0, tau)
                context.fill()


@dataclass(eq=False)
class Ball(Mark):
    centre: Array
    radius: float = 17.0
    ink: Ink = Role.LOSS

    def bounds(self) -> Box | None:
        return Box.centred(self.centre, 0, 0).padded(self.radius + 3)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        Dots(self.centre, self.radius + 2, Role.BACKGROUND, opacity=0.75 * self.opacity).paint(context, theme)
        (x, y), radius, colour = self.centre, self.radius, colour_of(self.ink, theme)
        shading = cairo.RadialGradient(x - 0.35 * radius, y - 0.4 * radius, 0.05 * radius, x, y, radius)
        for stop, shade in ((0, mix(colour, (1, 1, 1), 0.85)), (0.45, colour), (1, mix(colour, (0, 0, 0), 0.4))):
            shading.add_color_stop_rgba(stop, *shade[::-1], self.opacity)
        context.set_source(shading)
        context.arc(x, y, radius, 0, tau)
        context.fill()


@dataclass(eq=False)
class Card(Mark):
    box: Box
    fill: Ink
    edge: Ink | None = None
    edge_width: float = 2.5
    radius: float = 14.0

    def bounds(self) -> Box | None:
        return self.box.padded(self.edge_width)

    def trace(self, context: cairo.Context) -> None:
        for quarter, (x, y) in enumerate(self.box.padded(-self.radius).corners.tolist()):
            context.arc(x, y, self.radius, (quarter + 2) * tau / 4, (quarter + 3) * tau / 4)
        context.close_path()

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        self.trace(context)
        use(context, colour_of(self.fill, theme), self.opacity)
        context.fill_preserve()
        if self.edge is not None:
            use(context, colour_of(self.edge, theme), self.opacity)
            context.set_line_width(self.edge_width)
            context.stroke()
        context.new_path()


@dataclass(eq=False)
class Label(Mark):
    text: Text
    origin: Array
    ink: Ink = Role.INK
    kind: Literal["text", "tick", "moving"] = "text"  # moving text may cross other text
    plate: bool = False  # a patch of background behind it
    scale: float = 1.0
    lit: float = 1.0

    def dimmed(self, lit: float) -> "Label":
        """Each colour dims only as far as it still reads."""
        return replace(self, lit=self.lit * lit, opacity=self.opacity * min(lit / LEAVING, 1))

    def colour(self, role: Role | None, theme: Theme) -> Colour:
        """Of its glyphs in that role."""
        own = colour_of(role or self.ink, theme)
        return own if self.lit == 1 else mix(own, dimmed_ink(own, theme), min((1 - self.lit) / (1 - DIMMEST), 1))

    @property
    def box(self) -> Box:
        return Box(*(side * self.scale for side in self.text.ink)).moved(*self.origin.tolist())

    def bounds(self) -> Box | None:
        return self.box.padded(13 if self.plate else 1)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        if self.plate:
            Card(self.box.padded(10, 7), Role.BACKGROUND, radius=9, opacity=0.86 * self.opacity).paint(context, theme)
        context.save()
        context.translate(*self.origin.tolist())
        context.scale(self.scale, self.scale)
        for role in self.text.paths:
            use(context, self.colour(role, theme), self.opacity)
            fill_text(context, self.text, role)
        context.restore()


def origin_for(text: Text, point: ArrayLike, across: float = 0.5, down: float = 0.5) -> Array:
    """Puts that share of the text's width, and of its capitals' height, at `point`."""
    return np.asarray(point) + np.array([-across * text.width, (1 - down) * CAP_HEIGHT * text.size])


def label(
    text: Text,
    point: ArrayLike,
    across: float = 0.5,
    down: float = 0.5,
    ink: Ink = Role.INK,
    *,
    kind: Literal["text", "tick", "moving"] = "text",
    plate: bool = False,
    opacity: float = 1.0,
    tag: str = "",
) -> Label:
    return Label(text, origin_for(text, point, across, down), ink, kind, plate, opacity=opacity, tag=tag)


@dataclass(eq=False)
class Arrows(Mark):
    """Heads shrink with their arrows, and each tip is exactly at its end."""

    ends: Array  # arrows × (tail, tip) × (x, y)
    ink: Ink
    width: float = 5.0
    halo: float = 1.5

    def bounds(self) -> Box | None:
        return _around(self.ends, 2.2 * self.width + self.halo)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        tails, tips = np.reshape(self.ends, (-1, 2, 2)).transpose(1, 0, 2)
        lengths = np.linalg.norm(tips - tails, axis=1, keepdims=True)
        along = (tips - tails) / np.maximum(lengths, 1e-9)
        across = along[:, ::-1] * (1, -1)
        head = np.minimum(4.4 * self.width, 0.6 * lengths)
        shaft, wing, neck = (across * np.minimum(self.width / 2, head / 5), across * 0.44 * head, tips - along * head)
        outline = (
            tails + shaft,
            neck + shaft,
            neck + wing,
            tips,
            neck - wing,
            neck - shaft,
            tails - shaft,
            tails + shaft,
        )
        Shapes(np.stack(outline, axis=1), self.ink, halo=self.halo, opacity=self.opacity).paint(context, theme)


@dataclass(eq=False)
class Vignette(Mark):
    """Fades a picture into the background toward the edges of `box`, so that a close-up has no hard frame."""

    box: Box
    depth: float = 80.0

    def bounds(self) -> Box | None:
        return self.box

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        for edge in ((0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)):
            outer = self.box.at(*edge)
            fade = cairo.LinearGradient(*outer, *(outer + self.depth * np.sign(0.5 - np.array(edge))))
            for stop, cover in ((0.06, 1), (0.3, 0.8), (0.7, 0.2), (1, 0)):
                fade.add_color_stop_rgba(stop, *theme[Role.BACKGROUND][::-1], cover)
            context.set_source(fade)
            context.paint()


def circle(centre: Array, radius: float, squash: float = 1.0) -> Array:
    angles = np.linspace(0, tau, 97)
    return centre + radius * np.column_stack([np.cos(angles), squash * np.sin(angles)])


def runs(points: Array, kept: np.ndarray) -> list[Array]:
    """The unbroken stretches of a path where `kept` holds."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], kept, [0]])))
    return [points[start:end] for start, end in edges.reshape(-1, 2) if end - start > 1]
