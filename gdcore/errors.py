"""The one exception for input that a user can correct."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 30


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
    options = [*by_folded.values()][:MOST_LISTED] + ["…"] * (len(by_folded) > MOST_LISTED)
    return InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(options)}.")
