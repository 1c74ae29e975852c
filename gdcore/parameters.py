"""Parameters by the names that people type."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from gdcore.errors import unknown

_SYNONYMS = {"theta0": "b", "intercept": "b", "bias": "b", "slope": "w1", "w": "w1", "a": "w1"}


def plain_name(typed: str) -> str:
    """θ₁, theta_1 and THETA1 are one name."""
    return unicodedata.normalize("NFKC", typed).casefold().replace("θ", "theta").replace("_", "").strip()


def position_of(typed: str, names: Sequence[str], others: Mapping[str, int] | None = None) -> int:
    """By its own name, by its name in another notation, or by one of the `others`."""
    for spelling in (str, plain_name, _in_one_notation):
        known = [spelling(name) for name in names]
        if spelling(typed) in known:
            return known.index(spelling(typed))
    for name, position in (others or {}).items():
        if plain_name(name) == plain_name(typed):
            return position
    raise unknown("parameter", typed, names)


def _in_one_notation(typed: str) -> str:
    name = plain_name(typed)
    return _SYNONYMS.get(name) or re.sub(r"^(?:theta|a)(?=\d+$)", "w", name)
