"""How each step is made: the update rule, the rows that its gradient comes from, and its share of the rate."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from gdcore.descent.schedules import Schedule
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

    def rows_seen(self, steps: np.ndarray) -> np.ndarray:
        """By the time that each of these steps is reached."""
        epochs, batches = np.divmod(steps, self.per_epoch)
        return epochs * self.rows + batches * self.size


@lru_cache(maxsize=2)
def _shuffled(rows: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.RandomState([seed % 2**32, epoch]).permutation(rows)


@dataclass(frozen=True)
class Method:
    optimiser: Optimiser = field(default_factory=Optimiser)
    batches: Batches | None = None
    schedule: Schedule = field(default_factory=Schedule)

    @property
    def unscheduled(self) -> "Method":
        return replace(self, schedule=Schedule())

    @property
    def steps_per_epoch(self) -> int:
        return self.batches.per_epoch if self.batches else 1

    @property
    def is_plain(self) -> bool:
        """Whether each step goes straight down the whole gradient, at whatever rate."""
        return self.optimiser.name == "gd" and self.batches is None

    def max_stable_lr(self, plain_limit: float | None) -> float | None:
        """From plain descent's on the same loss. A rate that decays has none: it may begin higher, and settle."""
        factor = self.optimiser.stable_factor()
        if factor is None or plain_limit is None or self.batches or self.schedule.decays:
            return None
        return factor * plain_limit / 2
