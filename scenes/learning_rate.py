"""Several learning rates from one start, side by side."""

from gdmanim import ContourMap, LossHistory
from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.parts.maps.chart import after_title
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.blocks import formulas_in, words_at
from gdplan.look import Colour, Role
from gdplan.plans.learning_rate import LearningRatePlan, Trial


class LearningRates(LectureScene[LearningRatePlan]):
    def construct(self) -> None:
        plan, stage, panel = self.plan, self.layout.stage, self.layout.panel
        trials, inks = plan.trials, self.look.theme.series
        playheads = [Playhead(trial.trajectory) for trial in trials]
        rows = stage.inset(top=8, bottom=48).rows(*[1] * (1 + (len(trials) > 2)), gap=26)
        rooms = [room for row in rows for room in row.columns(*[1] * min(len(trials), 2), gap=36)]
        maps = [self._map(*each) for each in zip(rooms, trials, playheads, inks, strict=False)]
        key = words_at(self.labels["axes"], stage.at(0.5, 1), stage.width, anchor=(0.5, 1.2), ink=Role.MUTED)

        history_room = panel.inset(top=10, bottom=200 if plan.limit else 0)
        history = LossHistory(playheads, color=inks[0], names=(), **self.inside(history_room))
        tags = history.attach(LossPlot.name_curves, [trial.rate for trial in trials]).children
        curves = [curve.hidden() for curve in history.content.curves]
        pieces = (plan.limit, self.labels["curvature"]) if plan.limit else ()
        limit = formulas_in(panel._replace(top=history_room.bottom + 24), pieces, 52, 99, (0, 1)).hidden()
        self.add(*(chart for chart, _ in maps), key, history, limit)

        self.beat("start", pause(0.5))
        for index, ((chart, verdict), playhead) in enumerate(zip(maps, playheads, strict=True)):
            window, slow = chart.content.axes.window, min(2, playhead.trajectory.steps)
            steps = in_turn(playhead.one_by_one(range(1, slow + 1), 0.4), playhead.fast_forward(window, 2.6, slow))
            self.beat(
                f"run{index + 1}", curves[index].appear(0.2), steps, together(verdict.appear(), tags[index].appear())
            )
        self.beat("limit", limit.appear(0.8))

    def _map(self, room: Box, trial: Trial, playhead: Playhead, ink: Colour) -> tuple[ContourMap, Part]:
        """The map under its rate, and the verdict that follows the run."""
        chart = ContourMap(
            playhead,
            landscape=self.plan.landscape,
            x_label="",
            y_label=trial.rate,
            color=ink,
            name_levels=False,
            arrow_weight=0.7,
            **self.inside(room),
        )
        return chart, chart.attach(after_title, trial.name, ink).hidden()
