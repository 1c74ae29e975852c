"""A sentence as a person says it.

The speech engine reads digits well, in its own language, so numbers stay in digits. This spells out
what it would drop or misread: it says 10¹² as "ten two", 0–1 as "zero one" and the letter a as "uh".
"""

import re
import unicodedata
from collections.abc import Callable

from gdplan.language.locales import ENGLISH, Locale, locale_named
from gdplan.language.numerals import FROM_SUPERSCRIPT, SUPERSCRIPTS
from gdplan.language.phrases import Phrase, Span

LETTER_A = "eigh"
#: By their usual spellings, these come out as "theatre", "eater" and "beater".
RESPELT_GREEK = {"θ": "thay-tuh", "η": "ee-tuh", "β": "bay-tuh", "ξ": "ksigh"}
SIGNS = RESPELT_GREEK | {
    "=": "equals",
    "≈": "is about",
    "≠": "is not",
    "≤": "is at most",
    "≥": "is at least",
    "+": "plus",
    "−": "minus",
    "±": "plus or minus",
    "×": "times",
    "·": "times",
    "÷": "divided by",
    "%": "percent",
    "½": "half",
    "√": "the square root of",
    "∞": "infinity",
    "∂": "partial",
    "∇": "grad",
    "Σ": "the sum of",
    "∑": "the sum of",
    "←": "becomes",
    "→": "to",
    "ŷ": "y hat",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "hat",
    "ℓ": "L",
}
#: The engine would say "tan", "sin", "stuh-chastic", "me" and "zor", slur SGD, and take "close" for the adjective.
RESPELT_WORDS = {
    "tanh": "tan aitch",
    "sinh": "sine aitch",
    "sin": "sine",
    "sqrt": "the square root of",
    "stochastic": "stoe-kastic",
    "sgd": "ess jee dee",
    "epochs": "epocks",
    "mae": f"em {LETTER_A} ee",
    "xor": "ex-or",
    "close in on": "cloze in on",
    "close in,": "cloze in,",
}
UNITS = {
    "mm": "millimetres",
    "cm": "centimetres",
    "km": "kilometres",
    "mg": "milligrams",
    "g": "grams",
    "kg": "kilograms",
    "lb": "pounds",
    "lbs": "pounds",
    "ms": "milliseconds",
    "sqft": "square feet",
}
#: At the end of a name these could be anything: sex_m, gain_s.
BRACKETED_UNITS = UNITS | {
    "m": "metres",
    "s": "seconds",
    "h": "hours",
    "°C": "degrees Celsius",
    "°F": "degrees Fahrenheit",
    "%": "percent",
    "$": "dollars",
    "€": "euros",
    "£": "pounds",
}
POWERS = {"2": "squared", "3": "cubed"}
#: The engine says the English "minus" in these languages.
MINUS = {"es": "menos", "fr": "moins", "it": "meno", "pt": "menos", "ru": "минус"}

_GREEK = "[α-ωΓΔΘΛΞΠΦΨΩ]"
_POWER = f"[{SUPERSCRIPTS}]+"
_MARKUP = r"</?\w+>|\\[a-zA-Z]+(?=\{)|[\\#*_`~^|<>{}\[\]]"
_Rules = tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...]


def spoken(phrase: Phrase, language: str = "en") -> str:
    """`language` is the voice's. Outside English, signs are left for the engine to name."""
    if language == "en":
        text = _rewritten("".join(map(_english_span, phrase)), _ENGLISH)
    else:
        text = "".join(_foreign_span(span, _locale_of_voice(language)) for span in phrase)
        text = text.replace("−", f" {MINUS[language]} " if language in MINUS else "−")
    return _rewritten(text, _TIDYING).strip()


def _english_span(span: Span) -> str:
    if span.is_number:
        return _without_trailing_zeros(span.text)
    if span.maths or span.text in ("a", "A"):  # a symbol, or a column of that name
        said = _rewritten(unicodedata.normalize("NFD", span.text), _SYMBOL)
        return f" {unicodedata.normalize('NFC', said)} "
    return span.text if span.is_name else _respelt(_in_english(span.text, span.locale))


def _respelt(text: str) -> str:
    def said(word: re.Match[str]) -> str:
        spelling = RESPELT_WORDS[word[0].lower()]
        return spelling.capitalize() if word[0][0].isupper() else spelling

    return re.sub(rf"\b(?ai:{_any_of(RESPELT_WORDS)})(?!\w)", said, text)


def _in_english(text: str, locale: Locale) -> str:
    """A lecturer's own sentence has its numbers as their locale writes them."""
    group, decimal = re.escape(locale.group), re.escape(locale.decimal)
    numeral = rf"(?<![\d.,])([1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d+)(?:{decimal}(\d+))?(?![.,]?\d)"
    if locale == ENGLISH:
        return text
    return re.sub(numeral, lambda parts: re.sub(group, ",", parts[1]) + (f".{parts[2]}" if parts[2] else ""), text)


def _locale_of_voice(language: str) -> Locale:
    try:
        return locale_named(language)
    except ValueError:  # the engine has languages, and names for them, that Babel lacks
        return ENGLISH


def _foreign_span(span: Span, locale: Locale) -> str:
    if span.is_number:
        # A German voice reads 3.314 as thousands, and no voice reads a raised exponent.
        digits = locale(_without_trailing_zeros(span.text).replace(",", "")).replace("×10", " E ")
        return digits.translate(FROM_SUPERSCRIPT).replace("-", "−")
    return f" {re.sub(_GREEK, _greek_name, span.text)} " if span.maths else span.text


def _without_trailing_zeros(number: str) -> str:
    return re.sub(r"(?:(\.\d*[1-9])|\.)0+(?!\d)", r"\1", number)


def _greek_name(letter: re.Match[str]) -> str:
    name = unicodedata.name(letter[0]).split()[-1].lower()
    return f" {name.replace('lamda', 'lambda')} "


def _power(raised: re.Match[str]) -> str:
    exponent = raised[1].translate(FROM_SUPERSCRIPT).replace("-", "−")
    return f" {POWERS.get(exponent, f'to the power of {exponent}')} "


def _any_of(options: dict[str, str]) -> str:
    return "|".join(map(re.escape, options))


def _rewritten(text: str, rules: _Rules) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


_SYMBOL: _Rules = (
    (r"(?:_[^(]+)?\((.+)\)$", r" of \1"),  # h_θ(x) is h of x
    (r"⁽ⁱ⁾", " i"),
    (r"(?<=[₀-₉])(?=[₀-₉]+⁽)", " "),  # from unit 2 to unit 1 is not twelve
    (f"⁽({_POWER}|ˡ)⁾", lambda layer: f" of layer {unicodedata.normalize('NFKC', layer[1])}"),
    (r"\b[aA](?![A-Za-z])", LETTER_A),
    (r"['′]", " prime"),
    (r"\*", " star"),
    ("\N{COMBINING CIRCUMFLEX ACCENT}", " hat "),
    ("\N{COMBINING TILDE}", " tilde "),
    ("\N{COMBINING MACRON}", " bar "),
)
_ENGLISH: _Rules = (
    (rf" [(\[]({_any_of(BRACKETED_UNITS)})[)\]]", lambda unit: f" in {BRACKETED_UNITS[unit[1]]}"),
    (rf"(?<=[a-z]{{3}})_({_any_of(UNITS)})\b", lambda unit: f" in {UNITS[unit[1]]}"),
    (r"\$([^$\s\d][^$]*)\$", r"\1"),  # maths between dollar signs
    (r"\$(\d(?:[\d,.]*\d)?)\b", r"\1 dollars"),
    (r"(?<=[a-z]{2})(?=[A-Z][a-z])", " "),  # YearsExperience
    (r"\ba(?= ?[=₀-₉])", LETTER_A),
    (r"(?<=\d)–(?=[\d−])", " to "),
    (r"/\s*∂", " by ∂"),
    (r"(?:(?<=\b\w)|(?<=\d)) ?/ ?(?=\d|\w\b)", " over "),
    (r" < ", " is less than "),
    (r" > ", " is greater than "),
    (f"({_POWER})", _power),
    (r"\^(-?\d+)", _power),
    (_any_of(SIGNS), lambda sign: f" {SIGNS[sign[0]]} "),
    (_GREEK, _greek_name),
    (r"\b([Cc]on)(?=tour)", r"\1-"),  # else "counter"
    # The engine hurries over a colon, and takes a full stop for one only before a capital.
    (r":\s+(\w)", lambda colon: f". {colon[1].upper()}"),
)
_TIDYING: _Rules = (
    ("[₀-₉ᵢⱼ]+", lambda index: f" {unicodedata.normalize('NFKC', index[0])} "),
    (_MARKUP, " "),  # also keeps Piper from reading [[this]] as phonemes
    (r"\s+", " "),
    (r" (?=[,.:;?!)](?!\d)|[’']s\b)", ""),
)
