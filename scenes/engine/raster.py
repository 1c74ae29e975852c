"""A z-buffer rasteriser for height fields, with per-pixel contour lines and smooth silhouettes.

A vertex is (x, y, nearness, share, light), where `share` indexes the colour table. A row of
that table is (red, green, blue, the share of the nearest contour level).
"""

import math

import numpy as np
from numba import njit

EMPTY = -1e30


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def fill_triangles(
    pixels: np.ndarray,
    nearness: np.ndarray,
    vertices: np.ndarray,
    triangles: np.ndarray,
    table: np.ndarray,
    line: np.ndarray,
    facing: np.ndarray,
) -> None:
    """`line` is (red, green, blue, opacity, half-width). Notes in `facing` which side of each triangle shows."""
    height, width = nearness.shape
    last_row = len(table) - 1
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, ay = vertices[a, 0], vertices[a, 1]
        bx, by, cx, cy = vertices[b, 0] - ax, vertices[b, 1] - ay, vertices[c, 0] - ax, vertices[c, 1] - ay
        area = bx * cy - by * cx
        facing[index] = area < 0
        if abs(area) < 1e-9:
            continue
        near_x, near_y = _slopes(vertices, a, b, c, 2, bx, by, cx, cy, area)
        share_x, share_y = _slopes(vertices, a, b, c, 3, bx, by, cx, cy, area)
        light_x, light_y = _slopes(vertices, a, b, c, 4, bx, by, cx, cy, area)
        pixels_per_share = 1 / (math.sqrt(share_x * share_x + share_y * share_y) + 1e-12)
        # Seen edge-on, lines would crowd into a dashed mess.
        line_opacity = line[3] * min(pixels_per_share / 90, 1.0)
        near0, share0, light0 = vertices[a, 2], vertices[a, 3], vertices[a, 4]

        top, middle, bottom = a, b, c
        if vertices[top, 1] > vertices[middle, 1]:
            top, middle = middle, top
        if vertices[middle, 1] > vertices[bottom, 1]:
            middle, bottom = bottom, middle
        if vertices[top, 1] > vertices[middle, 1]:
            top, middle = middle, top
        first_row = max(0, math.ceil(vertices[top, 1] - 0.5))
        for y in range(first_row, min(height, math.ceil(vertices[bottom, 1] - 0.5))):
            centre = y + 0.5
            one = _crossing(vertices, top, bottom, centre)
            upper = centre < vertices[middle, 1]
            other = (
                _crossing(vertices, top, middle, centre)
                if upper
                else _crossing(vertices, middle, bottom, centre)
            )
            dy = centre - ay
            for x in range(
                max(0, math.ceil(min(one, other) - 0.5)), min(width, math.ceil(max(one, other) - 0.5))
            ):
                dx = x + 0.5 - ax
                near = near0 + near_x * dx + near_y * dy
                if near < nearness[y, x]:
                    continue
                nearness[y, x] = near
                share = share0 + share_x * dx + share_y * dy
                row = min(max(int(share * last_row + 0.5), 0), last_row)
                cover = (
                    min(max(line[4] + 0.5 - abs(share - table[row, 3]) * pixels_per_share, 0.0), 1.0)
                    * line_opacity
                )
                light = (light0 + light_x * dx + light_y * dy) * (1 - cover)
                red = min(table[row, 0] * light + line[0] * cover, 255.0)
                green = min(table[row, 1] * light + line[1] * cover, 255.0)
                blue = min(table[row, 2] * light + line[2] * cover, 255.0)
                pixels[y, x] = np.uint32(int(red) | int(green) << 8 | int(blue) << 16 | 255 << 24)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def smooth_silhouette(
    pixels: np.ndarray, nearness: np.ndarray, vertices: np.ndarray, edges: np.ndarray, facing: np.ndarray
) -> None:
    """Blends each pair of pixels that an outline passes between, by where it passes.

    An edge is (vertex, vertex, triangle, other triangle or -1). It is an outline where the mesh ends or folds.
    """
    height, width = nearness.shape
    for index in range(len(edges)):
        a, b, one, other = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
        if other >= 0 and facing[one] == facing[other]:
            continue
        along = 0 if abs(vertices[b, 0] - vertices[a, 0]) >= abs(vertices[b, 1] - vertices[a, 1]) else 1
        start, end = vertices[a, along], vertices[b, along]
        for step in range(math.ceil(min(start, end) - 0.5), math.ceil(max(start, end) - 0.5)):
            share = (step + 0.5 - start) / (end - start)
            passes = vertices[a, 1 - along] + share * (vertices[b, 1 - along] - vertices[a, 1 - along]) - 0.5
            before = math.floor(passes)
            x0, y0, x1, y1 = (
                (step, before, step, before + 1) if along == 0 else (before, step, before + 1, step)
            )
            near = vertices[a, 2] + share * (vertices[b, 2] - vertices[a, 2])
            if (
                x0 < 0
                or y0 < 0
                or x1 >= width
                or y1 >= height
                or min(nearness[y0, x0], nearness[y1, x1]) > near + 0.01
            ):
                continue
            overlap = passes - before - 0.5
            if overlap > 0:
                pixels[y1, x1] = _blend(pixels[y1, x1], pixels[y0, x0], overlap)
            else:
                pixels[y0, x0] = _blend(pixels[y0, x0], pixels[y1, x1], -overlap)


@njit(inline="always")
def _slopes(
    vertices: np.ndarray,
    a: int,
    b: int,
    c: int,
    column: int,
    bx: float,
    by: float,
    cx: float,
    cy: float,
    area: float,
) -> tuple[float, float]:
    to_b, to_c = vertices[b, column] - vertices[a, column], vertices[c, column] - vertices[a, column]
    return (to_b * cy - to_c * by) / area, (to_c * bx - to_b * cx) / area


@njit(inline="always")
def _crossing(vertices: np.ndarray, upper: int, lower: int, y: float) -> float:
    share = (y - vertices[upper, 1]) / (vertices[lower, 1] - vertices[upper, 1])
    return vertices[upper, 0] + share * (vertices[lower, 0] - vertices[upper, 0])


@njit(inline="always")
def _blend(first: np.uint32, second: np.uint32, share: float) -> np.uint32:
    weight, pair = int(share * 256), 0x00FF00FF
    even = ((np.int64(first) & pair) * (256 - weight) + (np.int64(second) & pair) * weight) >> 8
    odd = (np.int64(first) >> 8 & pair) * (256 - weight) + (np.int64(second) >> 8 & pair) * weight
    return np.uint32(even & pair | odd & pair << 8)
