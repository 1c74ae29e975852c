"""An objective with its second parameter held: a slice that can be descended."""

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.objective import Objective


class Held(Objective):
    """The gradient's second part is zero, so a descent leaves that parameter where it starts."""

    def __init__(self, whole: Objective) -> None:
        self.whole = whole
        self.optimum, self.curvature, self.reach, self.effort = (
            whole.optimum,
            whole.curvature,
            whole.reach,
            whole.effort,
        )
        self.max_stable_lr = None if whole.max_stable_lr is None else float(2 / whole.curvature.along_axes[0])

    def value(self, params: ArrayLike) -> Array:
        return self.whole.value(params)

    def gradient(self, params: ArrayLike) -> Array:
        return self.whole.gradient(params) * np.array([1.0, 0.0])
