"""What every scene is told: its words, its look, and the pieces of the run that it shows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from gdplan.language.named_values import count
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import Formula, Phrase, formula, number, plain, words
from gdplan.language.script import Script, standard_texts
from gdplan.look import Look
from gdplan.run import Run

CHARACTERS_PER_SECOND = 19.0
SPEECH_LEAD, SPEECH_TAIL = 0.25, 0.45  # seconds of silence around a spoken sentence
MOST_ROWS_DRAWN = 500


@dataclass(frozen=True)
class Beat:
    sentence: Phrase
    played: bool = True  # false where only another beat of the scene was asked for
    speech_seconds: float = 0.0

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

    def say(self, beat: str, *variants: str, text: str = "", **own: Phrase) -> None:
        """Adds a beat. Its sentence is `scene.beat`, or `scene.text`, in the variant that suits."""
        self.beats[beat] = Beat(self.script(f"{self.scene}.{text or beat}", *variants, **own))

    def label(self, name: str, text_id: str | None = None, **own: Phrase) -> None:
        self.labels[name] = self.script(text_id or f"{self.scene}.label_{name}", **own)

    def formula(self, template: str, **own: Phrase) -> Formula:
        return formula(template, self.script.values | own)

    def frame(
        self,
        *notes: Phrase,
        draws_rows: bool = True,
        title_id: str = "title",
        noted: bool = True,
        penalised: bool = True,
    ) -> Frame:
        title = self.script(f"{self.scene}.{title_id}")
        all_notes = (*lesson_notes(self.run, self.script, draws_rows, penalised) * noted, *notes)
        return Frame(title, all_notes, self.beats, self.labels, Look.of(self.run.lesson))


def lesson_notes(run: Run, script: Script, draws_rows: bool, penalised: bool = True) -> list[Phrase]:
    """What every picture of this lesson must admit."""
    if not run.has_data:
        return []
    fit, notes = run.fit, []
    if fit.scaling.name != "none":
        notes.append(script(f"note.{fit.scaling.name.replace('-', '_')}"))
    if fit.data.columns == 2 and fit.has_intercept:
        notes.append(script("note.held_intercept", value=number(numeral(fit.held_intercept))))
    strengths = {"ridge": fit.ridge, "lasso": fit.lasso}
    notes += [
        script(f"note.{kind}", value=number(exact(value))) for kind, value in strengths.items() if value and penalised
    ]
    if fit.data.classes:
        notes.append(script("note.classes", no=words(fit.data.classes[0]), yes=words(fit.data.classes[1])))
    if draws_rows and fit.data.rows > MOST_ROWS_DRAWN:
        notes.append(script("note.some_rows", shown=count(MOST_ROWS_DRAWN)))
    return notes
