"""The loss surface over its floor, with its axes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from gdcore.arrays import Array, Mask, distances_along
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase, smooth
from gdmanim.engine.layout import SMALL
from gdmanim.engine.marks import Ink, Label, Lines, Mark, circle, label, runs
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import Text, name_within, shortened, text
from gdmanim.parts.derived import derived
from gdmanim.parts.placing import along
from gdmanim.surface.camera import Aims, Rig
from gdmanim.surface.floor import Floor, clear_of, meeting_above
from gdmanim.surface.heights import Heights
from gdmanim.surface.lens import Lens
from gdmanim.surface.shading import Shading
from gdplan.geometry.surface.relief import Relief
from gdplan.geometry.surface.terrain import Terrain
from gdplan.language.phrases import Phrase
from gdplan.look import Role, Theme, mix

MOST_RAYS, NOTE_PITCH = 400, 42
FAINT = 0.3  # the opacity of whatever a hill hides
ANYWHERE = Box(-1e4, -1e4, 1e4, 1e4)
Laid = TypeVar("Laid", bound=Part)


class Stage3D(Part):
    """`step` moves ground that shifts. The axes stay clear of the floor under the points that are `held`."""

    def __init__(
        self,
        room: Box,
        relief: Relief,
        labels: Mapping[str, Phrase],
        theme: Theme,
        *,
        step: Dial,
        aims: Aims,
        held: Array,
        notes: Sequence[Phrase] = (),
    ) -> None:
        super().__init__()
        self.terrain = terrain = relief.terrain
        self.theme, self.step = theme, step
        self._has_axes = bool(labels["height"])
        self.ruled, self.grounded = Dial(1), Dial(1)  # its level lines; its shadow and its heights
        self.labelled = Dial(float(self._has_axes))
        #: How much of the surface there is, to both sides of a share of the second parameter's range.
        self.swept, self.swept_from = Dial(1), Dial(0.5)
        shares = terrain.share(relief.levels)
        self._levels = shares[(shares > 0) & (shares < 0.97)]
        self._held = terrain.place(held, 0.0)
        self._titles = [_axis_name(labels[name], min(300, 0.25 * room.width)) for name in ("first", "second")]
        self._is_cut = "cut" in labels and not terrain.is_closed  # a closed rim carries its own level
        if self._is_cut:
            notes = [*notes, labels["cut"]]
        self._notes = [shortened(note, SMALL, room.width - 20) for note in notes]
        self._floor = Floor(terrain, theme)
        self._heights = Heights(relief, _axis_name(labels["height"], 290))
        self._ground = lru_cache(maxsize=1)(terrain.at)
        self._shading = lru_cache(maxsize=1)(lambda ground: Shading(ground, theme))
        self.rig = Rig(relief, room, aims, self._covered)

        self.floor = Part(self._draw_floor)
        self.axes = Part(self._draw_axes)
        self.surface = Part(self._draw_surface)
        self.over = Part()
        self.add(self.floor, self.axes, self.surface, self.over)
        if terrain.knee:
            self.add(Part(self._draw_scale_note))

    def lay(self, part: Laid) -> Laid:
        """Puts it on the surface, under any path."""
        self.over.add(part)
        return part

    @property
    def room(self) -> Box:
        return self.rig.room

    @property
    def lens(self) -> Lens:
        return self.rig.lens

    @property
    def ground(self) -> Terrain:
        """The terrain as it stands now."""
        return self._ground(derived(self.step, self.terrain.moment)) if self.terrain.keys else self.terrain

    @property
    def band(self) -> tuple[float, float]:
        """The shares of the second parameter's range between which the surface has been swept out."""
        middle, swept = self.swept_from(), self.swept()
        return middle * (1 - swept), middle + swept * (1 - middle)

    @property
    def limits(self) -> Box:
        """What may be drawn on: anywhere, until the picture closes down to the map's box."""
        mapped = self.rig.overhead()
        return self.rig.map[1].padded(700 * (1 - smooth(phase(mapped, 0.1, 0.9)))) if mapped else ANYWHERE

    def on_surface(self, points: Array, losses: Array | float) -> Array:
        return self.terrain.place(points, self.terrain.height(losses))

    def pixels(self, places: Array) -> Array:
        return self.lens(places)

    def hides(self, places: Array) -> Mask:
        """Where points of a line crowd together, one ray answers for them all."""
        travelled = distances_along(places)
        spacing = max(0.008, travelled[-1] / MOST_RAYS)
        _, first, group = np.unique(travelled // spacing, return_index=True, return_inverse=True)
        return self.ground.hides(places[first], self.lens.eye)[group]

    def line_marks(self, places: Array, ink: Ink, width: float, opacity: float = 1.0, tag: str = "") -> Iterator[Mark]:
        """A line on the surface, faint where a hill hides it."""
        pixels, hidden = self.pixels(places), self.hides(places)
        yield Lines(runs(pixels, np.convolve(hidden, [1, 1, 1])[1:-1] > 0), ink, width, opacity=FAINT * opacity)
        yield Lines(runs(pixels, ~hidden), ink, width, opacity=opacity, tag=tag)

    def disc(self, place: Array, radius: float) -> Array:
        """The outline in pixels of a disc that lies on the ground there, `radius` pixels wide to either side."""
        normal, right = self.ground.normal_under(place), self.lens.viewpoint.axes[0]
        across = right - (right @ normal) * normal
        across /= np.linalg.norm(across)
        flat = circle(np.zeros(2), radius / self.lens.scale[0])[::3]
        return self.pixels(place + flat @ np.array([across, np.cross(normal, across)]))

    def label_boxes(self) -> list[Box]:
        return [mark.box.padded(6) for mark in self._draw_axes() if isinstance(mark, Label) and mark.opacity > 0]

    def _covered(self, lens: Lens) -> Box:
        terrain = self.terrain
        boxes = [Box.around(lens(terrain.outline)).padded(6)]
        if not self._has_axes:
            return boxes[0]
        boxes += [
            mark.box.padded(14) for mark in self._heights.marks(lens, ANYWHERE, terrain) if isinstance(mark, Label)
        ]
        ends = self._floor.axis_ends(lens, terrain.outline, self._held)
        axes = self._floor.axis_marks(lens, ends, self._titles, ANYWHERE)
        boxes += [mark.box.padded(2) for mark in axes if isinstance(mark, Label) and mark.tag == "floor-name"]
        boxes.append(Box.around(lens(ends[0, 1])).padded(10))  # where the axes meet
        if not terrain.is_closed:  # a sheet's stand at its edges
            boxes.append(Box.around(lens(ends)).padded(30))
        return Box.union(boxes).inset(top=-NOTE_PITCH * len(self._notes))

    def _draw_floor(self) -> Iterator[Mark]:
        room = self.room.padded(16 + 700 * self.rig.closeness())
        presence = 1 - phase(self.rig.overhead(), 0.1, 0.7)
        if presence:
            yield from self._floor.ground_marks(self.lens, room, self.ground, self.grounded(), presence)

    def _draw_surface(self) -> Iterator[Mark]:
        lens, ground, mapped, swept = self.lens, self.ground, self.rig.overhead(), self.swept()
        if not swept:
            return
        box = Box.around(self.pixels(ground.outline)).padded(12).within(self.limits)
        sheet = self._shading(ground).sheet(lens, box, self._levels, ruled=self.ruled(), mapped=mapped)
        yield sheet if swept == 1 else sheet.between(*self.band)
        rim = mix(self.theme.surface_ramp[-1], self.theme[Role.INK], 0.45 if self.theme.is_light else 0.7)
        low, high = (np.array(self.band) - 0.5) * ground.sides[1] + (-1e-9, 1e-9)
        edges = [part for edge in ground.edges for part in runs(edge, (low <= edge[:, 1]) & (edge[:, 1] <= high))]
        for edge in edges if mapped < 0.6 else ():
            opacity = 1 - phase(mapped, 0.2, 0.6)
            if ground.is_closed:  # nothing stands higher than a rim
                yield Lines([self.pixels(edge)], rim, 3, opacity=opacity, tag="rim")
            else:
                yield from self.line_marks(edge, rim, 3, opacity, "rim")

    def _draw_scale_note(self) -> Iterator[Mark]:
        """A compressed scale is still named while the axes are away."""
        away = max(1 - self.labelled(), phase(self.rig.closeness(), 0.1, 0.3))
        away = max(away, self.axes.shown() * (1 - self.grounded()))
        if opacity := away * (1 - phase(self.rig.overhead(), 0, 0.2)):
            place = self.room.at(0, 1) + np.array([10, -90])
            yield label(self._heights.title, place, 0, plate=True, opacity=opacity, tag="height-name")

    def _draw_axes(self) -> Iterator[Mark]:
        lens, room = self.lens, self.room
        wide = self.labelled() * (1 - phase(self.rig.closeness(), 0, 0.1))
        solid = 1 - phase(self.rig.overhead(), 0, 0.2)
        marks: list[Mark] = []
        if heights := self.grounded() * solid * wide:
            marks += [replace(mark, opacity=heights) for mark in self._heights.marks(lens, room, self.ground)]
        for line, note in enumerate(self._notes):
            place = room.left, room.top + 8 + NOTE_PITCH * line
            of_heights = self._is_cut and line == len(self._notes) - 1
            marks.append(label(note, place, 0, 0, Role.MUTED, opacity=heights if of_heights else solid * wide))
        if wide * solid:
            ends = self._floor.axis_ends(lens, self.terrain.outline, self._held)
            ends = meeting_above(room.bottom - 6, ends, lens, self.terrain.outline, self._held)
            floor = list(self._floor.axis_marks(lens, ends, self._titles, room))
            if self.terrain.is_closed and derived(self.swept, bool):
                floor = clear_of(lens(self.terrain.outline), floor)
            # A height's number beside a floor's axis would read as one of that axis.
            lines = along(mark.paths[0] for mark in floor if isinstance(mark, Lines) and mark.tag == "floor-axis")
            marks = [mark for mark in marks if not _crossed(mark, lines)]
            marks += [replace(mark, opacity=mark.opacity * wide * solid) for mark in floor]
        # Names come first, so that it is numbers that give way.
        marks.sort(key=lambda mark: isinstance(mark, Label) and mark.kind == "tick")
        yield from _uncrowded(marks, room)


def _crossed(mark: Mark, points: Array) -> bool:
    return isinstance(mark, Label) and mark.tag == "height-tick" and bool(mark.box.padded(26).holds(points).any())


def _axis_name(name: Phrase, width: float) -> Text:
    """A long one takes two lines, which leaves the surface more room."""
    block = text(name, SMALL, width=width, centred=True)
    return block if block.lines <= 2 and block.ink.width <= width else name_within(name, SMALL, 1.3 * width)


def _uncrowded(marks: Iterable[Mark], room: Box) -> Iterator[Mark]:
    """A label gives way to the room's edge, and to each label before it as far as that shows."""
    taken: list[tuple[Box, float]] = []
    for mark in marks:
        if isinstance(mark, Label):
            if not room.padded(5).contains(mark.box):
                continue
            around = mark.box.padded(9)
            mark.opacity *= 1 - max((presence for box, presence in taken if box.overlaps(around)), default=0)
            taken.append((mark.box, mark.opacity))
        yield mark
