"""Phrases and formulas as Typst source, for the screen and for paper.

The source calls `tint(role, term, body)`, which the document that holds it defines.
"""

import re
import unicodedata
from collections import Counter

from gdplan.language.locales import Locale
from gdplan.language.phrases import Formula, Phrase, Span, localised, typst_string

MATHS_IN_TEXT = 1.17  # brings a maths letter to the height of its neighbours
_ISOLATED = "\u2068{}\u2069"  # runs its own way, and moves nothing around it
_UNIT = r"[(\[]\w{1,5}/\w{1,6}[)\]]"  # such as (h/week), where a line would break at the slash
_NUMBER = r'(?<=class\("normal", ")\+?[\d,.]+(?=")'  # as `number_as_maths` writes it. Users' text is escaped.
_ENDS_IN_NUMBER = r'(class\("normal", "[\d,.]+"\)(?: class\("normal", times\) 10\^\(-?\d+\))?[)\s]*)'
_STARTS_WITH_NUMBER = r'[(\s]*(?:tint\(#\d+, #\d+, [(\s]*)*class\("normal", (?:-|"\d)'


def phrase_source(phrase: Phrase, locale: Locale | None = None) -> str:
    """Markup for a line of text. It does not set the line's direction: see `reads_leftward`."""
    leftward = reads_leftward(phrase)
    return "".join(_span_source(span, leftward) for span in localised(phrase, locale))


def formula_source(formula: Formula, locale: Locale) -> str:
    """Maths, to stand between dollar signs. Where the decimal mark is a comma, a `comma` by a number is a semicolon."""
    source = formula.source
    if locale.separator == ";":
        source = re.sub(rf"{_ENDS_IN_NUMBER}comma\b", r"\1semi", source)
        source = re.sub(rf"\bcomma(?={_STARTS_WITH_NUMBER})", "semi", source)
    return re.sub(_NUMBER, lambda number: locale(number[0]), source)


def typed_in(formula: Formula) -> str:
    """The characters that a lecturer typed into it, which may need a font of their own."""
    return "".join(chr(int(code, 16)) for code in re.findall(r"\\u\{(\w+)\}", formula.source))


def reads_leftward(phrase: Phrase) -> bool:
    """A sentence's own words decide, and not the names and symbols in it."""
    own_words = "".join(span.text for span in phrase if not (span.is_name or span.maths))
    kinds = Counter(map(unicodedata.bidirectional, own_words))
    return kinds["R"] + kinds["AL"] > kinds["L"]


def _span_source(span: Span, leftward: bool) -> str:
    if span.maths:
        return f"#tint({int(span.role or 0)}, 0, text(size: {MATHS_IN_TEXT}em, ${span.maths}$))"
    # A long name without spaces may break anywhere.
    content = re.sub(r"(\S{12})(?=\S{12})", "\\1\u200b", span.text)
    if span.is_name and (leftward or not content.isascii()):
        content = _ISOLATED.format(content)
    body = f"box(text(dir: ltr, {typst_string(content)}))" if span.is_number else typst_string(content)
    if re.search(_UNIT, content):
        body = f"{{ show regex({typst_string(_UNIT)}): box; [#{body}] }}"
    return f"#tint({int(span.role or 0)}, 0, {body})"
