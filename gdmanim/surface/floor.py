"""The floor under the surface: a pool of light with the surface's shadow in it, a grid, and two axes."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import phase
from gdmanim.engine.layout import TICK
from gdmanim.engine.marks import Label, Lines, Mark
from gdmanim.engine.typeset import Text, digits
from gdmanim.parts.placing import offset_beside
from gdmanim.surface.lens import Lens
from gdmanim.surface.sheet import Sheet, Threads
from gdplan.geometry.surface.terrain import Terrain
from gdplan.language.numerals import ticks
from gdplan.look import BLACK, Role, Theme, mix

REACH, CELLS = 0.85, 41  # of the pool of light, in world units; and its grid
SOFTNESS, EDGE_FADE = 0.035, 170  # of the shadow, in world units; of the pool at its room's edge, in pixels
FEWEST_TICKS = 3
ALONG_AXIS = np.linspace(0, 1, 300)
AXIS_GAP = 0.03  # between an axis and the surface's silhouette, in world units


class Floor:
    def __init__(self, terrain: Terrain, theme: Theme) -> None:
        self.terrain, self.theme = terrain, theme
        self._rulings = [[ticks(*terrain.window.span(axis), most) for most in (9, 13, 20)] for axis in (0, 1)]
        self.ticks = [coarse for coarse, *_ in self._rulings]
        self._along = along = np.linspace(-REACH, REACH, CELLS)
        self._places = np.stack([*np.meshgrid(along, along, indexing="ij"), np.zeros((CELLS, CELLS))], axis=-1)
        self._grid_lines = np.array([line for axis in (0, 1) for line in self._lines_across(axis)])

    def ground_marks(self, lens: Lens, room: Box, ground: Terrain, shaded: float, presence: float) -> Iterator[Mark]:
        theme, pixels = self.theme, lens(self._places)
        glow, shadow = _glow(self._places, pixels, room), shaded * self._shadow(ground) * _within(pixels, room)
        if theme.is_light:
            pool = theme[Role.GRID], 0.5 * glow
            shade = mix(theme[Role.INK], theme.surface_ramp[-1], 0.4), 0.45 * shadow
        else:
            pool = mix(theme[Role.GRID], theme[Role.RULE], 0.14), 0.9 * glow
            shade = BLACK, 0.9 * shadow
        under, over = (np.multiply.outer([*colour, 1], 255 * presence * cover) for colour, cover in (pool, shade))
        colours = (over + under * (1 - shade[1]))[None].astype(np.float32)
        yield Sheet(np.array([*np.moveaxis(pixels, -1, 0), np.zeros((CELLS, CELLS))]), colours, room)
        pixels = lens(self._grid_lines)
        opacity = 0.4 * presence * np.sqrt(_glow(self._grid_lines, pixels, room))
        yield Threads(np.dstack([pixels, opacity]), Role.RULE, room)

    def axis_ends(self, lens: Lens, outline: Array, held: Array) -> Array:
        """For each parameter, the far end of its axis and the near one, where the two meet.

        A rim overhangs its floor by far, so the axes come in from the window's edge until they are just clear of the
        `outline` in the picture, and of the floor under the places that are `held`.
        """
        toward = np.where(lens.viewpoint.axes[2, :2] < 0, -1, 1)
        covered = np.vstack([lens.floor_under(lens(outline)), held[:, :2]])
        corner = toward * np.minimum((covered * toward).max(axis=0) + AXIS_GAP, 0.6 * self.terrain.sides)
        ends = np.tile(np.append(corner, 0), (2, 2, 1))
        ends[(0, 1), 0, (0, 1)] = -toward * self.terrain.sides / 2
        return ends

    def axis_marks(self, lens: Lens, ends: Array, titles: Sequence[Text], room: Box) -> Iterator[Mark]:
        """The lines, then the names, then the numbers."""
        numbers: list[Label] = []
        for axis, (far, near) in enumerate(ends):
            first, last = lens(far), lens(near)
            length = float(np.linalg.norm(last - first))
            # An axis that points at the viewer fades, and comes back on the other side.
            opacity = phase(abs(lens.viewpoint.axes[2, 1 - axis]) / np.hypot(*lens.viewpoint.axes[2, :2]), 0.03, 0.15)
            if length < 1:
                continue
            normal = (last - first)[::-1] * (1, -1) / length
            normal *= np.sign(normal @ (last - lens(ends[1 - axis, 0]))) or 1
            line = first + np.outer(ALONG_AXIS, last - first)
            line = line[room.holds(line)]
            if len(line) < 2:
                continue
            yield Lines([line[[0, -1]]], Role.RULE, 2.5, opacity=opacity, tag="floor-axis")
            places, names = self._ticks_on(axis, far, near, lens, room)
            depth = 20.0
            for foot, content in zip(lens(places), names, strict=True):
                number = digits(content, TICK)
                mark = Label(
                    number,
                    foot + offset_beside(number, normal, 16),
                    Role.MUTED,
                    "tick",
                    opacity=opacity,
                    tag=f"floor-tick-{axis}",
                )
                depth = max(depth, float(((mark.box.corners - foot) @ normal).max()))
                numbers.append(mark)
                if room.holds(foot):
                    yield Lines([np.array([foot, foot + 8 * normal])], Role.RULE, 2.5, opacity=opacity)
            title = titles[axis]
            half = np.array([title.ink.width, title.ink.height]) / 2
            from_middle = np.linalg.norm(line - lens(0.45 * far + 0.55 * near), axis=1)
            spots = line[np.argsort(from_middle)] + (depth + 14 + np.abs(normal) @ half) * normal
            inner = room.padded(*-half)
            spot = np.clip(spots[inner.holds(spots).argmax()], inner[:2], inner[2:])
            yield Label(title, spot - title.ink.centre, opacity=opacity, tag="floor-name")
        yield from numbers

    def _ticks_on(self, axis: int, far: Array, near: Array, lens: Lens, room: Box) -> tuple[Array, list[str]]:
        """Their places and names, clear of the corner. An axis that would show fewer than three gets finer ones."""
        for choice in self._rulings[axis]:
            places = np.tile(near, (len(choice), 1))
            places[:, axis] = self._coordinates(axis, np.array(list(choice)))
            shares = (near[axis] - places[:, axis]) / (near[axis] - far[axis])
            kept = (shares > 0.03) & (shares <= 1)
            if (kept & room.holds(lens(places))).sum() >= FEWEST_TICKS:
                break
        return places[kept], list(compress(choice.values(), kept))

    def _coordinates(self, axis: int, values: Array) -> Array:
        return self.terrain.place(np.column_stack([values, values]), 0.0)[:, axis]

    def _lines_across(self, axis: int) -> Array:
        """Through the ticks and half-way between them, on to the edge of the light."""
        marked = self._coordinates(axis, np.array(list(self.ticks[axis])))
        spacing = (marked[1] - marked[0] if len(marked) > 1 else 0.2) / 2
        offsets = np.arange(-REACH + (marked[:1].sum() + REACH) % spacing, REACH, spacing)
        lines = np.zeros((len(offsets), CELLS, 3))
        lines[..., axis], lines[..., 1 - axis] = offsets[:, None], self._along
        return lines

    def _shadow(self, ground: Terrain) -> Array:
        """Darkest where the surface is lowest."""
        over_floor = (np.abs(self._places[..., :2]) <= ground.sides / 2).all(axis=-1)
        shares = np.nan_to_num(ground.share_under(self._places), nan=2)
        blur = np.exp(-0.5 * ((self._along[:, None] - self._along) / SOFTNESS) ** 2)
        blur /= blur.sum(axis=1, keepdims=True)
        return blur @ np.where(over_floor & (shares <= 1), 1 - 0.8 * shares.clip(0, 1), 0) @ blur.T


def meeting_above(bottom: float, ends: Array, lens: Lens, outline: Array, held: Array) -> Array:
    """Where the axes would meet too low to be seen, they are cut short.

    The first to be cut has most to spare beyond the `held` places. The other moves in, to start from under the surface.
    """
    lengths = ends[0, 1, :2] - ends[:, 0].diagonal()
    spare = ((ends[0, 1, :2] - held[:, :2]) / lengths).min(axis=0)
    ends = ends.copy()
    for cut in np.argsort(-spare * np.abs(lengths)):
        if lens(ends[0, 1])[1] <= bottom:
            break
        most = max(spare[cut], 0.3)
        corners = np.linspace(ends[cut, 1], (most, 1 - most) @ ends[cut], 400)
        corner = corners[min(int(np.sum(lens(corners)[:, 1] > bottom)), len(corners) - 1)]
        ends[cut, 1], ends[1 - cut, :, cut] = corner, corner[cut]
        places = np.linspace(ends[1 - cut, 0], corner, 30)
        across, down = (lens(places)[:, None] - lens(outline)).T
        covered = np.flatnonzero(((np.abs(across) < 60) & (down < 40)).any(axis=0))
        ends[1 - cut, 0] = places[min(covered[-1], 19)] if len(covered) else places[0]
    return ends


def clear_of(outline: Array, marks: Sequence[Mark]) -> list[Mark]:
    """A number that shows through the glass seems written on the bowl, so it goes, if its axis keeps two others."""

    def is_under(box: Box) -> bool:
        column = outline[(box.left < outline[:, 0]) & (outline[:, 0] < box.right), 1]
        return bool(len(column) and column.min() < box.top < column.max())

    gone: list[Label] = []
    for axis in (0, 1):
        numbers = [mark for mark in marks if isinstance(mark, Label) and mark.tag == f"floor-tick-{axis}"]
        under = [mark for mark in numbers if is_under(mark.box)]
        if len(numbers) - len(under) >= 2:
            gone += under
    return [mark for mark in marks if not any(mark is each for each in gone)]


def _glow(places: Array, pixels: Array, room: Box) -> Array:
    return np.maximum(1 - (places[..., 0] ** 2 + places[..., 1] ** 2) / REACH**2, 0) ** 2 * _within(pixels, room)


def _within(pixels: Array, room: Box) -> Array:
    """1 well inside the room, falling smoothly to 0 before its edge."""
    inside = np.clip((np.minimum(pixels - room[:2], room[2:] - pixels) - 16) / EDGE_FADE, 0, 1)
    return np.prod(inside * inside * (3 - 2 * inside), axis=-1)
