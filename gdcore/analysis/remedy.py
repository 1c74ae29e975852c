"""What would work, where a descent did not. Every remedy has been tried."""

from dataclasses import dataclass
from typing import Literal

from gdcore.analysis.automatic import automatic_budget, automatic_lr, automatic_start
from gdcore.analysis.outcome import Outcome, outcome_of
from gdcore.arrays import Array
from gdcore.descent.method import Method
from gdcore.descent.trajectory import Trajectory
from gdcore.problems.line_fit import LineFit
from gdcore.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Remedy:
    """`trial` is the same descent at the automatic rate.

    It `arrives`; or crawls where a `rescaled` one arrives; or is `steady`, and lowers the loss; or `none` of these.
    """

    kind: Literal["arrives", "rescaled", "steady", "none"]
    trial: Trajectory


def remedy_for(run: Trajectory) -> Remedy:
    problem = run.objective
    trial = _automatic(problem, run.method, run.params[0])
    outcome = outcome_of(trial)
    if outcome.arrived and outcome != Outcome.RESTING:
        return Remedy("arrives", trial)
    rescaled = problem.standardised() if outcome == Outcome.CRAWLING and isinstance(problem, LineFit) else None
    if rescaled and outcome_of(_automatic(rescaled, run.method, automatic_start(rescaled))).arrived:
        return Remedy("rescaled", trial)
    steady = trial.losses[-1] < trial.losses[0] and outcome not in (Outcome.DIVERGED, Outcome.THROWN, Outcome.UNDEFINED)
    return Remedy("steady" if steady else "none", trial)


def _automatic(problem: Problem, method: Method, start: Array) -> Trajectory:
    rate = automatic_lr(problem, start, method)
    return Trajectory.of(problem, method, rate, start, *automatic_budget(problem, start, method, rate))
