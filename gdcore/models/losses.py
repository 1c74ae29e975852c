"""What one row's error costs, and how the rows combine. Error is prediction minus actual."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError, unknown
from gdcore.models.activations import sigmoid

Shape = Literal["squared", "absolute", "huber", "logistic", "softmax"]
STRAIGHT = 40.0  # beyond this, log(1 + eˣ) is x in every digit


@dataclass(frozen=True)
class Loss:
    """L = factor · Σ cost, divided by the number of rows where `averaged`."""

    name: str
    summary: str
    shape: Shape
    averaged: bool = True
    factor: float = 1.0
    delta: float = 1.0  # where Huber's parabola turns into a line
    classes: int = 0  # of three or more, scores and targets have a last axis with one value for each

    def among(self, classes: int) -> "Loss":
        """The logistic loss for this many classes."""
        return replace(self, classes=classes, shape="softmax" if classes > 2 else "logistic")

    @property
    def outputs(self) -> int:
        """How many scores a row has."""
        return self.classes if self.classes > 2 else 1

    def prediction(self, score: Array) -> Array:
        """From the weighted sum of the inputs. For the logistic loss it is a probability."""
        if self.shape == "softmax":
            raised = np.exp(score - score.max(axis=-1, keepdims=True))
            return raised / raised.sum(axis=-1, keepdims=True)
        return sigmoid(score) if self.shape == "logistic" else score

    def likeliest(self, score: Array) -> np.ndarray:
        """The class. Of two, one half counts as class 1; of more, the first of equals."""
        return score.argmax(axis=-1) if self.shape == "softmax" else (score >= 0).astype(int)

    def cost(self, score: Array, actual: Array) -> Array:
        if self.shape == "softmax":
            below = score - score.max(axis=-1, keepdims=True)
            return np.log(np.exp(below).sum(axis=-1)) - (below * actual).sum(axis=-1)
        if self.shape == "logistic":
            against = score * (1 - 2 * actual)
            return np.maximum(against, np.log1p(np.exp(np.minimum(against, STRAIGHT))))
        error = score - actual
        if self.shape == "squared":
            return self.factor * error**2
        if self.shape == "absolute":
            return np.abs(error)
        clipped = self.pull(error)
        return clipped * (error - clipped / 2)

    def pull(self, error: Array) -> Array:
        """The derivative of `cost` by the score, without its constant `pull_factor`."""
        if self.shape in ("squared", "logistic", "softmax"):
            return error
        if self.shape == "absolute":
            return np.sign(error)
        return np.clip(error, -self.delta, self.delta)

    @property
    def pull_factor(self) -> float:
        return 2 * self.factor if self.shape == "squared" else 1.0

    def row_weight(self, rows: int) -> float:
        return 1 / rows if self.averaged else 1.0


LOSSES = {
    loss.name: loss
    for loss in (
        Loss("mse", "The mean of the squared errors.", "squared"),
        Loss("half-mse", "Half of that, so that the gradient has no 2.", "squared", factor=0.5),
        Loss("sse", "The sum of the squared errors.", "squared", averaged=False),
        Loss("half-sse", "Half of that sum.", "squared", averaged=False, factor=0.5),
        Loss("mae", "The mean of the absolute errors.", "absolute"),
        Loss("huber", "Squared for errors up to huber_delta, and linear beyond.", "huber"),
        Loss("logistic", "The mean log loss of a predicted probability, for a y of classes.", "logistic", classes=2),
    )
}


def loss_named(name: str, delta: float = 1.0) -> Loss:
    if name not in LOSSES:
        raise unknown("loss", name, LOSSES)
    if not 0 < delta < np.inf:
        raise InputError(f"Huber's delta must be a number above zero, not {delta}.")
    return replace(LOSSES[name], delta=delta)
