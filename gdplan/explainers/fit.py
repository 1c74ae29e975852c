"""What every lecture on rows of data has in common, whatever its model."""

from collections.abc import Sequence

import numpy as np

from gdcore import AnyFit
from gdcore.arrays import Array
from gdplan.explainers.explainer import Explainer
from gdplan.geometry.plots.scatter import MOST_ROWS_DRAWN, Scatter, ScatterKind, kind_for
from gdplan.language import notation
from gdplan.language.numerals import exact, to_decimals
from gdplan.language.phrases import Phrase, column_name, number
from gdplan.language.script import Script
from gdplan.lesson.setting_types import Generate
from gdplan.lesson.settings import Lesson

SCALINGS = {"min-max": "rescaled to 0-1", "standard": "standardised"}


class FitExplainer(Explainer):
    fit: AnyFit
    #: How the data and the fit are drawn.
    view: ScatterKind
    #: What made the rows, where they are made up.
    recipe: Generate | None
    headings = ("Fit:     ", "Best fit:")

    def __init__(self, fit: AnyFit, lesson: Lesson) -> None:
        self.fit, self.view, self.notation = fit, kind_for(fit), notation.of(lesson)
        self.recipe, self.loss_name = lesson.generate, fit.loss.name
        self.loss_kinds = [fit.loss.name, fit.loss.shape, *(["unnamed"] if fit.data.x_names == ("x",) else [])]

    @property
    def picture(self) -> str:
        """The variant of a sentence on what the view of the data shows."""
        return "logistic" if self.view == "curve" else self.view

    def subject(self, script: Script, fits: Array, room: float = 0.7, headroom: float = 0.0) -> Scatter:
        return Scatter.of(
            self.view, self.fit, script, np.atleast_2d(fits), room=room, headroom=headroom, recipe=self.recipe
        )

    def data_values(self) -> dict[str, Phrase]:
        data = self.fit.data
        return {
            "x_name": column_name(data.x_names[0]),
            "x2_name": column_name(data.x_names[min(1, data.columns - 1)]),
            "y_name": column_name(data.y_name),
            "rows": number(to_decimals(data.rows, 0)),
            "columns": number(to_decimals(data.columns, 0)),
            "terms": number(to_decimals(len(self.fit.term_names), 0)),
            "degree": number(str(self.fit.degree)),
        }

    def parameter_notes(self, script: Script, *, coordinates: bool) -> list[Phrase]:
        """What the parameters' values depend on."""
        name = self.fit.scaling.name
        return [script(f"note.{name.replace('-', '_')}")] if coordinates and name != "none" else []

    def notes(self, script: Script, *, coordinates: bool, rows: bool, penalties: bool) -> list[Phrase]:
        fit, notes = self.fit, self.parameter_notes(script, coordinates=coordinates)
        for kind, strength in (("ridge", fit.ridge), ("lasso", fit.lasso)):
            if strength and penalties:
                notes.append(script(f"note.{kind}", value=number(exact(strength))))
        if fit.data.classes and fit.classes == 2:
            no, yes = map(column_name, fit.data.classes)
            notes.append(script("note.classes", no=no, yes=yes))
        if rows and fit.rows > MOST_ROWS_DRAWN:
            notes.append(script("note.some_rows", shown=number(to_decimals(MOST_ROWS_DRAWN, 0))))
        return notes

    def notices(self) -> Sequence[str]:
        fit, lines = self.fit, list(self.fit.data.notices)
        if fit.validation:
            lines.append(f"Training on {fit.rows:,} rows, and validating on {fit.validation.rows:,}.")
        if fit.scaling.name != "none":
            lines.append(f"x is {SCALINGS[fit.scaling.name]}. --scale none gives a textbook's raw numbers.")
        return lines

    def chosen(self) -> dict[str, object]:
        return {"scale": self.fit.scaling.name}

    def accuracy(self, params: Array) -> float | None:
        return float(self.fit.accuracy(params)) if self.fit.classes else None
