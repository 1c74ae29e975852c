"""The lecture on a formula."""

import re
from dataclasses import replace

from gdcore import Function
from gdcore.arrays import Array
from gdcore.models.variables import GREEK
from gdplan.explainers.explainer import TWO_PARAMETERS, Definition, Explainer
from gdplan.language import notation, typed_formula
from gdplan.language.numerals import agreeing
from gdplan.language.phrases import Phrase, formula, number, words
from gdplan.language.script import Script
from gdplan.language.symbols import Symbol
from gdplan.lesson.settings import Lesson
from gdplan.look import PARAMETER_ROLES, Role


class FormulaExplainer(Explainer):
    loss_name, headings = "f", ("Ended at:", "Minimum: ")

    def __init__(self, function: Function, lesson: Lesson) -> None:
        self.function, self.notation = function, notation.of(lesson)
        self.pair = tuple(range(function.size))
        self.variables, self.loss = _symbols(function.names, lesson)
        if function.size == 1:
            self.kinds, self.offers = ["variable", "function", "one"], set()
            self.scenes = ("title", "surface", "learning-rate", "closing")
        else:
            self.kinds, self.offers = ["function"], {TWO_PARAMETERS}
            self.scenes = ("title", "surface", "slices", "contour", "learning-rate", "closing")

    def symbol(self, parameter: int, role: Role | None) -> Phrase:
        return self.variables[parameter].phrase(role)

    def word(self, script: Script, parameter: int, place: int) -> Phrase:
        return script(("word.slope", "word.intercept")[place])

    def values(self, script: Script) -> dict[str, Phrase]:
        shared = notation.shared_symbols(self.notation, len(self.function.names))
        return shared | dict.fromkeys(("L", "L_in_full"), self.loss.phrase(Role.LOSS))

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


def _symbols(names: tuple[str, ...], lesson: Lesson) -> tuple[list[Symbol], Symbol]:
    """Of the variables and of the function. No notation changes them, but the lesson's own symbols do."""
    own = notation.own_symbols(lesson)
    variables = []
    for name, parameter in zip(names, ("weight", "intercept"), strict=False):
        stem, index = re.findall(r"^(.*?)([0-9]*)$", name)[0]
        quantity = notation.NOTATIONS[lesson.notation].quantity_called(name)
        # Texts call x and y the first and the second parameter.
        replacement = own.get(quantity or "") or (own.get(parameter) if name in ("x", "y") else None)
        variables.append(replacement or Symbol(GREEK.get(stem, stem), index))
    loss = replace(own.get("loss", Symbol("g" if Symbol("f") in variables else "f")), argument=None)
    if own:
        rate = {"rate": notation.of(lesson).symbol("rate")}
        notation.check_distinct(dict(zip(names, variables, strict=True)) | {"loss": loss} | rate)
    return variables, loss
