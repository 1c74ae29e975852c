"""The one exception for input that a user can correct."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real

MOST_LISTED = 30
LAST_SEED = 2**32 - 1


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the way out."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a mistyped name, offering the nearest valid one."""
    by_folded = {option.casefold(): option for option in valid}
    typed = str(name).casefold()
    nearest = get_close_matches(typed, by_folded, n=1, cutoff=0.5)
    nearest = nearest or [option for option in by_folded if typed and typed in option]
    if nearest:
        return InputError(f"Unknown {kind} {name!r}. Did you mean {by_folded[nearest[0]]!r}?")
    return InputError(f"Unknown {kind} {name!r}. Choose from: {listed(by_folded.values())}.")


def listed(names: Iterable[str]) -> str:
    """For a message, which has room for only so many."""
    every = list(names)
    return ", ".join([*every[:MOST_LISTED], "…"] if len(every) > MOST_LISTED else every)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """1e3 is one too."""
    if not (isinstance(value, Real) and low <= float(value) <= high and value % 1 == 0):
        raise InputError(f"{name} must be a whole number between {low:,} and {high:,}, not {value!r}.")
    return int(float(value))
