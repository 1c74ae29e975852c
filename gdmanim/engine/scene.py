"""The base of every scene: a Manim Scene that reads a plan and plays it beat by beat."""

import math
from collections.abc import Iterator
from typing import Generic, TypeVar, Unpack, cast

import numpy as np
from manim import Animation, AnimationGroup, Scene

from gdmanim.engine.box import Box
from gdmanim.engine.bridge import WORDS
from gdmanim.engine.dial import Dial, in_turn, pause, together
from gdmanim.engine.layout import CAPTION, SMALL, Layout
from gdmanim.engine.marks import Label, Lines, Mark
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.renderer import FrameSink, LectureRenderer, runs_on_time
from gdmanim.engine.staging import Stage, Support, rooms_for
from gdmanim.engine.typeset import paragraph, use_locale
from gdmanim.engine.view import View, Wording
from gdplan.catalogue import default_plan
from gdplan.look import Role
from gdplan.plan import OPENING, SPEECH_LEAD, SPEECH_TAIL, Frame, Plan
from gdplan.plans.own import OwnPlan
from gdplan.standalone import use_notation

PlanType = TypeVar("PlanType", bound=Plan)

HOLD, LAST_HOLD = 0.7, 1.6  # seconds of stillness that end a beat, and a scene
CAPTION_CHANGE = 0.4
THINKING = 2.8  # seconds, once a question has been read


class LectureScene(Scene, Generic[PlanType]):
    renderer: LectureRenderer

    def __init__(self, plan: PlanType | None = None, sink: FrameSink | None = None) -> None:
        self.plan = plan or cast(PlanType, default_plan([each.__name__ for each in type(self).__mro__]))
        self.look = self.plan.frame.look
        use_locale(self.look.locale)
        if isinstance(self.plan, OwnPlan):
            use_notation(self.plan.descent.trajectory, self.plan.notation)
        self.labels = self.plan.frame.labels
        super().__init__(renderer=LectureRenderer(self.look.theme, sink))
        self.layout = Layout.of(self.plan.frame, self.renderer.camera.frame_box)
        self._beat_names = list(self.plan.frame.beats)
        self._played = [name for name, beat in self.plan.frame.beats.items() if beat.played]
        self._caption = Dial(self._beat_names.index(self._played[0]))
        self.stage = Stage(self)
        self._coming: dict[View, Box] | None = None  # the arrangement that the next beat begins with
        self._moving_in: list[Animation] = []
        self._time_left = Dial()  # of the pause after a question, as a share
        self.seconds = 0.0  # of the beats so far, at a pace of 1
        self._read_at = 0.0  # the time by which the present sentence has been read

    def setup(self) -> None:
        self.heading = Part(None, *map(fixed, self.layout.heading)).set_z_index(WORDS)
        self.add(self.heading)
        if self.look.captions:
            self.add(Part(self._draw_caption).set_z_index(WORDS), Part(self._draw_time_left).set_z_index(WORDS))

    def tear_down(self) -> None:
        self._finish_reading()

    def add_mobjects_from_animations(self, animations: list[Animation]) -> None:
        """Manim would add a group of animations as a new mobject, which lifts its members above all else."""
        singles = list(_singles(animations))
        introduced = {each.mobject for each in singles if each.is_introducer()}
        super().add_mobjects_from_animations([each for each in singles if each.mobject not in introduced])

    def inside(self, room: Box | None = None) -> Wording:
        """The keywords that put a view in this room, by default the body, with the lecture's words and colours."""
        return {"room": room or self.layout.body, "theme": self.look.theme, "labels": self.labels}

    def arrange(self, hero: View | None, **support: Unpack[Support]) -> None:
        """The next beat begins with these views moving to their places, and with all others leaving.

        The first arrangement is how the scene opens.
        """
        if self.stage.rooms:
            self._coming = rooms_for(self.layout, hero, support)
        else:
            self.stage.set(rooms_for(self.layout, hero, support))

    def rearrange(self, hero: View | None, **support: Unpack[Support]) -> Animation:
        """The same as a move, for the middle of a beat that is sure to be played."""
        self._begin_moving_in()
        return self.stage.change(rooms_for(self.layout, hero, support))

    def has(self, beat: str) -> bool:
        return beat in self.plan.frame.beats

    def beat(self, name: str, *moves: Animation) -> None:
        """Shows the beat's sentence, plays the moves in turn, and holds until it has been read or heard.

        Without moves, the hold comes after whatever `play` and `wait` add. Of our own scenes' beats, one that the
        plan leaves out does not happen at all.
        """
        if not self.has(name):
            if moves and isinstance(self.plan, OwnPlan):
                self.play(in_turn(*moves))
            return
        self._finish_reading()
        self._begin_moving_in()
        moves, self._moving_in = (*self._moving_in, *moves), []
        frame, renderer = self.plan.frame, self.renderer
        action = in_turn(*([pause(OPENING)] if moves and name == self._played[0] else []), *moves)
        if renderer.sink:
            renderer.sink.begin_beat(name)
        if not frame.beats[name].played:
            renderer.skip(self, action)
            return
        frames = beat_frames(frame, name, action.run_time, renderer.camera.frame_rate)
        self._read_at = renderer.time + frames / renderer.camera.frame_rate
        seconds = beat_seconds(frame, name, action.run_time)
        self.seconds += seconds
        if frame.beats[name].asks:
            action = together(
                action,
                in_turn(pause(seconds - THINKING - 0.2), self._time_left.along(lambda share: 1 - share, THINKING)),
            )
        elif not moves:
            seconds, frames = CAPTION_CHANGE, math.ceil(CAPTION_CHANGE / self.look.pace * renderer.camera.frame_rate)
        caption = self._caption.to(self._beat_names.index(name), CAPTION_CHANGE)
        renderer.play_frames(
            self, together(action, caption, pause(seconds)), frames, max(action.run_time, CAPTION_CHANGE) / seconds
        )

    def _begin_moving_in(self) -> None:
        if self._coming is not None:
            self._moving_in.append(self.stage.change(self._coming))
            self._coming = None

    def _finish_reading(self) -> None:
        """A sink holds the last picture by itself, but would not keep anything moving."""
        left = self._read_at - self.renderer.time
        if left * self.renderer.camera.frame_rate > 1 and (not self.renderer.sink or runs_on_time(self)):
            self.wait(left)

    def _draw_caption(self) -> Iterator[Mark]:
        nearest = round(self._caption())
        band = self.layout.caption
        phrase = self.plan.frame.beats[self._beat_names[nearest]].sentence
        sentence = paragraph(phrase, (CAPTION, SMALL + 2, SMALL), band.width, 2, centred=True)
        origin = band.centre + np.array([-sentence.width / 2, sentence.size * (0.36 - 0.7 * (sentence.lines - 1))])
        yield Label(sentence, origin, opacity=1 - 2 * abs(self._caption() - nearest), tag="caption")

    def _draw_time_left(self) -> Iterator[Mark]:
        if left := self._time_left():
            middle, half = self.layout.caption.at(0.5, 1) - (0, 14), np.array([240 * left, 0])
            yield Lines(
                [np.array([middle - half, middle + half])], Role.INK, 5, opacity=min(1, 8 * (1 - left)), tag="time-left"
            )


def beat_seconds(frame: Frame, name: str, moving: float = 0.0) -> float:
    """At a pace of 1, for moves that take `moving` seconds."""
    beat, last = frame.beats[name], [name for name, beat in frame.beats.items() if beat.played][-1]
    hold = LAST_HOLD if name == last else HOLD
    seconds = max(moving + hold, beat.reading_seconds + hold - HOLD)
    if beat.speech_seconds:
        seconds = max(seconds, (SPEECH_LEAD + beat.speech_seconds + SPEECH_TAIL) * frame.look.pace)
    return max(seconds, moving + 0.3) + THINKING - HOLD if beat.asks else seconds


def beat_frames(frame: Frame, name: str, moving: float = 0.0, fps: float | None = None) -> int:
    return max(2, math.ceil(beat_seconds(frame, name, moving) / frame.look.pace * (fps or frame.look.fps)))


def _singles(animations: list[Animation]) -> Iterator[Animation]:
    for animation in animations:
        if isinstance(animation, AnimationGroup):
            yield from _singles(animation.animations)
        else:
            yield animation
