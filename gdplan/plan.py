"""What every scene is told: its words, its look, and the pieces of the run that it shows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from gdcore import LineFit, descend
from gdcore.arrays import Array
from gdplan.explainers.explainer import Definition
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import about
from gdplan.language.phrases import Formula, Phrase, formula, plain
from gdplan.language.script import Script, standard_texts
from gdplan.look import Look
from gdplan.run import Run

CAPTION_SHARE = 0.128  # of the frame's height, at its foot: where sentences are drawn
CHARACTERS_PER_SECOND = 19.0
OPENING = 0.9  # seconds for which a scene's first picture stands. In a lecture, the scene before turns into it.
SPEECH_LEAD, SPEECH_TAIL = 0.25, 0.45  # seconds of silence around a spoken sentence


@dataclass(frozen=True)
class Beat:
    sentence: Phrase
    played: bool = True  # false where only another beat of the scene was asked for
    speech_seconds: float = 0.0
    asks: bool = False  # a question, which the next beat answers

    @property
    def reading_seconds(self) -> float:
        return 0.9 + len(plain(self.sentence)) / CHARACTERS_PER_SECOND


@dataclass(frozen=True, eq=False)
class Frame:
    """The part of a plan that every scene has."""

    title: Phrase
    notes: tuple[Phrase, ...]
    beats: Mapping[str, Beat]
    labels: Mapping[str, Phrase]
    look: Look


@dataclass(frozen=True, eq=False)
class Plan:
    frame: Frame

    def with_beats(self, beats: Mapping[str, Beat]) -> Self:
        return replace(self, frame=replace(self.frame, beats=beats))


class Planner:
    """Collects one scene's beats and labels from the script."""

    def __init__(self, scene: str, run: Run, script: Script) -> None:
        self.scene, self.run, self.script = scene, run, script
        self.beats: dict[str, Beat] = {}
        shared = (text_id for text_id in standard_texts() if re.fullmatch("label.[a-z]+", text_id))
        self.labels = {text_id.removeprefix("label."): script(text_id) for text_id in shared}
        if any(not each.ties(run.objective.optimum) for each in run.objective.local_minima):
            self.labels["minimum"] = self.labels["lowest"]

    def on_fit(self, fit: LineFit) -> "Planner":
        """For a scene that varies the lesson's model: the same scene, in that fit's names."""
        plain_lesson = self.run.lesson.model_copy(update={"plane": None})
        run = Run(plain_lesson, descend(fit, steps=1)).flat
        return self.about(run)

    def about(self, run: Run) -> "Planner":
        """The same scene, begun afresh in another run's words."""
        return Planner(self.scene, run, about(run, self.script))

    def say(self, beat: str, *variants: str, text: str = "", **own: Phrase) -> None:
        """Adds a beat. Its sentence is `scene.beat`, or `scene.text`, in the variant that suits."""
        self.beats[beat] = Beat(self.script(f"{self.scene}.{text or beat}", *variants, **own))

    def ask(self, beat: str, *variants: str, text: str = "", **own: Phrase) -> None:
        """Adds a question, unless the lesson wants none. The beats around it must make sense without it."""
        if self.run.lesson.questions:
            self.beats[beat] = Beat(self.script(f"{self.scene}.{text or beat}", *variants, **own), asks=True)

    def say_exactly(self, beat: str, text: str, values: Mapping[str, Phrase]) -> None:
        self.beats[beat] = Beat(self.script.exactly(f"{self.scene}.{text}", **values))

    def label(self, name: str, text_id: str | None = None, **own: Phrase) -> None:
        self.labels[name] = self.script(text_id or f"{self.scene}.label_{name}", **own)

    def formula(self, template: str, **own: Phrase) -> Formula:
        return formula(template, self.script.values | own)

    def subject(self, fits: Array, room: float = 0.7, headroom: float = 0.0) -> Scatter | Definition:
        """The data, with the fits at these points of the run's landscape in view; or the formula."""
        return self.run.explainer.subject(self.script, self.run.objective.point(fits), room, headroom)

    def scatter(self, fits: Array, room: float = 0.7, headroom: float = 0.0) -> Scatter:
        """The same, for a scene that needs rows."""
        return self.run.on_rows.subject(self.script, fits, room, headroom)

    def notes(
        self, *, coordinates: bool = True, rows: bool = True, penalties: bool = True, moving: bool = False
    ) -> list[Phrase]:
        """What a picture must admit if it shows the parameters, the rows, a penalised loss, and ground that moves."""
        own = self.run.explainer.notes(self.script, coordinates=coordinates, rows=rows, penalties=penalties)
        return [*(self.run.plane_notes(self.script, moving=moving) if coordinates else ()), *own]

    def row_notes(self) -> tuple[Phrase, ...]:
        """What the data must admit while it is on. The heading has the rest."""
        return tuple(note for note in self.notes() if note not in self.notes(rows=False))

    def frame(self, notes: Sequence[Phrase] | None = None, title_id: str = "title") -> Frame:
        title = self.script(f"{self.scene}.{title_id}")
        shown = self.notes() if notes is None else notes
        return Frame(title, tuple(shown), self.beats, self.labels, Look.of(self.run.lesson))

    def scale_notes(self, landscape: Landscape) -> list[Phrase]:
        return [] if landscape.one_scale or len(self.run.pair) == 1 else [self.script("note.two_scales")]
