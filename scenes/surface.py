"""The ball going down the loss surface."""

from collections.abc import Iterator

import numpy as np

from gdcore import Outcome
from gdcore.arrays import Array
from gdmanim.engine.dial import Dial, in_turn, pause, together
from gdmanim.engine.marks import Dots, Lines, Mark, circle
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.map_path import minimum_marks
from gdmanim.parts.panel import Panel
from gdmanim.parts.playhead import Playhead
from gdmanim.parts.stage3d import Stage3D
from gdmanim.parts.surface_path import SurfacePath
from gdplan.geometry.route import Route
from gdplan.look import Role
from gdplan.plans.surface import SurfacePlan

SLOW_STEPS = 4
GLASS = 0.42  # the surface's opacity while the floor under it is the point


class SurfaceDescent(LectureScene[SurfacePlan]):
    def construct(self) -> None:
        plan, trajectory = self.plan, self.plan.descent.trajectory
        objective, terrain = trajectory.objective, plan.relief.terrain
        playhead, toured = Playhead(trajectory), Dial()
        stage = Stage3D(self.layout.stage, plan.relief, self.labels, self.look.theme)
        route = Route.of(trajectory, terrain.window, terrain.ceiling)
        path = SurfacePath(stage, route, playhead, self.labels["leaves"])
        best = stage.on_surface(objective.optimum.params, objective.optimum.loss)

        def shown_params() -> Array:
            if toured() == len(plan.tour) - 1:
                return playhead.params
            return np.array([np.interp(toured(), range(len(plan.tour)), column) for column in plan.tour.T])

        def draw_probe() -> Iterator[Mark]:
            params = shown_params()
            loss = min(float(objective.value(params)), terrain.ceiling)
            centre = stage.lens(stage.on_surface(params, loss) * (1, 1, stage.risen()))
            yield Lines([circle(centre, 17)], Role.INK, 5, halo=2.5)
            yield Dots(centre, 7, Role.INK, Role.BACKGROUND)

        probe = Part(draw_probe).hidden()
        lowest = objective.lowest_points[terrain.window.holds(objective.lowest_points)]
        minimum = Part(lambda: minimum_marks(stage.lens(stage.on_surface(lowest, objective.optimum.loss)))).hidden()

        def draw_name() -> Iterator[Mark]:
            plumb = np.vstack([path.places[route.inside], best * (1, 1, 0)])
            yield stage.name_point(self.labels["minimum"], stage.lens(best), stage.lens(plumb))

        name = Part(draw_name if len(lowest) and terrain.window.holds(objective.optimum.params) else None).hidden()
        panel = Panel(self.layout.panel, plan.descent, plan.subject, self.labels, playhead, shown_params)
        for part in (panel.inset.fit, panel.numbers, panel.rule, panel.history):
            part.hidden()
        self.add(stage, minimum, path, probe, name, panel)

        self.beat("floor", pause(0.8), together(probe.appear(), panel.inset.fit.appear()))
        self.beat(
            "rise",
            together(stage.surface.appear(), stage.map.appear()),
            together(
                stage.risen.to(1, 2.6), stage.overhead.to(0, 2.2), in_turn(pause(1.8), stage.loss_axis.appear(0.8))
            ),
        )
        self.beat(
            "lines",
            panel.inset.errors.appear(0.4),
            together(in_turn(toured.to(1, 1.6), pause(0.5), toured.to(2, 1.6)), stage.turn.to(-0.5, 3.7)),
        )
        self.beat(
            "start",
            together(path.ball.appear(0.3), path.landed.to(1, 0.8, lambda share: share**2)),
            together(probe.vanish(0.2), path.floor.appear(), panel.numbers.appear(), panel.history.appear()),
        )
        self.beat("rule", panel.rule.appear(), pause(0.8), stage.surface.shown.to(GLASS, 0.7), path.aimed.to(1, 0.9))
        slow = min(SLOW_STEPS, trajectory.steps, int(np.ceil(route.steps[-1])))
        steps = in_turn(
            playhead.one_by_one(range(1, slow + 1), 1.3 if route.leaves else 0.95),
            playhead.fast_forward(terrain.window, 2.5 if route.leaves else 5.5, slow),
        )
        self.beat(
            "descent",
            together(
                steps, stage.turn.to(1, steps.run_time), in_turn(pause(0.3 * steps.run_time), stage.surface.appear(1.0))
            ),
        )
        ending = [minimum.appear()]
        if plan.descent.outcome != Outcome.DIVERGED and route.inside[-1] and not route.leaves and len(lowest):
            stage.aim_at(np.vstack([path.places[-1 - len(route.steps) // 20 :], best]))
            ending += [
                stage.vignette.appear(0.6),
                stage.grid.vanish(),
                stage.floor_axes.vanish(),
                stage.loss_axis.vanish(),
                in_turn(pause(0.2), stage.closeness.to(1, 2.2)),
            ]
        self.beat("result", together(*ending), name.appear())
