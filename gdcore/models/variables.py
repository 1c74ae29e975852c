"""Telling a formula's variables from products of them, and from slips of the hand."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from gdcore.errors import InputError, unknown
from gdcore.models.expression import CONSTANTS, FUNCTIONS, VARIABLES

_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθκλμνξρστφχψω", strict=True))
ALIASES = {"ln": "log", "arctan": "atan"}
NAME = r"[^\W\d_]\w*"
_CALLED = sorted([*FUNCTIONS, *ALIASES], key=len, reverse=True)


def with_products_split(tokens: Sequence[str], declared: Sequence[str]) -> list[str]:
    """xy is x·y and x1x2 is x1·x2, but theta is a name. So is whatever f(…) = declares."""
    names = {token for token in (*tokens, *declared) if _is_variable(token)}
    letters = {name for name in names if len(name) == 1} | {*"xye"}
    split: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if not _is_variable(token) or len(token) == 1 or token in declared or _stem(token) in GREEK:
            split.append(token)
        elif set(token) <= letters:
            split += token
        elif following == "(" and len(_stem(token)) > 1:
            raise unknown("function in the formula:", token, FUNCTIONS)
        elif meant := _meant_by(token, letters, names):
            raise InputError(
                f"Unknown name {token!r} in the formula. Did you mean {meant}? "
                f"If it is a variable, declare it, as in f({token}) = …"
            )
        elif len(token) == 2 and token.isalpha() and set(token) & names:
            split += token
        else:
            split += re.split(r"(?<=[0-9])(?=[^\W\d])", token)
    return split


def variables_in(typed: str, tokens: Sequence[str], declared: Sequence[str]) -> tuple[str, ...]:
    """In the order of f(…) = if there is one; else a weight before its intercept, or alphabetical."""
    used = sorted({*filter(_is_variable, tokens)}, key=lambda name: (_stem(name), len(name), name))
    if declared:
        if taken := [name for name in declared if not _is_variable(name)]:
            raise InputError(f"{taken[0]} is a function or a constant, so it cannot name a variable.")
        if strangers := [name for name in used if name not in declared]:
            raise InputError(f"The formula is declared in {' and '.join(declared)}, but uses {strangers[0]} too.")
        return tuple(declared)
    if len(used) > len(VARIABLES):
        raise InputError(f"The formula {typed!r} has {len(used)} variables, and the limit is 2: {', '.join(used)}.")
    if len(used) == 2 and used[0] in ("b", "c", "bias", "intercept") and used[1] in ("w", "m", "weight", "slope"):
        used.reverse()
    return tuple(used)


def _is_variable(token: str) -> bool:
    return bool(re.fullmatch(NAME, token)) and token not in (*_CALLED, *CONSTANTS)


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _meant_by(token: str, letters: set[str], names: set[str]) -> str | None:
    """What a name stands for, if it lacks its brackets or a *, or is misspelt."""
    factor = "|".join(["pi", *GREEK, *sorted(letters), "[0-9]"])
    if call := re.fullmatch(f"((?:{factor})*?)({'|'.join(_CALLED)})((?:{factor})+|.[0-9]*)", token):
        return f"{call[1]}{'*' if call[1] else ''}{call[2]}({call[3]})"
    if product := re.fullmatch(f"(pi)((?:{factor})+|.)", token) or re.fullmatch(f"((?:{factor})+)(pi)", token):
        return f"{product[1]}*{product[2]}"
    others = sorted(name for name in names if _stem(name) != _stem(token) and len(name) > 3)
    return next(iter(get_close_matches(token, [*_CALLED, *GREEK, *others], n=1, cutoff=0.85)), None)
