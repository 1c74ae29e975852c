"""A rasteriser for height fields, with level lines, a level cut, glass and smooth silhouettes.

A grid's cells are painted from the furthest to the nearest, which for a height field needs no depth buffer.
Colours are premultiplied, with channels from 0 to 255. Within a triangle all four travel in one integer, as lanes
of 8.8 bits.
"""

import math

import numpy as np
from numba import njit

X, Y, SHARE = range(3)
ABSENT, TOP, UNDERSIDE = -1, 0, 1
PAIR, LANES = 0x00FF00FF, 0x00FF00FF00FF00FF  # channels that can be multiplied at once
Bounds = tuple[int, int, int, int]  # left, top, right, bottom
# Without "nnan", since a loss may be undefined.
compiled = njit(cache=True, nogil=True, fastmath={"contract", "reassoc", "arcp", "nsz"}, error_model="numpy")


@compiled
def fill_grid(
    pixels: np.ndarray,
    bounds: Bounds,
    vertices: np.ndarray,
    colours: np.ndarray,
    eye: tuple[float, float],
    mirrored: bool,
    levels: np.ndarray,
    line: tuple[int, float, float, float],
) -> np.ndarray:
    """Paints what lies below a share of 1, and returns which side of each of a cell's two triangles shows.

    `vertices` is (X, Y, SHARE) × the grid, and `colours` is side × channel × the grid. `eye` is over that cell.
    Colours for one side only are those of a flat grid, which replaces what is under it.
    A grid is `mirrored` if, from above, its second index runs clockwise from its first.
    `line` is the level lines' packed colour, their half-width, and their opacity on each side.
    """
    count = vertices.shape[1]
    xs, ys, shares = vertices[X].ravel(), vertices[Y].ravel(), vertices[SHARE].ravel()
    shades = colours.reshape(len(colours), 4, count * count)
    sides = np.full((count - 1, count - 1, 2), ABSENT, np.int8)
    rows = np.argsort(-np.abs(np.arange(count - 1) + 0.5 - eye[0]))
    columns = np.argsort(-np.abs(np.arange(count - 1) + 0.5 - eye[1]))
    reach = line[1] + 0.5
    for i in rows:
        for j in columns:
            for turn in range(2):
                half = turn if eye[0] - i < eye[1] - j else 1 - turn
                a = i * count + j
                b, c = (a + count, a + count + 1) if half == 0 else (a + count + 1, a + 1)
                lowest, highest = min(shares[a], shares[b], shares[c]), max(shares[a], shares[b], shares[c])
                if lowest >= 1 or math.isnan(shares[a] + shares[b] + shares[c]):
                    continue
                upward = (xs[b] - xs[a]) * (ys[c] - ys[a]) < (ys[b] - ys[a]) * (xs[c] - xs[a])
                side = sides[i, j, half] = TOP if upward != mirrored else UNDERSIDE
                if ys[a] > ys[b]:
                    a, b = b, a
                if ys[b] > ys[c]:
                    b, c = c, b
                if ys[a] > ys[b]:
                    a, b = b, a
                ax, ay = xs[a], ys[a]
                bx, by, cx, cy = xs[b] - ax, ys[b] - ay, xs[c] - ax, ys[c] - ay
                area = bx * cy - by * cx
                first_row, end_row = max(bounds[1], math.ceil(ay - 0.5)), min(bounds[3], math.ceil(ay + cy - 0.5))
                side = min(side, len(shades) - 1)
                alphas = shades[side, 3, a], shades[side, 3, b], shades[side, 3, c]
                outside = ax + max(0, bx, cx) < bounds[0] or ax + min(0, bx, cx) > bounds[2]
                if outside or first_row >= end_row or abs(area) < 1e-6 or max(alphas) < 1:
                    continue
                slopes = (bx / area, by / area, cx / area, cy / area)
                origin = int(ax + (bx + cx) / 3), int(ay + (by + cy) / 3)
                offset = origin[0] + 0.5 - ax, origin[1] + 0.5 - ay
                colour0 = colour_x = colour_y = 0
                for channel, lane in enumerate((0, 32, 16, 48)):
                    value, across, down = _plane(
                        shades[side, channel, a], shades[side, channel, b], shades[side, channel, c], slopes, offset
                    )
                    colour0 += int(256 * value + 128) << lane
                    colour_x += math.floor(256 * across + 0.5) << lane
                    colour_y += math.floor(256 * down + 0.5) << lane
                share0, share_x, share_y = _plane(shares[a], shares[b], shares[c], slopes, offset)
                pixels_per_share = 1 / (math.sqrt(share_x * share_x + share_y * share_y) + 1e-12)
                level = np.inf
                for each in levels:
                    if abs(each - (lowest + highest) / 2) < abs(level - (lowest + highest) / 2):
                        level = each
                plain = highest < 1 and max(lowest - level, level - highest) * pixels_per_share > reach
                # Seen edge-on, lines would crowd into a dashed mess.
                line_opacity = (line[2] if side == TOP else line[3]) * min(pixels_per_share / 90, 1.0)
                covers = len(shades) == 1 or min(alphas) >= 255
                long_side, upper_side, lower_side = cx / cy, bx / max(by, 1e-9), (cx - bx) / max(cy - by, 1e-9)

                for y in range(first_row, end_row):
                    dy = y + 0.5 - ay
                    one, other = dy * long_side, dy * upper_side if dy < by else bx + (dy - by) * lower_side
                    left = max(bounds[0], math.ceil(ax + min(one, other) - 0.5))
                    right = max(left, min(bounds[2], math.ceil(ax + max(one, other) - 0.5)))
                    colour = colour0 + colour_x * (left - origin[0]) + colour_y * (y - origin[1])
                    row, span = np.uint64(y), range(np.uint64(left), np.uint64(right))
                    if plain and covers:
                        for x in span:
                            pixels[row, x] = _packed(colour)
                            colour += colour_x
                    elif plain:
                        for x in span:
                            pixels[row, x] = _over(_packed(colour), pixels[row, x])
                            colour += colour_x
                    else:
                        share = share0 + share_x * (left - origin[0]) + share_y * (y - origin[1])
                        for x in span:
                            if share <= 1:
                                cover = min(max(reach - abs(share - level) * pixels_per_share, 0.0), 1.0)
                                pixel = _blend(_packed(colour), line[0], cover * line_opacity)
                                pixels[row, x] = _over(pixel, pixels[row, x])
                            colour, share = colour + colour_x, share + share_x
    return sides


@compiled
def smooth_folds(pixels: np.ndarray, bounds: Bounds, vertices: np.ndarray, sides: np.ndarray) -> None:
    """Where the surface turns from one side to the other, blends each pair of pixels that the fold passes between."""
    count = len(sides)
    for i in range(count):
        for j in range(count):
            for edge in range(3):
                # The cell's diagonal, and its two edges that meet at its first corner.
                one = sides[i, j, 1 if edge == 2 else 0]
                other = sides[i, j, 1] if edge == 0 else sides[i, j - 1, 1] if edge == 1 else sides[i - 1, j, 0]
                if one == other or min(one, other) == ABSENT:
                    continue
                k, m = i if edge == 2 else i + 1, j if edge == 1 else j + 1
                x, y, dx, dy = vertices[X, i, j], vertices[Y, i, j], vertices[X, k, m], vertices[Y, k, m]
                wide = abs(dx - x) >= abs(dy - y)
                start, end, first, last = (x, dx, y, dy) if wide else (y, dy, x, dx)
                for step in range(math.ceil(min(start, end) - 0.5), math.ceil(max(start, end) - 0.5)):
                    passes = first + (step + 0.5 - start) / (end - start) * (last - first) - 0.5
                    before = math.floor(passes)
                    x0, y0, x1, y1 = (step, before, step, before + 1) if wide else (before, step, before + 1, step)
                    if x0 < bounds[0] or y0 < bounds[1] or x1 >= bounds[2] or y1 >= bounds[3]:
                        continue
                    overlap = passes - before - 0.5
                    if overlap > 0:
                        pixels[y1, x1] = _blend(pixels[y1, x1], pixels[y0, x0], overlap)
                    else:
                        pixels[y0, x0] = _blend(pixels[y0, x0], pixels[y1, x1], -overlap)


@compiled
def draw_threads(pixels: np.ndarray, bounds: Bounds, lines: np.ndarray, colour: int, half_width: float) -> None:
    """Thin lines that fade along their length: `lines` is lines × points × (x, y, opacity)."""
    for line in lines:
        for index in range(len(line) - 1):
            one, other = line[index], line[index + 1]
            along = 0 if abs(other[0] - one[0]) >= abs(other[1] - one[1]) else 1
            across, length = 1 - along, other[along] - one[along]
            if max(one[2], other[2]) <= 0 or length == 0:
                continue
            slope = (other[across] - one[across]) / length
            reach = half_width * math.sqrt(1 + slope * slope) + 0.5
            first = max(bounds[along], math.ceil(min(one[along], other[along]) - 0.5))
            for step in range(first, min(bounds[along + 2], math.ceil(max(one[along], other[along]) - 0.5))):
                gone = step + 0.5 - one[along]
                middle, opacity = one[across] + gone * slope - 0.5, one[2] + gone / length * (other[2] - one[2])
                near = max(bounds[across], math.ceil(middle - reach))
                for beside in range(near, min(bounds[across + 2], math.ceil(middle + reach))):
                    x, y = (step, beside) if along == 0 else (beside, step)
                    pixels[y, x] = _blend(pixels[y, x], colour, opacity * min(reach - abs(beside - middle), 1.0))


@njit(inline="always")
def _plane(
    a: float, b: float, c: float, slopes: tuple[float, ...], offset: tuple[float, float]
) -> tuple[float, float, float]:
    """The value at `offset` from the first corner, and its change per pixel across and down."""
    across, down = (b - a) * slopes[3] - (c - a) * slopes[1], (c - a) * slopes[0] - (b - a) * slopes[2]
    return a + across * offset[0] + down * offset[1], across, down


@njit(inline="always")
def _packed(lanes: int) -> int:
    whole = lanes >> 8 & LANES
    return (whole | whole >> 24) & 0xFFFFFFFF


@njit(inline="always")
def _scaled(pixel: int, weight: int) -> int:
    return (np.int64(pixel) & PAIR) * weight >> 8 & PAIR | (np.int64(pixel) >> 8 & PAIR) * weight & PAIR << 8  # type: ignore[return-value]


@njit(inline="always")
def _over(upper: int, lower: int) -> int:
    return upper + _scaled(lower, 256 - (upper >> 24))


@njit(inline="always")
def _blend(first: int, second: int, share: float) -> int:
    weight = int(share * 256)
    even = ((np.int64(first) & PAIR) * (256 - weight) + (np.int64(second) & PAIR) * weight) >> 8
    odd = (np.int64(first) >> 8 & PAIR) * (256 - weight) + (np.int64(second) >> 8 & PAIR) * weight
    return even & PAIR | odd & PAIR << 8  # type: ignore[return-value]
