"""The lecture on a network, and on softmax, which is a network of one layer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdcore import NetworkFit
from gdcore.arrays import Array
from gdplan.explainers.explainer import HIDDEN, LAYERS, ROWS, TWO_PARAMETERS
from gdplan.explainers.fit import FitExplainer
from gdplan.language import notation
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Phrase, number
from gdplan.language.script import Script
from gdplan.lesson.settings import Lesson
from gdplan.look import Role


class NetworkExplainer(FitExplainer):
    fit: NetworkFit

    def __init__(self, fit: NetworkFit, lesson: Lesson, start: Array) -> None:
        super().__init__(fit, lesson)
        self.model = fit.model
        way = np.abs(start - fit.optimum.params) * fit.model.is_weight
        self.pair = tuple(sorted(np.argsort(-way, kind="stable")[:2].tolist()))
        self.offers = {ROWS, TWO_PARAMETERS, LAYERS, *([HIDDEN] if fit.hidden else [])}
        first = "network" if fit.hidden else "boundary"
        self.scenes = ("title", first, "backprop", "training", "surface", "closing")
        self.stand_ins = {"model": first, "chain-rule": "backprop", "regression": "training"}
        kinds = {
            "network": bool(fit.hidden),
            "softmax": fit.classes > 2,
            "layers": True,
            self.view: self.view != "curve",
            "many": True,
            "two": fit.data.columns > 1,
        }
        self.kinds = [kind for kind, holds in kinds.items() if holds]

    def symbol(self, parameter: int, role: Role | None) -> Phrase:
        layer, unit, source = self.model.place(parameter)
        quantity, indices = ("intercept", [unit]) if source is None else ("weight", [unit, source])
        if source is None and self.notation.symbol("intercept").stem == self.notation.symbol("weight").stem:
            indices.append(-1)  # it is the weight of an input 0
        index = ("," if max(self.model.widths) > 9 else "").join(str(each + 1) for each in indices)
        own = replace(self.notation.symbol(quantity), index=index, row=str(layer + 1) if self.fit.hidden else "")
        return own.phrase(role)

    def word(self, script: Script, parameter: int, place: int) -> Phrase:
        return script.exactly("word.weight" if self.model.is_weight[parameter] else "word.bias")

    def values(self, script: Script) -> dict[str, Phrase]:
        own = {
            "units": number(to_decimals(sum(self.fit.hidden), 0)),
            "classes": number(str(self.fit.classes)),
        }
        return notation.shared_symbols(self.notation, self.fit.size) | self.data_values() | own

    def result(self, script: Script, params: Array, like: Array | None = None, whole: bool = False) -> Phrase:
        shape = number("–".join(map(str, self.model.widths)))
        return script("word.model", shape=shape, count=number(to_decimals(self.fit.size, 0)))

    def parameter_notes(self, script: Script, *, coordinates: bool) -> list[Phrase]:
        notes = super().parameter_notes(script, coordinates=coordinates)
        if coordinates and self._rescales_y:
            return [script.exactly("note.standard_all" if notes else "note.standard_y")]
        return notes

    def notices(self) -> Sequence[str]:
        own = "y is standardised for the network, and so is the loss. Any --scale but auto leaves y as it is."
        return [*super().notices(), *([own] if self._rescales_y else [])]

    def chosen(self) -> dict[str, object]:
        return {} if self._rescales_y else super().chosen()

    @property
    def _rescales_y(self) -> bool:
        return self.fit.y_scaling.name != "none"
