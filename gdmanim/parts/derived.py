"""Numbers that follow from dials, and change less often than they do."""

from collections.abc import Callable

from gdmanim.engine.dial import Dial, phase


class _Derived(Dial):
    def __init__(self, compute: Callable[[], float]) -> None:
        self.compute = compute

    @property
    def value(self) -> float:  # type: ignore[override]
        return self.compute()


def derived(dial: Dial, outcome: Callable[[float], float]) -> float:
    """Reads the dial, but the part that is drawing is redrawn only when the outcome changes."""
    return _Derived(lambda: outcome(dial.value))()


def phase_of(dial: Dial, start: float, end: float) -> float:
    """`phase` of its value, for a part that stands still outside that stretch."""
    return derived(dial, lambda value: phase(value, start, end))
