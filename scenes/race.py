"""Several optimisers on one ground: on the map, on the surface or, with one parameter, on the loss curve."""

from collections.abc import Sequence
from functools import partial

from manim import Animation

from gdcore import Window
from gdmanim import ContourMap, LossCurve, LossHistory, LossSurface, View
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.curves.loss_plot import LossPlot
from gdmanim.parts.maps.runners import CurveRunners, MapRunners
from gdmanim.parts.placing import PassingNames
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.race.entrant import Entrant
from gdmanim.parts.race.standings import Standings
from gdmanim.parts.race.work_plot import WorkPlot
from gdmanim.readout import Readout, counter
from gdmanim.surface.path import SurfacePath
from gdmanim.surface.stage import Stage3D
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.pacing import FastForward
from gdplan.geometry.surface.relief import Relief
from gdplan.plans.race import RacePlan
from gdplan.trials.race_result import rows_seen

DIMMED, RACE_SECONDS = 0.42, 7.5


class Race(LectureScene[RacePlan]):
    def construct(self) -> None:
        plan = self.plan
        self.inks = self.look.theme.series[: len(plan.trials)]
        self.playheads = playheads = [Playhead(trial.trajectory) for trial in plan.trials]
        self.names = [trial.name for trial in plan.trials]
        course, lanes = self._course(plan.course)
        history: View = (
            View(partial(WorkPlot, playheads, plan.work, self.labels), theme=self.look.theme)
            if plan.work
            else LossHistory(playheads, color=self.inks[0], names=(), **self.inside())
        )
        if plan.result.finished:
            first = playheads[0].trajectory
            share = plan.finish / (first.losses[0] - first.objective.optimum.loss or 1.0)
            history.attach(LossPlot.mark_finish, share, self.labels["finish"])
        steps, count = max(each.trajectory.steps for each in playheads), self._count()
        entrants = [Entrant(trial, ink) for trial, ink in zip(plan.trials, self.inks, strict=True)]
        # A key is needed only where the picture and the solos do not tell the runners apart.
        is_keyed = isinstance(plan.course, Window) or len(plan.solos) < len(entrants)
        key = entrants if is_keyed else []
        numbers = [count.hidden(), *key]

        def spotlight(chosen: Sequence[int]) -> Animation:
            return together(
                *(
                    dial.to(1 if index in chosen else DIMMED, 0.4)
                    for index, (lane, entrant) in enumerate(zip(lanes, entrants, strict=True))
                    for dial in (lane.shown, entrant.lit, history.content.curves[index].shown)
                )
            )

        self.arrange(course, numbers=numbers)
        self.beat("start", pause(0.5))
        self.beat("opening", together(*(each.to(1, 1.2) for each in playheads)))
        pace = min(0.7, 2.6 / plan.solo_steps)
        for beat, chosen in plan.solos.items():
            solos = (playheads[index].one_by_one(range(2, plan.solo_steps + 1), pace, 0.95) for index in chosen)
            if not is_keyed:
                self.arrange(course, numbers=[entrants[index] for index in chosen])
            self.beat(beat, spotlight(chosen), together(*solos))
        beside_history = partial(self.arrange, course, right=history, share=0.62)
        line_up = together(spotlight(range(len(lanes))), count.appear())
        if self.has("ask_winner"):  # paths that have not yet parted have no names
            beside_history(numbers=numbers if is_keyed else entrants)
            self.beat("ask_winner", line_up)
            line_up = in_turn()
        beside_history(numbers=numbers)
        if plan.work:
            back = together(*(each.to(0, 0.6) for each in playheads))
            race = together(*(each.along(plan.work.pace(each.trajectory), RACE_SECONDS - 0.6) for each in playheads))
            self.beat("descent", back, line_up, race)
        else:
            self.beat("descent", line_up, self._run(plan.solo_steps, steps))
        if self.has("early"):
            self.beat("early", history.attach(WorkPlot.mark_largest_batch).appear())
        for optimiser, chosen in plan.solos.items():
            self.beat(f"why_{optimiser}", spotlight(chosen))
        everyone = spotlight(range(len(lanes)))
        if plan.result.finished and sum(each.spent is not None for each in plan.trials) > 1:
            standings = View(partial(Standings, plan.trials, self.labels["standings"]), theme=self.look.theme)
            self.arrange(course, right=standings, width=self.stage.rooms[history].width)
            self.beat("result", together(everyone, standings.content.grown.to(1, 2.0, linear)))
        else:
            beside_history(numbers=[count, *entrants])
            self.beat("result", together(everyone, *(each.ended.to(1, 0.6) for each in entrants)))
        if plan.held_back is not None:
            self.beat("retuned", spotlight([plan.held_back]))

    def _count(self) -> Readout:
        """Of the steps, or the rows seen, of the runner that is furthest on."""
        work = self.plan.work

        def spent() -> float:
            counts = (rows_seen(each.trajectory, each.step) if work else each.step for each in self.playheads)
            return max(counts)

        most = work.last if work else max(each.trajectory.steps for each in self.playheads)
        return counter(self.labels["step"], spent, most)

    def _run(self, first: int, last: int) -> Animation:
        if last <= first:
            return in_turn()
        sweep = FastForward.of([each.trajectory for each in self.playheads], self.window, first, last)
        return together(*(each.along(sweep.step_at, sweep.seconds(RACE_SECONDS)) for each in self.playheads))

    def _course(self, course: Landscape | Relief | Window) -> tuple[View, Sequence[Part]]:
        """The picture, and each runner's part of it."""
        if isinstance(course, Relief):
            return self._on_surface(course)
        if isinstance(course, Window):
            self.window = Window.of(course.span(0))
            still = Playhead(self.playheads[0].trajectory)
            curve = LossCurve(still, windows=[course], tangent=False, **self.inside())
            curve.content.point.hidden()
            return curve, curve.attach(lambda plot: CurveRunners(plot.axes, self.playheads, self.inks)).children
        chart = ContourMap(course, **self.inside())
        self.window = chart.content.axes.window
        runners = partial(MapRunners, winner=self.plan.result.leader, name_levels=False, named_by=self.plan.solo_steps)
        return chart, chart.attach(runners, self.playheads, self.names).lanes

    def _on_surface(self, relief: Relief) -> tuple[View, Sequence[Part]]:
        self.window = relief.terrain.window
        surface = LossSurface(self.playheads[0].trajectory, ball=False, relief=relief, **self.inside())
        lanes = [surface.add_runner(*each) for each in zip(self.playheads, self.inks, strict=True)]

        def names(stage: Stage3D) -> Part:
            paths = [each for each in stage.attached if isinstance(each, SurfacePath)]
            ways = [
                (each.route.steps[each.route.inside], stage.pixels(each.places)[each.route.inside]) for each in paths
            ]
            return PassingNames(
                self.names,
                self.playheads,
                ways,
                self.inks,
                stage.room,
                stage.label_boxes(),
                named_by=self.plan.solo_steps,
            )

        surface.attach(names)
        return surface, lanes
