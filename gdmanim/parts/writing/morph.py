"""Formulas whose terms move from one line to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from manim import Animation

from gdmanim.engine.dial import Dial, linear, phase, smooth
from gdmanim.engine.marks import Label, Mark
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import Glyph, Text


def terms_of(line: Label) -> dict[str, Label]:
    return {name: replace(line, text=term, kind="moving") for name, term in line.text.terms.items()}


def page_of(lines: Sequence[Label], name: str) -> Label:
    """Several lines as one, for a derivation. What is in no term goes by `name`."""
    origin = lines[0].origin
    glyphs = tuple(
        replace(glyph.moved(*(line.origin - origin).tolist()), term=glyph.term or name)
        for line in lines
        for glyph in line.text.glyphs
    )
    return Label(Text(glyphs, min(line.text.size for line in lines), max(line.text.width for line in lines)), origin)


def flying(source: Label, target: Label, share: float) -> Iterator[Mark]:
    """A term on its way, to its new size too. Where it changes shape, the old one fades into the new."""
    start, end = source.box, target.box
    centre = start.centre + share * (end.centre - start.centre)
    alike = len(source.text.glyphs) == len(target.text.glyphs) and start.width > 0 < end.width
    ratio = (
        end.width / start.width
        if alike and np.isclose(start.height * end.width, end.height * start.width, 0.05)
        else 1.0
    )
    size = 1 + share * (ratio - 1)

    def at(term: Label, scale: float, opacity: float) -> Label:
        return replace(term, origin=centre - scale * term.text.ink.centre, scale=scale, kind="moving", opacity=opacity)

    if _shape(source.text.glyphs) == _shape(target.text.glyphs) and abs(ratio * start.width - end.width) < 2:
        yield at(target, size / ratio, 1)
    else:
        yield at(source, size, 1 - phase(share, 0.3, 0.6))
        yield at(target, size / ratio, phase(share, 0.4, 0.7))


@lru_cache(maxsize=256)
def _shape(glyphs: tuple[Glyph, ...]) -> list[str]:
    """The strokes of each outline without their numbers, which are the same at any size."""
    return [re.sub("[^A-Za-z]", "", glyph.outline) for glyph in glyphs]


class Derivation(Part):
    """Shows nothing, then each line in turn. Terms of one name move; the others fade.

    `arrivals` maps a line's index to terms that fly into it from elsewhere on the screen.
    """

    def __init__(self, lines: Sequence[Label], arrivals: Mapping[int, Mapping[str, Label]] | None = None) -> None:
        super().__init__(self._draw)
        self.lines, self.arrivals = lines, arrivals or {}
        self.position = Dial(-1)

    def to(self, index: int, seconds: float = 1.0) -> Animation:
        return self.position.to(index, seconds, linear)

    def _draw(self) -> Iterator[Mark]:
        index, share = int(np.floor(self.position())), self.position() % 1
        if not share:
            yield from self.lines[index : index + 1] if index >= 0 else ()
            return
        before = terms_of(self.lines[index]) if index >= 0 else {}
        after = terms_of(self.lines[index + 1])
        sources = {**before, **self.arrivals.get(index + 1, {})}
        arriving = [name for name in after if name in self.arrivals.get(index + 1, {})]
        arriving.sort(key=lambda name: -abs(after[name].box.left - sources[name].box.left))
        for name, term in before.items():
            if name not in after:
                yield replace(term, opacity=1 - phase(share, 0, 0.4))
        for name, term in after.items():
            if name in sources:
                # Terms from elsewhere set off one after another, the farthest first, so that none overtakes.
                delay = 0.45 * arriving.index(name) / max(len(arriving) - 1, 1) if name in arriving else 0.0
                yield from flying(
                    sources[name],
                    term,
                    smooth(
                        phase(share, delay, delay + (0.55 if len(arriving) > 1 else 1)) if name in arriving else share
                    ),
                )
            else:
                yield replace(term, opacity=phase(share, 0.55, 1) if sources else smooth(share))
