"""The lecture's titles, labels and sentences: those in assets/script, with a lesson's own on top."""

import re
import tomllib
from collections.abc import Container, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache

from gdcore.errors import unknown
from gdplan.assets import ASSETS
from gdplan.language.locales import ENGLISH, Locale
from gdplan.language.notation import BARE, MINOR
from gdplan.language.phrases import Phrase, Span, number, words

#: Those that only some lessons have.
DATA_VALUES = ("x_name", "x2_name", "y_name", "rows", "columns", "terms", "degree", "batch")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_LISTED_PAIR = re.compile(
    r"(\{w\}(?: = \{\w+\})?|\{\w+_w\}|the \{slope\})( and |, )(\{b\}(?: = \{\w+\})?|\{\w+_b\}|the \{intercept\})"
)
_BARE_LETTERS = {MINOR[quantity][0]: typst_name for typst_name, quantity in BARE.items()} | {"ln": "ln"}
_NUMBER_OR_LETTER = re.compile(
    rf"(−?\b\d+(?:(?:,\d{{3}})+(?:\.\d+)?|\.\d+)|(?<![A-Za-z’'.])(?:{'|'.join(_BARE_LETTERS)})(?![A-Za-z]))"
)


@cache
def standard_texts() -> dict[str, str]:
    files = sorted((ASSETS / "script").glob("*.toml"))
    tables = tomllib.loads("\n".join(file.read_text(encoding="utf-8") for file in files))
    return {f"{table}.{key}": text for table, texts in tables.items() for key, text in texts.items()}


def names_in(template: str) -> list[str]:
    return [match[1] for match in _PLACEHOLDER.finditer(template) if match[1] is not None]


@cache
def released_texts() -> dict[str, str]:
    """Those that stored lessons and decks may hold."""
    tables = tomllib.loads((ASSETS / "version-1-texts.toml").read_text(encoding="utf-8"))
    return {f"{table}.{key}": text for table, texts in tables.items() for key, text in texts.items()}


def _originals(text_id: str, texts: Mapping[str, str] | None = None) -> list[str]:
    """The standard texts that this id replaces: itself and its variants."""
    return [
        text
        for each, text in (texts or standard_texts()).items()
        if f"{each}_".startswith(f"{text_id}_") and "." in text_id
    ]


def retired_among(ids: Iterable[str]) -> list[str]:
    """Those that a stored lesson may name, but whose idea is gone."""
    return [each for each in ids if not _originals(each) and _originals(each, released_texts())]


def literal(text: str) -> str:
    """A template that stands for exactly this text."""
    return text.replace("{", "{{").replace("}", "}}")


def _without_echoes(spans: Sequence[Span]) -> Phrase:
    """Where the slope's symbol is the word slope, it is not said twice."""
    kept: list[Span] = []
    for span in spans:
        before = "".join(each.text for each in kept[-2:] if not (each.maths or each.is_name))
        if span.maths and len(span.text) > 1 and before == f"{span.text} ":
            del kept[-2:]
        kept.append(span)
    return tuple(kept)


class Script:
    def __init__(self, replacements: Mapping[str, str], own_scenes: Container[str] = ()) -> None:
        self.kinds: Sequence[str] = ()
        self.locale: Locale = ENGLISH
        self.second_leads = False  # whether {b} comes before {w}, where the two are listed
        retired = retired_among(replacements)
        for text_id in replacements:
            if not _originals(text_id) and text_id not in retired and text_id.partition(".")[0] not in own_scenes:
                raise unknown("[text] id", text_id, standard_texts())
        self.replacements = replacements = {key: text for key, text in replacements.items() if key not in retired}
        self.texts = standard_texts() | {key: " ".join(text.split()) for key, text in replacements.items()}
        self.values: dict[str, Phrase] = {}
        self.used: set[str] = set()

    def for_kinds(self, kinds: Sequence[str]) -> "Script":
        """`kinds` name what sets the lesson apart, most telling first: each selects a text's variant."""
        other = copy(self)
        other.kinds = kinds
        return other

    def check_names(self) -> None:
        """Every replacement, used in this run or not, may name the shared values and its original's own."""
        for text_id, text in self.replacements.items():
            shared = () if text_id.startswith("word.") else (*self.values, *DATA_VALUES)
            valid = [*names_in(" ".join(_originals(text_id) + _originals(text_id, released_texts()))), *shared]
            for name in names_in(text):
                if name not in valid:
                    raise unknown(f"value in [text] {text_id}:", name, valid or ["(none)"])

    def __call__(self, stem: str, *variants: str, **own: Phrase) -> Phrase:
        """The first there is of stem_variant_kind, stem_variant, stem_kind and stem."""
        ids = (
            "_".join(filter(None, (stem, variant, kind)))
            for variant in (*filter(None, variants), "")
            for kind in (*self.kinds, "")
        )
        known = [each for each in ids if each in self.texts]
        # A lecturer's own words win over a closer variant of ours.
        return self.exactly(
            next((each for each in known if each in self.replacements), known[0] if known else stem), **own
        )

    def exactly(self, text_id: str, **own: Phrase) -> Phrase:
        """This text, and no variant of it."""
        template, values = self.texts[text_id], self.values | own
        self.used.add(text_id)
        spans: list[Span] = []
        is_ours = text_id not in self.replacements
        if is_ours and self.second_leads:
            template = _LISTED_PAIR.sub(r"\3\2\1", template)
        position, read = 0, self._ours if is_ours else words
        for match in _PLACEHOLDER.finditer(template):
            spans += read(template[position : match.start()])
            if match[1] is not None and match[1] not in values:
                raise unknown(f"value in [text] {text_id}:", match[1], values)
            spans += [Span(match[0][0])] if match[1] is None else values[match[1]]
            position = match.end()
        spans += read(template[position:])
        spans = [replace(span, locale=self.locale) for span in spans if span.text]
        return _without_echoes(spans) if is_ours else tuple(spans)

    def _ours(self, text: str) -> Phrase:
        """Numbers and letters that are written into one of our own texts follow the locale and the notation too."""
        spans: list[Span] = []
        position = 0
        for match in _NUMBER_OR_LETTER.finditer(text):
            found = match[0]
            if value := self.values.get(f"{_BARE_LETTERS[found]}_symbol") if found in _BARE_LETTERS else number(found):
                spans += [Span(text[position : match.start()]), *value]
                position = match.end()
        return (*spans, Span(text[position:]))

    def word(self, name: str, like: Phrase, **own: Phrase) -> Phrase:
        """A quantity's name, in its symbol's colour."""
        return tuple(replace(span, role=like[0].role) for span in self(f"word.{name}", **own))
