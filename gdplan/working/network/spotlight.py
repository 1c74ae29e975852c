"""One calculation in a network, as a diagram points it out and a formula writes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore.models.network import Place
from gdcore.models.terms import term_values
from gdplan.geometry.network.wiring import INPUTS, Wiring
from gdplan.language import notation
from gdplan.language.fonts import FAMILY
from gdplan.language.numerals import column_of, parsed
from gdplan.language.phrases import Formula, Phrase, column_name, number, plain, symbol, typst_string, words
from gdplan.look import Role
from gdplan.plan import Planner
from gdplan.working.network.backprop import delta, output

WORD_SIZE = 32
SIGNS = Role.SLOPE, Role.INTERCEPT  # of a positive weight and a negative one. Symbols for weights have neither.
BENDS = {"tanh": 'op("tanh")', "relu": 'op("ReLU")', "sigmoid": "sigma"}
ROLES = {
    "delta": Role.LOSS,
    "path": Role.LOSS,
    "total": Role.LOSS,
    "other-rows": Role.LOSS,
    "penalty": Role.LOSS,
}


@dataclass(frozen=True)
class Spotlight:
    unit: tuple[int, int]  # the layer and the unit that the result belongs to
    weights: tuple[tuple[Place, str], ...]  # the wires that are used, each with its number
    lines: tuple[Formula, ...]
    #: Where the diagram has the last line's terms `taken0`, `taken1` and so on: in a unit, or on a wire.
    taken: tuple[Place, ...] = ()

    def share_along(self, wire: Place) -> float:
        """Where its number stands. Wires that meet in the unit are furthest apart at their other ends."""
        return 0.5 if len(self.weights) == 1 else 0.3 if (wire.layer, wire.unit) == self.unit else 0.7


def weight_role(shown: str) -> Role:
    """A weight's number has its wire's colour."""
    return SIGNS[parsed(shown) < 0] if parsed(shown) else Role.INK


class Writer:
    """Formulas in a network's symbols, with the numbers of one piece of working."""

    def __init__(self, planner: Planner, shown: Mapping[str, str]) -> None:
        self.planner, self.fit, self.shown = planner, planner.run.layered.fit, shown
        self.notation = notation.of(planner.run.lesson)
        self.bend = BENDS[self.fit.model.activation.name]
        #: Any one weight. Templates call it {weight}, and a row's loss {cost}.
        self.weight = replace(self.notation.symbol("weight"), index="").phrase()
        if self.notation.is_ng:  # there a bare θ is all of them
            self.weight = tuple(replace(span, role=None) for span in planner.script.values["w_j"])
        self.cost = self.notation.write("row_loss", role=Role.LOSS)
        self._own: dict[str, Phrase] = {"weight": self.weight, "cost": self.cost}

    def number(self, name: str) -> Phrase:
        kind = name.partition(":")[0].rstrip("0123456789")
        if kind == "weight":
            return number(self.shown[name], weight_role(self.shown[name]))
        return number(self.shown[name], Role.PREDICTION if kind == "output" else ROLES.get(kind))

    def of_layer(self, quantity: str, layer: int, role: Role | None = None) -> Phrase:
        """z⁽²⁾. A model of one layer needs no number."""
        (span,) = replace(self.notation.symbol(quantity), index="").phrase(role)
        if not self.fit.hidden:
            return (span,)
        raised = "⁽" + "¹²³⁴⁵⁶⁷⁸⁹"[layer] + "⁾"
        return symbol(span.text + raised, f"attach({span.maths}, tr: ({layer + 1}))", role)

    def slot(self, phrase: Phrase, *, guarded: bool = False) -> str:
        """What stands for this in a template. `guarded`, a negative number is in brackets."""
        name = f"slot{len(self._own)}"
        self._own[name] = phrase
        return f"{{{name}{'!' if guarded else ''}}}"

    def value(self, name: str, *, guarded: bool = False) -> str:
        return self.slot(self.number(name), guarded=guarded)

    def product(self, names: Sequence[str], *, leading: bool = True) -> str:
        return " dot ".join(self.value(name, guarded=index > 0 or not leading) for index, name in enumerate(names))

    def sum(self, products: Sequence[Sequence[str]], *, leading: bool = True) -> str:
        return " + ".join(self.product(names, leading=leading and not index) for index, names in enumerate(products))

    def named(self, name: str, what: Phrase, *, leading: bool = False) -> str:
        """A term of a sum, with words under it."""
        term = f"underbrace({self.value(name, guarded=not leading)}, {self.slot(as_maths(what))})"
        return term if leading else f"+ {term}"

    def formula(self, template: str) -> Formula:
        return self.planner.formula(template, **self._own)


def as_maths(phrase: Phrase) -> Phrase:
    """Words in a formula."""
    content = plain(phrase)
    return symbol(content, f'inline(#text(font: "{FAMILY}", size: {WORD_SIZE}pt, {typst_string(content)}))', Role.MUTED)


def headings(writer: Writer, wiring: Wiring) -> tuple[tuple[Phrase, Phrase], ...]:
    """Over each column: the symbols of its sums and its outputs, and that of its deltas."""
    values, last, x = writer.planner.script.values, len(writer.fit.hidden), writer.notation.write("x")

    def heading(layer: int) -> tuple[Phrase, Phrase]:
        after = values["y_hat"] if layer == last else writer.of_layer("activation", layer, Role.PREDICTION)
        return writer.of_layer("score", layer) + words(" → ") + after, writer.of_layer("delta", layer, Role.LOSS)

    return (x, x), *(heading(column.layer) for column in wiring.columns[1:])


def rescaling(writer: Writer, row: int, source: int) -> Phrase:
    """How one of the row's inputs comes from the data's own units, if it differs from them."""
    fit = writer.fit
    if fit.scaling.name == "none":
        return ()
    raw = term_values(fit.model.terms, fit.data.x[row : row + 1])[0, source]
    return writer.planner.script(
        "network.label_rescaled",
        term=column_name(fit.term_names[source]),
        raw=number(column_of(np.array([raw]), 4)[0]),
        value=writer.number(output(INPUTS, source)),
    )


def outputs_in(wiring: Wiring, shown: Mapping[str, str]) -> list[list[str]]:
    return [[shown[output(column.layer, unit)] for unit in column.units] for column in wiring.columns]


def deltas_in(wiring: Wiring, shown: Mapping[str, str]) -> list[list[str]]:
    return [[], *([shown[delta(column.layer, unit)] for unit in column.units] for column in wiring.columns[1:])]
