"""One row's way forward through a network, with one unit's arithmetic written out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import NetworkFit
from gdcore.arrays import Array
from gdplan.working.arithmetic import Equation
from gdplan.working.network.backprop import MOST_TERMS, output, outputs_of, sum_of_products, weight, written

SUM, BIAS, OTHER_INPUTS = "sum:", "bias:", "sum:others"


@dataclass(frozen=True, eq=False)
class Forward:
    """`shown` has the texts, by this module's names and those that `backprop` gives."""

    row: int
    unit: int  # of the first layer
    sources: tuple[int, ...]  # those of its sum that are written out
    shown: Mapping[str, str]

    @classmethod
    def of(cls, fit: NetworkFit, params: Array, row: int, unit: int, drawn: Mapping[int, Sequence[int]]) -> "Forward":
        sweep, (weights, biases) = fit.sweep(params, np.array([row])), fit.model.layers(params)[0]
        whole = len(drawn[-1]) == fit.model.widths[0] < MOST_TERMS
        sources = tuple(drawn[-1] if whole else drawn[-1][: MOST_TERMS - 2])
        values = outputs_of(sweep, drawn) | {weight(0, unit, each): float(weights[unit, each]) for each in sources}
        values |= {SUM: float(sweep.sums[0][0, unit]), BIAS: float(biases[unit])}
        pairs = [name for each in sources for name in (weight(0, unit, each), output(-1, each))]
        if not whole:
            values[OTHER_INPUTS] = float(np.delete(weights[unit] * sweep.inputs[0], sources).sum())
            pairs.append(OTHER_INPUTS)
        equations = [
            Equation(SUM, (BIAS, *pairs), lambda bias, *terms: bias + sum_of_products(terms)),
            Equation(output(0, unit), (SUM,), fit.model.activation.value),
        ]
        return cls(row, unit, sources, written(values, equations))
