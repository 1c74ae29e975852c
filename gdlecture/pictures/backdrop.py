"""What stays while the descent changes, and any descent as it is drawn on that."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Outcome, Trajectory
from gdcore.arrays import Array
from gdcore.landscape.plane import Plane
from gdlecture import report
from gdlecture.pictures.ground import ground_picture, landscape_of
from gdlecture.pictures.rows import RowsView
from gdlecture.pictures.values import Picture, digits_within, numbers, written
from gdplan.explainers.explainer import ROWS
from gdplan.geometry.route import drawn_steps
from gdplan.language.named_values import about, script_for
from gdplan.language.numerals import exact, numeral
from gdplan.language.phrases import Phrase, number, words
from gdplan.look import Role
from gdplan.plan import Planner
from gdplan.run import Run

MOST_STEPS, FIT_NUMBERS, FEWEST_STOPS = 600, 12_000, 12
LABELS = ("step", "total", "history", "logarithmic", "training", "validation", "accuracy")
BAD = (Outcome.DIVERGED, Outcome.THROWN, Outcome.UNDEFINED)


class Backdrop:
    """The landscape and the rows of a run's problem. Of more than two parameters, the landscape is a slice."""

    def __init__(self, run: Run, others: Sequence[Trajectory] = (), zoom: float = 1.0, **limits: int) -> None:
        """The landscape holds the `others` too, and is then made `zoom` times as wide. `limits` are a RowsView's."""
        self.script = script_for(run)
        # A run that flies off would shrink the valley to a dot. A plane along the path must be its own, though.
        flies_off = run.outcome == Outcome.DIVERGED and run.objective.convex and run.lesson.plane != "path"
        self.flat = (run.typical if flies_off else run).flat
        planner = Planner("", self.flat, about(self.flat, self.script))
        self.landscape = landscape_of(planner, [self.flat.seen(other) for other in others], zoom)
        self.rows = RowsView(run, self.script, **limits) if ROWS in run.explainer.offers else None
        self.picture: Picture = {
            "ground": ground_picture(planner, self.landscape),
            "data": self.rows.picture() if self.rows else None,
            "labels": {name: written(planner.labels[name]) for name in LABELS},
            "locale": asdict(self.script.locale),
        }

    def start_at(self, place: ArrayLike, start: Array) -> Array:
        """All the parameters, after `start` is moved to this place on the landscape."""
        plane, goal = self.flat.objective, np.asarray(place, dtype=float)
        return plane.moved_to(start).point(goal) if isinstance(plane, Plane) else goal

    def place_of(self, run: Run) -> Array:
        """Where on the landscape it starts."""
        plane = self.flat.objective
        return plane.coordinates(run.start) if isinstance(plane, Plane) else run.start

    def run_picture(self, run: Run, most_steps: int = MOST_STEPS, fit_numbers: int = FIT_NUMBERS) -> Picture:
        """Of a run on the same problem. Its `stops` are those of its `steps` at which it has a fit too.

        The fits hold about `fit_numbers` numbers in all. With 0 there are none.
        """
        trajectory, seen = run.trajectory, self.flat.seen(run.trajectory)
        stops = steps = drawn_steps(trajectory.steps, most_steps).astype(int)
        fits = accuracy = validation = None
        if self.rows and self.rows.fit.validation:
            validation = numbers(self.rows.fit.validation_loss(trajectory.params[steps]))
        if self.rows and fit_numbers:
            stops = _thinned(steps, max(fit_numbers // self.rows.numbers_per_fit, FEWEST_STOPS))
            fits = self.rows.fits(trajectory.params[stops])
            if self.rows.class_names:
                accuracy = numbers(self.rows.fit.accuracy(trajectory.params[stops]))
        points = np.column_stack([seen.params[steps], trajectory.losses[steps]])[:, :2]
        return {
            "steps": steps.tolist(),
            "points": numbers(points, digits_within(self.landscape.core)),
            "losses": numbers(trajectory.losses[steps]),
            "validation": validation,
            "stops": stops.tolist(),
            "fits": fits,
            "accuracy": accuracy,
            "lr": trajectory.lr,
            "limit": trajectory.max_stable_lr,
            "verdict": self._verdict(run),
        }

    def _verdict(self, run: Run) -> Picture:
        outcome, trajectory, optimum, locale = run.outcome, run.trajectory, run.objective.optimum, self.script.locale
        first, last, lowest = (number(numeral(loss), Role.LOSS) for loss in (*trajectory.losses[[0, -1]], optimum.loss))
        names, rate = self.script.values, number(exact(trajectory.lr), Role.RATE)
        detail = words("At ") + names["eta"] + words(" = ") + rate + words(" the ") + names["loss"]
        detail += words(" went from ") + first + words(" to ") + last
        detail += words(". The lowest is ") + lowest + words(".") if optimum.exists else words(".")
        result: Phrase = ()
        if outcome != Outcome.DIVERGED:
            result = run.explainer.result(
                self.script, trajectory.params[-1], optimum.params if outcome.arrived else None
            )
        return {
            "outcome": outcome,
            "tone": "good" if outcome.arrived or outcome == Outcome.LEVELLED else "bad" if outcome in BAD else "open",
            "headline": locale(report.headline(run)),
            "detail": written(detail, locale),
            "result": written(result, locale),
        }


def _thinned(steps: np.ndarray, most: int) -> np.ndarray:
    """The first few, and then ever fewer up to the last."""
    if len(steps) <= most:
        return steps
    wanted = np.append(np.arange(most // 3), np.geomspace(most // 3, steps[-1], most - most // 3).round())
    return np.unique(steps[np.searchsorted(steps, wanted)])
