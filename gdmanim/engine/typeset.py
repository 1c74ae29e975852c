"""Words and formulas as glyph outlines, set by Typst in a few milliseconds each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from xml.etree import ElementTree

import cairo
import numpy as np
from fontTools.pens.cairoPen import CairoPen
from fontTools.svgLib.path import parse_path

from gdmanim.engine.box import Box
from gdplan.language.fonts import compiler_for, is_bundled
from gdplan.language.locales import ENGLISH, Locale
from gdplan.language.phrases import Formula, Phrase, plain, typst_string, words
from gdplan.language.typst_source import formula_source, phrase_source, reads_leftward, typed_in
from gdplan.look import Role

CAP_HEIGHT, LINE_PITCH = 0.727, 1.247  # of Inter, as it is set here
NO_CHARACTER = "\U0010fffd"
_PREAMBLE = """
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: "{family}", size: {size}pt, weight: {weight}, fill: rgb(0, 0, 0), hyphenate: false, overhang: false)
#set text(ligatures: false, features: (calt: 0))
#set par(leading: 0.52em)
#show math.equation: set text(font: "New Computer Modern Math", weight: 450)
#let tint(role, term, body) = text(fill: rgb(role, term, 0), body)
#let origin = box(rect(width: 0.01pt, height: 0.01pt, fill: rgb(0, 0, 255)))
"""
_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
_scratch = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1))
_scratch.scale(32, 32)  # Cairo keeps paths to 1/256 of a device pixel
_locale = ENGLISH


def use_locale(locale: Locale) -> None:
    """For every number that is set from now on. Like Manim's configuration, it holds for the whole process."""
    global _locale
    if locale != _locale:
        _locale = locale
        for setter in (text, maths, digits):
            setter.cache_clear()


@dataclass(frozen=True)
class Glyph:
    outline: str  # SVG path data
    matrix: tuple[float, ...]
    role: Role | None  # None takes its label's colour
    term: str = ""
    stroke: float = 0.0  # a fraction bar is a stroked line

    def moved(self, x: float, y: float) -> "Glyph":
        return replace(self, matrix=(*self.matrix[:4], self.matrix[4] + x, self.matrix[5] + y))


@dataclass(frozen=True, eq=False)
class Text:
    """Set text. The origin is the left end of the first baseline."""

    glyphs: tuple[Glyph, ...]
    size: float
    width: float
    content: str = field(default="formula")
    cut: bool = False  # whether words other than a column's name have lost their end

    def __getstate__(self) -> dict[str, object]:
        """Without what it has worked out, since Cairo's paths cannot be stored."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def paths(self) -> dict[Role | None, cairo.Path]:
        by_role = defaultdict(list)
        for glyph in self.glyphs:
            by_role[glyph.role].append(glyph)
        return {role: _joined(glyphs) for role, glyphs in by_role.items()}

    @cached_property
    def ink(self) -> Box:
        _scratch.new_path()
        for path in self.paths.values():
            _scratch.append_path(path)
        return Box(*_scratch.path_extents())

    @property
    def lines(self) -> int:
        return 1 + max(0, round((self.ink.bottom - 0.1 * self.size) / (LINE_PITCH * self.size)))

    @cached_property
    def lacks_glyphs(self) -> bool:
        """Whether no font has one of its characters, so that Typst has put a box in its place."""
        if is_bundled(self.content):
            return False
        boxes = {text(words(NO_CHARACTER), self.size, bold=bold).glyphs[0].outline for bold in (False, True)}
        boxes.add(maths(Formula(typst_string(NO_CHARACTER), ("",)), self.size).glyphs[0].outline)
        return any(glyph.outline in boxes for glyph in self.glyphs)

    @cached_property
    def terms(self) -> dict[str, "Text"]:
        """Each term on its own, still in its place."""
        names = dict.fromkeys(glyph.term for glyph in self.glyphs)
        return {name: replace(self, glyphs=tuple(g for g in self.glyphs if g.term == name)) for name in names}


@cache
def text(phrase: Phrase, size: float, *, bold: bool = False, width: float | None = None, centred: bool = False) -> Text:
    """Broken into lines of even length where it is wider than `width`. Two centred lines part at a pause."""
    start = "#set text(dir: rtl)\n" if reads_leftward(phrase) else ""
    body, content = phrase_source(phrase, _locale), plain(phrase, _locale)
    line = _compiled(f"{start}#origin{body}", size, bold, content)
    if width is None or line.width <= width:
        return line
    lines = -(-line.width // (width * 0.97))
    even = min(width, line.width / lines + 3.5 * size) if centred else width
    if centred and lines == 2 and (halves := _broken_at_a_pause(phrase, min(0.75, 0.9 * width / line.width))):
        ragged = '#show "\\u{2028}": linebreak()\n'  # Typst would justify the line before that character
        block = f"{start}{ragged}#box(align(center)[#origin{phrase_source(halves, _locale)}])"
        if (broken := _compiled(block, size, bold, content)).width <= width:
            return broken
    block = f"{start}#block(width: {even}pt, align({'center' if centred else 'start'})[#origin{body}])"
    return _compiled(block, size, bold, content)


def _broken_at_a_pause(phrase: Phrase, most: float) -> Phrase | None:
    """After a sentence, or else a clause, so that neither line has more than that share of the characters."""
    starts = [0, *accumulate(len(span.text) for span in phrase)]
    pauses = [
        (pause[0][0] in ",;:", max(before, starts[-1] - before), index, pause.end())
        for index, span in enumerate(phrase)
        if not (span.is_name or span.is_number or span.maths)
        for pause in re.finditer("[.?!,;:] ", span.text)
        if (1 - most) * starts[-1] <= (before := starts[index] + pause.end()) <= most * starts[-1]
    ]
    if not pauses:
        return None
    *_, index, end = min(pauses)
    span = phrase[index]
    broken = replace(span, text=f"{span.text[: end - 1]}\N{LINE SEPARATOR}{span.text[end:]}")
    return (*phrase[:index], broken, *phrase[index + 1 :])


def shortened(phrase: Phrase, size: float, width: float, *, bold: bool = False) -> Text:
    """One line. Where it is too wide, the names in it lose their ends; failing that, its longest run of words does."""
    named = _cut_to(phrase, size, width, bold, names_only=True)
    short = _cut_to(named, size, width, bold, names_only=False)
    line = text(short, size, bold=bold)
    return line if short == named else replace(line, cut=True)


def paragraph(phrase: Phrase, sizes: Sequence[int], width: float, lines: int, *, centred: bool = False) -> Text:
    """At the first size at which it fits in that many lines. Failing that, the names in it lose their ends."""
    for size in sizes:
        block = text(phrase, size, width=width, centred=centred)
        if block.lines <= lines:
            return block
    for share in (0.9, 0.75, 0.6):
        block = text(
            _cut_to(phrase, size, share * lines * width, False, names_only=True), size, width=width, centred=centred
        )
        if block.lines <= lines:
            break
    return block


def _cut_to(phrase: Phrase, size: float, width: float, bold: bool, *, names_only: bool) -> Phrase:
    while (excess := text(phrase, size, bold=bold).width - width) > 0:
        lengths = [
            len(span.text) * (span.is_name or not (names_only or span.maths or span.is_number)) for span in phrase
        ]
        if max(lengths, default=0) < 4:
            break
        longest = lengths.index(max(lengths))
        kept = phrase[longest].text.removesuffix("…")
        cut = max(1, min(int(excess / size), len(kept) // 3))
        phrase = (*phrase[:longest], replace(phrase[longest], text=kept[:-cut].rstrip() + "…"), *phrase[longest + 1 :])
    return phrase


def name_within(phrase: Phrase, size: float, width: float) -> Text:
    """A quantity's name and symbol. Where they do not fit, a column's name goes first, and then the other words."""
    symbols = tuple(span for span in phrase if span.maths)
    if text(phrase, size).width <= width or len(symbols) != 1:
        return shortened(phrase, size, width)
    first, *rest = (span for span in phrase if not span.is_name)
    unnamed = text((replace(first, text=first.text.lstrip()), *rest), size)
    return unnamed if unnamed.width <= width else text(symbols, size)


@cache
def maths(formula: Formula, size: float, width: float = np.inf) -> Text:
    """Broken after an operator where it is wider than `width`."""
    body, content = f"$display({formula_source(formula, _locale)})$", f"formula {typed_in(formula)}".strip()
    line = _compiled(f"#origin#box({body})", size, False, content, formula.terms)
    if line.width <= width + 2:
        return line
    apart = '#set text(top-edge: "bounds", bottom-edge: "bounds")\n#set par(leading: 0.35em)\n'
    return _compiled(f"{apart}#block(width: {width}pt)[#origin{body}]", size, False, content, formula.terms)


def fitting_size(formulas: Iterable[Formula], width: float, largest: int, smallest: int = 32) -> int:
    """The size at which the widest of the formulas fits."""
    widest = max(maths(each, largest).width for each in formulas)
    return max(smallest, min(largest, int(largest * width / widest)))


@lru_cache(maxsize=512)
def digits(content: str, size: float) -> Text:
    """A number, put together from characters that are set once. Digits are all of one width."""
    glyphs, x, content = [], 0.0, _locale(content)
    for character in content:
        piece = _character(character, size)
        glyphs += [glyph.moved(x, 0) for glyph in piece.glyphs]
        x += piece.width
    return Text(tuple(glyphs), size, x, content)


@cache
def _character(character: str, size: float) -> Text:
    width = "tabular" if character.isdecimal() else "proportional"
    return _compiled(f'#origin#text(number-width: "{width}", {typst_string(character)})', size, False, character)


def _compiled(body: str, size: float, bold: bool, content: str, terms: tuple[str, ...] = ("",)) -> Text:
    compiler, family = compiler_for(content)
    source = _PREAMBLE.format(family=family, size=size, weight=600 if bold else 400) + body
    svg = compiler.compile(input=source.encode(), format="svg")
    assert isinstance(svg, bytes)  # one page
    page = ElementTree.fromstring(svg)
    outlines = {f"#{symbol.get('id')}": path.get("d", "") for symbol in page.iter(f"{_SVG}symbol") for path in symbol}
    glyphs, baseline = [], 0.0
    for element, matrix in _shapes(page, cairo.Matrix()):
        stroked = element.get("fill", "none") == "none"
        role, term, is_origin = bytes.fromhex(element.get("stroke" if stroked else "fill", "#000000")[1:7])
        if is_origin:
            baseline = matrix.y0 + 0.01
            continue
        outline = element.get("d") or outlines.get(element.get(_LINK, ""), "")
        stroke = float(element.get("stroke-width", 0))
        glyphs.append(Glyph(outline, _entries(matrix), Role(role) if role else None, terms[term], stroke))
    width = float(page.get("viewBox", "").split()[2])
    return Text(tuple(glyph.moved(0, -baseline) for glyph in glyphs), size, width, content)


def _entries(matrix: cairo.Matrix) -> tuple[float, ...]:
    return matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.x0, matrix.y0


def _shapes(group: ElementTree.Element, outer: cairo.Matrix) -> Iterator[tuple[ElementTree.Element, cairo.Matrix]]:
    for element in group:
        numbers = [float(each) for each in re.findall(r"-?[\d.]+(?:e-?\d+)?", element.get("transform", ""))]
        own = cairo.Matrix(*numbers) if len(numbers) == 6 else cairo.Matrix(1, 0, 0, 1, *[*numbers, 0, 0][:2])
        own.translate(float(element.get("x", 0)), float(element.get("y", 0)))
        if element.tag == f"{_SVG}g":
            yield from _shapes(element, own.multiply(outer))
        elif element.tag in (f"{_SVG}use", f"{_SVG}path"):
            yield element, own.multiply(outer)


@cache
def _outline(data: str, stroke: float) -> cairo.Path:
    _scratch.new_path()
    # Typst starts each outline with an idle move, which would count toward its bounds.
    parse_path(re.sub(r"^M 0 0m", "M", data), CairoPen(None, _scratch))
    if stroke:
        left, top, right, _ = _scratch.path_extents()
        _scratch.new_path()
        _scratch.rectangle(left, top - stroke / 2, right - left, stroke)
    return _scratch.copy_path()


def _joined(glyphs: Iterable[Glyph]) -> cairo.Path:
    placed = [(_outline(glyph.outline, glyph.stroke), cairo.Matrix(*glyph.matrix)) for glyph in glyphs]
    _scratch.new_path()
    for outline, matrix in placed:
        _scratch.save()
        _scratch.transform(matrix)
        _scratch.append_path(outline)
        _scratch.restore()
    return _scratch.copy_path()
