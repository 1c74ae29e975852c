"""How each step is made: the update rule, and the rows that its gradient comes from."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from gdcore.optimisers import Optimiser


@dataclass(frozen=True)
class Batches:
    """Each epoch shuffles the rows and deals them out; its last batch may be smaller."""

    rows: int
    size: int
    seed: int = 0

    @property
    def per_epoch(self) -> int:
        return -(-self.rows // self.size)

    def at(self, step: int) -> np.ndarray:
        """The rows whose gradient leads from this step to the next."""
        epoch, batch = divmod(step, self.per_epoch)
        return _shuffled(self.rows, self.seed, epoch)[batch * self.size : (batch + 1) * self.size]


@lru_cache(maxsize=2)
def _shuffled(rows: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.RandomState([seed, epoch]).permutation(rows)


@dataclass(frozen=True)
class Method:
    optimiser: Optimiser = field(default_factory=Optimiser)
    batches: Batches | None = None

    @property
    def is_plain(self) -> bool:
        return self.optimiser.name == "gd" and self.batches is None

    def max_stable_lr(self, plain_limit: float | None) -> float | None:
        """From plain descent's on the same loss."""
        factor = self.optimiser.stable_factor()
        return None if factor is None or self.batches or plain_limit is None else factor * plain_limit / 2
