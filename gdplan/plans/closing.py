"""The closing card."""

from dataclasses import dataclass, replace

from gdcore import Outcome
from gdcore.arrays import Array
from gdplan.geometry.scatter import Scatter
from gdplan.language.named_values import Styles
from gdplan.language.numerals import trimmed
from gdplan.language.phrases import Phrase, number
from gdplan.look import Role
from gdplan.panel import Definition, subject_of
from gdplan.plan import MOST_ROWS_DRAWN, Plan, Planner
from gdplan.plans.one_step import STAGES
from gdplan.plans.regression import line_equation


@dataclass(frozen=True, eq=False)
class ClosingPlan(Plan):
    subject: Scatter | Definition
    params: Array
    result: Phrase


def plan(planner: Planner) -> ClosingPlan:
    run = planner.run
    params = run.objective.optimum.params if run.outcome == Outcome.DIVERGED else run.trajectory.params[-1]
    planner.say("result", run.outcome)
    for beat in ("loop", "networks", "backpropagation"):
        planner.say(beat)
    planner.label("backpropagation")
    planner.label("onward")
    for stage in STAGES:
        planner.label(stage, f"one-step.label_{stage}")
    if not run.has_data:
        # To the precision of the point beside it: f(1, 1) ≈ 0, not 4×10⁻¹¹.
        value = trimmed(replace(Styles.of(run).loss, keeps_small=False)(run.trajectory.losses[-1]))
        end = planner.script("closing.label_end", value=number(value, Role.LOSS))
        return ClosingPlan(planner.frame(), subject_of(planner, params), params, end)
    # The equation is in the data's own units, so the rescaling needs no note here.
    frame, equation = (planner.frame(noted=run.fit.rows > MOST_ROWS_DRAWN), line_equation(run.fit, params))
    return ClosingPlan(frame, Scatter.of(planner, params, headroom=0.16), params, equation)
