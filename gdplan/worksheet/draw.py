"""Drawing a question's numbers at random, until they suit."""

from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

PICKY_TRIES, FEWEST_PICKY_TRIES, PLAIN_TRIES = 150, 30, 60
Item = TypeVar("Item")


class Unsuitable(Exception):
    """These numbers make no good question."""


@dataclass
class Earlier:
    """What the versions so far have made of one question."""

    answers: set[Hashable] = field(default_factory=set)
    picky_tries: int = PICKY_TRIES


class Draw:
    """The luck of one version."""

    def __init__(self, seed: int, version: int) -> None:
        self.random, self.picky = np.random.RandomState([seed, version]), True
        #: The axes and values at which it asks for a gradient, and so must not print one.
        self.asked_at: set[tuple[int, float]] = set()
        self._taken: Container[Hashable] = ()
        self._answers: Hashable = None

    def until_it_suits(self, attempt: Callable[[], Item], earlier: Earlier) -> Item:
        """It settles first for what it needs, and then for answers that another version has."""
        for count in range(earlier.picky_tries + 2 * PLAIN_TRIES):
            self.picky, insists = count < earlier.picky_tries, count < earlier.picky_tries + PLAIN_TRIES
            self._taken = earlier.answers if insists else ()
            try:
                with np.errstate(all="ignore"):
                    result = attempt()
            except Unsuitable:
                continue
            # What this lesson cannot give is not sought as long again.
            if not self.picky:
                earlier.picky_tries = max(earlier.picky_tries // 2, FEWEST_PICKY_TRIES)
            if not insists:
                earlier.answers.clear()
            earlier.answers.add(self._answers)
            return result
        raise Unsuitable

    def needs(self, holds: object) -> None:
        """For a question to be true and well posed."""
        if not holds:
            raise Unsuitable

    def wants(self, holds: object) -> None:
        """For it to be friendly, and as hard as in the other versions."""
        self.needs(holds or not self.picky)

    def wants_new(self, *answers: Hashable) -> None:
        """So that a neighbour's are of no use."""
        self.needs(answers not in self._taken)
        self._answers = answers

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.random.randint(len(items))]

    def signed(self, sizes: Sequence[float], count: int) -> np.ndarray:
        return self.random.choice(sizes, count) * self.random.choice([-1.0, 1.0], count)
