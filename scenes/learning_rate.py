"""Several learning rates from one start: each large, then why there is a limit, then all together."""

from manim import Animation

from gdcore import Window
from gdmanim import ContourMap, LossCurve, LossHistory, View
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause, together
from gdmanim.engine.layout import GUTTER
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.staging import rooms_for
from gdmanim.parts.curves import rate_paths
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.parts.curves.steepest_cut import SteepestCutPlot
from gdmanim.parts.maps.path import landmark_marks
from gdmanim.parts.playhead import Playhead, Relay
from gdmanim.parts.writing.blocks import formula_lines, formulas_in, words_at
from gdmanim.readout import Readout, counter
from gdplan.geometry.route import drawn_steps
from gdplan.language.numerals import numeral, scientific
from gdplan.language.phrases import Formula
from gdplan.look import Colour, Role
from gdplan.plans.learning_rate import LearningRatePlan, SteepestCut, Trial

SLOW_STEPS = 3
GHOST = 0.22  # the opacity of the path before


class LearningRates(LectureScene[LearningRatePlan]):
    def construct(self) -> None:
        plan, self.inks = self.plan, self.look.theme.series
        self.playheads = [Playhead(trial.trajectory) for trial in plan.trials]
        # Each relay hands over from one trial to all that follow.
        self.relays = [self.playheads[-1]]
        for playhead in self.playheads[-2::-1]:
            self.relays.insert(0, Relay(playhead, self.relays[0]))
        self.ground = self._ground()
        self.history = LossHistory(self.playheads, color=self.inks[0], names=(), **self.inside())
        self.history.deepens = True
        # Of many parameters, these are about the map, and untrue of the cut through all of them.
        is_slice = plan.trials[0].trajectory.whole.objective.size > 2
        self.notes = self.heading.children[-1] if is_slice else Part()
        self._one_by_one()
        if plan.section:
            self._limit(plan.section)
        if self.has("together"):
            self._together()

    def _ground(self) -> ContourMap | LossCurve:
        plan = self.plan
        if plan.profile:
            return LossCurve(self.relays[0], windows=[plan.profile], tangent=False, **self.inside())
        chart = ContourMap(plan.landscape, **self.inside())
        chart.attach(lambda content: landmark_marks(content.axes, plan.trials[0].trajectory))
        return chart

    def _one_by_one(self) -> None:
        plan, ground, history, now = self.plan, self.ground, self.history, self.relays[0]
        runs = [trial.trajectory for trial in plan.trials]

        def written(loss: float) -> str:
            if abs(loss) <= 2 * abs(runs[0].losses[0]):
                return plan.loss_style(loss)
            return numeral(loss) if abs(loss) < 1e7 else scientific(loss, 2)

        losses = [written(loss) for run in runs for loss in run.losses[drawn_steps(run.steps, 150).astype(int)]]
        numbers = [
            counter(self.labels["step"], lambda: now.step, runs[0].budget),
            Readout(self.labels["total"], lambda: written(now.trajectory.losses[now.step]), Role.LOSS, losses),
        ]
        hero, aside = self._halves(numbers)
        rule = View(lambda room, _: self._rule(room), theme=self.look.theme)
        self.arrange(None, numbers=numbers, rooms={ground: hero, rule: aside})
        self.paths = [ground.attach(rate_paths.path_of, *each) for each in zip(self.playheads, self.inks, strict=False)]
        self.headings = [
            ground.attach(rate_paths.heading, trial.rate, trial.name, ink)
            for trial, ink in zip(plan.trials, self.inks, strict=False)
        ]
        tags = history.attach(LossPlot.name_curves, [trial.rate for trial in plan.trials]).children
        curves = history.content.curves
        for part in (*self.paths[1:], *curves[1:]):
            part.hidden()

        stretch = Dial(0)
        arrow = ground.attach(rate_paths.first_step, runs[0], stretch, self.labels["eta"])
        self.beat("start", pause(0.6), stretch.to(0.25, 0.7), pause(0.3), stretch.to(1, 1.2), stretch.to(0.5, 0.9))
        self.arrange(None, numbers=numbers, rooms={ground: hero, history: aside})
        for index, playhead in enumerate(self.playheads):
            rate, question, verdict = self.headings[index].children
            moves = [self._turn_to(index), together(rate.appear(0.3), curves[index].appear(0.3))]
            if not index:
                moves.insert(0, arrow.vanish(0.2))
            if index == plan.asked and self.has("ask_larger"):
                self.beat("ask_larger", *moves, question.appear())
                moves = [question.vanish(0.2)]
            steps = self._steps(playhead)
            self.beat(f"run{index + 1}", *moves, steps, together(verdict.appear(), tags[index].appear()))

    def _rule(self, room: Box) -> Part:
        pieces = self.plan.rule
        formulas = [piece for piece in pieces if isinstance(piece, Formula)]
        return formula_lines(room, formulas, 64) if len(formulas) == len(pieces) else formulas_in(room, pieces, 52, 99)

    def _halves(self, numbers: list[Readout]) -> list[Box]:
        """Unlike other asides, the history is as tall as the hero."""
        body = rooms_for(self.layout, self.ground, {"numbers": numbers})[self.ground]
        return body.columns(0.66, 0.34, gap=GUTTER)

    def _turn_to(self, index: int) -> Animation:
        if not index:
            return pause(0)
        relay, before = self.relays[index - 1], self.paths[index - 1]
        assert isinstance(relay, Relay)
        older = [path.vanish() for path in self.paths[: index - 1]]
        leaving = together(self.headings[index - 1].vanish(), before.shown.to(GHOST, 0.4), *older)
        return in_turn(leaving, together(relay.handed_over.to(1, 0.01), self.paths[index].appear(0.2)))

    def _steps(self, playhead: Playhead) -> Animation:
        """Slowly at first where a step is long enough to follow, and no longer once the ball has left."""
        run, core = playhead.trajectory, self.plan.landscape.core
        window = Window.centred(core.centre, 1.5 * core.size)
        is_visible = (abs(run.at(1) - run.params[0]) > 0.04 * core.size).any()
        slow = min(SLOW_STEPS, run.steps) if is_visible else 0
        return in_turn(playhead.one_by_one(range(1, slow + 1), 0.5), playhead.fast_forward(window, 2.2, slow))

    def _limit(self, section: SteepestCut) -> None:
        share = Dial(0.12)
        cut = View(lambda room, _: SteepestCutPlot(room, section, self.labels, share), theme=self.look.theme)
        clearing = together(self.headings[-1].vanish(), *(path.vanish(0.6) for path in self.paths))
        if section.line is None:
            opening = together(self.rearrange(cut), self.notes.vanish())
        else:
            line = self.ground.attach(rate_paths.cut_line, section.line, share)
            moving = self.rearrange(cut, left=self.ground, share=0.6)
            opening = in_turn(together(clearing, line.appear(0.6)), moving)
        self.beat("curvature", opening, pause(0.5), share.to(0.8, 2.4), pause(0.8), share.to(section.beyond, 1.2))
        self.beat("limit", share.to(1, 1.0), cut.content.conclusion.appear(0.7))

    def _together(self) -> None:
        trials = self.plan.trials
        stage, aside = self._halves([])
        rows = stage.inset(bottom=48).rows(*[1] * (1 + (len(trials) > 2)), gap=26)
        rooms = [room for row in rows for room in row.columns(1, 1, gap=36)]
        panels = [self._panel(*each) for each in zip(trials, rooms, self.playheads, self.inks, strict=False)]

        def key(room: Box, _: object) -> Part:
            return words_at(self.labels["axes"], room.centre, room.width, ink=Role.MUTED)

        placed = dict(zip(panels, rooms, strict=False))
        self.arrange(None, rooms=placed | {View(key): stage._replace(top=stage.bottom - 44), self.history: aside})
        self.beat("together", self.notes.appear(0.5))

    def _panel(self, trial: Trial, room: Box, playhead: Playhead, ink: Colour) -> View:
        """The whole trial, under its rate and its verdict."""
        plan = self.plan
        panel: View
        if plan.profile:
            panel = LossCurve(
                playhead, windows=[plan.profile], tangent=False, x_label="", y_label=trial.rate, **self.inside(room)
            )
            panel.attach(rate_paths.path_of, playhead, ink)
        else:
            panel = ContourMap(
                playhead,
                landscape=plan.landscape,
                x_label="",
                y_label=trial.rate,
                color=ink,
                name_levels=False,
                arrow_weight=0.7,
                **self.inside(room),
            )
        panel.attach(rate_paths.verdict_after_title, trial.name, ink)
        return panel
