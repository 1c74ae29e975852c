"""Text on its way to the screen, the subtitles and the voice."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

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


Phrase = tuple[Span, ...]


def words(text: str, role: Role | None = None) -> Phrase:
    return (Span(text, role),)


def column_name(text: str, role: Role | None = None) -> Phrase:
    return (Span(text, role, is_name=True),)


def symbol(text: str, maths: str, role: Role | None = None) -> Phrase:
    return (Span(text, role, maths),)


def number(text: str, role: Role | None = None) -> Phrase:
    return (Span(text, role, is_number=True),)


def plain(phrase: Phrase) -> str:
    return "".join(span.text for span in phrase)


@dataclass(frozen=True)
class Formula:
    """Typst maths in which `tint(#role, #term, …)` gives each piece its colour and its term.

    A term keeps its identity from one formula to the next, so that it can be seen to move.
    """

    source: str
    terms: tuple[str, ...]


_TOKEN = re.compile(r"«([\w-]+):|(»)|\{(\w+)(!?)\}")


def formula(template: str, values: Mapping[str, Phrase]) -> Formula:
    """In `template`, {name} is a symbol or a number, and «name: … » is a term.

    {name!} puts a negative number, or one with a power of ten, in brackets.
    """
    terms, open_terms = [""], [0]

    def expand(token: re.Match[str]) -> str:
        opening, closing, name, guarded = token.groups()
        if opening:
            terms.append(opening)
            open_terms.append(len(terms) - 1)
            return f" tint(#0, #{open_terms[-1]}, "
        if closing:
            open_terms.pop()
            return ") "
        (span,) = values[name]
        piece = f"tint(#{int(span.role or 0)}, #{open_terms[-1]}, {span.maths or number_as_maths(span.text)})"
        return f" ({piece})" if guarded and re.search("[−×]", span.text) else f" {piece}"

    source = _TOKEN.sub(expand, re.sub(r"«[\w-]+:»", "", template))
    return Formula(source, tuple(terms))


def number_as_maths(text: str) -> str:
    mantissa, _, exponent = text.partition("×10")
    sign = 'class("normal", -)' if mantissa.startswith("−") else ""
    power = f' class("normal", times) 10^({exponent.translate(FROM_SUPERSCRIPT)})' if exponent else ""
    return f'{sign}class("normal", "{mantissa.removeprefix("−")}"){power}'
