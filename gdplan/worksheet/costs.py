"""One row's cost and its derivative, in symbols and in numbers."""

import math

import numpy as np

from gdcore.models.losses import Loss
from gdplan.worksheet.terms import Term, constant

SIGMOID = "sigma({z}) = frac(1, 1 + exp(-{z}))"
LOG_LOSS = "-{y} ln {y_hat} - (1 - {y}) ln(1 - {y_hat})"


def definitions(loss: Loss) -> list[str]:
    """Of what its formulas use, and a student may not have by heart."""
    if loss.shape == "huber":
        knee = f"{loss.delta:g}"
        return [
            f"h({{e}}) = cases({{e}}^2 slash 2 & quad abs({{e}}) <= {knee}, "
            f"{knee} abs({{e}}) - {loss.delta**2 / 2:g} & quad abs({{e}}) > {knee})",
            f'op("clip")({{e}}) = max(-{knee} comma min({{e}} comma {knee}))',
        ]
    return [SIGMOID] if loss.shape == "logistic" else []


def sigmoid(score: Term) -> Term:
    return score.through("sigma(%s)", lambda z: 1 / (1 + math.exp(-z)))


def minus_log(probability: Term) -> Term:
    return probability.through("-ln(%s)", lambda p: -math.log(p) if p > 0 else math.inf)


def cost(loss: Loss, predicted: Term, error: Term, *, actual: float, error_is: float) -> Term:
    """Without the loss's own factor."""
    if loss.shape == "logistic":
        return minus_log(predicted if actual else constant(1) - predicted)
    size = error.through("abs(%s)", abs)
    if loss.shape == "absolute":
        return size
    if loss.shape == "squared":
        return error ** constant(2)
    if abs(error_is) <= loss.delta:
        return error ** constant(2) / constant(2)
    return constant(loss.delta) * size - constant(loss.delta**2 / 2)


def pull(loss: Loss, error: Term) -> Term:
    """Without its constant factor."""
    name = {"absolute": "sign", "huber": "clip"}.get(loss.shape)
    return error.through(f'op("{name}")(%s)', lambda e: float(loss.pull(np.array(e)))) if name else error
