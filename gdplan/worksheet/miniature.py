"""The lesson, made small enough to work by hand."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from gdcore import AnyFit, Dataset, descend
from gdcore.models.fit import Fit
from gdplan.explainers import explainer_for
from gdplan.language.phrases import Phrase, column_name
from gdplan.language.script import Script
from gdplan.run import Run
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import Ground, Slice
from gdplan.worksheet.rows import FriendlyRows
from gdplan.worksheet.sheet import Question
from gdplan.worksheet.wording import Wording, figure, joined

#: A lesson's own would be far too large or too small in a miniature's units.
RIDGE, LASSO, HUBER_DELTA = 0.1, 0.2, 2.0
GROUND_ROWS = 12
UNNAMED = re.compile("[xy][₀-₉]*")


class Miniature(ABC):
    #: The variant of a sentence on what its landscapes are.
    variant = ""

    def __init__(self, run: Run, script: Script, symbols: dict[str, Phrase]) -> None:
        self.run, self.say, self.method = run, Wording(script, symbols), run.trajectory.method

    @abstractmethod
    def step(self, draw: Draw) -> Question:
        """One step, from the numbers to the new parameters."""

    @abstractmethod
    def ground(self, draw: Draw) -> Ground:
        """Its loss along two parameters, if it has two."""

    def line(self, draw: Draw) -> Ground:
        """Its loss along one parameter."""
        ground = self.ground(draw)
        return ground.along(draw.random.randint(ground.loss.size), ground.round_point(draw))


class FitMiniature(Miniature):
    """The same kind of model and loss, on a few of the rows."""

    #: The model, on rows that mean nothing.
    shape: AnyFit

    def __init__(self, run: Run, script: Script, columns: int, reach: int) -> None:
        self.run, fit = run, run.on_rows.fit
        self.rows = FriendlyRows.of(fit.data, columns, reach, classes=bool(fit.classes))
        x = np.random.RandomState(0).normal(size=(6, len(self.rows.x_units)))
        y = np.arange(12.0) // 6 if len(self.rows.classes) == 2 else np.arange(12.0) % 3
        penalties = {"ridge": RIDGE if fit.ridge else 0.0, "lasso": LASSO if fit.lasso else 0.0}
        settings = {"loss": fit.loss.name, "scale": "none", "huber_delta": HUBER_DELTA}
        self.shape = self._shaped(Dataset.of(np.tile(x, (2, 1)), y), settings | penalties)
        self.explainer = explainer_for(descend(self.shape, lr=0.01, start="zeros", steps=1), run.lesson)
        super().__init__(run, script, self.explainer.values(script))

    @abstractmethod
    def _shaped(self, data: Dataset, settings: dict) -> AnyFit: ...

    def on(self, data: Dataset) -> Fit:
        return Fit(self.shape.model, data, self.shape.loss, self.shape.penalty)

    def symbols(self, parameters: Sequence[int]) -> tuple[Phrase, ...]:
        return tuple(self.explainer.symbol(each, None) for each in parameters)

    def ground_along(self, draw: Draw, axes: Sequence[int], through: np.ndarray) -> Ground:
        data = self.rows.some(draw, GROUND_ROWS)
        draw.needs(np.ptp(data.x, axis=0).all())
        draw.wants(abs(data.x[:, 0].mean()) < 1.5 * data.x[:, 0].std())  # or the bowl is a ravine
        return Ground.around_its_bottom(Slice(self.on(data), axes, through), self.symbols(axes))

    def meanings(self, inputs: Sequence[Phrase]) -> Phrase:
        """What the inputs and y stand for."""
        say, rows, data = self.say, self.rows, self.run.on_rows.fit.data
        y = say.script.values["y"]
        units = [*zip(inputs, rows.x_units, strict=False), *([(y, rows.y_unit)] if rows.y_unit else [])]
        named = [(symbol, unit.definition) for symbol, unit in units if not UNNAMED.fullmatch(unit.name)]
        names = [data.classes[each] if data.classes else str(each) for each in rows.classes]
        if names and names != ["0", "1"]:
            own = dict(zip(("first", "second", "third"), map(column_name, names), strict=False))
            named.append((y, say("classes", "three" if len(names) == 3 else "", name=column_name(data.y_name), **own)))
        parts = [say("meaning", name=name, meaning=each) for name, each in named]
        sentences = [say("meanings", list=joined("; ", parts))] if parts else []
        if rows.classes and "ln_symbol" in say.script.values:
            sentences.append(say("logarithm"))
        return joined(" ", [(), *sentences])

    def strengths(self) -> dict[str, Phrase]:
        return {"ridge": figure(self.shape.ridge), "lasso": figure(self.shape.lasso), "delta": figure(HUBER_DELTA)}
