"""Formulas whose terms move from one line to the next."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from manim import Animation

from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.marks import Label, Mark
from gdmanim.engine.part import Part


def terms_of(line: Label) -> dict[str, Label]:
    return {name: replace(line, text=term, kind="moving") for name, term in line.text.terms.items()}


def flying(source: Label, target: Label, share: float) -> Iterator[Mark]:
    """A term on its way. Where it changes shape, the old one fades into the new."""
    start, end = source.box, target.box
    centre = start.centre + share * (end.centre - start.centre)
    same = [glyph.outline for glyph in source.text.glyphs] == [glyph.outline for glyph in target.text.glyphs]
    alike = len(source.text.glyphs) == len(target.text.glyphs) == 1
    growth = start.height / end.height if alike and end.height else 1.0
    size = growth + share * (1 - growth)
    arriving = replace(target, origin=centre - size * target.text.ink.centre, scale=size, kind="moving")
    if same and abs(start.width - end.width) < 2:
        yield arriving
    else:
        yield replace(
            source, origin=centre - source.text.ink.centre, kind="moving", opacity=1 - phase(share, 0.35, 0.75)
        )
        yield replace(arriving, opacity=phase(share, 0.25, 0.65))


class Derivation(Part):
    """Shows nothing, then each line in turn. Terms of one name move; the others fade.

    `arrivals` maps a line's index to terms that fly into it from elsewhere on the screen.
    """

    def __init__(self, lines: Sequence[Label], arrivals: Mapping[int, Mapping[str, Label]] | None = None) -> None:
        super().__init__(self._draw)
        self.lines, self.arrivals = lines, arrivals or {}
        self.position = Dial(-1)

    def to(self, index: int, seconds: float = 1.0) -> Animation:
        return self.position.to(index, seconds, ease=lambda share: share)

    def _draw(self) -> Iterator[Mark]:
        index, share = int(np.floor(self.position())), self.position() % 1
        if not share:
            yield from self.lines[index : index + 1] if index >= 0 else ()
            return
        before = terms_of(self.lines[index]) if index >= 0 else {}
        after = terms_of(self.lines[index + 1])
        sources = {**before, **self.arrivals.get(index + 1, {})}
        arriving = [name for name in after if name in self.arrivals.get(index + 1, {})]
        for name, term in before.items():
            if name not in after:
                yield replace(term, opacity=1 - phase(share, 0, 0.4))
        for name, term in after.items():
            if name in sources:
                # Terms from elsewhere set off one after another, so that they do not pile up.
                delay = 0.35 * arriving.index(name) / len(arriving) if name in arriving else 0.0
                yield from flying(
                    sources[name], term, smooth(phase(share, delay, delay + 0.65) if name in arriving else share)
                )
            else:
                yield replace(term, opacity=phase(share, 0.55, 1) if sources else smooth(share))
