"""The gradient as a list of numbers, beside what it looks like: a tangent for one, an arrow for two, or one each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import BODY, GUTTER, SMALL
from gdmanim.engine.marks import Arrows, Ball, Dots, Label, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import maths, shortened, text
from gdmanim.parts.writing.blocks import level_with, row_name
from gdmanim.parts.writing.morph import flying
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.plans.chain_rule import ChainRulePlan

LONGEST_LEAD = 1.6  # times the second longest arrow


class GradientVector(Part):
    """The pair's numbers fly in from `answers` as it is `gathered`. Then the `picture` appears, and is `grown`."""

    def __init__(self, room: Box, plan: ChainRulePlan, answers: Sequence[Label]) -> None:
        super().__init__()
        self.entries, self.labels, self.answers = plan.entries, plan.frame.labels, answers
        self.gathered, self.grown = Dial(), Dial()
        written, self.room = room.columns(0.52, 0.48, gap=GUTTER)
        slots = np.cumsum([1 + 0.6 * entry.after_gap for entry in self.entries]) - 0.5
        self.pitch = min(190, (room.height - 30) / (slots[-1] + 0.5))
        self.middles = room.centre[1] + self.pitch * (slots - (slots[-1] + 0.5) / 2)
        self.frame = fixed(*self._write(written, plan)).hidden()
        if plan.curve is not None:
            self.picture = Part(partial(self._draw_curve, plan.curve)).hidden()
        else:
            self.picture = Part(self._draw_arrow if len(self.entries) == 2 else self._draw_bars).hidden()
        self.add(self.frame, Part(self._draw_pair), self.picture)

    def _write(self, room: Box, plan: ChainRulePlan) -> list[Mark]:
        """∇L = [the derivatives] = [their numbers]"""
        symbols, values = [each.symbol for each in self.entries], [each.shown for each in self.entries]

        def widths(size: int) -> list[float]:
            columns = (max(maths(each, size).width for each in column) for column in (symbols, values))
            return [maths(plan.nabla, size).width, next(columns) + 0.7 * size, 1.6 * size, next(columns) + 0.7 * size]

        size = int(min(84, 0.55 * self.pitch))
        size = max(SMALL, min(size, int(size * room.width / (sum(widths(size)) + 0.4 * size))))
        name, of_symbols, equals, of_values = widths(size)
        left = room.centre[0] - (sum(widths(size)) + 0.4 * size) / 2
        top, bottom = self.middles[0] - 0.45 * self.pitch, self.middles[-1] + 0.45 * self.pitch
        first = Box(left + name + 0.4 * size, top, left + name + 0.4 * size + of_symbols, bottom)
        second = Box(first.right + equals, top, first.right + equals + of_values, bottom)
        nabla = label(maths(plan.nabla, size), (left, room.centre[1]), 0)
        sign = nabla.text.terms["equals"]
        marks: list[Mark] = [
            nabla,
            replace(
                nabla, text=sign, origin=np.array([first.right + equals / 2 - sign.ink.centre[0], nabla.origin[1]])
            ),
        ]
        for box in (first, second):
            sides = (
                box._replace(right=box.left + 16).corners[[1, 0, 3, 2]],
                box._replace(left=box.right - 16).corners[[0, 1, 2, 3]],
            )
            marks.append(Lines(sides, Role.INK, 3.5))
        self.pair: dict[int, Label] = {}
        for entry, y in zip(self.entries, self.middles, strict=True):
            marks.append(label(maths(entry.symbol, size), (first.centre[0], y)))
            value = label(maths(entry.shown, size), (second.right - 0.35 * size, y), 1, tag="gradient")
            if entry.place is None:
                marks.append(value)
            else:
                self.pair[entry.place] = value
            if entry.after_gap:
                dots = [
                    (box.centre[0], y - 0.8 * self.pitch + offset) for box in (first, second) for offset in (-12, 0, 12)
                ]
                marks.append(Dots(np.array(dots), 3, Role.MUTED))
        return marks

    def _draw_pair(self) -> Iterator[Mark]:
        if share := self.gathered():
            for place, value in self.pair.items():
                yield from flying(self.answers[place], value, share) if share < 1 else [value]

    def _draw_curve(self, curve: Array) -> Iterator[Mark]:
        """The loss, its tangent at the first guess, and under them the way that is uphill."""
        room, grown, steepness = self.room.padded(-30, -30), self.grown(), self.entries[0].value
        box = room.inset(left=30, right=30, top=60, bottom=130)
        unit = np.array([box.width, -box.height]) / np.where(np.ptp(curve, axis=0), np.ptp(curve, axis=0), 1.0)
        points = (box.left, box.bottom) + (curve - curve.min(axis=0)) * unit
        ball, floor = points[len(points) // 2], room.bottom - 70
        foot = np.array([ball[0], floor])
        yield Arrows(np.array([[room.left, floor], [room.right, floor]]), Role.RULE, 3, halo=0)
        yield Arrows(np.array([[room.left, floor], [room.left, room.top]]), Role.RULE, 3, halo=0)
        yield label(text(self.labels["w"], BODY + 8), (room.right - 8, floor + 38), 1)
        yield label(text(self.labels["loss"], BODY), (room.left + 24, room.top + 12), 0)
        yield Lines([points], Role.LOSS, 6, tag="curve")
        yield Lines([np.array([ball, foot])], Role.RULE, 2.5, dash=(8, 10))
        along = np.array([1, steepness]) * unit
        along *= 190 / np.linalg.norm(along)
        along *= smooth(phase(grown, 0, 0.5)) / max(1, abs(along[1]) / (floor - 20 - ball[1]))
        if along.any():
            yield Lines([np.array([ball - along, ball + along])], PARAMETER_ROLES[0], 6, tag="tangent")
        if steepness:
            reach, share = np.array([np.sign(steepness) * 0.3 * room.width, 0]), smooth(phase(grown, 0.5, 1))
            yield Arrows(np.array([foot, foot + share * reach]), Role.LOSS, 10, tag="arrow")
            name = shortened(self.labels["uphill"], BODY, 0.3 * room.width)
            yield label(name, foot + reach / 2 + (0, 44), ink=Role.LOSS, opacity=phase(share, 0.6, 1))
        yield Ball(ball)

    def _draw_arrow(self) -> Iterator[Mark]:
        """Its two parts head to tail, on one scale."""
        room, grown = self.room.padded(-30, -20).inset(left=20, right=20), self.grown()
        places = [entry.place or 0 for entry in self.entries]
        way = np.array([self.entries[0].value, -self.entries[1].value])
        inner = room.padded(-70, -110)
        reach = way / (np.abs(way / (inner.width, inner.height)).max() or 1.0)
        tail = inner.centre - reach / 2
        room = Box.around([tail, tail + reach]).padded(190).within(room)
        across = np.array([[room.left, tail[1]], [room.right, tail[1]]])
        up = np.array([[tail[0], room.bottom], [tail[0], room.top]])
        yield Arrows(np.array([across, up]), Role.RULE, 3, halo=0)
        below, right = (-1 if way[1] > 0 else 1), (-1 if way[0] > 0 else 1)
        yield label(text(self.labels["wb"[places[0]]], BODY + 8), across[1] + np.array([-8, 38 * below]), 1)
        yield label(text(self.labels["wb"[places[1]]], BODY + 8), up[1] + np.array([22 * right, 16]), right < 0)
        corner = tail + reach * (1, 0)
        legs = ((tail, corner), (corner, tail + reach))
        for leg, (place, (start, end)) in enumerate(zip(places, legs, strict=True)):
            share = smooth(phase(grown, 0.3 * leg, 0.3 * leg + 0.3))
            yield Arrows(np.array([start, start + share * (end - start)]), PARAMETER_ROLES[place], 6)
        if reach.any():
            share = smooth(phase(grown, 0.6, 1))
            yield Arrows(np.array([tail, tail + share * reach]), Role.LOSS, 10, tag="arrow")
            name = shortened(self.labels["uphill"], BODY + 8, room.width / 2)
            spot = tail + reach - np.array([0, 44 * below])
            spot[0] = np.clip(spot[0], room.left + name.width / 2, room.right - name.width / 2)
            yield label(name, spot, ink=Role.LOSS, opacity=phase(share, 0.6, 1), plate=True)
        yield Ball(tail)

    def _draw_bars(self) -> Iterator[Mark]:
        names = [row_name(entry.name, SMALL, 0.42 * self.room.width, self.pitch) for entry in self.entries]
        track = self.room.inset(left=max(name.ink.width for name in names) + 40, right=10)
        values = np.array([entry.value for entry in self.entries])
        # One far longer than the rest, as an intercept's often is, would leave them too short to see.
        limit = LONGEST_LEAD * np.sort(np.abs(values))[-2]
        cut = np.abs(values) > 1.5 * (limit or np.inf)
        values = np.where(cut, np.sign(values) * limit, values)
        low, high = min(values.min(), 0), max(values.max(), 0)
        unit = track.width / (high - low or 1.0)
        zero, grown = track.left - low * unit, self.grown()
        yield Lines([np.array([[zero, self.middles[0] - 40], [zero, self.middles[-1] + 40]])], Role.RULE, 3)
        for entry, name, y, value, is_cut in zip(self.entries, names, self.middles, values, cut, strict=True):
            ink = Role.MUTED if entry.place is None else PARAMETER_ROLES[entry.place]
            yield level_with(name, (self.room.left, y), 0, ink)
            yield Arrows(np.array([[zero, y], [zero + smooth(grown) * value * unit, y]]), ink, 9, tag="arrow")
            if is_cut:
                words = shortened(self.labels["cut_short"], SMALL, abs(value) * unit - 90)
                note = label(words, (zero + 0.47 * value * unit, y), ink=Role.MUTED, opacity=phase(grown, 0.7, 1))
                gap = np.array([[note.box.left - 6, y], [note.box.right + 6, y]])
                yield Lines([gap], Role.BACKGROUND, 14, opacity=note.opacity)
                yield note
