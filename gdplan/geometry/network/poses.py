"""A network's parameters, altered to show what each of its pieces is for."""

from collections.abc import Sequence

import numpy as np

from gdcore import NetworkFit
from gdcore.arrays import Array
from gdplan.geometry.network.wiring import judging_rows

NARROWED = 1e-3  # of a unit's sums: over so short a stretch, any bend is straight


def partly_added(fit: NetworkFit, params: Array, order: Sequence[int], count: float) -> Array:
    """With the first `count` of these units of the last hidden layer at work; after them come all the rest at once.

    One that is not at work yet gives its mean over the rows, which keeps the output's level.
    """
    shares = np.full(fit.hidden[-1], float(np.clip(count - len(order), 0, 1)))
    shares[list(order)] = np.clip(count - np.arange(len(order)), 0, 1)
    posed = params.copy()
    weights, biases = fit.model.layers(posed)[-1]
    outputs = fit.sweep(params, judging_rows(fit)).sources(len(fit.hidden))
    biases += weights @ ((1 - shares) * outputs.mean(axis=0))
    weights *= shares
    return posed


def straightened(fit: NetworkFit, params: Array, share: float) -> Array:
    """At a share of 1 no unit bends: each gives the straight line that is nearest to its own output over the rows.

    Each unit's sums are squeezed onto a short stretch of the activation, and the next layer stretches them again.
    """
    if not share:
        return params
    bend, posed = fit.model.activation, params.copy()
    straight_at = 1.0 if bend.name == "relu" else 0.0
    layers, true = fit.model.layers(posed), fit.inputs[judging_rows(fit)]
    found = true
    for index, (weights, biases) in enumerate(fit.model.layers(params)[:-1]):
        true = bend.value(true @ weights.T + biases)
        own, following = layers[index], layers[index + 1]
        sums = found @ own.weights.T + own.biases
        reach = np.maximum(np.abs(sums).max(axis=0), 1.0)
        # It stays a bend to look at until the sums are near unit size, and is then soon straight.
        squeeze = reach**-share * (1 - share**2 * (1 - NARROWED))
        own.weights[...] *= squeeze[:, None]
        own.biases[...] = squeeze * own.biases + share * straight_at
        found = bend.value(squeeze * sums + share * straight_at)
        apart = found - found.mean(axis=0)
        spread = (apart**2).sum(axis=0)
        stretch = np.divide((apart * true).sum(axis=0), spread, out=np.zeros(len(spread)), where=spread > 1e-20)
        following.biases[...] += following.weights @ (true.mean(axis=0) - stretch * found.mean(axis=0))
        following.weights[...] *= stretch
    return posed
