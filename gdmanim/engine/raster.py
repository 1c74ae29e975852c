"""A z-buffer rasteriser for height fields, with per-pixel contour lines and smooth silhouettes.

`vertices` has a column per vertex, and the rows X, Y, NEARNESS, SHARE and LIGHT. A share indexes two tables: a
packed colour, and the share of the nearest contour level.
"""

import math

import numpy as np
from numba import njit

X, Y, NEARNESS, SHARE, LIGHT = range(5)
EMPTY = -1e30
OPAQUE, PAIR = 0xFF000000, 0x00FF00FF  # two channels can be multiplied at once


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def fill_triangles(
    pixels: np.ndarray,
    nearness: np.ndarray,
    vertices: np.ndarray,
    triangles: np.ndarray,
    colours: np.ndarray,
    levels: np.ndarray,
    line: tuple[int, float, float],
    facing: np.ndarray,
) -> None:
    """`line` is (packed colour, opacity, half-width). Notes in `facing` which side of each triangle shows."""
    height, width = nearness.shape
    last_row, line_reach = len(colours) - 1, line[2] + 0.5
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        turned = False
        if vertices[Y, a] > vertices[Y, b]:
            a, b, turned = b, a, not turned
        if vertices[Y, b] > vertices[Y, c]:
            b, c, turned = c, b, not turned
        if vertices[Y, a] > vertices[Y, b]:
            a, b, turned = b, a, not turned
        ax, ay = vertices[X, a], vertices[Y, a]
        bx, by, cx, cy = vertices[X, b] - ax, vertices[Y, b] - ay, vertices[X, c] - ax, vertices[Y, c] - ay
        area = bx * cy - by * cx
        facing[index] = (area < 0) != turned
        first_row, end_row = max(0, math.ceil(ay - 0.5)), min(height, math.ceil(ay + cy - 0.5))
        if first_row >= end_row or abs(area) < 1e-9:
            continue
        sides = (bx / area, by / area, cx / area, cy / area)
        near0, near_x, near_y = _plane(vertices[NEARNESS], a, b, c, sides)
        share0, share_x, share_y = _plane(vertices[SHARE], a, b, c, sides)
        light0, light_x, light_y = _plane(vertices[LIGHT], a, b, c, sides)
        pixels_per_share = 1 / (math.sqrt(share_x * share_x + share_y * share_y) + 1e-12)
        # Seen edge-on, lines would crowd into a dashed mess.
        line_opacity = line[1] * min(pixels_per_share / 90, 1.0)
        long_side, upper_side, lower_side = cx / cy, bx / max(by, 1e-9), (cx - bx) / max(cy - by, 1e-9)

        for y in range(first_row, end_row):
            dy = y + 0.5 - ay
            one, other = dy * long_side, dy * upper_side if dy < by else bx + (dy - by) * lower_side
            left = max(0, math.ceil(ax + min(one, other) - 0.5))
            right = min(width, math.ceil(ax + max(one, other) - 0.5))
            dx = left - 0.5 - ax
            near, share = near0 + near_x * dx + near_y * dy, share0 + share_x * dx + share_y * dy
            light = light0 + light_x * dx + light_y * dy
            pixel_row, near_row = pixels[y], nearness[y]
            for x in range(np.uint64(left), np.uint64(max(left, right))):
                near, share, light = near + near_x, share + share_x, light + light_x
                if near < near_row[x]:
                    continue
                near_row[x] = near
                row = np.uint64(min(max(int(share * last_row + 0.5), 0), last_row))
                colour = _blend(0, colours[row], light)
                cover = line_reach - abs(share - levels[row]) * pixels_per_share
                if cover > 0:
                    colour = _blend(colour, line[0], min(cover, 1.0) * line_opacity)
                pixel_row[x] = colour | OPAQUE


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def smooth_silhouette(
    pixels: np.ndarray, nearness: np.ndarray, vertices: np.ndarray, edges: np.ndarray, facing: np.ndarray
) -> None:
    """Blends each pair of pixels that an outline passes between, by where it passes.

    An edge is (vertex, vertex, triangle, other triangle or -1): an outline where the mesh ends or folds.
    """
    height, width = nearness.shape
    for index in range(len(edges)):
        a, b, one, other = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
        if other >= 0 and facing[one] == facing[other]:
            continue
        wide = abs(vertices[X, b] - vertices[X, a]) >= abs(vertices[Y, b] - vertices[Y, a])
        along, across = (vertices[X], vertices[Y]) if wide else (vertices[Y], vertices[X])
        for step in range(math.ceil(min(along[a], along[b]) - 0.5), math.ceil(max(along[a], along[b]) - 0.5)):
            share = (step + 0.5 - along[a]) / (along[b] - along[a])
            passes = across[a] + share * (across[b] - across[a]) - 0.5
            before = math.floor(passes)
            x0, y0, x1, y1 = (step, before, step, before + 1) if wide else (before, step, before + 1, step)
            if x0 < 0 or y0 < 0 or x1 >= width or y1 >= height:
                continue
            near = vertices[NEARNESS, a] + share * (vertices[NEARNESS, b] - vertices[NEARNESS, a])
            if min(nearness[y0, x0], nearness[y1, x1]) > near + 0.01:  # the edge is hidden
                continue
            overlap = passes - before - 0.5
            if overlap > 0:
                pixels[y1, x1] = _blend(pixels[y1, x1], pixels[y0, x0], overlap)
            else:
                pixels[y0, x0] = _blend(pixels[y0, x0], pixels[y1, x1], -overlap)


@njit(inline="always")
def _plane(values: np.ndarray, a: int, b: int, c: int, sides: tuple[float, ...]) -> tuple[float, float, float]:
    """The value at a, and its change per pixel across and down."""
    to_b, to_c = values[b] - values[a], values[c] - values[a]
    return values[a], to_b * sides[3] - to_c * sides[1], to_c * sides[0] - to_b * sides[2]


@njit(inline="always")
def _blend(first: int, second: int, share: float) -> int:
    weight = int(share * 256)
    even = ((np.int64(first) & PAIR) * (256 - weight) + (np.int64(second) & PAIR) * weight) >> 8
    odd = (np.int64(first) >> 8 & PAIR) * (256 - weight) + (np.int64(second) >> 8 & PAIR) * weight
    return even & PAIR | odd & PAIR << 8  # type: ignore[return-value]
