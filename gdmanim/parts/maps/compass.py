"""What a gradient is, drawn at the start of a path: the slope every way, the steepest, and its flip into a step."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Ink, Label, Lines, Mark, Shapes, circle
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import text
from gdmanim.parts.axes import Axes
from gdmanim.parts.placing import along, beside, leader
from gdplan.geometry.maps.compass import Compass
from gdplan.language.phrases import Phrase
from gdplan.look import Role

SPOKES = 24
LONGEST = 2500.0  # pixels: well off the map
ON_SCREEN = np.array([1, -1])


class CompassRose(Part):
    """In `window`, whose axes share one scale. An arrow's length is how steep the ground is that way.

    The gradient is named and flipped in `closer`, which may be the same window.
    """

    def __init__(
        self,
        axes: Axes,
        window: Window,
        closer: Window,
        run: Trajectory,
        compass: Compass,
        labels: Mapping[str, Phrase],
    ) -> None:
        super().__init__()
        self.axes, self.box, self.compass, self.first_step = axes, axes.box, compass, run.params[:2]
        self.centre = axes.pixels(run.params[0], window)
        self.radius = (0.38 if np.allclose(self.centre, axes.box.centre) else 0.29) * axes.box.height
        self.closer = closer
        self.ways, self.downhill = compass.ways * ON_SCREEN, compass.downhill * ON_SCREEN
        self.uphill = _unit(run.gradients[0] * ON_SCREEN)  # of a batch, only an estimate
        self.full_length = min(np.hypot(*run.gradients[0]) * axes.box.height / closer.size[1], LONGEST)
        self.step = axes.pixels(run.at(1), closer) - axes.pixels(run.params[0], closer)
        self.step *= min(1.0, LONGEST / (float(np.abs(self.step).max()) or 1.0))
        self.offered, self.fanned, self.chosen, self.flipped, self.stretched, self.scaled = (Dial() for _ in range(6))

        self.taken = _landmarks(axes, window, run)
        self._busy = along([self._lobe(1), self._lobe(-1), self._ray(self.downhill), self._ray(-self.downhill)])
        if compass.miss is not None:  # no name may cut the line to the minimum
            aim = _unit(axes.pixels(run.objective.optimum.params, window) - self.centre)
            self._busy = np.vstack([self._busy, along([self._ray(aim, 3)])])
        answers = [
            self._name(labels[f"steepness{index}"], way, share=max(compass.steepness[index], 0.5))
            for index, way in enumerate(self.ways)
        ]
        tips = self.centre + self.radius * compass.steepness[:, None] * self.ways
        self.answers = fixed(
            *map(leader, answers, tips), *answers, self._name(labels["uphill"], -self.downhill, Role.LOSS)
        ).hidden()
        self.bearing = fixed(*self._bearing(axes, window, run, labels["bearing"]), clip=self.box).hidden()
        self.taken = _landmarks(axes, window, run)  # the answers have gone when the rest show
        self._busy = np.vstack([self._busy, along(self._ray(way) for way in (*self.ways, self.uphill))])
        self.letters = fixed(*(self._name(labels[f"way{index}"], way) for index, way in enumerate(self.ways))).hidden()
        self.title = self._arrow_name(labels["gradient"], self.radius * self.uphill, run, Role.LOSS)
        reach = min(1.0, 1.5 * self.radius / (float(np.linalg.norm(self.step)) or 1.0))
        on_map = closer.holds(run.at(1))
        self.step_name = self._arrow_name(labels["first_step"], self.step * (1 if on_map else reach), run, Role.INK)
        self.add(self.bearing, Part(self._draw_fan, clip=self.box), Part(self._draw_gradient, clip=self.box))
        self.add(self.letters, self.answers, self.title, self.step_name)

    def _ray(self, way: Array, share: float = 1.0) -> Array:
        return np.array([self.centre, self.centre + share * self.radius * way])

    def _lobe(self, side: int) -> Array:
        """The arrows' tips lie on two circles."""
        return circle(self.centre + side * self.downhill * self.radius / 2, self.radius / 2)

    def _name(self, phrase: Phrase, way: Array, ink: Ink = Role.INK, share: float = 1.0) -> Label:
        words, tip = text(phrase, BODY), self._ray(way, share)[1]
        mark = beside(words, tip, self.box, distance=22, prefer=way, points=self._busy, boxes=self.taken, ink=ink)
        self.taken.append(mark.box.padded(2))
        return mark

    def _arrow_name(self, phrase: Phrase, arrow: Array, run: Trajectory, ink: Ink) -> Part:
        tail, taken = self.axes.pixels(run.params[0], self.closer), _landmarks(self.axes, self.closer, run)
        shaft = along([np.array([tail, tail + arrow])])
        words = text(phrase, BODY + 4)
        return fixed(beside(words, tail + arrow, self.box, prefer=arrow, points=shaft, boxes=taken, ink=ink)).hidden()

    def _bearing(self, axes: Axes, window: Window, run: Trajectory, name: Phrase) -> Iterator[Mark]:
        """The straight way to the minimum, named where that is out of view."""
        if self.compass.miss is not None:
            start, best = run.params[0], run.objective.optimum.params
            ends = axes.pixels([start, start + window.share_inside(start, best) * (best - start)], window)
            yield Lines([ends], Role.INK, 2.5, dash=(3, 11), opacity=0.8, tag="bearing")
            if not window.holds(best):
                mark = beside(text(name, SMALL), ends[1], self.box, points=along([ends]), boxes=self.taken)
                self.taken.append(mark.box.padded(10))
                yield mark

    def _draw_fan(self) -> Iterator[Mark]:
        fanned, left = self.fanned(), 1 - self.chosen()
        if not left:
            return
        first = np.arctan2(*self.downhill[::-1])
        for side, ink in ((1, Role.INK), (-1, Role.LOSS)):
            yield Shapes([self._lobe(side)], ink, opacity=0.13 * left * phase(fanned, 0.7, 1))
        for index in range(SPOKES):
            turn = 2 * np.pi * index / SPOKES
            way, slope = np.array([np.cos(first + turn), np.sin(first + turn)]), np.cos(turn)
            grown = phase(fanned * (SPOKES + 4) - index, 0, 4)
            if grown and abs(slope) > 0.1:
                ink, opacity = (Role.INK, 0.45) if slope > 0 else (Role.LOSS, 0.9)
                yield Arrows(self._ray(way, grown * abs(slope)), ink, 3, halo=0, opacity=opacity * left, tag="slope")
        for way, steepness in zip(self.ways, self.compass.steepness, strict=True):
            judged = phase(fanned, 0.3, 0.9)
            share = self.offered() * (1 + judged * (steepness - 1))
            arrow = Arrows(self._ray(way, share), Role.INK, 6, opacity=left * min(1, 9 * share), tag="candidate")
            yield replace(arrow, width=6 + judged * (3 if steepness > 1 - 1e-9 else -1.5))

    def _draw_gradient(self) -> Iterator[Mark]:
        if chosen := self.chosen():
            length = self.radius + (self.full_length - self.radius) * self.stretched()
            angle = np.arctan2(*self.uphill[::-1]) + np.pi * self.flipped()
            arrow = length * np.array([np.cos(angle), np.sin(angle)])
            tail = self.axes.pixels(self.first_step[0])
            ends = np.array([tail, tail + arrow + self.scaled() * (self.step - arrow)])
            if self.scaled() == 1 and not np.allclose(self.axes.window.size, self.closer.size):
                ends = self.axes.pixels(self.first_step)  # it is the step now, and goes along with a zoom
            turned = phase(self.flipped(), 0.3, 0.7)
            yield Arrows(ends, Role.LOSS, 8, opacity=chosen * (turned < 1), tag="gradient")
            yield Arrows(ends, Role.INK, 8, opacity=turned, tag="step")


def _landmarks(axes: Axes, window: Window, run: Trajectory) -> list[Box]:
    return [Box.centred(each, 44, 44) for each in axes.pixels([run.params[0], *run.objective.lowest_points], window)]


def _unit(vector: Array) -> Array:
    return vector / (np.hypot(*vector) or 1.0)
