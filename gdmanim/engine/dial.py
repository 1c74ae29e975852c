"""The numbers that animations turn. Every picture is a function of its dials."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real

from manim import Animation, AnimationGroup, Mobject, Succession, ValueTracker

from gdcore import InputError

Ease = Callable[[float], float]

_readings: list[dict["Dial", float]] = []
_NOTHING = Mobject()


def linear(share: float) -> float:
    return share


def smooth(share: float) -> float:
    return share * share * (3 - 2 * share)


def phase(value: float, start: float, end: float) -> float:
    """How far `value` has got from `start` to `end`, between 0 and 1."""
    return min(max((value - start) / (end - start), 0.0), 1.0)


class Dial:
    """Like Manim's ValueTracker, but a part that reads it is redrawn only when it has turned."""

    def __init__(self, value: float = 0.0) -> None:
        self.value = value

    def __call__(self) -> float:
        if _readings:
            _readings[-1][self] = self.value
        return self.value

    def join(self, other: "Dial") -> None:
        """From now on the two are one."""
        self.__dict__ = other.__dict__

    def to(self, target: float, seconds: float, ease: Ease = smooth) -> Animation:
        """From wherever it stands when the animation begins."""
        return _Turn(
            self, lambda start, share: target if share >= 1 else start + (target - start) * ease(share), seconds
        )

    def along(self, value_at: Callable[[float], float], seconds: float) -> Animation:
        return _Turn(self, lambda _, share: value_at(share), seconds)


class Tracked(Dial):
    """Stands wherever a ValueTracker does."""

    def __init__(self, tracker: ValueTracker) -> None:
        self.tracker = tracker

    @property
    def value(self) -> float:
        return float(self.tracker.get_value())

    @value.setter
    def value(self, value: float) -> None:
        self.tracker.set_value(value)


def dial_of(source: Dial | ValueTracker | float) -> Dial:
    if isinstance(source, Dial):
        return source
    if isinstance(source, ValueTracker):
        return Tracked(source)
    if not isinstance(source, Real) or math.isnan(source):
        raise InputError(f"The step is a ValueTracker or a number, not {source!r}.")
    return Dial(float(source))


@contextmanager
def noting_dials() -> Iterator[dict[Dial, float]]:
    """Collects each dial that is read inside the block, with its value."""
    _readings.append({})
    try:
        yield _readings[-1]
    finally:
        _readings.pop()


class _Turn(Animation):
    def __init__(self, dial: Dial, value_at: Callable[[float, float], float], seconds: float) -> None:
        super().__init__(_NOTHING, run_time=max(seconds, 1e-3))
        self.dial, self.value_at, self.start = dial, value_at, dial.value

    def begin(self) -> None:
        self.start = self.dial.value

    def interpolate(self, alpha: float) -> None:
        self.dial.value = self.value_at(self.start, min(float(alpha), 1.0))

    def update_mobjects(self, dt: float) -> None:
        pass


def pause(seconds: float) -> Animation:
    return Dial().to(0, seconds)


def together(*moves: Animation) -> Animation:
    return AnimationGroup(*moves) if moves else pause(0)


def in_turn(*moves: Animation) -> Animation:
    return Succession(*moves) if moves else pause(0)
