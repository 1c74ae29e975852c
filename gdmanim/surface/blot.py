"""A soft shadow."""

from dataclasses import dataclass

import cairo
import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Mark
from gdplan.look import Theme


@dataclass(eq=False)
class Blot(Mark):
    """Black in the middle of an elliptical `outline`, and fading to nothing at it."""

    outline: Array

    def bounds(self) -> Box | None:
        return Box.around(self.outline).padded(4)

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        box = Box.around(self.outline)
        offsets = self.outline - box.centre
        # Takes the unit circle to the ellipse, which keeps some width even when it is seen edge-on.
        shape = np.linalg.cholesky(2 * offsets.T @ offsets / len(offsets) + np.eye(2))
        fade = cairo.RadialGradient(0, 0, 0, 0, 0, 1)
        for stop, cover in ((0.3, 1), (0.6, 0.55), (0.85, 0.12), (1, 0)):
            fade.add_color_stop_rgba(stop, 0, 0, 0, cover * self.opacity)
        context.save()
        context.transform(cairo.Matrix(*shape.T.ravel(), *box.centre))
        context.set_source(fade)
        context.rectangle(-1, -1, 2, 2)
        context.fill()
        context.restore()
