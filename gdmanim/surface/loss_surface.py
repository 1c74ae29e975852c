"""The loss surface as a mobject."""

from collections.abc import Callable, Sequence
from typing import Self, Unpack

import numpy as np
from manim import Animation, ValueTracker
from numpy.typing import ArrayLike

from gdcore import InputError, Trajectory, Window
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, dial_of, together
from gdmanim.engine.glide import Bearings
from gdmanim.engine.marks import Ink
from gdmanim.engine.part import Part
from gdmanim.engine.view import View, Wording
from gdmanim.parts.playhead import Playhead
from gdmanim.plot import AnyRun, Step, Title, playhead_of, points_of, title_of
from gdmanim.surface.callouts import BallTag, FirstStep, Minima, minimum_name
from gdmanim.surface.camera import Aims
from gdmanim.surface.path import SurfacePath, path_on
from gdmanim.surface.stage import Stage3D
from gdplan.geometry.surface.relief import Relief
from gdplan.geometry.surface.shifting import relief_under, route_on
from gdplan.geometry.surface.viewpoint import swing_to_side, turn_to_corner
from gdplan.language.phrases import Phrase
from gdplan.look import Theme
from gdplan.plans.surface import label_heights
from gdplan.standalone_landscape import labels_on, surface_planner

SIDE_ELEVATION = np.radians(15)
SIDE_SPREAD = 2.0  # seen along its valley, a bowl would be a narrow cup


class LossSurface(View[Stage3D]):
    """The loss over two parameters, with a ball that has come down it as far as `step`.

    `azimuth` is the eye's direction, anticlockwise from the first parameter's axis, and `elevation` its angle above
    the floor, both in radians. Left out, they are chosen to show the path. Without a `ball` it is the bare surface.

    Of more than two parameters it shows a `plane`: two of them by name, or "path". A lecture passes its plan's
    `relief` and `labels`.
    """

    natural_size = (11.0, 6.5)
    least_size = (6.0, 3.6)

    def __init__(
        self,
        run: AnyRun,
        step: Step = 0,
        *,
        azimuth: Step | None = None,
        elevation: Step | None = None,
        x_label: Title = None,
        y_label: Title = None,
        ball: bool = True,
        plane: str | Sequence[str] | None = None,
        relief: Relief | None = None,
        **wording: Unpack[Wording],
    ) -> None:
        super().__init__(**wording)
        self.step, self._aims = playhead_of(run, step), Aims()
        self.run = self.step.trajectory
        self._notes: Sequence[Phrase] = ()
        labels = self.labels
        if relief is None or not labels:
            planner = surface_planner(self.run, plane)
            self.run, relief = planner.run.trajectory, relief or relief_under(planner.run)
            label_heights(planner, relief.terrain)
            labels = labels_on(planner, labels)
            self._notes = planner.notes(rows=False, moving=bool(relief.terrain.keys))
        self.relief, terrain, home = relief, relief.terrain, relief.viewpoint
        titles = {"first": title_of(x_label, labels["first"]), "second": title_of(y_label, labels["second"])}
        self.labels = {**labels, **titles}
        self.route = route_on(terrain, self.run)
        self._angles = (
            dial_of(home.azimuth if azimuth is None else azimuth),
            dial_of(home.elevation if elevation is None else elevation),
        )
        # Angles that follow no tracker are each copy's own.
        given = zip(self._angles, (azimuth, elevation), strict=True)
        self.pose |= {dial: dial.value for dial, angle in given if not isinstance(angle, ValueTracker | Dial)}
        if ball:
            self.path = self.attach(SurfacePath, self.route, self.step, hovers=self._hovers(self.run))
            self.minima = self.attach(lambda stage: stage.lay(Minima(path_on(stage), self.run)))

    def _hovers(self, run: Trajectory) -> bool:
        """A run of more parameters passes above a slice that stays where it is."""
        return run.objective.size < run.whole.objective.size and not self.relief.terrain.keys

    def build(self, room: Box, theme: Theme) -> Stage3D:
        held = np.vstack([self.route.points[self.route.inside], self.relief.terrain.window.centre])
        stage = Stage3D(
            room, self.relief, self.labels, theme, step=self.step, aims=self._aims, held=held, notes=self._notes
        )
        stage.rig.angles = self._angles
        return stage

    def bearings(self, content: Stage3D, room: Box) -> Bearings:
        return Bearings(room, room, Box.around(content.pixels(content.terrain.outline)))

    def c2p(self, *coordinates: ArrayLike) -> Array:
        """The point of the scene on the surface over `(w, b)`, or at the height of a loss for `(w, b, loss)`.

        One array of such pairs or triples gives a row for each.
        """
        return points_of(self, coordinates, self._pixels)

    coords_to_point = c2p

    def _pixels(self, stage: Stage3D, rows: Array) -> Array:
        if rows.shape[-1:] not in ((2,), (3,)):
            raise InputError("A point on the surface is two parameters, and then a loss if it is to have that height.")
        pairs = rows[..., :2]
        if rows.shape[-1] == 3:
            return stage.pixels(stage.on_surface(pairs, rows[..., 2] - stage.terrain.datum_at(self.step())))
        if stage.terrain.keys:
            return stage.pixels(stage.ground.on_ground(pairs))
        return stage.pixels(stage.on_surface(pairs, self.run.objective.value(pairs)))

    @property
    def azimuth(self) -> float:
        return self.pose.get(self._angles[0], self._angles[0].value)

    @property
    def elevation(self) -> float:
        return self.pose.get(self._angles[1], self._angles[1].value)

    def set_view(self, azimuth: float | None = None, elevation: float | None = None) -> Self:
        """Works with `.animate`."""
        self.pose |= {
            dial: angle for dial, angle in zip(self._angles, (azimuth, elevation), strict=True) if angle is not None
        }
        return self

    def orbit(self, angle: float) -> Self:
        """Takes the eye anticlockwise around the surface. Works with `.animate`."""
        return self.set_view(azimuth=self.azimuth + angle)

    def add_runner(self, playhead: Playhead, ink: Ink) -> SurfacePath:
        """Adds the ball and path of another descent of the same loss."""
        route = route_on(self.relief.terrain, playhead.trajectory)
        return self.attach(SurfacePath, route, playhead, ink, hovers=self._hovers(playhead.trajectory))

    def tag_ball(self, value: Callable[[], str]) -> BallTag:
        """Adds a label at the ball, which gives its loss as `value` writes it."""
        return self.attach(lambda stage: BallTag(path_on(stage), self.labels["loss"], value, self.labels["leaves"]))

    def name_minimum(self) -> Part:
        return self.attach(lambda stage: minimum_name(stage, self.labels["minimum"]))

    def mark_first_step(self) -> FirstStep:
        return self.attach(lambda stage: stage.lay(FirstStep(path_on(stage))))

    def unswept(self, point: Array) -> Self:
        """With nothing to see, for `lay_floor`, `sweep` and `ground` to build up from the curve through `point`.

        Until the sweep, it is turned so that both curves through that point can be seen.
        """
        stage = self.content
        stage.swept.value = stage.grounded.value = stage.floor.shown.value = stage.axes.shown.value = 0
        stage.swept_from.value = float(stage.terrain.window.share(point)[1])
        stage.rig.glance.value = turn_to_corner(self.relief.viewpoint, stage.terrain.at(0), point)
        return self

    def lay_floor(self, seconds: float = 0.7) -> Animation:
        return together(self.content.floor.appear(seconds), self.content.axes.appear(seconds))

    def sweep(self, seconds: float = 2.2) -> Animation:
        rig = self.content.rig
        turn = [rig.glance.to(0, 0.4 * seconds)] if rig.glance.value else []
        return together(self.content.swept.to(1, seconds), *turn)

    def ground(self, seconds: float = 0.4) -> Animation:
        """Its shadow and its heights appear."""
        return self.content.grounded.to(1, seconds)

    def keep_to(self, room: Box) -> Self:
        """Uses only that much of its room, until it is moved by `move_into`."""
        for dial, share in self.content.rig.head_for(room):
            dial.value = share
        return self

    def move_into(self, room: Box, seconds: float = 1.0) -> Animation:
        """A move of the camera, so the labels keep their size and nothing dissolves."""
        return together(*(dial.to(share, seconds) for dial, share in self.content.rig.head_for(room)))

    def aim(self, since: int) -> float:
        """Sets `close_in` on the path from that step on, and the minimum. Returns how much it will magnify."""
        kept = self.route.inside & (self.route.steps >= min(since, self.route.steps[self.route.last_inside]))
        self._aims.focus = np.vstack([self.path.places[kept], self.minima.nearest])
        rig = self.content.rig
        return rig.magnification(self._aims.focus, rig.whole_room)

    def close_in(self, seconds: float = 1.8) -> Animation:
        """The surface runs on past its room."""
        return self.content.rig.closeness.to(1, seconds)

    def draw_back(self, seconds: float = 1.2) -> Animation:
        return self.content.rig.closeness.to(0, seconds)

    def swing_to_side(self, seconds: float = 1.4) -> Animation:
        """Until the first step is seen from the side, and from low down, so that leaps from wall to wall show."""
        way = self.path.at(1) - self.path.at(0)
        rig, home = self.content.rig, self.relief.viewpoint
        swing = rig.swing.to(swing_to_side(home, way), seconds)
        if not self.relief.terrain.is_closed:
            return swing
        return together(
            swing, rig.lift.to(SIDE_ELEVATION - home.elevation, seconds), rig.spread.to(SIDE_SPREAD, seconds)
        )

    def become_map(self, window: Window, box: Box, seconds: float = 2.4) -> Animation:
        """The camera rises until `window` lies exactly on `box`, in the map's colours, with no ground outside it."""
        self._aims.map = window, box
        return self.content.rig.overhead.to(1, seconds)
