"""Several optimisers from one start, on the map or on the surface."""

import numpy as np

from gdcore.optimisers import OPTIMISERS
from gdmanim import ContourMap, LossHistory, LossSurface, View
from gdmanim.engine.dial import Dial, pause
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.parts.maps.runners import ARROWED_STEPS, MapRunners, roster
from gdmanim.parts.panel import Inset
from gdmanim.parts.placing import PassingNames
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.writing.readouts import readouts
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.pacing import Sweep
from gdplan.geometry.relief import Relief
from gdplan.language.numerals import to_decimals
from gdplan.look import Role
from gdplan.plans.race import FINISH, RacePlan

ROW = 44


class Race(LectureScene[RacePlan]):
    def construct(self) -> None:
        plan, panel, clock = self.plan, self.layout.panel, Dial()
        self.inks = self.look.theme.series[: len(plan.trials)]
        self.playheads = [Playhead(trial.trajectory, clock) for trial in plan.trials]
        self.names = [trial.name for trial in plan.trials]
        course = self._on_surface(plan.course) if isinstance(plan.course, Relief) else self._on_map(plan.course)
        longest = max(self.playheads, key=lambda each: each.trajectory.steps)
        if plan.formula:
            self.add(formula := Inset(panel, plan.formula, lambda: longest.params))
            panel = panel._replace(top=formula.room.bottom + 10)
        table = panel._replace(bottom=panel.top + ROW * (len(plan.trials) + 1))
        *rows, last = table.rows(*[1] * (len(plan.trials) + 1))
        count = readouts(last, [(self.labels["step"], Role.INK, lambda: to_decimals(longest.step, 0))])
        history_room = panel._replace(top=table.bottom + 40)
        history = LossHistory(self.playheads, color=self.inks[0], names=(), **self.inside(history_room))
        if plan.winner is not None:
            history.attach(LossPlot.mark_finish, FINISH, self.labels["finish"])
        self.add(course, roster(rows, self.names, [trial.rate for trial in plan.trials], self.inks), count, history)

        steps = longest.trajectory.steps
        slow = min(ARROWED_STEPS, steps)
        sweep = Sweep.of([each.trajectory for each in self.playheads], self.window, slow, steps)
        self.beat("start", pause(0.5))
        # The slow steps are shared among the sentences about the optimisers.
        about = [name for name in plan.frame.beats if name in OPTIMISERS]
        stops = np.linspace(0, slow, len(about) + 2).round().astype(int).tolist()
        for name, first, last in zip(["opening", *about], stops, stops[1:], strict=False):
            self.beat(name, *(move for step in range(first, last) for move in (clock.to(step + 1, 0.9), pause(0.3))))
        self.beat("descent", clock.along(sweep.step_at, sweep.seconds(10)))
        self.beat("result", pause(1.5))

    def _on_map(self, landscape: Landscape) -> View:
        chart = ContourMap(landscape, **self.inside(self.layout.stage))
        chart.attach(MapRunners, self.playheads, self.names, self.plan.winner)
        self.window = chart.content.axes.window
        return chart

    def _on_surface(self, relief: Relief) -> View:
        self.window, room = relief.terrain.window, self.layout.stage
        surface = LossSurface(self.playheads[0].trajectory, ball=False, relief=relief, **self.inside(room))
        paths = [surface.add_runner(*each) for each in zip(self.playheads, self.inks, strict=True)]
        ways = [
            (each.route.steps[each.route.inside], each.stage.pixels(each.places)[each.route.inside]) for each in paths
        ]
        surface.attach(
            lambda stage: PassingNames(self.names, self.playheads, ways, self.inks, room, stage.label_boxes())
        )
        return surface
