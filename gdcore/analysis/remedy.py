"""What would work, where a descent did not. Every remedy has been tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gdcore.analysis.automatic import automatic_budget, automatic_lr, automatic_start
from gdcore.analysis.outcome import Outcome, outcome_of
from gdcore.arrays import Array
from gdcore.descent.method import Method
from gdcore.descent.trajectory import Trajectory
from gdcore.optimisers import Adam, Momentum
from gdcore.problems.line_fit import LineFit
from gdcore.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Remedy:
    """The automatic rate `arrives`; or it crawls, where a `rescaled` descent or another `optimiser` arrives;
    or it is `steady`, and lowers the loss; or `none` of these. `trial` is the descent that shows it.
    """

    kind: Literal["arrives", "rescaled", "optimiser", "steady", "none"]
    trial: Trajectory


def remedy_for(run: Trajectory) -> Remedy:
    trial = _automatic(run.objective, run.method, run.params[0])
    outcome = outcome_of(trial)
    if outcome.arrived and outcome != Outcome.RESTING:
        return Remedy("arrives", trial)
    if outcome == Outcome.CRAWLING:
        for remedy in _ways_through_a_ravine(run):
            if outcome_of(remedy.trial).arrived:
                return remedy
    steady = trial.losses[-1] < trial.losses[0] and not outcome.went_wild and outcome != Outcome.UNDEFINED
    return Remedy("steady" if steady else "none", trial)


def _ways_through_a_ravine(run: Trajectory) -> Iterator[Remedy]:
    problem = run.objective
    if isinstance(problem, LineFit) and (rescaled := problem.standardised()):
        yield Remedy("rescaled", _automatic(rescaled, run.method, automatic_start(rescaled)))
    if run.method.is_plain and problem.shrinkage is None:
        for optimiser in (Adam(), Momentum()):
            yield Remedy("optimiser", _automatic(problem, Method(optimiser), run.params[0]))


def _automatic(problem: Problem, method: Method, start: Array) -> Trajectory:
    rate = automatic_lr(problem, start, method)
    return Trajectory.of(problem, method, rate, start, *automatic_budget(problem, start, method, rate))
