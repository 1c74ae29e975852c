"""Where a unit's output is sampled for its picture, and what it is found to be there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gdcore import NetworkFit, Window
from gdcore.arrays import Array

ALONG_CURVE, ALONG_MAP, MOST_ROWS = 64, 40, 60
#: What these bends' outputs never leave. ReLU has no upper end, so its picture is scaled to its own highest value.
RANGES = {"tanh": (-1.0, 1.0), "sigmoid": (0.0, 1.0)}


@dataclass(frozen=True, eq=False)
class Response:
    """One unit at each probe."""

    levels: Array  # of its output, from 0 to 1
    crease: Array  # zero along the line that its picture marks: the middle of a bend, or the edge of a class


@dataclass(frozen=True, eq=False)
class Probes:
    """Along one x column, all over two, or else a sample of the rows in the order of their y."""

    kind: Literal["curve", "map", "rows"]
    fit: NetworkFit
    inputs: Array
    across: Array  # where each stands in a picture, from 0 to 1
    classes: np.ndarray  # of the rows, where they have any

    @classmethod
    def of(cls, fit: NetworkFit) -> "Probes":
        data = fit.data
        if data.columns > 2:
            rows = np.argsort(data.y, kind="stable")[
                np.linspace(0, data.rows - 1, min(data.rows, MOST_ROWS), dtype=int)
            ]
            classes = data.y[rows].astype(int) if fit.classes else np.empty(0)
            return cls("rows", fit, fit.inputs[rows], np.linspace(0, 1, len(rows)), classes)
        window = Window.around(data.x, 0.05)
        if data.columns == 1:
            x = window.grid(ALONG_CURVE)
        else:
            x = window.grid(ALONG_MAP).transpose(1, 0, 2)[::-1].reshape(-1, 2)  # as an image: the top row first
        return cls(
            "curve" if data.columns == 1 else "map", fit, fit.model.inputs(x), window.share(x)[:, 0], np.empty(0)
        )

    @cached_property
    def span(self) -> tuple[float, float]:
        """Of the targets, but for the few farthest of many, which would flatten a picture."""
        low, high = np.quantile(self.fit.targets, [0.004, 0.996], method="nearest").tolist()
        return (low, high) if low < high else (float(self.fit.targets.min()), float(self.fit.targets.max()))

    @property
    def dividers(self) -> Array:
        """Between the rows of two classes."""
        return self.across[np.flatnonzero(np.diff(self.classes))] + self.across[1] / 2

    def as_grid(self, values: Array) -> Array:
        return values.reshape(ALONG_MAP, ALONG_MAP)

    def passed(self, params: Array) -> tuple[list[Array], list[Array]]:
        """Each layer's sums and outputs: probes × units."""
        sweep = self.fit.model.sweep(params, self.inputs, lambda scores: (self.fit.loss.prediction(scores), scores))
        return sweep.sums, sweep.outputs

    def hidden_response(self, sums: Array, outputs: Array, stretched: float = 0.0) -> Response:
        """Fully `stretched`, it runs from its own lowest value to its highest."""
        levels = share_of(outputs, *RANGES.get(self.fit.model.activation.name, (0.0, outputs.max())))
        if stretched:
            levels += stretched * (share_of(outputs, outputs.min(), outputs.max()) - levels)
        return Response(levels, np.ones(len(sums)) if stretched > 0.1 else sums)

    def output_response(self, scores: Array, predictions: Array, unit: int) -> Response:
        fit = self.fit
        if not fit.classes:
            return Response(share_of(predictions[:, 0], *self.span), np.ones(len(scores)))
        rival = np.delete(scores, unit, axis=1).max(axis=1) if fit.classes > 2 else 0.0
        return Response(predictions[:, unit], scores[:, unit] - rival)


def share_of(values: Array, low: float, high: float) -> Array:
    return np.clip((values - low) / (high - low or 1.0), -1, 2)
