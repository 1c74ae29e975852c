"""The record of one descent."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from gdcore.arrays import Array
from gdcore.descent.method import Method
from gdcore.objective import Objective
from gdcore.optimisers import State, Update

if TYPE_CHECKING:
    import pandas as pd

Stop = Literal["converged", "max_steps", "diverged"]


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Row k of each read-only array belongs to step k; step 0 is the start. Every number is finite.

    `losses` are over all rows. `gradients` are those that the steps used: with batches, each batch's own.
    """

    objective: Objective
    method: Method
    lr: float
    params: Array
    losses: Array
    gradients: Array
    stop: Stop
    budget: int
    tolerance: float | None

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    @property
    def max_stable_lr(self) -> float | None:
        return self.method.max_stable_lr(self.objective)

    def update_at(self, step: int) -> Update:
        """The optimiser's working on the way from this step to the next."""
        state = State()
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

    def columns(self, names: tuple[str, str] = ("w", "b")) -> dict[str, np.ndarray]:
        return {
            "step": np.arange(self.steps + 1),
            **dict(zip(names, self.params.T, strict=True)),
            "loss": self.losses,
            **{f"gradient_{name}": column for name, column in zip(names, self.gradients.T, strict=True)},
        }

    def to_frame(self, names: tuple[str, str] = ("w", "b")) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns(names))
