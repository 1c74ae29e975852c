"""What a gradient is, and the path that it leads along, on the contour map."""

from itertools import groupby

from manim import Animation

from gdmanim import ContourMap
from gdmanim.engine.dial import in_turn, linear, pause, together
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.parts.maps.compass import CompassRose
from gdmanim.parts.maps.guided_descent import GuidedDescent
from gdmanim.parts.playhead import Playhead
from gdmanim.readout import DescentNumbers
from gdplan.plans.contour import ContourPlan

UNNAMED = ("ask_steepest", "directions", "components")  # beats whose working needs the room of the contours' names


class ContourPath(LectureScene[ContourPlan]):
    def construct(self) -> None:
        plan, playhead = self.plan, Playhead(self.plan.descent.trajectory)
        close_ups = [view for view, _ in groupby(map(plan.close_ups.get, plan.frame.beats))]
        rests = [step for stops in plan.stops.values() for step in stops]
        contours = ContourMap(plan.landscape, close_ups=close_ups, follows=playhead, rests=rests, **self.inside())
        numbers = DescentNumbers(self.labels, plan.descent, playhead)
        self.arrange(contours, numbers=[numbers.step.hidden(), numbers.loss.hidden()])
        self.descent = descent = contours.attach(GuidedDescent, plan, playhead)
        self.chart, landmarks, parts = contours.content, descent.landmarks, descent.parts

        def arrive() -> Animation:
            return together(
                *(each.appear() for each in (descent.points_of_note, descent.ball, landmarks, numbers.loss))
            )

        self.beat("map", self.chart.names.hidden().appear(0.8))
        self.beat("marks", arrive(), descent.start_values.appear())
        if descent.rose:
            self._gradient(descent.rose)
        self.beat(
            "components",
            self._look("components"),
            *(together(parts.drawn.to(index, 0.6), name.appear(0.6)) for index, name in enumerate(parts.names, 1)),
            together(playhead.to(1, 0.8), numbers.step.appear()),
        )
        self.beat("memory", self._look("memory"), descent.memory.play())
        paces = (1.2 if descent.leaves else 0.7, 0.8), (0.45, 0.88)
        for beat, contour, pace in zip(("arrows", "zoom"), descent.contours, paces, strict=True):
            self.beat(
                beat,
                self._look(beat),
                together(numbers.step.appear(0.3), *([contour.appear(0.3)] if plan.square else [])),
                playhead.one_by_one(plan.stops[beat], *pace),
            )
        rest = playhead.fast_forward(self.chart.axes.windows[0], 2.5 if descent.leaves else 3.0)
        self.beat("descent", together(self._look("descent"), numbers.step.appear()), rest)
        self.beat(
            "result", self._look("result"), together(arrive(), landmarks.way_out.appear(), descent.end_values.appear())
        )

    def _gradient(self, rose: CompassRose) -> None:
        contour = self.descent.first_contour

        def offer(beat: str) -> Animation:
            if rose.offered.value:
                return rose.letters.vanish(0.3)
            look = together(self.chart.names.vanish(0.25), self._look(beat))
            return in_turn(look, together(rose.offered.to(1, 0.6), rose.bearing.appear(0.6)))

        self.beat("scales", self._look("scales"))
        self.beat("ask_steepest", offer("ask_steepest"), rose.letters.appear(0.3))
        self.beat("directions", offer("directions"), rose.fanned.to(1, 1.8, linear), rose.answers.appear())
        self.beat(
            "gradient",
            together(rose.answers.vanish(), rose.bearing.vanish(), rose.chosen.to(1, 0.8)),
            *self.chart.glide_to(self.plan.close_ups.get("gradient")),
            together(rose.title.appear(), contour.appear(0.7)),
        )
        self.beat(
            "flip",
            together(rose.title.vanish(0.3), contour.vanish(0.5), rose.flipped.to(1, 0.9)),
            rose.stretched.to(1, 0.6),
            pause(0.2),
            rose.scaled.to(1, 1.0),
            rose.step_name.appear(0.4),
        )

    def _look(self, beat: str) -> Animation:
        """Clears the working away, and goes to the beat's view. The first step's arrow stays until it is taken."""
        descent, view = self.descent, self.plan.close_ups.get(beat)
        working: list[Part] = [descent.start_values, *descent.contours]
        if descent.rose and descent.rose.chosen.value:
            working.append(descent.rose.step_name if beat == "components" else descent.rose)
        working += [each for each in (descent.parts, descent.memory) if each.drawn.value]
        named, glide = view is None and beat in ("arrows", "descent", "result"), self.chart.glide_to(view)
        working += [descent.landmarks] if glide or not named else []
        leaving = [part.vanish(0.25) for part in working if part.shown.value]
        coming = [*([descent.landmarks] if named else []), *([] if beat in UNNAMED else [self.chart.names])]
        arriving = [part.appear(0.3) for part in coming if not part.shown.value]
        return in_turn(together(*leaving), *glide, together(*arriving))
