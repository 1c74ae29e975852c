"""The path on the contour map."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome, Trajectory, Window
from gdcore.analysis.outcome import overshoots
from gdcore.arrays import Array
from gdplan.flat_run import FlatRun
from gdplan.geometry.maps.compass import REACH, Compass
from gdplan.geometry.maps.landscape import CloseUp, Landscape
from gdplan.geometry.maps.map_ground import shifts
from gdplan.geometry.maps.rings import ringed, without_slivers
from gdplan.language.named_values import count
from gdplan.language.numerals import numeral, parsed
from gdplan.language.phrases import number, words
from gdplan.look import Look
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner
from gdplan.run import Run
from gdplan.working.update_rules import RULES, rule_of

SHORTEST_ARROW, SHORTEST_FIRST_STEP = 0.06, 0.3  # of the map's height
SLOW_ARROWS, ARROWS_BEFORE_ZOOM, LEVELS = 8, 3, 13
TURN = np.cos(np.radians(25))  # a path that bends more than this is seen to turn


@dataclass(frozen=True, eq=False)
class ContourPlan(Plan):
    descent: Descent
    landscape: Landscape
    compass: Compass | None
    square: bool  # whether every step leaves its contour at a right angle
    arrow_steps: np.ndarray  # the steps that arrows join
    close_ups: Mapping[str, CloseUp]  # by beat; every other beat shows the whole map
    stops: Mapping[str, list[int]]  # by beat: the steps to which it draws arrows, one at a time
    names_values: bool  # of the start and the end: on the path's own plane, they would mean nothing


def aspect_of(run: Run) -> float:
    """Of a map that fills the frame, near enough to judge how long an arrow will look."""
    width, height = Look.of(run.lesson).size
    return max(1.56 * width / height - 0.3, 0.5)


def map_of(run: Run) -> Landscape:
    aspect, trajectory = aspect_of(run), run.trajectory
    landscape = ringed(run, aspect)
    if shifts(trajectory) and not run.lesson.window:  # the first slice has a bottom of its own
        core, root = landscape.core, run.objective.curvature.root
        bottom = run.start - np.linalg.pinv(root.T @ root) @ trajectory.ground_at(0).gradient(run.start)
        bottom = np.clip(bottom, core.low - core.size / 2, core.high + core.size / 2)
        landscape = landscape.holding([bottom - core.size / 6, bottom + core.size / 6])
    if landscape.one_scale and not run.lesson.window and (compass := Compass.of(trajectory)):
        # A little more room spares a close-up.
        for height in landscape.window(aspect).size[1] * np.array([1.0, 1.1, 1.2]):
            roomier = landscape.holding(run.start + compass.room(height))
            if roomier.window(aspect).size[1] <= height:
                landscape = roomier
                break
    if landscape.gathers:
        landscape = _balanced(landscape, aspect)
    wide = landscape.with_levels(aspect, LEVELS)
    if run.objective.home and run.lesson.levels is None:  # the wells get most of them, not the walls far outside
        near, far = (np.array(each.levels) for each in (landscape.with_levels(1.0, LEVELS - 3), wide))
        beyond = far[far > near[-1] + np.ptp(near[-2:])]
        wide = replace(wide, levels=tuple(np.append(near, beyond).tolist()))
    return without_slivers(wide, run, aspect)


def _balanced(landscape: Landscape, aspect: float) -> Landscape:
    """Spends the map's spare width on bringing the minimum toward the middle, where its rings show best."""
    core, best = landscape.core, landscape.objective.optimum.params
    spare = 0.8 * (landscape.window(aspect).size - core.size)
    shift = np.clip(1.5 * (best - core.centre), -spare, spare)
    return landscape.holding([core.low + shift, core.high + shift])


def plan(planner: Planner) -> ContourPlan:
    run, descent = planner.run, Descent.of(planner)
    tour = _Tour(planner)
    rises = np.diff(tour.landscape.levels) if isinstance(tour.landscape.levels, tuple) else np.empty(0)
    uneven = len(rises) > 1 and rises[-1] > 2 * rises[0]  # then close lines do not mean steep ground
    planner.say("map", "stretched" if not tour.landscape.one_scale else "uneven" if uneven else "")
    if run.outcome != Outcome.RESTING and run.trajectory.steps > 0:
        several = len(run.objective.lowest_points) > 1
        planner.say("marks", "endless" if not run.objective.optimum.exists else "several" if several else "")
        if tour.compass:
            if not _starts_on_a_crease(run):
                tour.feel_the_ground(tour.compass)
            tour.take_first_steps()
        tour.follow_arrows()
        tour.zoom_in()
        if tour.reached < run.trajectory.steps:
            planner.say("descent", *run.journey)
    shrinkage, last = run.whole.objective.shrinkage, run.whole.trajectory.params[-1]
    zeroed = run.outcome.arrived and shrinkage is not None and (shrinkage * (last == 0)).any()
    planner.say("result", "zeroed" if zeroed and run.outcome != Outcome.RESTING else "", *run.verdict)
    _label(planner, descent, tour.compass)
    frame = planner.frame(planner.notes(rows=False, moving=True))
    return ContourPlan(
        frame,
        descent,
        tour.landscape,
        tour.compass,
        tour.square,
        tour.arrow_steps,
        tour.close_ups,
        tour.stops,
        names_values="path" not in run.kinds,
    )


class _Tour:
    """Chooses the beats that follow the path, each with its view and its steps."""

    def __init__(self, planner: Planner) -> None:
        self.planner, self.run = planner, planner.run
        self.trajectory, self.every = self.run.trajectory, self.run.lesson.arrow_every
        self.landscape, self.aspect = map_of(self.run), aspect_of(self.run)
        self.whole = self.landscape.window(self.aspect)
        self.least_view = 1e-7 * self.whole.size.min()
        last, start = self.trajectory.steps, self.run.start
        self.arrow_steps = np.unique(np.append(np.arange(0, last, self.every), last))
        self.close_ups: dict[str, CloseUp] = {}
        self.stops: dict[str, list[int]] = {"components": [], "memory": [], "arrows": [], "zoom": []}
        self.view: CloseUp | None = None
        # On the path's own plane the ball is above the ground, whose slope is therefore not the one that it feels.
        on_ground = "path" not in self.run.kinds and self.whole.holds(start) and last > 0
        resolvable = self.whole.size.min() > 1e-8 * np.abs(start).max()  # at one scale, by floating point
        self.compass = Compass.of(self.trajectory) if on_ground and resolvable else None
        self.square = self.compass is not None and self.every == 1 and _square_to_fixed_contours(self.trajectory)

    @property
    def reached(self) -> int:
        return max((step for each in self.stops.values() for step in each), default=0)

    @property
    def window(self) -> Window:
        return self._window_of(self.view)

    def feel_the_ground(self, compass: Compass) -> None:
        start, step = self.run.start, np.linalg.norm(self.trajectory.params[1] - self.run.start)
        has_room = self.landscape.one_scale and self.whole.holds(start + compass.room(self.whole.size[1])).all()
        if not has_room or step < SHORTEST_ARROW * self.whole.size[1]:
            shortest = self.whole.size.min()
            # Wide enough for the contours to bend, if the step can then still be seen.
            least = np.clip(12 * step, 1e-5 * shortest, 0.01 * shortest)
            height = float(np.clip(3 * step, least, 0.6 * shortest))
            self.view = self._close_up(Window.centred(start, np.full(2, height)))
            if not self.landscape.one_scale:
                self._say("scales")
        self.planner.ask("ask_steepest")
        if self.view and "ask_steepest" in self.planner.beats:
            self.close_ups["ask_steepest"] = self.view
        self._say("directions", compass.verdict)
        if not self.view and (opening := self._opening()):  # the minimum has made its point, and can leave the view
            uphill = start - 2.1 * REACH * self._window_of(opening).size[1] * compass.downhill
            closer = self._close_up(Window.around([opening.low, opening.high, uphill]))
            self.view = closer if self._magnifies(closer, 1.4) else None
        self._say("gradient")
        self._say("flip")

    def take_first_steps(self) -> None:
        params = self.trajectory.params
        length = _lengths(params[:2], self.window, self.aspect)[0]
        if not self.whole.holds(params[1]) or length < 1e-7:
            return
        if opening := self._opening():
            self.view = opening
        elif not self.window.holds(params[1]):
            self.view = None
        self._say("components")
        self.stops["components"] = [1]
        remembers = self.every == 1 and self.trajectory.steps > 2 and self.trajectory.update_at(1).carried.any()
        if remembers and self.whole.holds(params[:4]).all():
            if not self.window.holds(params[:4]).all():
                self.view, closer = None, self._close_up(Window.around(params[:4], 0.3))
                self.view = closer if self._magnifies(closer, 1.4) else None
            self._say("memory")
            self.stops["memory"] = [2, 3]

    def follow_arrows(self) -> None:
        steps, corners = self._coming_arrows()
        closer = self._close_up(Window.around(corners[: ARROWS_BEFORE_ZOOM + 1], 0.3, self.least_view))
        views = [*([self.view] if self.every == 1 else []), None]
        views += [closer] if self.view and self.whole.holds(corners).all() else []
        counts = [_readable(corners, self._window_of(view), self.aspect, leaps=view is None) for view in views]
        view, readable = max(zip(views, counts, strict=True), key=lambda each: min(each[1], 2))
        lengths = np.linalg.norm(np.diff(corners, axis=0), axis=1)
        shrinking = len(lengths) > ARROWS_BEFORE_ZOOM and lengths[ARROWS_BEFORE_ZOOM] < 0.4 * lengths[0]
        self.stops["arrows"] = steps[: min(readable, ARROWS_BEFORE_ZOOM) if shrinking else readable].tolist()
        if readable:
            self.view = view
            run = self.trajectory
            runs_away = self.run.outcome == Outcome.DIVERGED and run.method.is_plain and run.max_stable_lr
            leaps = runs_away and not shifts(run) and overshoots(run, 0)
            self._say("arrows", "grouped" if self.every > 1 else "diverged" if leaps else "")

    def zoom_in(self) -> None:
        steps, corners = self._coming_arrows()
        view = self._close_up(Window.around(corners, 0.22, self.least_view))
        readable = _readable(corners, self._window_of(view), self.aspect)
        if readable < 2 or self.run.outcome == Outcome.DIVERGED or not self._magnifies(view, 1.5):
            return
        first, last = np.diff(corners, axis=0)[[0, readable - 1]]
        turns = self.square and first @ last < TURN * np.linalg.norm(first) * np.linalg.norm(last)
        if turns or _lengths(corners, self.window, self.aspect).mean() < 1.5 * SHORTEST_ARROW:
            self.view, self.stops["zoom"] = view, steps[:readable].tolist()
            self._say("zoom", "turns" if turns else "")

    def _opening(self) -> CloseUp | None:
        """A closer look at the first steps, where they need one."""
        params = self.trajectory.params
        view = self._close_up(Window.around(params[:5], 0.3) if self.every == 1 else Window.around(params[:2], 0.9))
        is_short = _lengths(params[:2], self.window, self.aspect)[0] < SHORTEST_FIRST_STEP
        return view if is_short and self._magnifies(view, 1.4) else None

    def _window_of(self, view: CloseUp | None) -> Window:
        return self.landscape.widened(view, self.aspect) if view else self.whole

    def _say(self, beat: str, variant: str = "") -> None:
        self.planner.say(beat, variant, every=count(self.every))
        if self.view:
            self.close_ups[beat] = self.view

    def _close_up(self, window: Window) -> CloseUp:
        return CloseUp(window.low, window.high, one_scale=self.compass is not None, step=self.reached)

    def _magnifies(self, view: CloseUp, least: float) -> bool:
        return bool((least * self._window_of(view).size < self.window.size).all())

    def _coming_arrows(self) -> tuple[np.ndarray, Array]:
        first = np.searchsorted(self.arrow_steps, self.reached, side="right") - 1
        steps = self.arrow_steps[first : first + SLOW_ARROWS + 1]
        return steps[1:], self.trajectory.params[steps]


def _starts_on_a_crease(run: Run) -> bool:
    """Lasso folds the ground where a weight is zero. There the contour has a corner, and no right angle."""
    whole = run.whole
    if whole.objective.shrinkage is None:
        return False
    shown = (whole.objective.shrinkage > 0) & (whole.start == 0)
    return bool(shown[list(run.axes)].any() if isinstance(run, FlatRun) else shown.any())


def _square_to_fixed_contours(run: Trajectory) -> bool:
    smooth = run.objective.smooth and run.whole.objective.shrinkage is None
    return smooth and rule_of(run) is RULES["gd"] and not run.method.batches and not shifts(run)


def _label(planner: Planner, descent: Descent, compass: Compass | None) -> None:
    run, script = planner.run.trajectory, planner.script
    changes = run.at(1) - run.params[0]
    for name, change, role, style in zip("wb", changes, descent.styles.roles, descent.styles.params, strict=True):
        amount = style(change) if parsed(style(change)) else numeral(change, 2)
        signed = number("+" + amount if change > 0 else amount, role)
        planner.label(
            f"change_{name}", "contour.label_change", delta=words("Δ", role), symbol=script.values[name], value=signed
        )
    for index, share in enumerate(compass.steepness if compass else ()):
        letter = planner.labels[f"way{index}"] = words("ABC"[index])
        verdict = script(
            "contour.label_steepness", "most" if share > 1 - 1e-9 else "", share=number(f"{100 * share:.0f}")
        )
        asked = "ask_steepest" in planner.beats
        planner.labels[f"steepness{index}"] = letter + words(": ") + verdict if asked else verdict
    for name in ("gradient", "carried", "fresh", "uphill", "bearing", "first_step", "one_scale"):
        planner.label(name)
    planner.label("two_scales", "note.two_scales")
    if shifts(run):
        planner.label("minimum", "label.best")


def _lengths(points: Array, window: Window, aspect: float) -> Array:
    """Of the moves between the points, as shares of the map's height."""
    moves = np.clip(np.diff(points, axis=0), -10 * window.size, 10 * window.size) / window.size
    return np.linalg.norm(moves * (aspect, 1.0), axis=1)


def _readable(corners: Array, window: Window, aspect: float, *, leaps: bool = False) -> int:
    """How many of the first arrows begin in view and are long enough to see."""
    lengths = _lengths(corners, window, aspect)
    good = (lengths >= SHORTEST_ARROW) & window.holds(corners[:-1])
    good &= window.holds(corners[1:]) | leaps & (lengths > 0.3)  # a leap out of view is worth seeing
    return int(np.logical_and.accumulate(good).sum())
