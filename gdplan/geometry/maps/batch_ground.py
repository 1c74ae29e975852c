"""Where stochastic descent is drawn: on a map or, of one parameter, on the loss curve. Points are the picture's."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import Trajectory, Window
from gdcore.arrays import Array, lengths_of
from gdcore.landscape.field import loss_slice
from gdcore.landscape.framing import points_to_show
from gdplan.geometry.maps.landscape import CloseUp, Landscape
from gdplan.geometry.maps.rings import ringed
from gdplan.run import Run
from gdplan.trials.stochastic import Descents, estimates

ASPECT, LEVELS = 1.3, 11
MOST_ARROWS = 64
#: The views, in the order that they are shown. The first two are of the arrows at the start.
FAN, CHAIN, FIRST_EPOCH, WHOLE, JITTER = range(5)
TINY = 0.15  # of the whole view: a first epoch that gets no further is seen close up


@dataclass(frozen=True, eq=False)
class Fan:
    """The ways downhill at one point, as the batches of one epoch see them. On a curve, they are its tangents."""

    point: Array
    ways: Array
    shares: Array  # of the rows

    @classmethod
    def at(cls, params: Array, run: Run, descents: Descents) -> "Fan":
        gradients, shares = estimates(run.on_rows.fit, descents.batches, params)
        if len(params) == 1:
            way = -np.copysign(1.0, shares @ gradients[:, 0])
            point = np.append(params, run.objective.value(params))
            return cls(point, way * np.column_stack([np.ones(len(shares)), gradients]), shares)
        seen = run.seen(replace(descents.steady, params=params[None], gradients=gradients))
        return cls(seen.params[0], -seen.gradients, shares)

    @property
    def true(self) -> Array:
        return self.shares @ self.ways

    @property
    def tips(self) -> Array:
        return self.point + np.vstack([self.true, self.ways[:MOST_ARROWS]])

    def spanning(self, size: Array, share: float) -> "Fan":
        """At the scale at which nearly all arrows are shorter than this share of a window of that size."""
        lengths = lengths_of((self.tips - self.point) / size)
        longest = max(float(np.quantile(lengths, 0.9)), *lengths[:2], 1e-100)
        return replace(self, ways=self.ways * share / longest)

    @property
    def chain(self) -> Array:
        """Where each arrow begins and ends, once they are cut to their shares and laid head to tail."""
        return self.point + np.vstack([[0, 0], np.cumsum(self.ways * self.shares[:, None], axis=0)])


@dataclass(frozen=True, eq=False)
class BatchGround:
    landscape: Landscape | None  # of one parameter, there is none
    curves: tuple[Array, ...]  # then the loss curve, for each view
    views: tuple[Window, ...]
    paths: dict[str, Array]
    minima: Array
    at_start: Fan
    at_bottom: Fan

    @classmethod
    def of(cls, run: Run, descents: Descents) -> "BatchGround":
        """`run` is flat, and its path is that of the batches."""
        problem, optimum = run.objective, run.whole.objective.optimum
        seen = {name: run.seen(trajectory) for name, trajectory in descents.by_name.items()}
        paths = {name: _points_of(each, each.params) for name, each in seen.items()}
        bottom = optimum.params if descents.surround_the_minimum else descents.decaying.params[-1]
        at_start, at_bottom = (Fan.at(params, run, descents) for params in (descents.steady.params[0], bottom))
        minima = _points_of(seen["steady"], problem.lowest_points)
        exact = _points_of(seen["whole"], points_to_show(seen["whole"], corners=False))
        points = np.vstack([exact, paths["steady"], paths["decaying"], at_bottom.point, minima])
        core, landscape = Window.around(points, 0.16, at_least=_least(points)), None
        if problem.size == 2:
            landscape = ringed(run, ASPECT)
            roomy = Window.around(points, 0.16, at_least=0.55 * landscape.window(ASPECT).size)
            core = landscape.core if run.lesson.window else roomy
            landscape = replace(landscape, core=core).with_levels(ASPECT, LEVELS)
        at_start = at_start.spanning(landscape.window(1.0).size if landscape else core.size, 0.6)
        late = paths["steady"][descents.late]
        jitter = np.vstack([late, paths["decaying"], at_bottom.point])
        jitter = np.vstack([jitter, at_bottom.point - 0.6 * (jitter - at_bottom.point)])  # room for its fan
        if not landscape:  # at the bottom, the tangents lead down on both sides
            at_bottom = replace(at_bottom, ways=-at_bottom.ways * np.sign(at_bottom.ways[:, 1:]))
        fan_view, chain_view, jitter_view = (
            _close_up(each, share * core.size)
            for each, share in (
                (_around_fan(at_start, at_bottom.point), 0.2),
                (at_start.chain, 0.05),
                (jitter, 1e-7),
            )
        )
        first_epoch = np.vstack([paths["steady"][: descents.first_epoch + 1], paths["whole"][:2]])
        is_tiny = (np.ptp(first_epoch, axis=0) < TINY * core.size).all()
        first_view = _close_up(first_epoch, 1.6 * np.ptp(first_epoch, axis=0)) if is_tiny else core
        views = (fan_view, chain_view, first_view, core, jitter_view)
        curves = () if landscape else tuple(loss_slice(problem, bottom, 0, _wide(each), 301) for each in views)
        around = landscape.widened(jitter_view, 1.0) if landscape else jitter_view
        return cls(landscape, curves, views, paths, minima, at_start, at_bottom.spanning(around.size, 0.42))


def _around_fan(fan: Fan, bottom: Array) -> Array:
    """With the bottom too, where that takes little more room."""
    points = np.vstack([fan.point, fan.tips])
    more = np.vstack([points, bottom])
    return more if (np.ptp(more, axis=0) < 1.5 * np.ptp(points, axis=0)).all() else points


def _points_of(run: Trajectory, params: Array) -> Array:
    return params if run.objective.size == 2 else np.column_stack([params, run.objective.value(params)])


def _least(points: Array) -> Array:
    """The size below which floating point would show."""
    return 1e-6 * np.maximum(np.abs(points).max(axis=0), 1e-6)


def _close_up(points: Array, at_least: Array) -> CloseUp:
    window = Window.around(points, 0.1, at_least=np.maximum(at_least, 1e-3 * _least(points)))
    return CloseUp(window.low, window.high)


def _wide(view: Window) -> tuple[float, float]:
    return Window.centred(view.centre, 1.1 * view.size).span(0)
