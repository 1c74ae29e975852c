"""The chain of quantities from a parameter to one row's cost, for each kind of model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdplan.explainers.linear import LinearExplainer
from gdplan.geometry.plots.scatter import ScatterKind
from gdplan.language import notation
from gdplan.look import Role

SMALLEST = 1e-300


@dataclass(frozen=True)
class Quantity:
    """One that follows from the parameter, as formula templates. `derivative` is by the quantity before it."""

    word: str  # its name's text id, after "word."
    symbol: str
    definition: str
    derivative: str
    role: Role


class LinearChain:
    """From the first of the pair: the prediction, the error, the cost."""

    def __init__(self, model: LinearExplainer) -> None:
        self.model, self.fit, self.parameter = model, model.fit, model.pair[0]
        #: Of many weights, the derivation is for any one, j, and the numbers are those of one of them.
        self.any_weight = len(model.weights) > 2
        self.symbol, self.factor = ("{w_j}", "{x_j}") if self.any_weight else ("{w}", model.factor(self.parameter))
        #: A view of the data in which a row's error is a length.
        self.view: ScatterKind = model.error_view if self.fit.data.columns > 1 else model.view

    def quantities(self, row: int) -> tuple[Quantity, ...]:
        cost, loss = notation.row_cost(self.fit), self.fit.loss
        outer = f"{'«two:2»' if loss.pull_factor == 2 else ''}«pull:{self.model.cost.pull}»"
        return (
            Quantity(
                "prediction", "{y_hat}", f"{{y_hat}} = {self._score()}", f"«input:{self.factor}»", Role.PREDICTION
            ),
            Quantity("error", "{e}", "{e} = {y_hat} - {y}", "«middle:1»", Role.ERROR),
            Quantity(f"{loss.shape}_error", f"({cost})" if self.model.cost.squared else cost, cost, outer, Role.LOSS),
        )

    def inputs(self, rows: np.ndarray | int) -> Array:
        """What the parameter multiplies."""
        return self.fit.inputs[rows, self.model.coefficient(self.parameter)]

    def rules(self) -> tuple[Callable[[float, float], float], ...]:
        """The second and the third quantity, each from the one before it and the row's y."""
        return (lambda score, y: score - y), (lambda error, y: float(self.fit.loss.cost(np.array(error), np.zeros(()))))

    def values(self, params: Array, row: int) -> Array:
        score, y = self._score_of(params, row), self.fit.data.y[row]
        error = 0.0 if abs(score - y) <= 1e-11 * np.abs(self.fit.data.y[:100]).max() else score - y
        return np.array([score, error, self.rules()[1](error, y)])

    def changes(self, params: Array, row: int, moved: float) -> Array:
        """Of the three, when the first has `moved`."""
        _, error, cost = self.values(params, row)
        return np.array([moved, moved, self.rules()[1](error + moved, 0) - cost])

    def derivatives(self, params: Array, row: int) -> Array:
        return np.array([self.inputs(row), 1.0, self.outer(self.values(params, row)[1], self.fit.data.y[row])])

    def outer(self, middle: float, y: float) -> float:
        """The last link's derivative, from the quantity before the cost."""
        return float(self.fit.loss.pull_factor * self.fit.loss.pull(np.array(middle)))

    def telling_move(self, params: Array, row: int) -> float:
        """Of the first quantity: large enough to see, and too small to carry the error past zero."""
        return 0.15 * float(abs(self.values(params, row)[1]) or np.ptp(self.fit.data.y) or 1.0)

    def clear(self, params: Array, rows: np.ndarray) -> np.ndarray:
        """Which of these rows have an error that is worth following."""
        errors = np.abs(self.fit.errors(params, rows))
        return np.asarray(errors >= 0.3 * errors.max())

    def _score_of(self, params: Array, row: int) -> float:
        return float(self.fit.scores(params, slice(row, row + 1))[0])

    def _score(self) -> str:
        if len(self.fit.model.terms) == 1:
            return self.model.score()
        parts = ["inline({sum_weights}) {w_j} {x_j}", *(["{bias}"] if self.fit.has_intercept else [])]
        return " + ".join(parts[::-1] if self.model.notation.is_ng else parts)


class LogisticChain(LinearChain):
    """The score, the probability, the log loss."""

    def quantities(self, row: int) -> tuple[Quantity, ...]:
        cost = "-ln {y_hat}" if self.fit.data.y[row] else "-ln(1 - {y_hat})"
        outer = "«over:frac(«pull:{y_hat} - {y}», «under:{y_hat}(1 - {y_hat})»)»"
        return (
            Quantity("score", "{z}", f"{{z}} = {self._score()}", f"«input:{self.factor}»", Role.INK),
            Quantity("prediction", "{y_hat}", "{y_hat} = sigma({z})", "«middle:{y_hat}(1 - {y_hat})»", Role.PREDICTION),
            Quantity("logistic_error", "ell", f"ell = {cost}", outer, Role.LOSS),
        )

    def rules(self) -> tuple[Callable[[float, float], float], ...]:
        return (lambda score, y: float(_sigmoid(score))), (
            lambda chance, y: -np.log(max(chance if y else 1 - chance, SMALLEST))
        )

    def values(self, params: Array, row: int) -> Array:
        score = self._score_of(params, row)
        return np.array([score, _sigmoid(score), self._cost(score, row)])

    def changes(self, params: Array, row: int, moved: float) -> Array:
        score = self._score_of(params, row)
        side = -1 if score > 0 else 1  # near 1, a probability has no digits left for a small change
        chance = side * (_sigmoid(side * (score + moved)) - _sigmoid(side * score))
        return np.array([moved, chance, self._cost(score + moved, row) - self._cost(score, row)])

    def derivatives(self, params: Array, row: int) -> Array:
        score = self._score_of(params, row)
        yes, no = np.maximum(_sigmoid(np.array([score, -score])), SMALLEST)
        return np.array([self.inputs(row), yes * no, -1 / yes if self.fit.data.y[row] else 1 / no])

    def outer(self, middle: float, y: float) -> float:
        return -1 / max(middle, SMALLEST) if y else 1 / max(1 - middle, SMALLEST)

    def telling_move(self, params: Array, row: int) -> float:
        return 0.4

    def clear(self, params: Array, rows: np.ndarray) -> np.ndarray:
        """Far out on the sigmoid, nothing would be seen to move."""
        distance = np.abs(self.fit.scores(params, rows))
        errors = np.where(distance <= distance.min() + 1.5, np.abs(self.fit.errors(params, rows)), -1)
        return np.asarray(errors >= 0.6 * errors.max())

    def _cost(self, score: float, row: int) -> float:
        return float(self.fit.loss.cost(np.array(score), self.fit.data.y[row]))


def _sigmoid(score: Array | float) -> Array:
    """With all its digits, however small it is."""
    return np.exp(-np.logaddexp(0, -score))


def chain_of(model: LinearExplainer) -> LinearChain:
    return (LogisticChain if model.fit.loss.shape == "logistic" else LinearChain)(model)
