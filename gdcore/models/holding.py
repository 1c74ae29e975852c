"""Which of a linear model's coefficients do not move."""

from collections.abc import Mapping, Sequence

import numpy as np

from gdcore.arrays import Array, Mask
from gdcore.errors import InputError
from gdcore.models.linear import coefficient_names
from gdcore.parameters import position_of

#: Parameters by name, each with its value or None for its best; or just the names.
Hold = Mapping[str, float | None] | Sequence[str]


def held_coefficients(hold: Hold, term_names: Sequence[str], intercept: bool) -> tuple[Array, Mask]:
    """Each coefficient's given value or NaN, and whether it is held at its best."""
    names = coefficient_names(len(term_names), intercept)
    by_term = {name: index for index, name in enumerate(term_names)}
    given, at_best = np.full(len(names), np.nan), np.zeros(len(names), dtype=bool)
    wanted = hold if isinstance(hold, Mapping) else dict.fromkeys([hold] if isinstance(hold, str) else hold)
    for name, value in wanted.items():
        index = position_of(name, names, by_term)
        if at_best[index] or not np.isnan(given[index]):
            raise InputError(f"hold names {names[index]} twice.")
        if value is None:
            at_best[index] = True
        elif abs(value) <= 1e50:
            given[index] = value
        else:
            raise InputError(f"Cannot hold {name} at {value}: give a number up to 1e50.")
    if len(wanted) == len(names):
        raise InputError("hold leaves no parameter to move.")
    return given, at_best
