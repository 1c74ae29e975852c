"""A drawing that is a function of dials, and keeps its marks until one of them turns."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self

from manim import Animation, Mobject

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, noting_dials
from gdmanim.engine.marks import Label, Mark

Draw = Callable[[], Iterable[Mark]]


class Part(Mobject):
    """Draws its own marks, then its children. `draw` may depend on dials and on nothing else that changes."""

    def __init__(
        self, draw: Draw | None = None, *children: "Part", clip: Box | None = None, shown: bool = True
    ) -> None:
        super().__init__()
        self.draw, self.clip = draw, clip
        self.shown = Dial(float(shown))
        self.attached: list[Part] = []  # by a view, in order
        self._marks: list[Mark] | None = None
        self._read: dict[Dial, float] = {}
        self.add(*children)

    @property
    def children(self) -> list["Part"]:
        return [each for each in self.submobjects if isinstance(each, Part)]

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
        return self._marks

    @property
    def extent(self) -> Box:
        """Of its own marks, as they are now."""
        return Box.union(box for mark in self.marks if (box := mark.box if isinstance(mark, Label) else mark.bounds()))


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


def visible_parts(root: Part) -> Iterator[tuple[Part, float]]:
    return ((part, opacity) for part, opacity in visible([root]) if isinstance(part, Part))
