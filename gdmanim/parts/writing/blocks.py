"""Words and formulas that stand still, as parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Ink, Label, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import LINE_PITCH, Text, fitting_size, name_within, paragraph, shortened, text
from gdmanim.parts.writing.flow import fitted_flow, flow, placed
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role


def name_over(lines: int, phrase: Phrase, size: int, width: float, *, centred: bool = False) -> Text:
    """On up to so many lines. With a word that is too long for any of them, it is one shortened line."""
    block = paragraph(phrase, (size,), width, lines, centred=centred)
    return block if block.lines <= lines and block.ink.width <= width + 1 else name_within(phrase, size, width)


def row_name(phrase: Phrase, size: int, width: float, height: float) -> Text:
    """On two lines where its row is tall enough."""
    return name_over(2 if height > 2.8 * size else 1, phrase, size, width)


def level_with(block: Text, point: ArrayLike, across: float, ink: Ink = Role.INK) -> Label:
    """Its lines are centred on the point's height, and that share of its ink's width lies at the point."""
    shift = block.ink.at(across, 0)[0], LINE_PITCH * block.size * (block.lines - 1) / 2
    return label(block, np.subtract(point, shift), 0, ink=ink)


def words_at(
    phrase: Phrase,
    point: Array | tuple[float, float],
    width: float,
    *,
    size: int = SMALL,
    anchor: tuple[float, float] = (0.5, 0.5),
    ink: Ink = Role.INK,
    bold: bool = False,
    plate: bool = False,
) -> Part:
    """One line, no wider than `width`. `anchor` is the share of its width and height that lies at the point."""
    return fixed(label(shortened(phrase, size, width, bold=bold), point, *anchor, ink, plate=plate))


def statement(phrase: Phrase, room: Box, size: int) -> Part:
    return fixed(label(text(phrase, size, width=room.width, centred=True), room.centre))


def formulas_in(
    room: Box, pieces: Sequence[Formula | Phrase], largest: int, gap: float, anchor: tuple[float, float] = (0.5, 0.5)
) -> Part:
    """Side by side, `gap` sizes apart, as large as the room allows."""
    if not pieces:
        return Part()
    return fixed(*placed(fitted_flow(pieces, room.width, room.height, largest, gap, leading=26), room, *anchor))


def formula_lines(room: Box, formulas: Sequence[Formula], size: int, anchor: tuple[float, float] = (0.5, 0.5)) -> Part:
    """One under another, at this size or the largest at which they fit."""
    if not formulas:
        return Part()
    marks = flow(formulas, room.width, fitting_size(formulas, room.width, size), room.width, 50)
    return fixed(*placed(marks, room, *anchor))
