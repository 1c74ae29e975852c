"""Pieces of text set side by side, on as many lines as they need."""

from collections.abc import Sequence

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Label
from gdmanim.engine.typeset import maths, paragraph
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role


def flow(pieces: Sequence[Formula | Phrase], width: float, size: int, gap: float, leading: float) -> list[Label]:
    """Labels whose ink starts at (0, 0). Words are quieter than formulas."""
    lines: list[list[Label]] = [[]]
    left = 0.0
    for piece in pieces:
        is_formula = isinstance(piece, Formula)
        text = maths(piece, size, width) if isinstance(piece, Formula) else paragraph(piece, (SMALL,), width, 2)
        if left and left + text.width > width:
            lines.append([])
            left = 0.0
        lines[-1].append(Label(text, np.array([left, 0.0]), Role.INK if is_formula else Role.MUTED))
        left += text.width + gap
    top = 0.0
    for line in lines:
        box = extent(line)
        for mark in line:
            mark.origin[1] = top - box.top
        top += box.height + leading
    return [mark for line in lines for mark in line]


def fitted_flow(
    pieces: Sequence[Formula | Phrase], width: float, height: float, largest: int, gap: float, leading: float = 13
) -> list[Label]:
    """At the largest size that fits, or else the smallest that can be read."""
    for size in range(largest, SMALL - 1, -2):
        marks = flow(pieces, width, size, gap * size, leading)
        unbroken = all(maths(piece, size).width <= width for piece in pieces if isinstance(piece, Formula))
        if unbroken and extent(marks).height <= height:
            break
    return marks


def extent(marks: Sequence[Label]) -> Box:
    return Box.union(mark.box for mark in marks)


def placed(marks: Sequence[Label], room: Box, across: float = 0.5, down: float = 0.5) -> list[Label]:
    shift = room.at(across, down) - extent(marks).at(across, down)
    return [Label(mark.text, mark.origin + shift, mark.ink) for mark in marks]
