"""A run's weights as bars."""

from dataclasses import dataclass

import numpy as np

from gdcore import Window
from gdcore.arrays import Array
from gdcore.landscape.framing import points_to_show
from gdplan.geometry.route import drawn_steps
from gdplan.language.named_values import count
from gdplan.language.numerals import NumberStyle
from gdplan.language.phrases import Phrase, column_name
from gdplan.language.script import Script
from gdplan.look import Role
from gdplan.run import Run

MOST_BARS = 12


@dataclass(frozen=True)
class Bar:
    parameter: int
    name: Phrase
    symbol: Phrase
    role: Role
    style: NumberStyle
    drawn: bool  # an intercept that would dwarf the weights is only a number


@dataclass(frozen=True, eq=False)
class Bars:
    bars: tuple[Bar, ...]
    span: tuple[float, float]
    steepness: NumberStyle
    samples: Array  # of the parameters, for finding the widest number
    sample_gradients: Array
    off_scale: Phrase  # in place of a bar that is not drawn
    notes: tuple[Phrase, ...]

    @classmethod
    def of(cls, run: Run, script: Script) -> "Bars":
        """Of many weights, those that are largest in the best fit."""
        model, trajectory, best = run.linear, run.trajectory, run.objective.optimum.params
        sizes = np.abs(best) / run.objective.axis_reach
        weights = sorted(sorted(model.weights, key=lambda each: -sizes[each])[:MOST_BARS])
        path = points_to_show(trajectory, corners=False)
        reached = np.append(path[:, weights or [0]], [0, *(best[weights] if run.objective.optimum.exists else ())])
        if np.abs(path).max() <= 3 * np.abs(reached).max():  # the intercept does not dwarf them
            reached = np.append(reached, path[:, -1])
        # Each side of the start has room for the gradient's arrows.
        starts = run.start[weights or [0]]
        reached = np.append(reached, [starts - 0.42 * np.ptp(reached), starts + 0.42 * np.ptp(reached)])
        span = Window.around(reached[:, None], 0.04, at_least=1e-3 * run.objective.reach).span(0)
        shared = NumberStyle.resolving((span[1] - span[0]) / 200, max(map(abs, span)))
        bars = [
            Bar(
                each,
                column_name(run.fit.term_names[model.coefficient(each)]),
                model.symbol(each, Role.SLOPE),
                Role.SLOPE,
                shared,
                True,
            )
            for each in weights
        ]
        if len(model.weights) < run.objective.size:
            last, size = run.objective.size - 1, float(np.abs(path[:, -1]).max())
            fits = bool(span[0] <= path[:, -1].min() and path[:, -1].max() <= span[1])
            own = shared if size < 1000 * (span[1] - span[0]) else NumberStyle.resolving(size / 1e4, size)
            bars.append(
                Bar(
                    last,
                    script.exactly("word.intercept"),
                    model.symbol(last, Role.INTERCEPT),
                    Role.INTERCEPT,
                    own,
                    fits,
                )
            )
        order = model.in_order(bar.parameter for bar in bars)
        bars.sort(key=lambda bar: order.index(bar.parameter))
        steepest = float(np.abs(trajectory.gradients[0, weights or [0]]).max() or np.abs(trajectory.gradients[0]).max())
        steepness = NumberStyle.resolving(steepest / 100, steepest)
        some = drawn_steps(trajectory.steps, 30).astype(int)
        note = script("weights.note_some", shown=count(len(weights)), weights=count(len(model.weights)))
        return cls(
            bars=tuple(bars),
            span=span,
            steepness=steepness,
            samples=trajectory.params[some],
            sample_gradients=trajectory.gradients[some][:, [bar.parameter for bar in bars]],
            off_scale=script("weights.label_off_scale"),
            notes=(note,) if len(weights) < len(model.weights) else (),
        )
