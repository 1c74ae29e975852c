"""The marks that the rasteriser paints. It is imported on first use: numba would slow the start of every scene."""

from dataclasses import dataclass, field, replace

import cairo
import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Ink, Mark, colour_of
from gdmanim.engine.painting import Affine
from gdplan.look import Role, Theme


@dataclass(eq=False)
class Sheet(Mark):
    """A grid as the camera sees it, up to a share of 1, with a line at each of the shares in `levels`."""

    vertices: Array  # x and y in design pixels, and the share: each a grid
    colours: np.ndarray  # side × premultiplied channel × the grid, from 0 to 255
    box: Box  # nothing is painted outside it
    eye: tuple[float, float] = (0.0, 0.0)  # the cell that the eye is over
    mirrored: bool = False
    levels: Array = field(default_factory=lambda: np.empty(0))
    line_opacity: tuple[float, float] = (0.0, 0.0)  # on top, and underneath

    def between(self, low: float, high: float) -> "Sheet":
        """The part between these shares of the second parameter's range."""
        last, vertices = self.vertices.shape[2] - 1, self.vertices.copy()
        first, end = last * np.array((1 - high, 1 - low) if self.mirrored else (low, high))
        for cut, column in ((first, int(first)), (end, int(np.ceil(end)))):
            cell = min(int(cut), last - 1)
            near, far = self.vertices[..., cell], self.vertices[..., cell + 1]
            vertices[..., column] = near + (cut - cell) * (far - near)
        vertices[2, :, : int(first)] = vertices[2, :, int(np.ceil(end)) + 1 :] = np.nan
        drawn = vertices[:2, vertices[2] <= 1.2].T
        return replace(
            self, vertices=vertices, box=Box.around(drawn).padded(24).within(self.box) if len(drawn) else self.box
        )

    def bounds(self) -> Box | None:
        return self.box

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        from gdmanim.surface import raster

        pixels, bounds = _canvas(context, self.box)
        matrix, vertices = Affine.of(context.get_matrix()), self.vertices.copy()
        vertices[:2] = np.moveaxis(matrix(np.moveaxis(vertices[:2], 0, -1)), -1, 0)
        line = (_packed(Role.INK, theme), 0.95 * matrix.magnification, *self.line_opacity)
        mirrored = self.mirrored != (matrix.xx * matrix.yy < matrix.xy * matrix.yx)
        sides = raster.fill_grid(pixels, bounds, vertices, self.colours, self.eye, mirrored, self.levels, line)
        raster.smooth_folds(pixels, bounds, vertices, sides)
        context.get_target().mark_dirty()


@dataclass(eq=False)
class Threads(Mark):
    """Thin lines whose opacity changes along them."""

    lines: Array  # lines × points × (x, y, opacity)
    ink: Ink
    box: Box

    def bounds(self) -> Box | None:
        return self.box

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        from gdmanim.surface import raster

        pixels, bounds = _canvas(context, self.box)
        matrix = Affine.of(context.get_matrix())
        lines = np.dstack([matrix(self.lines[..., :2]), self.opacity * self.lines[..., 2]])
        raster.draw_threads(pixels, bounds, lines, _packed(self.ink, theme), 0.8 * matrix.magnification)
        context.get_target().mark_dirty()


def _canvas(context: cairo.Context, box: Box) -> tuple[np.ndarray, tuple[int, int, int, int]]:
    """The pixels that the context draws on, and those of them that lie in `box`."""
    target = context.get_target()
    assert isinstance(target, cairo.ImageSurface)
    target.flush()
    height, width = target.get_height(), target.get_width()
    seen = Affine.of(context.get_matrix()).around(box)
    left, top, right, bottom = map(round, seen.within(Box(0, 0, width, height)))
    return np.ndarray((height, width), np.uint32, target.get_data()), (left, top, right, bottom)


def _packed(ink: Ink, theme: Theme) -> int:
    return int.from_bytes([*(round(255 * channel) for channel in colour_of(ink, theme)), 255], "little")
