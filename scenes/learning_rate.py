"""Several learning rates from one start, side by side."""

import numpy as np

from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, pause, together
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import shortened, text
from gdmanim.parts.contour_map import ContourMap
from gdmanim.parts.flow import fitted_flow, placed
from gdmanim.parts.loss_plot import LossPlot
from gdmanim.parts.map_path import MapPath, landmark_marks
from gdmanim.parts.playhead import Playhead
from gdplan.geometry.route import Route
from gdplan.look import Colour, Role
from gdplan.plans.learning_rate import LearningRatePlan, Trial


class LearningRates(LectureScene[LearningRatePlan]):
    def construct(self) -> None:
        plan, stage = self.plan, self.layout.stage
        trials, inks = plan.trials, self.look.theme.series
        playheads = [Playhead(trial.trajectory) for trial in trials]
        key = label(shortened(self.labels["axes"], SMALL, stage.width), stage.at(0.5, 1), 0.5, 1.2, Role.MUTED)
        rows = stage.inset(top=8, bottom=48).rows(*[1] * (1 + (len(trials) > 2)), gap=26)
        rooms = [room for row in rows for room in row.columns(*[1] * min(len(trials), 2), gap=36)]
        maps = [self._map(*each) for each in zip(rooms, trials, playheads, inks, strict=False)]

        plot_room = self.layout.panel.inset(top=10, bottom=200 if plan.limit else 0)
        plot = LossPlot(plot_room, playheads, self.labels, inks=inks)
        tags = plot.name_curves([trial.rate for trial in trials])
        limit_room = self.layout.panel._replace(top=plot_room.bottom)
        pieces = (plan.limit, self.labels["curvature"]) if plan.limit else ()
        limit = fixed(
            *(
                placed(fitted_flow(pieces, limit_room.width, limit_room.height - 24, 52, 99), limit_room, 0, 1)
                if pieces
                else ()
            )
        ).hidden()
        self.add(*(chart for chart, _ in maps), fixed(key), plot, limit)
        for curve in plot.curves:
            curve.hidden()

        self.beat("start", pause(0.5))
        for index, ((chart, verdict), playhead) in enumerate(zip(maps, playheads, strict=True)):
            window, slow = chart.axes.windows[0], min(2, playhead.trajectory.steps)
            steps = in_turn(playhead.one_by_one(range(1, slow + 1), 0.4), playhead.fast_forward(window, 2.6, slow))
            self.beat(
                f"run{index + 1}",
                plot.curves[index].appear(0.2),
                steps,
                together(verdict.appear(), tags[index].appear()),
            )
        self.beat("limit", limit.appear(0.8))

    def _map(self, room: Box, trial: Trial, playhead: Playhead, ink: Colour) -> tuple[ContourMap, Part]:
        """The map under its rate, and the verdict that follows the run."""
        chart = ContourMap(room, self.plan.landscape, ((), trial.rate), self.look.theme)
        axes, trajectory = chart.axes, trial.trajectory
        path = MapPath(axes, Route.of(trajectory, axes.window), playhead, np.arange(trajectory.steps + 1), ink, 0.7)
        left = room.left + text(trial.rate, SMALL).width + 22
        verdict = fixed(
            label(shortened(trial.name, SMALL, room.right + 22 - left), (left, room.top), 0, 0, ink)
        ).hidden()
        chart.add(landmark_marks(axes, trajectory), path, verdict)
        return chart, verdict
