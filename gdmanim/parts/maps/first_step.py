"""How one step is made, drawn at the start of a path: directions, the gradient, its flip, its two parts."""

from collections.abc import Iterator

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdcore.landscape.field import Field
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Label, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import maths, text
from gdmanim.parts.axes import Axes
from gdmanim.parts.placing import along, beside
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import PARAMETER_ROLES, Role

RING, GRADIENT_LENGTH, DIRECTIONS = 104.0, 160.0, 10
LONGEST = 1500.0  # pixels: well off the map


class FirstStep(Part):
    def __init__(
        self,
        axes: Axes,
        trajectory: Trajectory,
        field: Field,
        name: Phrase,
        components: tuple[Formula, Formula],
        step_window: Window,
        right_angle: bool,
    ) -> None:
        super().__init__()
        self.axes, self.right_angle = axes, right_angle
        self.start, self.gradient = trajectory.params[0], trajectory.gradients[0]
        self.change = trajectory.at(1) - self.start
        self.true_gradient = trajectory.objective.gradient(self.start)
        self.level = field.contour(trajectory.losses[0])
        self.fanned, self.chosen, self.flipped, self.stretched, self.scaled, self.parted, self.joined = (
            Dial() for _ in range(7)
        )

        box, centre = axes.box, axes.pixels(self.start, field.window)
        uphill = trajectory.gradients[0] / np.abs(trajectory.gradients[0]).max(initial=1e-300)
        uphill = uphill / field.window.size * (box.width, -box.height)
        self.uphill = uphill / (np.linalg.norm(uphill) or 1.0)
        inner = Window.of((box.left + 8, box.right - 8), (box.top + 8, box.bottom - 8))
        room = inner.share_inside(np.clip(centre, inner.low, inner.high), centre + GRADIENT_LENGTH * self.uphill)
        self.length = GRADIENT_LENGTH * max(room, 0.4)
        tip = centre + self.length * self.uphill
        ring = Box.centred(centre, 2 * RING + 70, 2 * RING + 70)
        shaft = along([np.array([centre, tip])])
        self.name_mark = beside(text(name, SMALL), tip, box, distance=22, prefer=self.uphill, points=shaft)
        self.taken = [ring, self.name_mark.box.padded(10), Box.around(shaft)]
        self.part_marks = self._part_labels(components, step_window)

        self.contour = Part(self._draw_contour, clip=box).hidden()
        self.arrows = Part(self._draw_arrows, clip=box)
        self.title = fixed(self.name_mark).hidden()
        self.parts = Part(self._draw_parts, clip=box)
        self.part_names = fixed(*self.part_marks).hidden()
        self.add(self.contour, self.parts, self.arrows, self.title, self.part_names)

    def _corners(self, window: Window | None = None) -> Array:
        """The start, the end of the first parameter's part, and the end of the step."""
        return self.axes.pixels(self.start + self.change * np.array([[0, 0], [1, 0], [1, 1]]), window)

    def _part_labels(self, components: tuple[Formula, Formula], window: Window) -> list[Label]:
        start, corner, end = np.clip(self._corners(window), -3000, 5000)
        outline = along([np.array([start, corner, end, start])])
        sides = ((start + corner) / 2, (0, start[1] - end[1])), ((corner + end) / 2, (end[0] - start[0], 0))
        marks: list[Label] = []
        for component, (middle, outward) in zip(components, sides, strict=True):
            taken = [Box.centred(start, 24, 24), *(mark.box.padded(10) for mark in marks)]
            marks.append(
                beside(
                    maths(component, BODY),
                    middle,
                    self.axes.box,
                    distance=28,
                    prefer=outward,
                    points=outline,
                    boxes=taken,
                )
            )
        return marks

    def _draw_contour(self) -> Iterator[Mark]:
        yield Lines([self.axes.pixels(line) for line in self.level], Role.LOSS, 3.5, tag="start-contour")
        if self.right_angle:
            sideways = self.uphill[::-1] * (1, -1)
            corner = self.axes.pixels(self.start) + 30 * np.array([self.uphill, self.uphill + sideways, sideways])
            yield Lines([corner], Role.INK, 2.5, opacity=1 - phase(self.flipped(), 0, 0.3))

    def _draw_arrows(self) -> Iterator[Mark]:
        start, _, end = self._corners()
        angles = np.arctan2(*self.uphill[::-1]) + np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
        if self.chosen() < 1:
            yield from self._candidates(start, angles)
        if self.chosen():
            full = self.axes.pixels(self.start + self.gradient) - start
            length = RING + (self.length - RING) * self.chosen()
            length += (min(float(np.linalg.norm(full)), LONGEST) - length) * self.stretched()
            angle = angles[0] + np.pi * self.flipped()
            arrow, step = length * np.array([np.cos(angle), np.sin(angle)]), end - start
            step *= min(1.0, LONGEST / (float(np.abs(step).max()) or 1.0))
            tip = start + arrow + self.scaled() * (step - arrow)
            yield Arrows(np.array([start, tip]), Role.INK, 5.5, opacity=self.chosen(), tag="gradient")

    def _candidates(self, start: Array, angles: Array) -> Iterator[Mark]:
        """Those that lead up are in the loss's colour and marked +."""
        box, window = self.axes.box, self.axes.window
        for index, angle in enumerate(angles):
            way, grown = (
                np.array([np.cos(angle), np.sin(angle)]),
                phase(self.fanned() * (DIRECTIONS + 3) - index, 0, 4),
            )
            rises = (way * window.size / (box.width, -box.height)) @ self.true_gradient > 0
            role, opacity = Role.LOSS if rises else Role.INK, (1 - self.chosen()) * (grown > 0)
            yield Arrows(np.array([start, start + RING * grown * way]), role, 4, opacity=opacity, tag="candidate")
            sign = start + (RING + 22) * way + 10 * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])
            yield Lines(sign[: 1 + rises], role, 4, opacity=opacity * grown**4)

    def _draw_parts(self) -> Iterator[Mark]:
        if split := self.parted():
            start, corner, end = self._corners()
            tail = start + self.joined() * (corner - start)
            for ends, role in zip(((start, corner - start), (tail, end - corner)), PARAMETER_ROLES, strict=True):
                yield Arrows(np.array([ends[0], ends[0] + split * ends[1]]), role, 5.5, tag="component")
