"""The worksheet's sentences and formulas, in the lesson's words and symbols."""

from collections.abc import Sequence
from dataclasses import replace

from gdcore.arrays import Array
from gdplan.language.notation import BARE, MINOR, letter
from gdplan.language.numerals import exact
from gdplan.language.phrases import Formula, Phrase, formula, number, words
from gdplan.language.script import Script
from gdplan.worksheet.terms import Term, Working

EQUALS = "\u00a0=\u00a0"  # no line breaks there
#: Quantities that only a worksheet has, as {c_} and so on. Each takes the first of its letters that is free.
OWN_LETTERS = {"B": "BMβ", "c": "cCκ", "r": "rRρ", "k": "kKτ", "t": "tTι", "p": "pPπ"}


class Wording:
    def __init__(self, script: Script, symbols: dict[str, Phrase]) -> None:
        """`symbols` are the miniature's own, on top of the lesson's."""
        self.script = script.for_kinds(())  # each variant is asked for by name
        values = self.script.values = script.values | symbols
        taken = {phrase[0].text[:1] for phrase in values.values() if phrase and phrase[0].maths}
        for name, letters in OWN_LETTERS.items():
            values[f"{name}_"] = letter(next((each for each in letters if each not in taken), name))
        for typst_name, quantity in BARE.items():  # so that a sentence's g is its formula's
            values.setdefault(f"{typst_name}_symbol", letter(MINOR[quantity][0]))

    def __call__(self, text: str, *variants: str, **own: Phrase) -> Phrase:
        phrase = self.script(f"worksheet.{text}", *variants, **own)
        return tuple(
            replace(span, text=span.text.replace(" = ", EQUALS)) if " = " in span.text else span for span in phrase
        )

    def maths(self, template: str, **own: Phrase) -> Formula:
        return formula(template, self.script.values | own)

    def line(self, left: str, working: Working, result: Term, **own: Phrase) -> Formula:
        """left = its sum in numbers = its value."""
        return self.maths(f"{left} = {working.steps(result)}", **working.numbers, **own)

    def point(self, symbols: Sequence[Phrase], values: Array) -> Phrase:
        """w = 1, b = 2"""
        return joined(", ", [name + words(EQUALS) + figure(each) for name, each in zip(symbols, values, strict=True)])


def joined(separator: str, phrases: Sequence[Phrase]) -> Phrase:
    return sum((words(separator) + each for each in phrases[1:]), phrases[0])


def figure(value: float) -> Phrase:
    return number(exact(value + 0.0))
