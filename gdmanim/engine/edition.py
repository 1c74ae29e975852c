"""One picture laid out several times, for other rooms and themes, with its dials in common."""

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakSet

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.part import Part
from gdplan.look import Theme

Content = TypeVar("Content", bound=Part)
Extra = TypeVar("Extra", bound=Part)


class Recipe(Generic[Content]):
    """How a picture is made: its content, and then what has been attached to that."""

    def __init__(self, build: Callable[[Box, Theme], Content]) -> None:
        self.build = build
        self.makers: list[Callable[[Content], Part]] = []
        self.first: Content | None = None  # holds the dials
        self.contents: WeakSet[Content] = WeakSet()

    def make(self, room: Box, theme: Theme) -> Content:
        content = self.build(room, theme)
        self.first = content if self.first is None else self.first
        self.contents.add(content)
        for make in self.makers:
            _attach(make, content)
        _join_dials(content, self.first, set())
        return content

    def attach(self, make: Callable[[Content], Part]) -> None:
        self.makers.append(make)
        extras = [_attach(make, content) for content in sorted(self.contents, key=lambda each: each is not self.first)]
        for extra in extras:
            _join_dials(extra, extras[0], set())


class Edition(Generic[Content]):
    """The picture in one room. It is laid out when it is first needed."""

    __slots__ = ("_contents", "recipe", "room")  # Manim's cache looks inside whatever has a __dict__

    def __init__(self, recipe: Recipe[Content], room: Box) -> None:
        self.recipe, self.room = recipe, room
        self._contents: dict[Theme, Content] = {}

    def content(self, theme: Theme) -> Content:
        if theme not in self._contents:
            self._contents[theme] = self.recipe.make(self.room, theme)
        return self._contents[theme]


def _attach(make: Callable[[Content], Part], content: Content) -> Part:
    extra = make(content)
    content.attached.append(extra)
    if extra not in content.get_family():
        content.add(extra)
    return extra


def _join_dials(new: object, old: object, seen: set[Part]) -> None:
    """Pairs the dials of two layouts by the attributes and the places in lists that lead to them."""
    if new is old or type(new) is not type(old):
        return
    if type(new) is Dial and isinstance(old, Dial):
        new.join(old)
    elif isinstance(new, Part) and new not in seen:
        seen.add(new)
        for name, value in vars(new).items():
            _join_dials(value, vars(old).get(name), seen)
    elif isinstance(new, list | tuple) and isinstance(old, list | tuple) and len(new) == len(old):
        for pair in zip(new, old, strict=True):
            _join_dials(*pair, seen)
