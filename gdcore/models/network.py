"""A network: layers of weighted sums, each but the last followed by a bend."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.models.activations import Activation
from gdcore.models.scaling import Scaling
from gdcore.models.terms import Term, term_values


class Layer(NamedTuple):
    weights: Array  # a row per unit, and a column per source
    biases: Array


class Place(NamedTuple):
    """Where a parameter sits, counted from 0. A bias has no source."""

    layer: int
    unit: int
    source: int | None


@dataclass(frozen=True, eq=False)
class Sweep:
    """One pass forward and back. Each list has an array per layer, of rows × units; the last layer's sums are scores.

    The derivatives are those of each row's own cost.
    """

    inputs: Array
    sums: list[Array]
    outputs: list[Array]  # the last layer's are the predictions
    by_sum: list[Array]
    by_output: list[Array]  # for the hidden layers only

    def sources(self, layer: int) -> Array:
        """What this layer's weights multiply."""
        return self.outputs[layer - 1] if layer else self.inputs

    @property
    def gradients(self) -> Array:
        """Of each row's cost: rows × parameters."""
        parts = []
        for layer, by_sum in enumerate(self.by_sum):
            parts += [(by_sum[:, :, None] * self.sources(layer)[:, None, :]).reshape(len(by_sum), -1), by_sum]
        return np.hstack(parts)


@dataclass(frozen=True, eq=False)
class NetworkModel:
    """Its parameters go layer by layer: the weights, a row per unit, and then the biases.

    Inside, values are units × rows, which keeps each unit's rows side by side in memory.
    """

    terms: tuple[Term, ...]
    scaling: Scaling
    widths: tuple[int, ...]  # of the inputs, each hidden layer and the outputs
    activation: Activation

    @property
    def cells_per_row(self) -> int:
        return max(self.widths[1:])

    @cached_property
    def places(self) -> list[Place]:
        places = []
        for layer, (sources, units) in enumerate(pairwise(self.widths)):
            places += [Place(layer, unit, source) for unit in range(units) for source in range(sources)]
            places += [Place(layer, unit, None) for unit in range(units)]
        return places

    def place(self, index: int) -> Place:
        return self.places[index]

    def index(self, layer: int, unit: int, source: int | None) -> int:
        first, middle, _, (_, sources) = self._spans[layer]
        return middle + unit if source is None else first + unit * sources + source

    @cached_property
    def names(self) -> tuple[str, ...]:
        """w2_3_1 leads into layer 2's unit 3 from source 1, and b2_3 is that unit's bias. One layer needs no number."""
        skipped = int(len(self.widths) == 2)
        return tuple(
            ("b" if place.source is None else "w") + "_".join(str(n + 1) for n in place[skipped:] if n is not None)
            for place in self.places
        )

    @cached_property
    def is_weight(self) -> Mask:
        return np.array([place.source is not None for place in self.places])

    def layers(self, params: Array) -> list[Layer]:
        """Of one point, or of each of an array of points."""
        return [
            Layer(params[..., first:middle].reshape(params.shape[:-1] + shape), params[..., middle:last])
            for first, middle, last, shape in self._spans
        ]

    def inputs(self, x: Array) -> Array:
        return np.asfortranarray(self.scaling.apply(term_values(self.terms, x)))

    def scores(self, params: Array, inputs: Array) -> Array:
        return self.forward(params, inputs)[0]

    def forward(self, params: Array, inputs: Array) -> tuple[Array, Callable[[Array], Array]]:
        layers = self.layers(params)
        sums, sources = self._forward(layers, inputs.T)

        def backward(by_score: Array) -> Array:
            last = by_score[..., None, :] if self.widths[-1] == 1 else by_score.mT
            parts = []
            for by_sum, source in zip(self._backward(layers, sources, last), sources, strict=True):
                parts += [(by_sum @ source.mT).reshape(*params.shape[:-1], -1), by_sum.sum(axis=-1)]
            return np.concatenate(parts, axis=-1)

        return self._as_scores(sums[-1]), backward

    def sweep(self, point: Array, inputs: Array, score: Callable[[Array], tuple[Array, Array]]) -> Sweep:
        """`score` turns the scores into predictions, and into the derivative of each row's cost by them."""
        layers = self.layers(point)
        sums, sources = self._forward(layers, inputs.T)
        predictions, by_score = (each.reshape(len(inputs), -1) for each in score(self._as_scores(sums[-1])))
        by_sum = [each.T for each in self._backward(layers, sources, by_score.T)]
        return Sweep(
            inputs=inputs,
            sums=[each.T for each in sums],
            outputs=[*(each.T for each in sources[1:]), predictions],
            by_sum=by_sum,
            by_output=[later @ layer.weights for later, layer in zip(by_sum[1:], layers[1:], strict=True)],
        )

    def _forward(self, layers: list[Layer], inputs: Array) -> tuple[list[Array], list[Array]]:
        """Each layer's sums, and what its weights multiplied."""
        sums, sources = [], [inputs]
        for weights, biases in layers:
            total = _product(weights, sources[-1])
            total += biases[..., None]
            sums.append(total)
            if len(sums) < len(layers):
                sources.append(self.activation.value(total))
        return sums, sources

    def _backward(self, layers: list[Layer], sources: list[Array], by_score: Array) -> list[Array]:
        """The chain rule: the derivative by each layer's sums, from the next layer's."""
        by_sum = [by_score]
        for layer, outputs in zip(layers[:0:-1], sources[:0:-1], strict=True):
            earlier = _product(layer.weights.mT, by_sum[0])
            earlier *= self.activation.slope_at_output(outputs)
            by_sum.insert(0, earlier)
        return by_sum

    def _as_scores(self, sums: Array) -> Array:
        return sums[..., 0, :] if self.widths[-1] == 1 else sums.mT

    @cached_property
    def _spans(self) -> list[tuple[int, int, int, tuple[int, int]]]:
        """Where each layer's weights begin, its biases begin and its biases end; and its weights' shape."""
        spans, first = [], 0
        for sources, units in pairwise(self.widths):
            spans.append((first, first + units * sources, first + units * (sources + 1), (units, sources)))
            first = spans[-1][2]
        return spans


def _product(left: Array, right: Array) -> Array:
    """NumPy's matrix product is slow where there is nothing to add up."""
    if left.shape[-1] > 1:
        return left @ right
    return np.dot(left, right) if left.ndim == right.ndim == 2 else left * right
