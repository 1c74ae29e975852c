"""Text on its way to the screen, the subtitles and the voice."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from gdplan.language.locales import ENGLISH, Locale
from gdplan.language.numerals import FROM_SUPERSCRIPT
from gdplan.look import Role


@dataclass(frozen=True)
class Span:
    """`text` is always literal. Only `maths`, which never comes from a user, is read as Typst."""

    text: str
    role: Role | None = None
    maths: str | None = None
    is_number: bool = False
    is_name: bool = False  # of a column: where room is short, this is what gives way
    locale: Locale = ENGLISH  # of the script that it came from. A number's `text` is in English all the same.


Phrase = tuple[Span, ...]
#: In an outline of Numbers and Symbols: the comma of (1, 2), of 1, 2 and 3, or of w = 1, b = 2.
_LISTING_COMMA = re.compile(r"(?<=N),(?=N(?:[,)]|$)|S=N)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def words(text: str, role: Role | None = None) -> Phrase:
    return (Span(text, role),)


def column_name(text: str, role: Role | None = None) -> Phrase:
    return (Span(text, role, is_name=True),)


def symbol(text: str, maths: str, role: Role | None = None) -> Phrase:
    return (Span(text, role, maths),)


def number(text: str, role: Role | None = None) -> Phrase:
    return (Span(text, role, is_number=True),)


def plain(phrase: Phrase, locale: Locale | None = None) -> str:
    return "".join(span.text for span in localised(phrase, locale))


def locale_of(phrase: Phrase) -> Locale:
    return next((span.locale for span in phrase if span.locale != ENGLISH), ENGLISH)


def localised(phrase: Phrase, locale: Locale | None = None) -> Phrase:
    """As it is shown in this locale, by default its script's. Its numbers can then no longer be read back."""
    locale = locale or locale_of(phrase)
    if locale == ENGLISH:
        return phrase
    spans = [replace(span, text=locale(span.text)) if span.is_number else span for span in phrase]
    outline = "".join("N" if span.is_number else "S" if span.maths else _outlined(span) for span in phrase)
    for comma in _LISTING_COMMA.finditer(outline):
        span = spans[comma.start()]
        spans[comma.start()] = replace(span, text=locale.separator + span.text[1:])
    return tuple(spans)


def _outlined(span: Span) -> str:
    """One character for the part that these words may play in a list of numbers."""
    text = span.text.strip()
    if text in (",", "="):
        return text
    return ")" if re.match(r"[)\].,:]|(and|or)\b", text) else "w"


def typst_string(content: str) -> str:
    """A Typst string value, in which nothing is markup."""
    return '"' + "".join(f"\\u{{{ord(character):x}}}" for character in _UNPRINTABLE.sub(" ", content)) + '"'


@dataclass(frozen=True)
class Formula:
    """Typst maths in which `tint(#role, #term, …)` gives each piece its colour and its term.

    A term keeps its identity from one formula to the next, so that it can be seen to move.
    """

    source: str
    terms: tuple[str, ...]


_TOKEN = re.compile(
    r"""«(?P<opening>[\w-]+): | (?P<closing>») | \{(?P<name>\w+)(?P<guarded>!?)\}(?P<squared>\^2\b)? | "[^"]*"
        | (?P<decimal>(?<![\#\d])\d+\.\d+(?![\w%])) | (?P<bare><-|(?<![\#A-Za-z.])[a-z]+(?![A-Za-z.]))""",
    re.VERBOSE,
)


def formula(template: str, values: Mapping[str, Phrase]) -> Formula:
    """In `template`, {name} is a symbol or a number, and «name: … » is a term.

    {name!} puts a negative number, or one with a power of ten, in brackets. The notation has a say in more:
    - `<-` and the letters that stand bare, such as `lambda`, become the values `assign_symbol` and `lambda_symbol`.
    - After {sum_rows}, or the unseen {each_row}, a row's quantities get its index: {x} becomes the value `x_i`.
    - {L} becomes `L_in_full` unless something is attached to it, and {e} in a sum becomes `e_in_full`.
    """
    terms, open_terms = [""], [0]
    template = re.sub(r"«[\w-]+:»", "", template)

    def tinted(span: Span) -> str:
        return f"tint(#{int(span.role or 0)}, #{open_terms[-1]}, {span.maths or number_as_maths(span.text)})"

    def expand(token: re.Match[str]) -> str:
        if token["opening"]:
            terms.append(token["opening"])
            open_terms.append(len(terms) - 1)
            return f" tint(#0, #{open_terms[-1]}, "
        if token["closing"]:
            open_terms.pop()
            return ") "
        if token["name"] == "each_row":
            return ""
        if token["name"]:
            span, bracketed = _value_at(token, values)
            power = token["squared"] or ""
            if power and span.maths and re.search(r"_\w+$", span.maths):  # it stands over the index, not after it
                return f" {tinted(replace(span, maths=span.maths + power))}"
            return f" ({tinted(span)}){power}" if bracketed else f" {tinted(span)}{power}"
        if replacement := token["bare"] and values.get(f"{token['bare'].replace('<-', 'assign')}_symbol"):
            return f" {tinted(replacement[0])}"
        return number_as_maths(token[0]) if token["decimal"] else token[0]

    return Formula(_TOKEN.sub(expand, template), tuple(terms))


def _value_at(token: re.Match[str], values: Mapping[str, Phrase]) -> tuple[Span, bool]:
    """In the form that its place calls for, and whether it needs brackets there."""
    name, before, after = token["name"], token.string[: token.start()], token.string[token.end("guarded") + 1 :]
    (span,) = values[name]
    if not span.maths:
        return span, bool(token["guarded"] and re.search("[−×]", span.text))
    if name == "L" and not after.startswith(("_", "(")):
        return values.get("L_in_full", (span,))[0], False
    if name == "e" and "{sum_rows}" in before and "e_in_full" in values:
        return values["e_in_full"][0], not (before.endswith("(") and after.startswith(")"))
    if "{sum_rows}" in before or "{each_row}" in before:
        return values.get(f"{name}_i", (span,))[0], False
    return span, False


def number_as_maths(text: str) -> str:
    mantissa, _, exponent = text.partition("×10")
    sign = 'class("normal", -)' if mantissa.startswith("−") else ""
    power = f' class("normal", times) 10^({exponent.translate(FROM_SUPERSCRIPT)})' if exponent else ""
    return f'{sign}class("normal", "{mantissa.removeprefix("−")}"){power}'
