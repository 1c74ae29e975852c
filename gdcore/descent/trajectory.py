"""The record of one descent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gdcore.arrays import Array, frozen, lengths_of
from gdcore.descent.loop import OVERFLOWING, Stop, iterate
from gdcore.descent.method import Batches, Method
from gdcore.optimisers import Update
from gdcore.problems.problem import Problem

if TYPE_CHECKING:
    import pandas as pd

BLOWN_UP = 1e6  # times the starting loss
SPENT = 0.05  # of the highest rate


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Row k of each read-only array belongs to step k; step 0 is the start. Every number is finite.

    `losses` are over all rows. `gradients` are those that the steps used: with batches, each batch's own.
    """

    objective: Problem
    method: Method
    lr: float
    params: Array
    losses: Array
    gradients: Array
    stop: Stop
    budget: int
    tolerance: float | None

    @classmethod
    def of(
        cls, problem: Problem, method: Method, lr: float, start: Array, budget: int, tolerance: float | None = None
    ) -> "Trajectory":
        """Runs the loop, with every setting given."""
        ceiling = BLOWN_UP * problem.plainly_bad(start)
        # As its rate decays, a run can come back from any height. So it is judged by how it ends.
        patience = OVERFLOWING if method.schedule.decays else ceiling
        params, losses, gradients, stop = iterate(problem, method, lr, start, budget, tolerance, patience)
        blown = np.abs(losses) > ceiling
        if blown.any() and (blown[-1] or stop == "diverged"):
            kept = int(blown.argmax()) + 1
            params, losses, gradients, stop = params[:kept], losses[:kept], gradients[:kept], "diverged"
        limit = method.max_stable_lr(problem.max_stable_lr)
        is_warm = budget >= method.schedule.warmup
        if stop == "max_steps" and limit and is_warm and lr > limit * (1 + 1e-12) and losses[-1] > losses[-2]:
            stop = "diverged"  # slowly, but past the limit a rising loss rises for ever
        return cls(problem, method, lr, params, losses, gradients, stop, budget, tolerance)

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    @cached_property
    def rates(self) -> Array:
        """The rate that leads from each step to the next."""
        return frozen(self.lr * self.method.schedule.shares(self.budget)[: self.steps + 1])

    @property
    def rate_is_spent(self) -> bool:
        """Whether a decay has left too little of the rate for the last steps to say anything of the ground."""
        return self.method.schedule.decays and bool(self.rates[-1] < SPENT * self.rates.max())

    @cached_property
    def rows_seen(self) -> np.ndarray | None:
        """How many rows' gradients it took to reach each step. None without data."""
        rows = self.whole.objective.rows
        if rows is None:
            return None
        seen = (self.method.batches or Batches(rows, rows)).rows_seen(np.arange(self.steps + 1))
        seen.setflags(write=False)
        return seen

    @cached_property
    def epochs(self) -> Array | None:
        """The same, in passes through the data."""
        rows = self.whole.objective.rows
        return None if self.rows_seen is None or rows is None else frozen(self.rows_seen / rows)

    @property
    def step_lengths(self) -> Array:
        return lengths_of(np.diff(self.params, axis=0))

    @property
    def max_stable_lr(self) -> float | None:
        return self.method.max_stable_lr(self.objective.max_stable_lr)

    @property
    def whole(self) -> "Trajectory":
        """In all of the model's parameters."""
        return self

    def until(self, step: int) -> "Trajectory":
        """As if it had been stopped there. Its schedule still spans its `budget`."""
        if step >= self.steps:
            return self
        kept = slice(step + 1)
        return replace(
            self, params=self.params[kept], losses=self.losses[kept], gradients=self.gradients[kept], stop="max_steps"
        )

    def concluded(self) -> "Trajectory":
        """With a problem whose optimum is the one that this run found, where that is as low as any."""
        return self if self.stop == "diverged" else replace(self, objective=self.objective.ending_at(self.params[-1]))

    def update_at(self, step: int) -> Update:
        """The optimiser's working on the way from this step to the next."""
        state = self.method.optimiser.init(self.params[0])
        for gradient in self.gradients[:step]:
            state = self.method.optimiser.update(state, gradient).state
        return self.method.optimiser.update(state, self.gradients[step])

    def at(self, step: float | Array) -> Array:
        """The parameters part of the way along a step."""
        position = np.clip(step, 0, self.steps)
        before = np.floor(position).astype(int)
        after = np.minimum(before + 1, self.steps)
        share = np.asarray(position - before)[..., None]
        return self.params[before] + share * (self.params[after] - self.params[before])

    def loss_at(self, step: float | Array) -> Array:
        """The loss part of the way along a step."""
        return self.objective.value(self.at(step))

    def ground_at(self, step: float) -> Problem:
        """The landscape that the path is drawn on at this step."""
        return self.objective

    def columns(self, names: Sequence[str] | None = None) -> dict[str, np.ndarray]:
        names = names or self.objective.names
        if {"step", "loss"} & set(names):  # a formula's variable
            names = [f"variable_{name}" for name in names]
        return {
            "step": np.arange(self.steps + 1),
            **dict(zip(names, self.params.T, strict=True)),
            "loss": self.losses,
            **{f"gradient_{name}": column for name, column in zip(names, self.gradients.T, strict=True)},
        }

    def to_frame(self, names: Sequence[str] | None = None) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns(names))
