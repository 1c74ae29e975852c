"""A second opinion on a network: its forward pass written out anew, and derivatives by a complex step."""

from itertools import pairwise

import numpy as np

STEP = 1e-30
BENDS = {"tanh": np.tanh, "relu": lambda z: np.where(z.real > 0, z, 0), "sigmoid": lambda z: 1 / (1 + np.exp(-z))}


def layers_of(fit, params):
    first = 0
    for sources, units in pairwise(fit.model.widths):
        middle, last = first + units * sources, first + units * (sources + 1)
        yield np.reshape(params[first:middle], (units, sources)), params[middle:last]
        first = last


def outputs_of(fit, params, inputs):
    """The inputs, each hidden layer's outputs, and the predictions: rows × units."""
    outputs, (*hidden, (weights, biases)) = [inputs], layers_of(fit, params)
    for own_weights, own_biases in hidden:
        outputs.append(BENDS[fit.model.activation.name](outputs[-1] @ own_weights.T + own_biases))
    scores = outputs[-1] @ weights.T + biases
    if fit.classes > 2:
        return [*outputs, np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)]
    return [*outputs, BENDS["sigmoid"](scores) if fit.classes else scores]


def costs_of(fit, params, rows):
    predicted, actual = outputs_of(fit, params, fit.inputs[rows])[-1], fit.targets[rows]
    if fit.classes > 2:
        return -np.log((predicted * actual).sum(axis=1))
    if fit.classes:
        return -np.log(np.where(actual == 1, predicted[:, 0], 1 - predicted[:, 0]))
    errors, corner = predicted[:, 0] - actual, fit.loss.delta
    sizes = errors * np.sign(errors.real)
    if fit.loss.name == "huber":
        return np.where(sizes.real < corner, errors**2 / 2, corner * (sizes - corner / 2))
    return sizes if fit.loss.name == "mae" else errors**2 / (2 if "half" in fit.loss.name else 1)


def derivatives(fit, params, rows, parameter):
    """Of each row's cost."""
    return costs_of(fit, params + 1j * STEP * (np.arange(len(params)) == parameter), rows).imag / STEP
