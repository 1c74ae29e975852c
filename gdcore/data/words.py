"""Columns of words: classes as y, or a few kinds as x."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.data.cells import Column, Markers, is_date, looks_numeric, markers_of
from gdcore.data.dataset import check_class_count
from gdcore.errors import InputError

MOST_WORDS = 20
_YES = re.compile("y|yes|t|true|ja|oui|s[ií]m?|pos.*|pass.*|admit.*|success")
_NO = re.compile(r"n|no\b.*|not\b.*|non.*|un.*|f|false|nein|neg.*|fail.*|reject.*")
#: Not "5 kg" or "<0.1", which are numbers that cannot be read.
_WORD = re.compile(r"\W*[^\W\d].*|\d+(st|nd|rd|th)\b.*|\d+ ?(-|–|to) ?\d+\D*|\d\d+\+|[<>≤≥] ?\d\d+")


def holds_words(column: Column, missing: Markers) -> bool:
    """Whether it has words and no numbers. A column of numbers with some typos has both."""
    if not isinstance(column.cells, list):
        return False
    keys = {str(cell).strip().casefold() for cell in set(column.cells)} - markers_of(missing)
    return bool(keys) and all(_WORD.fullmatch(key) and not is_date(key) and not looks_numeric(key) for key in keys)


def has_word(column: Column, missing: Markers) -> Mask:
    absent = _absent(missing)
    return np.array([key not in absent for key in _keys(column)], dtype=bool)


def column_kinds(column: Column, missing: Markers, complete: Mask) -> tuple[Array, list[str]]:
    """The words of the complete rows in alphabetical order, and each cell's place among them."""
    words = _spellings(column.where(complete), _absent(missing))
    if len(words) == 1:
        raise InputError(f"Column {column.name!r} is {min(words.values())!r} in every row, so it cannot be an x.")
    if len(words) > min(MOST_WORDS, complete.sum() * 2 / 3):
        raise InputError(
            f"Column {column.name!r} holds {len(words):,} different words in {complete.sum():,} rows, such as "
            f"{min(words.values())[:40]!r}. An x needs numbers, or at most {MOST_WORDS} words that recur."
        )
    order = _alphabetical(words)
    return _places(column, order), [words[key] for key in order]


def column_classes(column: Column, missing: Markers) -> tuple[Array, tuple[str, ...]]:
    """A column of words as 0, 1 and so on, with the words. Of two, the one that means yes, or else the later, is 1."""
    words = _spellings(column, markers_of(missing))
    if len(words) != 2:
        words = _spellings(column, _absent(missing))
    check_class_count(
        len(words), len(column.cells), column.name, f": {', '.join(map(repr, sorted(words.values())[:5]))}"
    )
    if len(words) == 2:
        order = sorted(words, key=lambda key: (bool(_YES.fullmatch(key)) - bool(_NO.fullmatch(key)), key))
    else:
        order = _alphabetical(words)
        _check_no_stray(column, words)
    return _places(column, order), tuple(words[key] for key in order)


def places_among(column: Column, words: Sequence[str], missing: Markers) -> Array:
    """Each cell's place among words that another table has settled."""
    known = [word.casefold() for word in words]
    for word in _spellings(column, markers_of(missing) | set(known)).values():
        raise InputError(f"Column {column.name!r} has {word[:40]!r}, and the training rows do not.")
    return _places(column, known)


def _check_no_stray(column: Column, words: dict[str, str]) -> None:
    """A slip of the keyboard must not pass for one more class."""
    counts = Counter(key for key in _keys(column) if key in words)
    rarest = min(counts, key=counts.__getitem__)
    yes_or_no = [key for key in words if _YES.fullmatch(key) or _NO.fullmatch(key)]
    if len(yes_or_no) > 2 or (counts[rarest] == 1 and counts.total() >= 4 * len(counts)):
        listed = ", ".join(f"{words[key]!r} in {count:,}" for key, count in counts.most_common())
        raise InputError(
            f"The classes of {column.name!r} look like a slip, by their rows: {listed}. "
            "Correct it, or leave a word out with --missing."
        )


def _alphabetical(words: Iterable[str]) -> list[str]:
    return sorted(words, key=lambda key: unicodedata.normalize("NFKD", key))


def _absent(missing: Markers) -> set[str]:
    """Among words such as Low and High, None is one more."""
    named = {str(marker).strip().casefold() for marker in missing}
    return (markers_of(missing) - {"none"}) | named


def _keys(column: Column) -> list[str]:
    return [str(cell).strip().casefold() for cell in column.cells]


def _spellings(column: Column, absent: set[str]) -> dict[str, str]:
    """Each word as it is first written."""
    words: dict[str, str] = {}
    for word in dict.fromkeys(str(cell).strip() for cell in column.cells):
        words.setdefault(word.casefold(), " ".join(word.split()))
    return {key: word for key, word in words.items() if key not in absent}


def _places(column: Column, order: Sequence[str]) -> Array:
    places = {key: place for place, key in enumerate(order)}
    return np.array([places.get(key, np.nan) for key in _keys(column)], dtype=float)
