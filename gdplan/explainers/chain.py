"""The chain of quantities from a parameter to one row's cost, for each kind of model."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdplan.explainers.linear import MOST_WRITTEN, LinearExplainer
from gdplan.language import notation
from gdplan.language.notation import partial
from gdplan.look import Role


@dataclass(frozen=True)
class Link:
    """A quantity between a row's parameters and its cost, as formula templates."""

    word: str  # its name's text id, after "word."
    symbol: str
    definition: str
    role: Role


@dataclass(frozen=True)
class Chain:
    """The two quantities in the middle of the chain, and the derivatives of its outer and middle links."""

    links: tuple[Link, Link]
    cost: str  # written out
    outer: str
    middle: str
    middle_working: tuple[str, ...]


class LinearChain:
    def __init__(self, model: LinearExplainer) -> None:
        self.model, self.fit = model, model.fit

    def chain(self) -> Chain:
        links = (
            Link("prediction", "{y_hat}", f"{{y_hat}} = {self._short_score()}", Role.PREDICTION),
            Link("error", "{e}", "{e} = {y_hat} - {y}", Role.ERROR),
        )
        outer = f"{'«two:2»' if self.fit.loss.pull_factor == 2 else ''}«pull:{self.model.cost.pull}»"
        working = (f"«by:{partial('', '{y_hat}')} ({{y_hat}} - {{y}})»", "«is:= 1 - 0 =» «middle:1»")
        return Chain(links, notation.row_cost(self.fit), outer, "«middle:1»", working)

    def chain_values(self, params: Array, row: int) -> Array:
        """The row's two middle quantities."""
        score = self.fit.scores(params, slice(row, row + 1))[0]
        return np.array([score, score - self.fit.data.y[row]])

    def score_derivative(self) -> tuple[str, str]:
        """The score, and its terms' derivatives by the pair's first parameter; of many weights, by any one."""
        if len(self.model.weights) > 2:
            rest = " + {bias}" if self.fit.has_intercept else ""
            return f"{{c0}} {{t0}} + dots.c + {{w_j}} {{x_j}} + dots.c{rest}", "0 + dots.c + {x_j} + dots.c" + (
                rest and " + 0"
            )
        own, factor = self.model.coefficient(self.model.pair[0]), self.model.factor(self.model.pair[0])
        return self.model.score(), " + ".join(
            "dots.c" if index is None else factor if index == own else "0" for index in self.model.written
        )

    def _short_score(self) -> str:
        if len(self.fit.model.held) <= MOST_WRITTEN:
            return self.model.score()
        return "inline(sum) {w_j} {x_j}" + (" + {bias}" if self.fit.has_intercept else "")


class LogisticChain(LinearChain):
    def chain(self) -> Chain:
        links = (
            Link("score", "{z}", f"{{z}} = {self._short_score()}", Role.INK),
            Link("prediction", "{y_hat}", "{y_hat} = sigma({z})", Role.PREDICTION),
        )
        cost = "(- {y} ln {y_hat} - (1 - {y}) ln(1 - {y_hat}))"
        outer = "«over:frac(«pull:{y_hat} - {y}», «under:{y_hat}(1 - {y_hat})»)»"
        middle = "«middle:{y_hat}(1 - {y_hat})»"
        return Chain(links, cost, outer, middle, (f"«by:{partial('', '{z}')} sigma({{z}})»", f"«is:=» {middle}"))

    def chain_values(self, params: Array, row: int) -> Array:
        score = self.fit.scores(params, slice(row, row + 1))
        return np.append(score, self.fit.loss.prediction(score))


def chain_of(model: LinearExplainer) -> LinearChain:
    return (LogisticChain if model.fit.loss.shape == "logistic" else LinearChain)(model)
