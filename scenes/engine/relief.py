"""The mark that paints a mesh."""

from dataclasses import dataclass

import cairo
import numpy as np

from gdcore.arrays import Array
from gdplan.look import Colour, Theme
from gdplan.mesh import Mesh
from scenes.engine import raster
from scenes.engine.box import Box
from scenes.engine.marks import Mark

TABLE_ROWS = 4096


def colour_table(colours: Array, levels: Array) -> Array:
    """`colours` has TABLE_ROWS rows; `levels` are the shares at which contour lines run."""
    shares, levels = np.linspace(0, 1, TABLE_ROWS), np.append(levels, 1e9)
    return np.column_stack([255 * colours, levels[np.abs(shares[:, None] - levels).argmin(axis=1)]])


@dataclass(frozen=True, eq=False)
class Finish:
    table: Array
    line: Colour
    line_opacity: float
    line_width: float


@dataclass(eq=False)
class Sheet(Mark):
    """A mesh as the camera sees it. It paints straight into its part's pixels, so it is that part's only mark."""

    mesh: Mesh
    vertices: Array  # as the rasteriser takes them, in design pixels
    finish: Finish

    def bounds(self) -> Box | None:
        across, down = self.vertices[:, 0], self.vertices[:, 1]
        return Box(across.min(), down.min(), across.max(), down.max()).padded(2) if len(across) else None

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        target, matrix, finish = context.get_target(), context.get_matrix(), self.finish
        assert isinstance(target, cairo.ImageSurface)
        pixels = np.ndarray((target.get_height(), target.get_width()), np.uint32, target.get_data())
        nearness = np.full(pixels.shape, raster.EMPTY, np.float32)
        vertices = self.vertices * (matrix.xx, matrix.yy, 1, 1, 1) + (matrix.x0, matrix.y0, 0, 0, 0)
        line = np.array(
            [*np.multiply(finish.line, 255), finish.line_opacity, finish.line_width * matrix.xx / 2]
        )
        facing = np.empty(len(self.mesh.triangles), np.bool_)
        raster.fill_triangles(pixels, nearness, vertices, self.mesh.triangles, finish.table, line, facing)
        raster.smooth_silhouette(pixels, nearness, vertices, self.mesh.edges, facing)
        target.mark_dirty()
