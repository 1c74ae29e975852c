"""The lecture on a formula."""

import re

from gdcore import Function
from gdcore.arrays import Array
from gdcore.models.variables import GREEK
from gdplan.explainers.explainer import TWO_PARAMETERS, Definition, Explainer
from gdplan.language import notation, typed_formula
from gdplan.language.numerals import agreeing
from gdplan.language.phrases import Phrase, formula, number, words
from gdplan.language.script import Script
from gdplan.lesson.settings import Lesson
from gdplan.look import PARAMETER_ROLES, Role


class FormulaExplainer(Explainer):
    loss_name, headings = "f", ("Ended at:", "Minimum: ")

    def __init__(self, function: Function, lesson: Lesson) -> None:
        self.function, self.notation = function, notation.of(lesson)
        self.pair = tuple(range(function.size))
        if function.size == 1:
            self.kinds, self.offers = ["variable", "function", "one"], set()
            self.scenes = ("title", "surface", "learning-rate", "closing")
        else:
            self.kinds, self.offers = ["function"], {TWO_PARAMETERS}
            self.scenes = ("title", "surface", "slices", "contour", "learning-rate", "closing")

    def symbol(self, parameter: int, role: Role | None) -> Phrase:
        stem, index = re.findall(r"^(.*?)([0-9]*)$", self.function.names[parameter])[0]
        return notation.letter(GREEK.get(stem, stem), index, role)

    def word(self, script: Script, parameter: int, place: int) -> Phrase:
        return script(("word.slope", "word.intercept")[place])

    def values(self, script: Script) -> dict[str, Phrase]:
        loss = "g" if "f" in self.function.names else "f"
        shared = notation.shared_symbols(self.notation, len(self.function.names))
        return shared | dict.fromkeys(("L", "L_in_full"), notation.letter(loss, role=Role.LOSS))

    def subject(self, script: Script, fits: Array, room: float = 0.7, headroom: float = 0.0) -> Definition:
        own = {name: self.symbol(index, PARAMETER_ROLES[index]) for index, name in zip(self.pair, "wb", strict=False)}
        left = "{L}({w} comma {b}) =" if len(own) == 2 else "{L}({w}) ="
        pieces = (left, *typed_formula.terms(self.function.tree))
        return Definition(tuple(formula(piece, script.values | own) for piece in pieces))

    def result(self, script: Script, params: Array, like: Array | None = None, whole: bool = False) -> Phrase:
        phrase: Phrase = ()
        for index, role in zip(self.pair, PARAMETER_ROLES, strict=False):
            value = agreeing(params[index], None if like is None else like[index], 6 if whole else 4)
            name = words(self.function.names[index]) if whole else self.symbol(index, role)
            phrase += words(", " if index else "") + name + words(" = ") + number(value, role)
        return phrase

    def ending(self, script: Script, params: Array, like: Array | None) -> Phrase:
        best, loss = self.function.optimum, float(self.function.value(params))
        value = number(agreeing(loss, None if like is None else best.loss), Role.LOSS)
        point = [
            number(agreeing(params[index], None if like is None else like[index]), PARAMETER_ROLES[index])
            for index in self.pair
        ]
        return script("closing.label_end", value=value, final_w=point[0], final_b=point[-1])

    def endless(self) -> str:
        return "endless" if self.function.certain else "endless_unproved"
