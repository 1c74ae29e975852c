"""The loss surface over its contour map, seen through a camera that can turn, rise and close in."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import Self

import numpy as np

from gdcore.arrays import Array, Mask, distances_along
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import SMALL, TICK
from gdmanim.engine.marks import Label, Lines, Mark, Shapes, Vignette, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.relief import SHARES, Finish, Sheet
from gdmanim.engine.typeset import digits, name_within, shortened, text
from gdmanim.parts.axes import Ticks, widest
from gdmanim.parts.placing import along, beside, offset_beside
from gdplan.geometry.relief import Relief
from gdplan.geometry.terrain import DRIFT, HEIGHT, LIFT, Viewpoint
from gdplan.language.numerals import ticks
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, ramp_colours

LAMP = np.array([-0.25, 0.62, 0.74])  # right, up and toward the viewer
BRIGHTEST = 1.14  # the lamp lifts a dark theme's colours by this much
PIVOT = np.array([0, 0, LIFT])
WIDENING = 1.45  # the picture may be stretched this much to fill a wide stage
MOST_RAYS = 600
OVERHEAD = np.radians(42)


class Lens:
    """World units to design pixels, for one position of the camera."""

    def __init__(self, viewpoint: Viewpoint, scale: Array | float = 1.0, shift: Array | float = 0.0) -> None:
        self.viewpoint, self.axes, self.scale, self.shift = viewpoint, viewpoint.axes, scale, shift
        #: Rows: pixels across, pixels down, and nearness to the eye.
        self.matrix = self.axes * np.append(scale * np.array([1, -1]), 1)[:, None]
        self.offset = np.append(shift + np.zeros(2), 0) - self.matrix @ PIVOT

    def project(self, places: Array) -> tuple[Array, Array]:
        """Pixels, and nearness."""
        seen = places @ self.matrix.T + self.offset
        return seen[..., :2], seen[..., 2]

    def __call__(self, places: Array) -> Array:
        return self.project(places)[0]


class Stage3D(Part):
    """`overhead` is −1 for a high view of the bare floor, 0 for the surface, and 1 for `map_lens`."""

    def __init__(self, room: Box, relief: Relief, labels: Mapping[str, Phrase], theme: Theme) -> None:
        super().__init__()
        terrain, levels, viewpoint = relief.terrain, relief.levels, relief.viewpoint
        self.room, self.terrain, self.viewpoint, self.theme = room, terrain, viewpoint, theme
        self.risen, self.turn, self.closeness, self.overhead = Dial(), Dial(-1), Dial(), Dial(-1)
        self.focus, self.magnification = PIVOT, 1.0

        self.mesh = terrain.mesh()
        ground = (self.mesh.ground - 0.5) * (terrain.aspect, 1)
        self._places = np.asfortranarray(np.column_stack([ground, LIFT + HEIGHT * self.mesh.shares]))
        self._tilt = np.ascontiguousarray((HEIGHT * self.mesh.slopes / (terrain.aspect, 1)).T)
        self._surface_finish, self._map_finish = self._finishes(terrain.share(levels))
        self.corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * (terrain.aspect / 2, 0.5, 0)

        self.titles = [
            name_within(labels[name], SMALL, 0.25 * room.width if name != "height" else 400)
            for name in ("first", "second", "height")
        ]
        self.loss_ticks, self.cut_note = terrain.loss_ticks(), labels.get("cut")
        drift = [viewpoint.turned(turn * DRIFT) for turn in (-1, 0, 1)]
        top_of_axis = self._axis_corner() + np.array([0, 0, LIFT + HEIGHT + (0.17 if self.cut_note else 0.08)])
        outline, high = (np.vstack([self.corners, self._places, top_of_axis]), Viewpoint(drift[0].azimuth, OVERHEAD))
        # The picture gives way to its labels a little; after that, the axes keep only their symbols.
        for attempt, margin in enumerate((0, 30, 60, 0)):
            if attempt == 3:
                self.titles[:2] = (text(labels[name], SMALL) for name in ("w", "b"))
            self._scale, self._shift = self._framing(outline, drift, margin)
            self._floor_lens = self.map_lens = Lens(high, *self._framing(self.corners, [high], margin + 20))
            self.floor_ticks = [self._floor_ticks(axis) for axis in (0, 1)]
            lenses = (self._floor_lens, *(Lens(each, self._scale, self._shift) for each in drift))
            if not any(_crowded(self._floor_marks(lens)) for lens in lenses):
                break
        self._lens = lru_cache(maxsize=1)(self._make_lens)

        self.grid = Part(self._draw_grid)
        self.map = Part(self._draw_map, clip=room).hidden()
        self.under = Part()  # for what lies between the floor and the surface
        self.surface = Part(self._draw_surface, clip=room).hidden()
        self.over = Part()
        self.floor_axes = Part(lambda: self._floor_marks(self.lens))
        self.loss_axis = Part(self._draw_loss_axis).hidden()
        self.vignette = fixed(Vignette(room.padded(2))).hidden()
        self.add(
            self.grid, self.loss_axis, self.map, self.under, self.surface, self.floor_axes, self.over, self.vignette
        )

    @property
    def lens(self) -> Lens:
        return self._lens(self.turn(), self.closeness(), self.overhead())

    def standing(self) -> Self:
        """Skips the build-up."""
        for dial in (self.risen, self.map.shown, self.surface.shown, self.loss_axis.shown):
            dial.value = 1
        self.overhead.value = self.turn.value = 0
        return self

    def label_boxes(self) -> list[Box]:
        return [
            mark.box.padded(6)
            for mark in (*self._floor_marks(self.lens), *self._draw_loss_axis())
            if isinstance(mark, Label)
        ]

    def name_point(self, name: Phrase, pixel: Array, busy: Array, ink: Role = Role.INK) -> Label:
        taken = self.label_boxes() if self.floor_axes.shown() > 0.5 else []
        return beside(
            shortened(name, SMALL, 400), pixel, self.room, distance=44, points=along([busy]), boxes=taken, ink=ink
        )

    def on_surface(self, points: Array, losses: Array | float) -> Array:
        return self.terrain.place(points, self.terrain.height(losses))

    def hides(self, places: Array) -> Mask:
        return self.terrain.hides(places, self.lens.viewpoint)

    def hides_path(self, places: Array) -> Mask:
        """Where points crowd together on screen, one ray answers for them all."""
        travelled = distances_along(places)
        spacing = max(0.006, travelled[-1] / MOST_RAYS)
        _, first, group = np.unique(travelled // spacing, return_index=True, return_inverse=True)
        return self.hides(places[first])[group]

    def aim_at(self, places: Array) -> None:
        """What `closeness` brings to the middle of the stage, as large as it fits."""
        self.focus = (places.min(axis=0) + places.max(axis=0)) / 2
        seen = Box.around(self._make_lens(1, 0, 0)(places))
        fits = min(0.55 * self.room.width / max(seen.width, 1), 0.55 * self.room.height / max(seen.height, 1))
        self.magnification = float(np.clip(fits, 1.0, 1.7))

    def _make_lens(self, turn: float, closeness: float, overhead: float) -> Lens:
        viewpoint, scale, shift = self.viewpoint.turned(turn * DRIFT), self._scale, self._shift
        if overhead:
            high, overhead = self._floor_lens if overhead < 0 else self.map_lens, abs(overhead)
            swing = (high.viewpoint.azimuth - viewpoint.azimuth + np.pi) % (2 * np.pi) - np.pi
            climb = high.viewpoint.elevation - viewpoint.elevation
            viewpoint = Viewpoint(viewpoint.azimuth + overhead * swing, viewpoint.elevation + overhead * climb)
            scale, shift = scale + overhead * (high.scale - scale), shift + overhead * (high.shift - shift)
            scale = scale * (
                1 - 0.25 * np.sin(np.pi * overhead) * min(abs(swing), 1.5)
            )  # room for the floor to turn in
        wide = Lens(viewpoint, scale, shift)(self.focus)
        scale = scale * self.magnification**closeness
        return Lens(viewpoint, scale, wide + closeness * (self.room.centre - wide) - Lens(viewpoint, scale)(self.focus))

    def _framing(self, outline: Array, viewpoints: list[Viewpoint], margin: float) -> tuple[Array, Array]:
        """The scale and shift of the largest picture that leaves room for the labels from each viewpoint."""
        seen = Box.union(Box.around(Lens(viewpoint)(outline)) for viewpoint in viewpoints)
        room = self.room.inset(max(widest(self.loss_ticks) + 20, 84), 4, 70, 44).inset(margin, 0, margin, margin / 2)
        scale = np.array([room.width / seen.width, room.height / seen.height])
        scale = np.minimum(scale, (WIDENING * scale[1], scale[0]))
        return scale, room.centre - scale * seen.centre

    def _axis_corner(self) -> Array:
        return self.corners[np.argmin(self.corners @ self.viewpoint.axes[0])]

    def _edge(self, axis: int, values: Array) -> tuple[Array, Array]:
        """Places along the near edge of the floor that runs along this parameter, and the way out from it."""
        outward = np.zeros(3)
        outward[1 - axis] = np.sign(self.viewpoint.axes[2][1 - axis])
        window = self.terrain.window
        points = np.empty((len(values), 2))
        points[:, axis] = values
        points[:, 1 - axis] = (window.high if outward[1 - axis] > 0 else window.low)[1 - axis]
        return self.terrain.place(points, 0.0), outward

    def _floor_ticks(self, axis: int) -> Ticks:
        """As many as stay clear of each other, and of the corners, throughout the drift."""
        low, high = self.terrain.window.span(axis)
        lenses = [Lens(self.viewpoint.turned(turn * DRIFT), self._scale) for turn in (-1, 1)]
        for most in range(6, 1, -1):
            found = ticks(low + 0.07 * (high - low), high - 0.07 * (high - low), most)
            places, _ = self._edge(axis, np.array(list(found)))
            gaps = np.abs([np.diff(lens(places), axis=0) for lens in lenses])
            if ((gaps[..., 0] > widest(found) + 22) | (gaps[..., 1] > TICK + 6)).all():
                break
        return found

    def _finishes(self, levels: Array) -> tuple[Finish, Finish]:
        theme, inside = self.theme, levels[(levels > 0) & (levels < 0.97)]
        smooth = ramp_colours(theme.surface_ramp, SHARES ** (0.9 if self.terrain.knee else 0.55))
        bands = ramp_colours(theme.map_ramp, np.searchsorted(inside, SHARES) / max(len(inside), 1))
        return (
            Finish(smooth * (1 if theme.is_light else BRIGHTEST), inside, theme[Role.INK], 0.36, 1.9),
            Finish(bands, inside, theme.contour_line, 0.9, 1.7),
        )

    def _sheet(self, risen: float, light: Array | float, finish: Finish) -> Sheet:
        lens, vertices = self.lens, np.empty((5, len(self.mesh.shares)))
        vertices[:3] = (lens.matrix * (1, 1, risen)) @ self._places.T + lens.offset[:, None]
        vertices[3], vertices[4] = self.mesh.shares, light
        return Sheet(self.mesh, vertices, finish)

    def _draw_map(self) -> Iterator[Mark]:
        yield self._sheet(0, 0.999, self._map_finish)

    def _draw_surface(self) -> Iterator[Mark]:
        axes, risen = self.lens.axes, self.risen()
        ways = np.array([LAMP @ axes, axes[2]])
        lengths = np.sqrt(1 + risen**2 * np.einsum("ij,ij->j", self._tilt, self._tilt))
        to_lamp, to_eye = (ways[:, 2:] - risen * ways[:, :2] @ self._tilt) / lengths
        sheen = np.square(np.square(np.square(np.maximum(to_lamp, 0))))
        above, below = 0.44 * np.maximum(to_lamp, -0.2) - 0.38 + 0.07 * sheen, -0.25 * to_lamp - 0.42
        # The two sides blend where the surface turns edge-on; a sharp switch would show the triangles.
        shade = below + (above - below) * np.clip(0.6 + 2.5 * to_eye, 0, 1)
        light = 0.92 + 0.5 * shade if self.theme.is_light else (1 + shade) / BRIGHTEST
        yield self._sheet(risen, np.minimum(light, 0.995), self._surface_finish)

    def _draw_grid(self) -> Iterator[Mark]:
        lens = self.lens
        yield Shapes([lens(self.corners)], Role.GRID, opacity=0.45)
        for axis, found in enumerate(self.floor_ticks):
            near, outward = self._edge(axis, np.array(list(found)))
            yield Lines(lens(np.stack([near, near * (1 - 2 * np.abs(outward))], axis=1)), Role.RULE, 1.5, opacity=0.5)
        yield Lines([lens(self.corners[[0, 1, 2, 3, 0]])], Role.RULE, 1.5)

    def _floor_marks(self, lens: Lens) -> Iterator[Mark]:
        for axis, found in enumerate(self.floor_ticks):
            ends, outward = self._edge(axis, np.array(self.terrain.window.span(axis)))
            places, _ = self._edge(axis, np.array(list(found)))
            first, last = lens(ends)
            normal = (last - first)[::-1] * (1, -1) / np.linalg.norm(last - first)
            normal *= np.sign(normal[1])
            yield Lines([np.array([first, last])], Role.RULE, 2.5)
            yield Lines(lens(np.stack([places, places + 0.014 * outward], axis=1)), Role.RULE, 2)
            depth = 0.0
            for foot, content in zip(lens(places), found.values(), strict=True):
                number = digits(content, TICK)
                mark = Label(number, foot + offset_beside(number, normal, 15), Role.MUTED, "tick")
                depth = max(depth, float(((mark.box.corners - foot) @ normal).max()))
                yield mark
            title = self.titles[axis]
            clearance = depth + 10 + np.abs(normal) @ (title.ink.width / 2, title.ink.height / 2)
            middle = (first + last) / 2 + clearance * normal
            half = np.array([title.ink.width, title.ink.height]) / 2
            # Where the stage ends, it slides along its axis rather than onto the numbers.
            along_axis = (last - first) / np.linalg.norm(last - first)
            spots = middle + np.array([0, 40, -40, 80, -80, 130, -130, 190, -190])[:, None] * along_axis
            inner = self.room.padded(30 - half[0], 24 - half[1])
            middle = np.clip(spots[inner.holds(spots).argmax()], inner[:2], inner[2:])
            yield Label(title, middle - title.ink.centre)

    def _draw_loss_axis(self) -> Iterator[Mark]:
        lens, corner = self.lens, self._axis_corner()
        heights = np.append(self.terrain.height(np.array(list(self.loss_ticks))), [0, LIFT + HEIGHT])
        *marks, foot, top = lens(corner + heights[:, None] * (0, 0, 1))
        # Dotted through the gap that lifts the surface clear of its map.
        lowest = max([*marks, lens(corner + np.array([0, 0, LIFT]))], key=lambda place: place[1])
        yield Lines([np.array([lowest, top])], Role.RULE, 2.5)
        yield Lines([np.array([foot, lowest])], Role.RULE, 2.5, dash=(1, 9))
        left = max(top[0] - 0.75 * self.titles[2].width, self.room.left)
        yield label(self.titles[2], (left, top[1] - 30), 0, 1)
        if self.cut_note:
            yield label(shortened(self.cut_note, SMALL, 0.4 * self.room.width), self.room.at(0, 0), 0, 0, Role.MUTED)
        for place, content in zip(marks, self.loss_ticks.values(), strict=True):
            yield Lines([np.array([place, place - (8, 0)])], Role.RULE, 2)
            yield label(digits(content, TICK), place - (15, 0), 1, ink=Role.MUTED, kind="tick")


def _crowded(marks: Iterable[Mark]) -> bool:
    boxes = [mark.box.padded(3) for mark in marks if isinstance(mark, Label)]
    return any(one.overlaps(other) for one, other in combinations(boxes, 2))
