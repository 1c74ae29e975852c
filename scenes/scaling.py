"""The raw valley turns into a round bowl as x is standardised."""

from collections.abc import Iterator

import numpy as np

from gdcore import Window
from gdcore.landscape.field import Field
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause
from gdmanim.engine.layout import BODY
from gdmanim.engine.marks import Mark, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import shortened
from gdmanim.parts.contour_map import ContourMap, Contours, band_marks
from gdmanim.parts.map_path import MapPath, landmark_marks
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.plans.scaling import SIDES, ScalingPlan


class Scaling(LectureScene[ScalingPlan]):
    def construct(self) -> None:
        plan, morphed = self.plan, Dial()
        rooms = self.layout.body.columns(1, 1, gap=70)
        charts, runs = [], []
        for side, room, landscape, trajectory in zip(SIDES, rooms, plan.landscapes, plan.trajectories, strict=True):
            chart = ContourMap(room.inset(top=64), landscape, self.axis_titles, self.look.theme)
            axes, playhead = chart.axes, Playhead(trajectory)
            path = MapPath(axes, Route.of(trajectory, axes.window), playhead, np.arange(trajectory.steps + 1))
            heading = label(
                shortened(self.labels[side], BODY + 2, room.width, bold=True), room.at(0, 0) + np.array([0, 8]), 0, 0
            )
            count = label(
                shortened(self.labels[f"{side}_steps"], BODY + 8, axes.box.width - 60, bold=True),
                axes.box.at(0.5, 1) - np.array([0, 44]),
                plate=True,
            )
            verdict = fixed(count).hidden()
            chart.add(fixed(heading), landmark_marks(axes, trajectory), path, verdict)
            slow = min(3, trajectory.steps)
            runs.append(
                in_turn(
                    playhead.one_by_one(range(1, slow + 1), 0.5),
                    playhead.fast_forward(axes.window, 4.0, slow),
                    verdict.appear(),
                )
            )
            charts.append(chart)
        raw, scaled = charts
        morph = Part(lambda: self._between(raw, scaled, morphed())).hidden()
        self.add(raw, morph, scaled.hidden())

        self.beat("valley", pause(1.0))
        self.beat("standardise", morph.appear(0.2), morphed.to(1, 3.6), scaled.appear(0.7), morph.vanish(0.1))
        self.beat("raw", runs[0])
        self.beat("scaled", runs[1], pause(1.0))

    def _between(self, raw: ContourMap, scaled: ContourMap, share: float) -> Iterator[Mark]:
        """A copy of the raw map that slides across while its heights blend into the other's."""
        slid, blended = np.clip([share / 0.3, (share - 0.25) / 0.75], 0, 1).tolist()
        box = Box(*(np.array(raw.axes.box) + slid * np.subtract(scaled.axes.box, raw.axes.box)).tolist())
        heights, levels = [], []
        for chart in (raw, scaled):
            field = chart.whole.field
            low, high = field.span
            heights.append((field.losses - low) / (high - low))
            known = (chart.whole.levels - low) / (high - low)
            levels.append(np.interp(np.linspace(0, 1, len(scaled.whole.levels)), np.linspace(0, 1, len(known)), known))
        mixed = Field(Window.of((0, 1), (0, 1)), heights[0] + blended**2 * (heights[1] - heights[0]))
        contours = Contours(
            mixed, mixed.span[0] + levels[0] + blended**2 * (levels[1] - levels[0]), scaled.whole.shades
        )
        return band_marks(contours, lambda points: box.at(0, 1) + points * (box.width, -box.height), self.look.theme)
