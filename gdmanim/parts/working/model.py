"""What is written beside the data while the model, its errors and its loss are introduced."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from manim import Animation

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, linear, smooth, together
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Card, Label, Mark, label
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import Text, digits, fitting_size, paragraph, shortened, text
from gdmanim.parts.derived import phase_of
from gdmanim.parts.writing.blocks import name_over
from gdmanim.parts.writing.flow import extent, flow
from gdmanim.parts.writing.table import NumberTable
from gdplan.language.numerals import NumberStyle, parsed
from gdplan.language.phrases import Formula, Phrase, plain, words
from gdplan.look import Role
from gdplan.plans.model import ModelPlan

LARGE, WORKED, APART, CLOSE, FRACTIONS_APART = 68, 50, 64, 26, 44
DIMMED = 0.5


class Block(NamedTuple):
    gap: float  # over it
    height: float
    draw: Callable[[float], Iterator[Mark]]  # from its top


class ModelWorking(Part):
    """A column of blocks, which stays centred as they come and go."""

    def __init__(self, room: Box, plan: ModelPlan, params: Callable[[], Array]) -> None:
        super().__init__(self._draw)
        self.room, self.plan, self.params = room, plan, params
        labels, formulas = plan.frame.labels, plan.formulas
        self.blocks = {
            "terms": self._words(plan.terms, APART, BODY + 4, Role.INK),
            "rescaling": self._formulas(formulas["rescaling"], WORKED + 8, APART, between=FRACTIONS_APART),
            "rescaled": self._formulas(formulas["rescaled"], WORKED, APART, between=FRACTIONS_APART),
            "model": self._formulas(formulas["model"], LARGE, APART, labels["prediction"]),
            "asides": self._formulas(formulas["asides"], WORKED - 6, CLOSE + 14),
            "predicted": self._formulas(formulas["predicted"], WORKED, CLOSE),
            "error": self._formulas(formulas["error"], LARGE, APART, labels["error"]),
            "missed": self._formulas(formulas["missed"], WORKED, CLOSE),
            "balance": Block(APART, 300, self._draw_balance),
            "cost": self._formulas(formulas["cost"], WORKED + 8, APART, labels["cost"]),
            "some_squares": self._words([labels["some_squares"]] if "some_squares" in labels else []),
            "loss": self._formulas(formulas["loss"], LARGE, APART, labels["total"]),
            "total": self._formulas(formulas["total"], WORKED + 8, CLOSE),
            "penalised": self._formulas(formulas["penalised"], LARGE, APART, labels["total"]),
            "penalised_total": self._formulas(formulas["penalised_total"], WORKED + 8, CLOSE),
            "sum": self._words([labels["sum"]]),
            "questions": self._words(plan.nudges.questions if plan.nudges else (), APART, BODY + 6, Role.INK),
            "answers": self._words(plan.nudges.answers if plan.nudges else (), APART, BODY + 6, Role.INK),
        }
        self.present = [Dial() for _ in self.blocks]
        self.lit = [Dial(1) for _ in self.blocks]

    def begin_with(self, *names: str) -> None:
        for name, present in zip(self.blocks, self.present, strict=True):
            present.value = float(name in names)

    def write(self, *names: str, dimmed: Sequence[str] = (), seconds: float = 0.9) -> Animation:
        """All others leave."""
        moves = []
        for name, present, lit in zip(self.blocks, self.present, self.lit, strict=True):
            moves.append(present.to(name in (*names, *dimmed), seconds, linear))
            if name in (*names, *dimmed):
                moves.append(lit.to(DIMMED if name in dimmed else 1, seconds))
        return together(*moves)

    def _draw(self) -> Iterator[Mark]:
        shares = [smooth(phase_of(present, 0.2, 0.8)) for present in self.present]
        blocks = list(self.blocks.values())
        height = sum(share * (block.gap + block.height) for share, block in zip(shares, blocks, strict=True))
        top = self.room.centre[1] - (height + APART) / 2
        for block, share, present, lit in zip(blocks, shares, self.present, self.lit, strict=True):
            if opacity := phase_of(present, 0.62, 1):
                for mark in block.draw(top + block.gap):
                    yield replace(mark, opacity=mark.opacity * opacity).dimmed(lit())
            top += share * (block.gap + block.height)

    def _block(self, marks: Sequence[Label], gap: float, heading: Phrase = ()) -> Block:
        """`marks` start at (0, 0)."""
        if not marks:
            return Block(0, 0, lambda _: iter(()))
        if heading:
            name = label(shortened(heading, BODY, self.room.width), (0, 0), 0, 0, Role.MUTED)
            marks = [name, *(replace(mark, origin=mark.origin + np.array([0, 52])) for mark in marks)]

        def draw(top: float) -> Iterator[Mark]:
            return (replace(mark, origin=mark.origin + np.array([self.room.left, top])) for mark in marks)

        return Block(gap, extent(marks).bottom, draw)

    def _formulas(
        self, formulas: Sequence[Formula], size: int, gap: float, heading: Phrase = (), between: float = CLOSE
    ) -> Block:
        width = self.room.width
        marks = flow(formulas, width, fitting_size(formulas, width, size), width, between) if formulas else []
        return self._block(marks, gap, heading)

    def _words(self, lines: Sequence[Phrase], gap: float = CLOSE, size: int = SMALL, ink: Role = Role.MUTED) -> Block:
        widest = max((text(line, size).width for line in lines), default=1.0)
        size = int(np.clip(size * (self.room.width - 8) / widest, SMALL, size))
        marks, top = [], 0.0
        for line in lines:  # where they are few they wrap, so that no name is cut
            block = paragraph(line, (size,), self.room.width, max(6 // len(lines), 1))
            marks.append(label(block, (0, top), 0, 0, ink))
            top += 1.5 * size * block.lines
        return self._block(marks, gap)

    def _draw_balance(self, top: float) -> Iterator[Mark]:
        """The errors of each sign, added up, as two bars."""
        plan, room = self.plan, self.room
        totals, level = self._totals(self.params()), self._totals(plan.balanced)[0]
        longest, style = max(totals[0], -totals[1], 1.25 * level), NumberStyle.resolving(level / 100, level)
        texts = [style(total) for total in totals]
        texts.append(style(sum(map(parsed, texts))))
        for index, name in enumerate(("too_high", "too_low", "errors_sum")):
            line, number = top + 124 * index, digits(texts[index], BODY + (16 if index == 2 else 4))
            block = text(plan.frame.labels[name], BODY)
            if block.width + number.width + 20 > room.width:
                block = text(plan.frame.labels[name], SMALL, width=room.width - number.width - 20)
            yield label(block, (room.left, line + 14), 0)
            yield label(number, (room.right, line + 14), 1, ink=Role.ERROR, tag="balance")
            if index < 2 and (length := room.width * abs(totals[index]) / longest) > 8:
                yield Card(Box(room.left, line + 48, room.left + length, line + 84), Role.ERROR, radius=4)

    def _totals(self, params: Array | None) -> tuple[float, float]:
        errors = self.plan.scatter.fit.errors(self.plan.guess if params is None else params)
        return float(errors[errors > 0].sum()), float(errors[errors < 0].sum())


def _trimmed(block: Text) -> Text:
    """Without the margins that centring leaves, so that it ends where its column does."""
    return replace(
        block, glyphs=tuple(glyph.moved(-block.ink.left, 0) for glyph in block.glyphs), width=block.ink.width
    )


def narrowest_columns(plan: ModelPlan, size: int = SMALL) -> list[float]:
    """The widths in which `some_rows` cuts no word short."""
    columns = zip(plan.headings, _cell_widths(plan, size), strict=True)
    return [
        max([cells, *(text(words(word), size).width + 30 for word in plain(name).split())]) for name, cells in columns
    ]


def _cell_widths(plan: ModelPlan, size: int) -> list[float]:
    return [max(digits(cell[0].text, size).width for cell in column) + 30 for column in zip(*plan.table, strict=True)]


def some_rows(room: Box, plan: ModelPlan, pointed: Callable[[], float]) -> Part:
    """A few rows of the table, with a light on the row that is `pointed` at, if that is not below 0."""
    for size in (BODY + 8, BODY, SMALL):
        wanted = [text(name, size).width + 30 for name in plan.headings]
        if sum(wanted) <= room.width:
            break
    least = narrowest_columns(plan, size)
    if sum(least) > room.width:
        least = _cell_widths(plan, size)
    cap = next(
        (cap for cap in range(900, 90, -10) if np.maximum(np.minimum(wanted, cap), least).sum() <= room.width), 90
    )
    headings = [
        _trimmed(name_over(3, name, size, max(cap, width) - 29, centred=True))
        for name, width in zip(plan.headings, least, strict=True)
    ]
    more = len(plan.table) < plan.scatter.fit.rows
    height = 2 * size * (len(plan.table) + 1.3 + more)
    table = NumberTable(Box.centred(room.centre, room.width, height), headings, plan.table, size, 2 * size, more)
    table.filled.value = len(table.cells)

    def draw() -> Iterator[Mark]:
        if pointed() >= 0:
            middle = table.middle(int(pointed()))
            yield Card(Box(table.span[0], middle - 0.85 * size, table.span[1], middle + 0.85 * size), Role.GRID)

    return Part(None, Part(draw), table)
