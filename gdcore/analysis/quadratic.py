"""A formula of degree two needs no search: its gradient is linear, and algebra says whether it has a minimum."""

import numpy as np

from gdcore.arrays import Array
from gdcore.objective import Objective

LEVEL = 1e-14  # a bend or a slope that is this share of the others is a rounding error


def lowest_point(quadratic: Objective, near: Array) -> Array | None:
    """Of several, one close to `near`. None where it falls for ever."""
    steps = 2.0**200 * np.eye(quadratic.size)  # so long that the constant part of the gradient is lost in it
    hessian = np.array(
        [quadratic.value_and_gradient(step)[1] - quadratic.value_and_gradient(-step)[1] for step in steps]
    )
    hessian = np.nan_to_num(hessian / 2.0**201)
    units = 1 / np.sqrt(np.where(np.diag(hessian) > 0, np.diag(hessian), 1.0))
    bends, ways = np.linalg.eigh(units[:, None] * hessian * units)
    if bends[0] < -LEVEL or (np.diag(hessian) < 0).any() or (hessian[np.diag(hessian) == 0] != 0).any():
        return None
    slope = units * quadratic.value_and_gradient(np.zeros(quadratic.size))[1]
    level, rising = ways[:, bends <= LEVEL], ways[:, bends > LEVEL]
    if (np.abs(slope @ level) > LEVEL * (np.abs(slope) @ np.abs(level))).any():
        return None
    point = near
    for _ in range(3):  # Newton's step is exact, and repeating it mends its rounding
        slope = units * quadratic.value_and_gradient(point)[1]
        point = point - units * (rising @ (slope @ rising / bends[bends > LEVEL]))
    return point
