"""The arrows and formulas that explain each idea, on the ravine's map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Card, Label, Lines, Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.maps.head_to_tail import HeadToTail
from gdmanim.parts.placing import along
from gdmanim.parts.ravine.ground import RavineChart, ink_for
from gdmanim.parts.writing.flow import extent, flow, placed
from gdplan.geometry.maps.ravine import turned
from gdplan.look import Role

ALONG, ACROSS = Role.PREDICTION, Role.ERROR


def _between(first: Array, second: Array, share: float) -> Array:
    return first + smooth(share) * (second - first)


def _in_order(dial: float, index: int, count: int, overlap: float = 3.0) -> float:
    """How far this one of several has got, when they set off one after another."""
    return phase(dial * (count - 1 + overlap), index, index + overlap)


def two_ways(chart: RavineChart, pose: int) -> Part:
    """Names the directions across and along."""
    far, high = chart.plan.ravine.start
    middle = np.array([0.5 * far, 0.0])
    ways = (("along", np.array([0.27 * far, 0]), ALONG), ("across", np.array([0, 0.85 * high]), ACROSS))
    marks: list[Mark] = []
    for name, reach, ink in ways:
        marks.append(Arrows(chart.pixels([[middle, middle + reach], [middle, middle - reach]], pose), ink, 7))
        spot = middle + (0.72 * reach if name == "across" else -0.6 * reach)
        toward = (-far, 0) if name == "across" else (0, -high)
        marks.append(chart.named(chart.labels[name], spot, pose, ink, toward=toward, size=BODY))
    return fixed(*marks).hidden()


def end_names(chart: RavineChart, pose: int) -> Part:
    start, busy = chart.plan.ravine.start, chart.busy(pose, ["gd"])
    finish = chart.named(
        chart.labels["finish"], (-0.02 * start[0], 0), pose, Role.INK, toward=(-start[0], 0), busy=busy
    )
    return fixed(chart.named(chart.labels["start"], start, pose, Role.INK, toward=(start[0], 0), busy=busy), finish)


def lap_name(chart: RavineChart, name: str, pose: int) -> Part:
    """Its setting, beside the furthest point that it gets to in view."""
    points = chart.plan.laps[name].points
    points = points[chart.axes.box.padded(-20).holds(chart.pixels(points, pose))]
    way = -chart.plan.ravine.start[0]
    spot, busy = points[(points[:, 0] * way).argmax()], chart.busy(pose, [name])
    words = tuple(replace(span, role=None) for span in chart.labels[name])
    ink = ink_for(name, chart.theme)
    return fixed(chart.named(words, spot, pose, ink, toward=(way, 0), busy=busy, size=BODY)).hidden()


class SummedSteps(Part):
    """The first plain steps are `parted` in two, the parts are `gathered` head to tail, and then `added`."""

    def __init__(self, chart: RavineChart, pose: int) -> None:
        super().__init__(self._draw, clip=chart.axes.box)
        self.parted, self.gathered, self.added = Dial(), Dial(), Dial()
        plan = chart.plan
        (far, high), points = plan.ravine.start, plan.laps["gd"].points[: plan.summed + 1]
        tails, tips = points[:-1], points[1:]
        corners = np.column_stack([tails[:, 0], tips[:, 1]])
        self.steps = chart.pixels(np.stack([tails, tips], axis=1), pose)
        self.across, self.along = (
            chart.pixels(np.stack(ends, axis=1), pose) for ends in ((tails, corners), (corners, tips))
        )
        # The parts across stand side by side, each beginning at the height where the last one ended.
        first = min(points[-1, 0] / far - 0.1, 0.58)
        columns = far * np.linspace(first, first - 0.034 * plan.summed, plan.summed + 1)
        heights = np.column_stack([tails[:, 1], tips[:, 1]])
        self.across_gathered = chart.pixels(np.stack([np.repeat(columns[:-1, None], 2, 1), heights], axis=-1), pose)
        self.along_gathered = chart.pixels(np.stack([tails, tips], axis=1) * (1, 0), pose)
        last = columns[-1] - 0.02 * far
        self.sums = chart.pixels(np.array([points[[0, -1]] * (1, 0), [[last, high], [last, points[-1, 1]]]]), pose)

        def pair_of_names(busy: Array, *entries: tuple[str, ArrayLike, Role, ArrayLike]) -> list[Label]:
            names: list[Label] = []
            for name, spot, ink, toward in entries:
                taken = [each.box.padded(10) for each in names]
                words = chart.labels[name]
                names.append(chart.named(words, spot, pose, ink, toward=toward, busy=busy, taken=taken, size=BODY))
            return names

        middle = points[[0, -1]].mean(axis=0)
        self.sum_names = pair_of_names(
            along([*self.across_gathered, *self.sums]),
            ("along_sum", (middle[0], 0), ALONG, (0, high)),
            ("across_sum", (last, middle[1]), ACROSS, (-far, 0)),
        )
        self.names = pair_of_names(
            along(self.steps), ("across", (far, 0), ACROSS, (far, 0)), ("along", tips[-1], ALONG, (-far, 0))
        )

    def _draw(self) -> Iterator[Mark]:
        count, added = len(self.steps), self.added()
        across: list[list[Array]] = []
        sideways: list[list[Array]] = []
        for index in range(count):
            if grown := _in_order(self.parted(), index, count, 2):
                moved = _in_order(self.gathered(), count - 1 - index, count)
                for ends, own, gathered, share in (
                    (across, self.across, self.across_gathered, phase(grown, 0, 0.75)),
                    (sideways, self.along, self.along_gathered, phase(grown, 0.7, 1)),
                ):
                    tail, tip = _between(own[index], gathered[index], moved)
                    ends.append([tail, tail + share * (tip - tail)])
        if not across:
            return
        yield Arrows(np.array(across), ACROSS, 5, opacity=1 - 0.6 * added, tag="across")
        yield Arrows(np.array(sideways), ALONG, 7, opacity=1 - 0.6 * added, tag="along")
        for name in self.names:
            yield replace(name, opacity=phase(self.parted(), 0.7, 1) * (1 - phase(self.gathered(), 0, 0.15)))
        for (tail, tip), ink, name in zip(self.sums, (ALONG, ACROSS), self.sum_names, strict=True) if added else ():
            yield Arrows(np.array([tail, tail + added * (tip - tail)]), ink, 12, halo=2.5, tag="sum")
            yield replace(name, opacity=added)


def carried_steps(chart: RavineChart, pose: int, step: Dial, settings: Sequence[str]) -> HeadToTail:
    """Momentum's steps, each as a part of the last one and a new push."""
    plan = chart.plan
    points, way = plan.laps["momentum"].points, (-plan.ravine.start[0], 0)
    card = _rule_marks(chart, "momentum", pose, settings)[0].box  # to keep clear of
    corners, names = [], []
    for stop in plan.remembered:
        tail, tip = points[stop - 1 : stop + 1]
        turn = tail + plan.beta * (tail - points[stop - 2])
        corners.append(chart.pixels([tail, turn, tip], pose))
        busy = along([corners[-1], chart.pixels(points[: stop + 1], pose)])
        named = partial(chart.named, pose=pose, toward=way, busy=busy)
        carried = named(chart.labels["carried"], tail + 0.7 * (turn - tail), ink=Role.RATE, taken=[card])
        taken = [card, carried.box.padded(10)]
        names.append((carried, named(chart.labels["fresh"], tip + 0.2 * (turn - tip), ink=ACROSS, taken=taken)))
    return HeadToTail(chart.axes.box, step, plan.remembered, corners, names)


class EvenedParts(Part):
    """The way downhill in its two parameters' parts, which are `grown`, and then `evened` into RMSProp's first step."""

    def __init__(self, chart: RavineChart, pose: int) -> None:
        super().__init__(self._draw, clip=chart.axes.box)
        self.grown, self.evened = Dial(), Dial()
        plan = chart.plan
        start, angle = plan.ravine.start, plan.poses[pose].angle
        downhill = -plan.first_gradient * 1.8 * abs(start[1]) / np.abs(plan.first_gradient).max()
        step = turned(plan.laps["rmsprop"].points[1] - start, angle)
        tips = [start + turned(np.diag(each), -angle) for each in (downhill, step)]
        self.tail, self.tips = chart.pixels(start, pose), chart.pixels(tips, pose)
        self.inks = [chart.labels["wb"[axis]][0].role or Role.INK for axis in plan.ravine.order]
        way = (-start[0], 0)
        self.names = [
            chart.named(chart.labels[name], spot, pose, ink, toward=way, size=BODY)
            for name, spot, ink in zip(
                ("gentle", "steep"), (tips[0][0], (start + tips[0][1]) / 2), self.inks, strict=True
            )
        ]
        ink = ink_for("rmsprop", chart.theme)
        self.equal = chart.named(chart.labels["equal"], tips[1][0], pose, ink, toward=way, size=BODY)

    def _draw(self) -> Iterator[Mark]:
        grown, evened = self.grown(), self.evened()
        for tip, name in zip(_between(self.tips[0], self.tips[1], evened), self.names, strict=True) if grown else ():
            yield Arrows(np.array([self.tail, self.tail + grown * (tip - self.tail)]), name.ink, 10, tag="part")
            yield replace(name, opacity=phase(grown, 0.6, 1) * (1 - phase(evened, 0, 0.3)))
        yield replace(self.equal, opacity=phase(evened, 0.7, 1))


def rule_card(chart: RavineChart, name: str, pose: int, settings: Sequence[str]) -> Part:
    card, marks = _rule_marks(chart, name, pose, settings)
    return fixed(card, *marks).hidden()


def last_line_ring(chart: RavineChart, name: str, pose: int, settings: Sequence[str]) -> Part:
    """Around the step itself, on that rule's card. Hidden at first."""
    corners = _rule_marks(chart, name, pose, settings)[1][-1].box.padded(10, 8).corners
    return fixed(Lines([np.vstack([corners, corners[:2]])], Role.INK, 3, tag="ringed-line")).hidden()


def _rule_marks(chart: RavineChart, name: str, pose: int, settings: Sequence[str]) -> tuple[Card, Sequence[Label]]:
    """A rule's name, settings and formulas, in the corner where they cover least of the paths."""
    ink = ink_for(name, chart.theme)
    marks = [label(text(chart.labels[name], BODY, bold=True), (0, -26), 0, 1, ink)]
    for setting in settings:
        marks.append(label(text(chart.labels[setting], SMALL), (marks[-1].box.right + 30, -26), 0, 1))
    marks += flow(chart.plan.rules[name], 640, BODY + 6, 1e4, leading=18)
    if name == "gd":
        marks.append(label(text(chart.labels["gradient"], SMALL), (0, extent(marks).bottom + 22), 0, 0, Role.MUTED))
    room, busy = chart.axes.box.padded(-38), chart.busy(pose, ["gd", name])
    choices = [placed(marks, room, across, down) for down in (0, 1) for across in (1, 0)]
    marks = min(choices, key=lambda each: int(extent(each).padded(34).holds(busy).sum()))
    return Card(extent(marks).padded(22), Role.BACKGROUND, ink, opacity=0.92), marks
