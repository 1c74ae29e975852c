"""What a linear model's weights multiply: the x columns and, for a polynomial, their powers and products."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from gdcore.arrays import Array
from gdcore.data.dataset import LARGEST, SMALLEST
from gdcore.errors import InputError, whole_number

MOST_DEGREE, MOST_TERMS, MOST_CELLS = 30, 500, 30_000_000
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

#: The columns that are multiplied together: (0, 0, 1) is x₁²·x₂.
Term = tuple[int, ...]


def terms_up_to(degree: int, x: Array) -> tuple[Term, ...]:
    """By rising degree. Powers of a column of zeros and ones, and products that are always zero, add nothing."""
    rows, columns = x.shape
    degree = whole_number("degree", degree, 1, MOST_DEGREE)
    count = comb(columns + degree, degree) - 1
    if count > MOST_TERMS:
        raise InputError(f"Degree {degree} on {columns} columns has {count:,} terms, and the limit is {MOST_TERMS}.")
    if count * rows > MOST_CELLS:
        raise InputError(f"{rows:,} rows by {count} terms is past the limit of {MOST_CELLS:,} values. Use fewer.")
    terms: list[Term] = [(column,) for column in range(columns)]
    if degree == 1:
        return tuple(terms)
    for largest in np.abs(x).max(axis=0):
        if not np.log(SMALLEST) < degree * np.log(largest) < np.log(LARGEST):
            raise InputError(f"x reaches {largest:g}, which overflows at degree {degree}. Use other units, or less.")
    binary = ((x == 0) | (x == 1)).all(axis=0)
    for power in range(2, degree + 1):
        for term in combinations_with_replacement(range(columns), power):
            if not any(binary[column] and term.count(column) > 1 for column in term) and x[:, term].all(axis=1).any():
                terms.append(term)
    return tuple(terms)


def term_values(terms: Sequence[Term], x: Array) -> Array:
    """A column per term."""
    if len(terms) == x.shape[1]:
        return x
    return np.column_stack([x[:, term].prod(axis=1) for term in terms])


def term_name(term: Term, column_names: Sequence[str]) -> str:
    powers = Counter(term).items()
    return "·".join(
        column_names[column] + (str(power).translate(_RAISED) if power > 1 else "") for column, power in powers
    )
