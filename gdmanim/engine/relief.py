"""The mark that paints a mesh."""

from dataclasses import dataclass

import cairo
import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdmanim.engine import raster
from gdmanim.engine.box import Box
from gdmanim.engine.marks import Mark
from gdplan.geometry.mesh import Mesh
from gdplan.look import Colour, Theme

SHARES = np.linspace(0, 1, 4096)


def _packed(colours: ArrayLike) -> np.ndarray:
    return (np.round(255 * np.clip(colours, 0, 1)) @ (1, 1 << 8, 1 << 16)).astype(np.uint32)


class Finish:
    """A colour for each of SHARES, at full light, and contour lines at the shares in `levels`."""

    def __init__(self, colours: Array, levels: Array, line: Colour, opacity: float, width: float) -> None:
        levels = np.append(levels, 1e9)
        self.colours = _packed(colours)
        self.levels = levels[np.abs(SHARES[:, None] - levels).argmin(axis=1)].astype(np.float32)
        self.line, self.opacity, self.width = int(_packed(line)), opacity, width


@dataclass(eq=False)
class Sheet(Mark):
    """A mesh as the camera sees it. It paints straight into its part's pixels, so it is that part's only mark."""

    mesh: Mesh
    vertices: Array  # as the rasteriser takes them, in design pixels; the light is between 0 and 1
    finish: Finish

    def bounds(self) -> Box | None:
        flat = self.vertices[:2]
        return Box(*flat.min(axis=1).tolist(), *flat.max(axis=1).tolist()).padded(2) if flat.size else None

    def paint(self, context: cairo.Context, theme: Theme) -> None:
        target, matrix, finish = context.get_target(), context.get_matrix(), self.finish
        assert isinstance(target, cairo.ImageSurface)
        pixels = np.ndarray((target.get_height(), target.get_width()), np.uint32, target.get_data())
        nearness = np.full(pixels.shape, raster.EMPTY, np.float32)
        vertices = self.vertices.copy()
        vertices[:2] = matrix.xx * vertices[:2] + [[matrix.x0], [matrix.y0]]
        line = (finish.line, finish.opacity, finish.width * matrix.xx / 2)
        facing = np.empty(len(self.mesh.triangles), np.bool_)
        raster.fill_triangles(
            pixels, nearness, vertices, self.mesh.triangles, finish.colours, finish.levels, line, facing
        )
        raster.smooth_silhouette(pixels, nearness, vertices, self.mesh.edges, facing)
        target.mark_dirty()
