"""A bar per weight, each with its own part of the gradient, all stepping at once."""

from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Window
from gdcore.landscape.framing import points_to_show
from gdplan.geometry.plots.bars import Bars
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.named_values import count
from gdplan.language.phrases import Phrase, column_name
from gdplan.panel import Descent
from gdplan.plan import Plan, Planner

SLOW_STEPS = 4


@dataclass(frozen=True, eq=False)
class WeightsPlan(Plan):
    descent: Descent
    bars: Bars
    scatter: Scatter
    row_notes: tuple[Phrase, ...]
    slow_until: int
    furthest: int | None  # the parameter that answers the question, if it is asked
    window: Window  # where the path visibly moves
    singled_out: tuple[int, ...]  # the parameters that the last sentence is about


def plan(planner: Planner) -> WeightsPlan:
    run, fit = planner.run, planner.run.fit
    trajectory, bars = run.trajectory, Bars.of(run, planner.script)
    slow = 0 if run.outcome == Outcome.RESTING else min(SLOW_STEPS, trajectory.steps)
    furthest = None
    planner.say("bars", "" if run.start.any() else "zeros")
    planner.say("gradient")
    if slow:
        drawn = [bar.parameter for bar in bars.bars if bar.parameter in run.linear.weights]
        moves = np.abs(trajectory.params[1] - run.start)[drawn]
        clear = len(drawn) > 1 and trajectory.method.is_plain and np.sort(moves)[-1] > 1.05 * np.sort(moves)[-2]
        if clear and not fit.lasso and run.lesson.questions:
            planner.ask("ask_which")
            furthest = drawn[int(moves.argmax())]
            way = "rises" if trajectory.params[1, furthest] > run.start[furthest] else "falls"
            planner.say("arrows", way, name=_name(planner, furthest))
        else:
            planner.say("arrows")
        planner.say("steps")
    if trajectory.steps > slow > 0:
        planner.say("descent", *run.verdict)
    planner.say("result", *run.verdict)
    weights = run.linear.weights
    singled_out: tuple[int, ...] = ()
    if run.outcome.arrived and len(weights) > 1:
        ends = np.abs(trajectory.params[-1, weights])
        if fit.lasso and not ends.all():
            singled_out = tuple(each for each, end in zip(weights, ends, strict=True) if not end)
            planner.say("meaning", "zeroed", count=count(len(singled_out)), weights=count(len(weights)))
        elif fit.scaling.name == "standard" and fit.degree == 1 and np.sort(ends)[-1] > 1.05 * np.sort(ends)[-2]:
            singled_out = (weights[int(ends.argmax())],)
            planner.say("meaning", name=_name(planner, singled_out[0]))
    for name in ("gradient", "gradient_arrows", "step_arrows"):
        planner.label(name)
    window = Window.around(points_to_show(trajectory, corners=False), 0.1, at_least=1e-3 * fit.axis_reach)
    return WeightsPlan(
        planner.frame([*planner.notes(rows=False), *bars.notes]),
        descent=Descent.of(planner),
        bars=bars,
        scatter=planner.scatter(trajectory.params[:1]),
        row_notes=planner.row_notes(),
        slow_until=slow,
        furthest=furthest,
        window=window,
        singled_out=singled_out,
    )


def _name(planner: Planner, parameter: int) -> Phrase:
    return column_name(planner.run.fit.term_names[planner.run.linear.coefficient(parameter)])
