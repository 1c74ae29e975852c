"""Contours of a small grid that changes with every frame."""

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from gdcore.arrays import Array


def tracer(across: Array, down: Array, heights: Array) -> SerialContourGenerator:
    """contourpy's usual entry checks its arguments for longer than it takes to trace so small a grid."""
    return SerialContourGenerator(
        across,
        down,
        heights,
        ~np.isfinite(heights),
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
