"""The rows, riding on the sigmoid at their scores, and on the log loss at their probabilities."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdcore.models.activations import sigmoid
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY
from gdmanim.engine.markers import Markers
from gdmanim.engine.marks import Arrows, Dots, Label, Lines, Mark, Shapes, circle, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.typeset import digits, fitting_size, maths, shortened, text
from gdmanim.parts.axes import Axes
from gdmanim.parts.derived import derived
from gdmanim.parts.placing import along, beside
from gdmanim.parts.rows.classes import marker_radius
from gdmanim.parts.rows.probabilities import GOLDEN, probability_ticks
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.numerals import to_decimals
from gdplan.language.phrases import Formula, Phrase
from gdplan.look import Role
from gdplan.row_colours import class_role

SAMPLES, GUTTER, PROBED = 240, 62, 3
STAGGER = 0.45  # of a move: how much later the last row sets off than the first


def staggered(progress: float, order: Array) -> Array:
    """How far each row has got, in a column, where those lowest in `order` go first."""
    delays = STAGGER * order.argsort().argsort() / len(order)
    shares = np.clip((progress - delays) / (1 - STAGGER), 0, 1)[:, None]
    return np.asarray(shares * shares * (3 - 2 * shares))


class SigmoidPlot(Part):
    """The rows stand over their scores, as far as `reach`. Once the curve is `drawn` they are `lifted` onto it."""

    def __init__(
        self,
        room: Box,
        scatter: Scatter,
        params: Array,
        reach: float,
        labels: Mapping[str, Phrase],
        formulas: Mapping[str, Formula],
    ) -> None:
        super().__init__()
        self.scatter, self.labels, self.scores = scatter, labels, scatter.fit.scores(params, scatter.rows)
        self.reach = max(7, 1.08 * reach)
        self.across = np.clip(self.scores, -reach, reach)
        window = [Window.of((-self.reach, self.reach), (-0.05, 1.08))]
        heights = [probability_ticks()]
        self.axes = Axes(room, window, labels["score"], labels["probability"], y_ticks=heights, gutter=GUTTER).hidden()
        self.bare = Axes(room, window, labels["score"], labels["scores"], y_ticks=[{}], gutter=GUTTER)
        self.drawn, self.lifted, self.probed = Dial(), Dial(), Dial(-1)
        self.scored = Dial(1)  # before that, the rows lie anywhere across
        box = self.axes.box
        self.radius = marker_radius(box, len(self.scores))
        self.sum = self._written(formulas.get("sum"), box.at(0.5, 0.07), 0.5, 0.92 * box.width)
        self.rule = self._written(formulas["sigmoid"], box.at(0.98, 0.66), 1, 0.28 * box.width).hidden()
        self.halves, self.probe = Part(self._draw_halves).hidden(), Part(self._draw_probe).hidden()
        self.rows = Part(lambda: [Markers(self.places(), scatter.drawn.y, self.radius, tag="scored")]).hidden()
        self.pulled = Dial()  # from each row on the curve, toward its true class
        self.pulls = Part(self._draw_pulls)
        self.add(self.bare, self.axes, self.halves, self.pulls, Part(self._draw_curve), self.rows)
        self.add(self.sum, self.rule, self.probe)

    def places(self) -> Array:
        """Until they are lifted, each class is spread over a band of its own."""
        drawn = self.scatter.drawn
        spread = 0.08 + 0.4 * drawn.y + 0.32 * (drawn.numbers * GOLDEN % 1)
        heights = spread + staggered(self.lifted(), self.scores)[:, 0] * (sigmoid(self.scores) - spread)
        anywhere = 0.9 * self.reach * (2 * (drawn.numbers * 2**0.5 % 1) - 1)
        across = self.across + (1 - staggered(self.scored(), self.scores)[:, 0]) * (anywhere - self.across)
        return self.axes.pixels(np.column_stack([across, heights]))

    def name_bands(self) -> Part:
        names = (shortened(name, BODY, 0.5 * self.axes.box.width) for name in self.scatter.class_names)
        places = self.axes.pixels([[0, 0.02], [0, 0.87]])
        return fixed(*(label(name, places[value], ink=class_role(value)) for value, name in enumerate(names)))

    def follow(self, row: int) -> Part:
        """From one row's score up to the curve, and across to its probability. Hidden at first."""
        index, box = int(np.searchsorted(self.scatter.rows, row)), self.axes.box
        spot = self.axes.pixels([self.across[index], sigmoid(self.scores[index])])
        words = text(self.labels["row"], BODY)
        place = np.minimum(spot + np.array([34, 64]), (box.right - words.width - 8, box.bottom - 30))
        marker = Markers(spot[None], self.scatter.drawn.y[[index]], 12)
        ring = Lines([circle(spot, 24)], Role.INK, 4, halo=2, tag="followed")
        return fixed(
            self._legs(spot), Dots(spot, 24, Role.BACKGROUND), marker, ring, label(words, place, 0, plate=True)
        ).hidden()

    def gap(self, row: int, grown: Dial) -> Part:
        """One row's pull as an arrow, with its size worked out beside it. Hidden at first."""
        index, box = int(np.searchsorted(self.scatter.rows, row)), self.axes.box
        actual = self.scatter.drawn.y[[index]]
        spot, goal = self.axes.pixels([[self.across[index], each] for each in (sigmoid(self.scores[index]), *actual)])
        words, busy = text(self.labels["gap"], BODY), along([np.array([spot, goal]), self._curve(1)], 6)
        # The curve leaves the upper left and the lower right free.
        worked = beside(words, (spot + goal) / 2, box, distance=36, prefer=(-1 if actual[0] else 1, 0), points=busy)

        def draw() -> Iterator[Mark]:
            yield Arrows(np.array([spot, spot + grown() * (goal - spot)]), Role.ERROR, 8, tag="gap")
            yield from (Dots(spot, 22, Role.BACKGROUND), Markers(spot[None], actual, 12))
            yield replace(worked, opacity=phase(grown(), 0.7, 1), tag="gap-worked")

        return Part(draw).hidden()

    def _written(self, formula: Formula | None, point: Array, across: float, width: float) -> Part:
        if formula is None:
            return Part()
        written = maths(formula, fitting_size([formula], width, 68), max(width, 400))
        return fixed(Label(written, point - written.ink.at(across, 0.5), plate=True))

    def _legs(self, spot: Array) -> Mark:
        box = self.axes.box
        return Lines([np.array([[spot[0], box.bottom], spot, [box.left, spot[1]]])], Role.INK, 2.5, dash=(6, 9))

    def _curve(self, share: float) -> Array:
        scores = np.sinh(np.arcsinh(self.reach) * np.linspace(-1, 2 * share - 1, SAMPLES))
        return self.axes.pixels(np.column_stack([scores, sigmoid(scores)]))

    def _draw_curve(self) -> Iterator[Mark]:
        if drawn := self.drawn():
            yield Lines([self._curve(drawn)], Role.INK, 7 - 4 * self.lifted(), tag="sigmoid")

    def _draw_pulls(self) -> Iterator[Mark]:
        if pulled := self.pulled():
            classes, places = self.scatter.drawn.y, self.places()
            goals = self.axes.pixels(np.column_stack([self.across, classes]))
            bars = np.stack([places, places + staggered(pulled, self.scores) * (goals - places)], axis=1)
            for value in (0, 1):
                width = 2.5 if self.scatter.crowded else 4
                yield Lines(bars[classes == value], class_role(value), width, opacity=0.6, tag=f"pulls{value}")

    def _draw_probe(self) -> Iterator[Mark]:
        score, box = derived(self.probed, lambda share: round(PROBED * share, 1)), self.axes.box
        height = float(sigmoid(np.array(score)))
        spot = self.axes.pixels([score, height])
        yield self._legs(spot)
        yield Dots(spot, 14, Role.INK, Role.BACKGROUND, tag="probe")
        chance = digits(to_decimals(height, 2), BODY + 8)
        yield label(
            chance, spot + np.array([-22, -40]), 1, ink=Role.PREDICTION, kind="moving", plate=True, tag="chance"
        )
        foot = (spot[0] + 20, box.bottom - 70 * (1 - phase(box.bottom - spot[1], 60, 160)) - 30)
        yield label(digits(to_decimals(score, 1), BODY + 8), foot, 0, kind="moving", plate=True, tag="score")

    def _draw_halves(self) -> Iterator[Mark]:
        box, middle = self.axes.box, self.axes.pixels([0, 0.5])
        for value, half in enumerate(box.columns(1, 1)):
            yield Shapes([half.corners], class_role(value), opacity=0.15)
            name = shortened(self.scatter.class_names[value], BODY + 4, half.width - 40, bold=True)
            yield label(name, half.at(0.5, 0.76 if value else 0.3), ink=class_role(value))
        yield Lines([np.array([[middle[0], box.top], [middle[0], box.bottom]])], Role.INK, 4)
        yield Lines([np.array([[box.left, middle[1]], middle])], Role.INK, 2.5, dash=(6, 9))


class CostPlot(Part):
    """Each row stands at the probability of its true class, and is `lifted` to what that costs."""

    def __init__(self, room: Box, scatter: Scatter, params: Array, labels: Mapping[str, Phrase]) -> None:
        super().__init__()
        fit, self.classes = scatter.fit, scatter.drawn.y
        self.costs = fit.loss.cost(fit.scores(params, scatter.rows), fit.targets[scatter.rows])
        self.top, mean = float(max(3.2, 1.08 * self.costs.max())), float(fit.data_loss(params))
        window = Window.of((-0.03, 1.03), (-0.04 * self.top, self.top))
        self.axes, self.lifted = Axes(room, [window], labels["own"], labels["cost"]), Dial()
        box, level = self.axes.box, self.axes.pixels([0, mean])[1]
        costs = np.append(np.linspace(0, min(self.top, 8), SAMPLES), self.top)
        curve = Lines([self.axes.pixels(np.column_stack([np.exp(-costs), costs]))], Role.LOSS, 4, tag="cost")
        clear = self.axes.pixels([0, max(mean, 0.7)])[1]  # of the curve, over its right half
        place = box.right - 12, max(clear - 22, box.top + 40)
        self.mean = fixed(
            Lines([np.array([[box.left, level], [box.right, level]])], Role.LOSS, 4, dash=(14, 12), tag="mean"),
            label(text(labels["mean"], BODY), place, 1, 1, plate=True),
        ).hidden()
        self.radius = marker_radius(box, len(self.costs))
        self.add(self.axes, fixed(curve), Part(self._draw_rows), self.mean)

    def _draw_rows(self) -> Iterator[Mark]:
        chances = np.exp(-self.costs)
        feet = self.axes.pixels(np.column_stack([chances, np.zeros(len(chances))]))
        heights = staggered(self.lifted(), self.costs)[:, 0] * self.costs
        places = self.axes.pixels(np.column_stack([chances, heights]))
        yield Lines(np.stack([feet, places], axis=1), Role.LOSS, 1.5, opacity=0.3)
        yield Markers(places, self.classes, self.radius, tag="costed")


class Flight(Part):
    """Copies of the rows, on their way from one view to another."""

    def __init__(self, ends: Callable[[], tuple[Markers, Markers]], order: Array) -> None:
        super().__init__(self._draw)
        self.ends, self.order, self.flown = ends, order, Dial()

    def _draw(self) -> Iterator[Mark]:
        if flown := self.flown():
            start, end = self.ends()
            places = start.centres + staggered(flown, self.order) * (end.centres - start.centres)
            yield replace(start, centres=places, radius=start.radius + flown * (end.radius - start.radius))
