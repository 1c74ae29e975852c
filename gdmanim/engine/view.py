"""Parts as a Manim mobject, with a true size and position."""

import copy
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypedDict, cast
from uuid import uuid4

import numpy as np
from manim import Animation, Camera, Create, FadeIn, ManimColor, Mobject, Transform, config, override_animation
from numpy.typing import ArrayLike

from gdcore import InputError, Window
from gdcore.arrays import Array
from gdmanim.engine.box import FRAME_HEIGHT, Box
from gdmanim.engine.dial import Dial, smooth
from gdmanim.engine.edition import Content, Edition, Extra, Recipe
from gdmanim.engine.glide import Bearings, Warp, between
from gdmanim.engine.jointed import Joints
from gdmanim.engine.painting import Affine, Canvas, Painter, Picture, context_on
from gdmanim.engine.part import Part, visible_parts
from gdplan.language.phrases import Phrase
from gdplan.look import THEMES, Theme, theme_for

More = ParamSpec("More")


class Wording(TypedDict, total=False):
    """The keywords of every view."""

    width: float | None
    height: float | None
    room: Box | None
    theme: Theme | str | None
    labels: Mapping[str, Phrase] | None


class View(Mobject, Generic[Content]):
    """A picture that is laid out in design pixels, and painted afresh wherever its four corners are.

    Pass `build`, or override it. `width` and `height` are in Manim's units; `room` gives both size and place, in
    pixels of a frame 1,080 high. Without a `theme`, the colours suit the camera's background. `labels` are a lesson's
    words, in place of the standard ones.

    Copies share the content and its dials. Each has its own corners, opacity, layout and `pose`.
    """

    #: The width and height, where none is given.
    natural_size = (9.0, 6.5)
    #: Below this width or height there is no room for the labels: the view is laid out larger, and scaled down.
    least_size = (0.1, 0.1)
    #: Beyond both of these its text grows with it, so that it can still be read at half the size.
    largest_size = (np.inf, np.inf)

    def __init__(
        self,
        build: Callable[[Box, Theme], Content] | None = None,
        *,
        width: float | None = None,
        height: float | None = None,
        room: Box | None = None,
        theme: Theme | str | None = None,
        labels: Mapping[str, Phrase] | None = None,
    ) -> None:
        super().__init__()
        self.labels: Mapping[str, Phrase] = labels or {}
        if isinstance(theme, str) and theme not in THEMES:
            raise InputError(f"The theme is {' or '.join(THEMES)}, not {theme!r}.")
        self.own_theme = THEMES[theme] if isinstance(theme, str) else theme
        self.theme = self.own_theme or theme_on(config.background_color)
        self.opacity = 1.0
        #: Values that this copy alone gives to dials. Animations such as `.animate` interpolate them.
        self.pose: dict[Dial, float] = {}
        self._edition = Edition(Recipe(build or self.build), Box(0, 0, 1, 1))
        self._coming: tuple[Edition[Content], float] | None = None  # in mid-glide: the next layout, and how near
        self._painter, self._uncached = Painter(), _Unrepeatable()
        if room:
            self.place(room)
        else:
            natural_width, natural_height = self.natural_size
            self._lay_out(natural_width if width is None else width, natural_height if height is None else height)
        self.add_updater(_may_change)

    def build(self, room: Box, theme: Theme) -> Content:
        """The parts that fill `room`. Called again for each other size or theme."""
        raise NotImplementedError

    def bearings(self, content: Content, room: Box) -> Bearings:
        """By what two layouts are matched in a glide."""
        return Bearings(room, room, room)

    def standing(self) -> tuple[object, Box, Window] | None:
        """For a plot that can glide into another scene's: what it is of, its box, and the window in that box."""
        return None

    def joints(self) -> Joints:
        """For a diagram that can glide into another scene's: its nodes."""
        return []

    @property
    def room(self) -> Box:
        return self._edition.room

    @property
    def content(self) -> Content:
        """In the present layout. Its dials are those of every other layout too."""
        content = self._edition.content(self.theme)
        for dial, value in self.pose.items():
            dial.value = value
        return content

    def attach(
        self, make: Callable[Concatenate[Content, More], Extra], *more: More.args, **named: More.kwargs
    ) -> Extra:
        """Adds `make(content, ...)` to this layout and every other: on top, unless `make` has put it somewhere."""
        recipe, content = self._edition.recipe, self.content
        recipe.attach(lambda each: make(each, *more, **named))
        return cast(Extra, content.attached[-1])

    def point_at(self, locate: Callable[[Content], ArrayLike]) -> Array:
        """The point of the scene, or the points, at the design pixels that `locate` finds in the content."""
        pixels, room = np.asarray(locate(self.content), dtype=float), self.room
        if self._coming:
            bearings = self._glide()[1]
            now = bearings[0].toward(bearings[1], self._coming[1])
            pixels, room = Warp(bearings[0], now).subject(pixels), now.room
        corner, right, _, down = self.points
        return corner + (pixels - room[:2]) / (room.width, room.height) @ np.array([right - corner, down - corner])

    def place(self, room: Box) -> Self:
        """Lays it out afresh in these pixels of a frame 1,080 high."""
        self._edition, self._coming = Edition(self._edition.recipe, room), None
        middle = np.array([config.pixel_width / config.pixel_height, 1]) * FRAME_HEIGHT / 2
        self.points = np.column_stack([(room.corners - middle) * (1, -1) / _pixels_per_unit(), np.zeros(4)])
        return self

    def resize(self, width: float | None = None, height: float | None = None) -> Self:
        """Lays it out afresh, upright and about the same centre. Unlike `scale`, this keeps the text's size."""
        centre = self.points.mean(axis=0)
        across, down = np.linalg.norm(self.points[[1, 3]] - self.points[0], axis=1)
        self._lay_out(across if width is None else width, down if height is None else height)
        self.points += centre
        return self

    def glide(self, room: Box, seconds: float = 1.0) -> Animation:
        """To `place(room)`, from wherever it is when the animation begins."""
        return _Glide(self, room, seconds)

    def fade_to_opacity(self, opacity: float, seconds: float) -> Animation:
        """As one sheet, from whatever opacity it has when the animation begins."""
        return _Opacity(self).to(opacity, seconds)

    def hidden(self) -> Self:
        self.content.hidden()
        return self

    def appear(self, seconds: float = 0.5) -> Animation:
        return self.content.appear(seconds)

    def vanish(self, seconds: float = 0.4) -> Animation:
        return self.content.vanish(seconds)

    def set_opacity(self, opacity: float) -> Self:
        self.opacity = opacity
        for mobject in self.submobjects:
            mobject.set_opacity(opacity)
        return self

    def fade(self, darkness: float = 0.5, family: bool = True) -> Self:
        self.opacity *= 1 - darkness
        return super().fade(darkness, family)

    def interpolate_color(self, mobject1: Mobject, mobject2: Mobject, alpha: float) -> Self:
        if not isinstance(mobject1, View) or not isinstance(mobject2, View):
            raise TypeError(_ONLY_VIEWS)
        self.opacity = mobject1.opacity + alpha * (mobject2.opacity - mobject1.opacity)
        start, end = mobject2.pose | mobject1.pose, mobject1.pose | mobject2.pose
        self.pose = {dial: value + alpha * (end[dial] - value) for dial, value in start.items()}
        first, last = mobject1._edition, mobject2._edition
        self._edition = last if alpha >= 1 else first
        self._coming = (last, alpha) if first is not last and 0 < alpha < 1 else None
        return self

    def align_points_with_larger(self, larger_mobject: Mobject) -> Self:
        raise TypeError(_ONLY_VIEWS)

    def update(self, dt: float = 0, recursive: bool = True) -> Self:
        """Manim inspects each updater on every frame, which ours alone is not worth."""
        return self if self.updaters == [_may_change] and not self.submobjects else super().update(dt, recursive)

    def clear_updaters(self, recursive: bool = True) -> Self:
        return super().clear_updaters(recursive).add_updater(_may_change)

    @override_animation(Create)
    def _create(self, **kwargs: Any) -> Animation:
        return FadeIn(self, **kwargs)

    def picture(self, camera: Camera, theme: Theme, opacity: float = 1.0) -> Picture:
        """As this camera sees it. `theme` is the one that suits the camera."""
        opacity *= self.opacity
        if opacity <= 0:
            return Picture([], [])
        self.theme = self.own_theme or theme
        corners, frame = (
            camera.points_to_subpixel_coords(self, self.points),
            Box(0, 0, *camera.pixel_array.shape[1::-1]),
        )
        parts = list(visible_parts(self.content))
        self._painter.keep_only(part for part, _ in parts)
        if self._coming:
            (contents, bearings), share = self._glide(), self._coming[1]
            matrix = Affine.onto(bearings[0].toward(bearings[1], share).room, corners)
            picture = between(contents, bearings, Canvas(self.theme, matrix, frame), share)
        else:
            picture = self._painter.picture(
                parts, Canvas(self.theme, _resting_map(self.room, corners.tobytes()), frame)
            )
        return self._painter.faded(picture, opacity)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Parts are made of closures, which cannot be copied, and a copy is to follow the same run and step."""
        twin = memo[id(self)] = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, Mobject | np.ndarray | list) and not isinstance(value, Part):
                setattr(twin, name, copy.deepcopy(value, memo))
        twin.pose, twin._painter, twin.original_id = dict(self.pose), Painter(), str(id(self))
        return twin

    def _lay_out(self, width: float, height: float) -> None:
        if not (0 < width < np.inf and 0 < height < np.inf):
            raise InputError(f"A view's width and height must be above zero, not {width} and {height}.")
        size = np.array([width, height])
        pixels = size * max(min(1, (self.largest_size / size).max()), *(self.least_size / size)) * _pixels_per_unit()
        self._edition, self._coming = Edition(self._edition.recipe, Box(0, 0, *pixels.tolist())), None
        self.points = np.column_stack([Box.centred((0, 0), width, height).corners * (1, -1), np.zeros(4)])

    def _glide(self) -> tuple[list[Content], list[Bearings]]:
        assert self._coming
        editions = self._edition, self._coming[0]
        contents = [edition.content(self.theme) for edition in editions]
        alike = editions[0].recipe is editions[1].recipe
        return contents, [
            self.bearings(content, edition.room) if alike else Bearings(edition.room, edition.room, edition.room)
            for content, edition in zip(contents, editions, strict=True)
        ]


_ONLY_VIEWS = "A view can be transformed only into another view. FadeTransform takes it to any mobject."


class _Glide(Transform):
    def __init__(self, view: View, room: Box, seconds: float) -> None:
        super().__init__(view, run_time=seconds, rate_func=lambda share: smooth(min(max(share, 0), 1)))
        self.view, self.room = view, room

    def create_target(self) -> Mobject:
        return self.view.copy().place(self.room)


class _Opacity(Dial):
    def __init__(self, view: View) -> None:
        self.view = view

    @property
    def value(self) -> float:
        return self.view.opacity

    @value.setter
    def value(self, opacity: float) -> None:
        self.view.opacity = opacity


class _Unrepeatable:
    """Manim's cache cannot see what a view shows, and would replay stale video. This never looks the same to it."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return {"token": uuid4().hex}


def _may_change(view: Mobject) -> None:
    """Manim paints a mobject that has no updater only once in each animation of others."""


@lru_cache(maxsize=64)
def _resting_map(room: Box, corners: bytes) -> Affine:
    return Affine.onto(room, np.frombuffer(corners).reshape(4, 2))


def _pixels_per_unit() -> float:
    return FRAME_HEIGHT / config.frame_height


def theme_on(background: ManimColor) -> Theme:
    return _theme_on("#" + np.round(255 * ManimColor(background).to_rgb()).astype(np.uint8).tobytes().hex())


@cache
def _theme_on(code: str) -> Theme:
    return theme_for(None, code)


def _display_views(camera: Camera, views: list[View], pixels: np.ndarray) -> None:
    context, theme = context_on(pixels), theme_on(camera.background_color)
    for view in views:
        for sprite, opacity in view.picture(camera, theme).sprites:
            sprite.paint(context, opacity)


def _type_or_raise(camera: Camera, mobject: Mobject, stock: Callable[..., type] = Camera.type_or_raise) -> type:
    kind = stock(camera, mobject)
    camera.display_funcs[View] = partial(_display_views, camera)
    return View if isinstance(mobject, View) else kind


# The camera makes its table of drawing functions anew for each mobject, so there is nowhere to register a type.
Camera.type_or_raise = _type_or_raise  # type: ignore[method-assign, assignment]
