"""Fitting a network. Nobody knows its lowest loss, so all that is said of it comes from the runs."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, frozen
from gdcore.data.dataset import Dataset
from gdcore.data.holding_out import Validation, training_and_validation
from gdcore.errors import InputError
from gdcore.models.activations import activation_named
from gdcore.models.fit import EVERY_ROW, Fit, Rows
from gdcore.models.losses import loss_named
from gdcore.models.network import NetworkModel, Sweep
from gdcore.models.penalty import Penalty
from gdcore.models.scaling import is_near_unit_size, scaling_named
from gdcore.models.terms import term_name, term_values, terms_up_to
from gdcore.problems.problem import Optimum, Problem

MOST_LAYERS, MOST_UNITS, MOST_PARAMETERS = 8, 512, 50_000


class NetworkFit(Fit[NetworkModel], Problem):
    """The loss of a network on a dataset. It has one output, or one for each of three or more classes.

    `scale="auto"` standardises x, and a y of numbers, unless they are near unit size already. Any other scale
    applies to x alone. `ridge` and `lasso` never apply to the biases. `seed` chooses the validation rows.
    """

    charted = convex = certain = False
    reach = 1.0

    def __init__(
        self,
        data: Dataset,
        hidden: int | Sequence[int] = (8,),
        activation: str = "tanh",
        loss: str = "mse",
        scale: str = "auto",
        *,
        huber_delta: float = 1.0,
        ridge: float = 0.0,
        lasso: float = 0.0,
        degree: int = 1,
        validation: Validation = None,
        seed: int = 0,
    ) -> None:
        scorer = loss_named(loss, huber_delta)
        data, self.validation = training_and_validation(data, validation, seed, classes=bool(scorer.classes))
        scorer = scorer.among(data.class_count) if scorer.classes else scorer
        self.hidden = tuple(np.atleast_1d(hidden).tolist())
        self.ridge, self.lasso, self.degree, self.scale = ridge, lasso, degree, scale
        terms = terms_up_to(degree, data.x)
        self.term_names = tuple(term_name(term, data.x_names) for term in terms)
        widths = (len(terms), *self.hidden, scorer.outputs)
        _check_size(widths)
        values = term_values(terms, data.x)
        if scale == "auto":
            scale = "none" if is_near_unit_size(values) else "standard"
            if not scorer.classes and not is_near_unit_size(data.y[:, None]):
                self.y_scaling = scaling_named("standard", data.y[:, None])
        model = NetworkModel(terms, scaling_named(scale, values), widths, activation_named(activation))
        super().__init__(model, data, scorer, Penalty.on(model.is_weight, ridge, lasso))
        self.smooth = activation != "relu" and scorer.shape != "absolute"

    def varied(self, **changes: Any) -> Self:
        """The same fit, on the same rows, with other settings."""
        own = {
            "hidden": self.hidden,
            "activation": self.model.activation.name,
            "loss": self.loss.name,
            "scale": self.scale,
            "huber_delta": self.loss.delta,
            "ridge": self.ridge,
            "lasso": self.lasso,
            "degree": self.degree,
            "validation": self.validation,
        }
        other = object.__new__(type(self))
        NetworkFit.__init__(other, self.data, **own | changes)  # type: ignore[arg-type]
        return other

    def sweep(self, point: ArrayLike, rows: Rows = EVERY_ROW) -> Sweep:
        """Backpropagation for these rows, with all of its working."""

        def score(scores: Array) -> tuple[Array, Array]:
            predictions = self.loss.prediction(scores)
            return predictions, self.loss.pull_factor * self.loss.pull(predictions - self.targets[rows])

        return self.model.sweep(np.asarray(point, dtype=float), self.inputs[rows], score)

    def seeded_start(self, seed: int) -> Array:
        """Weights that keep each layer's values near unit size, with few digits. The last layer's suit y's size."""
        random, model, parts = np.random.RandomState(seed % 2**32), self.model, []
        for layer, (sources, units) in enumerate(pairwise(model.widths)):
            hidden = layer < len(self.hidden)
            bound = (model.activation.gain if hidden else 1.0) * np.sqrt(3 / sources)
            # None is so small that its unit would hardly count.
            weights = bound * random.uniform(0.15, 1, units * sources) * random.choice([-1, 1], units * sources)
            parts += [weights, random.uniform(-0.5, 0.5, units) if hidden else np.zeros(units)]
        parts = [np.round(part, 2 if np.abs(part).max() > 0.3 else 3) for part in parts]
        if not self.classes and not is_near_unit_size(self.targets[:, None]):
            parts[-2:] = parts[-2] * (self.targets.std() or 1.0), parts[-1] + self.targets.mean()
        return frozen(np.concatenate(parts))

    def usual_start_for(self, seed: int) -> Array:
        return self.seeded_start(seed)

    @cached_property
    def optimum(self) -> Optimum:  # type: ignore[override]
        return self._low_point(self.usual_start_for(0))

    @cached_property
    def uninformed_loss(self) -> float:
        """That of the best guess that ignores x, or close to it."""
        typical = np.median if self.loss.shape in ("absolute", "huber") else np.mean
        guess = np.broadcast_to(typical(self.targets, axis=0), self.targets.shape)
        if self.classes:
            guess = np.log(guess) if self.classes > 2 else np.log(guess / (1 - guess))
        return self.row_weight * float(self.loss.cost(guess, self.targets).sum())

    @property
    def identity(self) -> object:
        return self.model

    @property
    def axis_reach(self) -> Array:
        return np.full(self.size, self.reach)

    def plainly_bad(self, start: Array) -> float:
        return max(float(self.value(start)), self.uninformed_loss)

    def ending_at(self, point: Array) -> Self:
        other = copy(self)
        other.optimum = self._low_point(point)
        return other

    def on_fewer_rows(self, rows: int) -> Self | None:
        if self.rows < 2 * rows or not self.loss.averaged:
            return None
        other, kept = copy(self), np.random.RandomState(0).choice(self.rows, rows, replace=False)
        sample = replace(self.data, x=self.data.x[kept], y=self.data.y[kept])
        Fit.__init__(other, self.model, sample, self.loss, self.penalty)
        other.uninformed_loss = self.uninformed_loss  # the sample may lack a class
        return other

    def _low_point(self, point: Array) -> Optimum:
        return Optimum(frozen(point), float(self.value(point)), exists=False)


def _check_size(widths: tuple[int, ...]) -> None:
    hidden = widths[1:-1]
    if not all(isinstance(units, Integral) and 1 <= units <= MOST_UNITS for units in hidden):
        raise InputError(f"A hidden layer has from 1 to {MOST_UNITS} units, and hidden is {list(hidden)[:10]}.")
    if len(hidden) > MOST_LAYERS:
        raise InputError(f"A network has at most {MOST_LAYERS} hidden layers, and this one has {len(hidden):,}.")
    if (count := sum((sources + 1) * units for sources, units in pairwise(widths))) > MOST_PARAMETERS:
        raise InputError(f"This network has {count:,} parameters, and the limit is {MOST_PARAMETERS:,}.")
