"""An objective with its second parameter held: a slice that can be descended."""

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.landscape.field import trough
from gdcore.objective import Objective, Optimum


class Held(Objective):
    """The gradient's second part is zero, so a descent leaves that parameter where it starts."""

    def __init__(self, whole: Objective, at: Array, reach: float) -> None:
        """The second parameter is held at `at`'s; the slice's bottom is looked for within `reach` of it."""
        self.whole = whole
        self.curvature, self.reach, self.effort = whole.curvature, whole.reach, whole.effort
        bottom = np.array([trough(whole, at, 0, reach), at[1]])
        self.optimum = Optimum(bottom, float(whole.value(bottom)))
        self.smooth = whole.smooth
        self.max_stable_lr = None if whole.max_stable_lr is None else float(2 / whole.curvature.along_axes[0])

    def value(self, params: ArrayLike) -> Array:
        return self.whole.value(params)

    def gradient(self, params: ArrayLike) -> Array:
        return self.whole.gradient(params) * np.array([1.0, 0.0])
