"""The bend in a network's hidden unit, each with its derivative."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import unknown


@dataclass(frozen=True)
class Activation:
    name: str
    value: Callable[[Array], Array]
    #: In terms of the unit's output, which the forward pass has already found.
    slope_at_output: Callable[[Array], Array]
    #: How much wider than 1/√inputs the first weights are drawn, to make up for what the bend loses.
    gain: float

    def derivative(self, total: Array) -> Array:
        return self.slope_at_output(self.value(total))


def sigmoid(total: Array) -> Array:
    output = np.tanh(0.5 * total)
    output *= 0.5
    output += 0.5
    return output


def _sigmoid_slope(output: Array) -> Array:
    slope = 1 - output
    slope *= output
    return slope


def _tanh_slope(output: Array) -> Array:
    return 1 - output * output


def _relu(total: Array) -> Array:
    return np.maximum(total, 0.0)


def _relu_slope(output: Array) -> Array:
    """At the corner it is 0, as in PyTorch."""
    return np.greater(output, 0).astype(float)


ACTIVATIONS = {
    each.name: each
    for each in (
        Activation("tanh", np.tanh, _tanh_slope, gain=1.0),
        Activation("relu", _relu, _relu_slope, gain=2**0.5),
        Activation("sigmoid", sigmoid, _sigmoid_slope, gain=3.0),
    )
}


def activation_named(name: str) -> Activation:
    if name not in ACTIVATIONS:
        raise unknown("activation", name, ACTIVATIONS)
    return ACTIVATIONS[name]
