"""What every scene is told: its words, its look, and the pieces of the run that it shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gdcore import LineFit, Outcome, Trajectory, Window
from gdcore.arrays import Array
from gdcore.scaling import Line
from gdplan import notation
from gdplan.look import Look
from gdplan.numerals import numeral
from gdplan.phrases import Formula, Phrase, formula, number, plain
from gdplan.run import Run
from gdplan.script import Script, standard_texts
from gdplan.values import Styles, count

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
        shared = (text_id for text_id in standard_texts() if text_id.startswith("label."))
        self.labels = {text_id.removeprefix("label."): script(text_id) for text_id in shared}

    def say(self, beat: str, variant: str = "", **own: Phrase) -> None:
        """The beat's sentence is `scene.beat_variant` where the script has it, and else `scene.beat`."""
        text_id = f"{self.scene}.{beat}_{variant}"
        text_id = text_id if text_id in standard_texts() else f"{self.scene}.{beat}"
        self.beats[beat] = Beat(self.script(text_id, **own))

    def label(self, name: str, text_id: str | None = None, **own: Phrase) -> None:
        self.labels[name] = self.script(text_id or f"{self.scene}.label_{name}", **own)

    def formula(self, template: str, **own: Phrase) -> Formula:
        return formula(template, self.script.values | own)

    def frame(self, *notes: Phrase, draws_rows: bool = True) -> Frame:
        title = self.script(f"{self.scene}.title")
        all_notes = (*lesson_notes(self.run, self.script, draws_rows), *notes)
        return Frame(title, all_notes, self.beats, self.labels, Look.of(self.run.lesson))


def lesson_notes(run: Run, script: Script, draws_rows: bool) -> list[Phrase]:
    """What every picture of this lesson must admit."""
    fit, notes = run.fit, []
    if fit.scaling.name != "none":
        columns = "" if fit.data.columns == 1 else "_both"
        notes.append(script(f"note.{fit.scaling.name.replace('-', '_')}{columns}"))
    if fit.data.columns == 2 and fit.has_intercept:
        notes.append(script("note.held_intercept", value=number(numeral(fit.held_intercept))))
    if draws_rows and fit.data.rows > MOST_ROWS_DRAWN:
        notes.append(script("note.some_rows", shown=count(MOST_ROWS_DRAWN)))
    return notes


@dataclass(frozen=True, eq=False)
class Scatter:
    """The rows as dots, in the data's own units. With two x columns: predicted against actual."""

    fit: LineFit
    rows: np.ndarray
    window: Window
    x_title: Phrase
    y_title: Phrase
    truth: Line | None  # the line that generated data was scattered around

    @classmethod
    def of(cls, planner: Planner, lines: Array) -> "Scatter":
        """`lines` are parameters whose fits should be in view, as far as the rows stay readable."""
        fit, script, recipe = planner.run.fit, planner.script, planner.run.lesson.generate
        data, rows = fit.data, _rows_to_draw(fit)
        across = data.x[:, 0] if data.columns == 1 else data.y
        low, high = across.min(), across.max()
        if data.columns == 1 and fit.scaling.name == "none" and 0 < low < 0.8 * (high - low):
            low = 0.0  # where the intercept can be seen
        spread = np.ptp(data.y) or np.abs(data.y).max() or 1.0
        predicted = np.clip(
            fit.predictions(lines, rows), data.y.min() - 0.7 * spread, data.y.max() + 0.7 * spread
        )
        corners = [[low, min(data.y.min(), predicted.min())], [high, max(data.y.max(), predicted.max())]]
        window = Window.around(corners, 0.05, at_least=(0 if high > low else spread, spread))
        if data.columns == 2:
            return cls(fit, rows, window, script("axis.actual"), script("axis.predicted"), None)
        y_title = script("axis.generated" if recipe else "axis.y")
        truth = Line(np.array([recipe.slope]), recipe.intercept) if recipe else None
        return cls(fit, rows, window, script("axis.x"), y_title, truth)


def _rows_to_draw(fit: LineFit) -> np.ndarray:
    """A fixed sample that keeps the extremes, so that an outlier which bends the fit is seen."""
    data = fit.data
    if data.rows <= MOST_ROWS_DRAWN:
        return np.arange(data.rows)
    extremes = [int(pick(column)) for column in (*data.x.T, data.y) for pick in (np.argmin, np.argmax)]
    sample = np.random.RandomState(0).permutation(data.rows)[:MOST_ROWS_DRAWN].tolist()
    return np.sort(list(dict.fromkeys(extremes + sample))[:MOST_ROWS_DRAWN])


@dataclass(frozen=True, eq=False)
class Descent:
    """A trajectory with what the side panel needs to show it."""

    trajectory: Trajectory
    outcome: Outcome
    styles: Styles
    lr: str
    rules: tuple[Formula, ...]

    @classmethod
    def of(cls, planner: Planner) -> "Descent":
        run = planner.run
        rules = tuple(planner.formula(notation.update_rule(parameter)) for parameter in ("{w}", "{b}"))
        return cls(run.trajectory, run.outcome, Styles.of(run), plain(planner.script.values["lr"]), rules)
