"""Who won a race of descents, if any did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Trajectory, outcome_of
from gdcore.analysis.outcome import steps_to_get_down

FINISH = 1e-4  # of the way from the lowest loss to the first
STAY = 0.15  # of the race: for so long one that jitters must be below the line, or its last dip would count
LEVEL = 1e-6  # of the way that the leader has come: losses closer than this are level


@dataclass(frozen=True)
class Result:
    variant: str  # of the sentence
    steps: int
    leader: int = 0
    rows: int = 0  # seen, where runners are compared by that

    @property
    def finished(self) -> bool:
        return self.variant in ("first", "tie", "alone", "least_work", "tie_work")


@dataclass(frozen=True)
class Work:
    """The clock of a race that counts rows seen. It speeds up steadily, so that small batches and large both show."""

    first: float
    last: int

    @classmethod
    def of(cls, runs: Sequence[Trajectory], result: Result) -> "Work | None":
        """None where the verdict counts steps."""
        if not result.rows or not unequal_work(runs):
            return None
        last = result.rows
        if result.finished:  # until each has run out, or is well past the line
            last = max(rows_seen(run, int(min(run.steps, 1.5 * finish_of(run) + 1))) for run in runs)
        return cls(min(rows_seen(run, 1) for run in runs) / 2, last)

    def pace(self, run: Trajectory) -> Callable[[float], float]:
        """The run's step at each share of the race."""
        seen = [rows for step in range(run.steps + 1) if (rows := rows_seen(run, step)) <= self.last]
        shares = np.log(np.maximum(seen, self.first) / self.first) / np.log(self.last / self.first)
        if len(seen) > 1:  # its first step takes no longer than its second
            shares[0] = max(shares[1] - np.log(2) / np.log(self.last / self.first), 0)
        return lambda share: float(len(seen) - 1 if share >= 1 else np.interp(share, shares, np.arange(len(seen))))


def finish_of(run: Trajectory) -> float:
    """The step from which it stays below the finish line."""
    step = steps_to_get_down(run, FINISH) if run.objective.optimum.exists else np.inf
    if step == np.inf:
        return step
    excess = run.losses[: int(step) + 1] - run.objective.optimum.loss
    jitters = run.method.batches is not None or (excess[:-1] <= FINISH * excess[0]).any()
    return np.inf if jitters and step > (1 - STAY) * run.steps else step


def unequal_work(runs: Sequence[Trajectory]) -> bool:
    return len({rows_seen(run, 1) for run in runs}) > 1


def rows_seen(run: Trajectory, steps: int) -> int:
    if batches := run.method.batches:
        epochs, rest = divmod(steps, batches.per_epoch)
        return epochs * batches.rows + rest * batches.size
    return steps * (run.objective.rows or 1)


def result_of(runs: Sequence[Trajectory], budget: int) -> Result:
    """By steps; but where batch sizes differ, by rows seen."""
    first, finishes = runs[0], [finish_of(run) for run in runs]
    if first.objective.optimum.exists and first.losses[0] - first.objective.optimum.loss <= 1e-12 * abs(
        first.losses[0]
    ):
        return Result("resting", 0)
    if min(finishes) < np.inf:
        work = [
            rows_seen(run, int(step)) if step < np.inf else np.inf for run, step in zip(runs, finishes, strict=True)
        ]
        leader, tied = work.index(min(work)), work.count(min(work)) > 1
        variants = ("least_work", "tie_work") if unequal_work(runs) else ("first" if len(runs) > 1 else "alone", "tie")
        return Result(variants[tied], int(finishes[leader]), leader, int(min(work)))
    exits = [_exit_of(run) for run in runs]
    if (soonest := min(exits)) < np.inf:
        variant = "away_alone" if len(runs) == 1 else "away" if exits.count(soonest) == 1 else "away_tie"
        return Result(variant, int(soonest), exits.index(soonest))
    if all(run.stop == "diverged" for run in runs):
        blew_up = all(outcome_of(run) == Outcome.DIVERGED for run in runs)
        return Result("diverged" if blew_up else "gone", max(1, *(run.steps for run in runs)))
    return _lowest(runs, budget)


def _exit_of(run: Trajectory) -> float:
    """The step at which it leaves a landscape that falls for ever, on its way down."""
    home = run.objective.home
    if not home or outcome_of(run) != Outcome.ENDLESS:
        return np.inf
    step = int(np.argmin(home.holds(run.params)))
    return step if step and run.losses[step] < run.losses[0] else np.inf


def _lowest(runs: Sequence[Trajectory], budget: int) -> Result:
    still_in = [index for index, run in enumerate(runs) if run.stop != "diverged"]
    rows = min(rows_seen(runs[index], budget) for index in still_in)
    losses = np.full(len(runs), np.inf)
    for index in still_in:
        run = runs[index]
        losses[index] = run.losses[max(step for step in range(run.steps + 1) if rows_seen(run, step) <= rows)]
    leader, fall = int(losses.argmin()), runs[0].losses[0] - losses.min()
    if unequal_work([runs[index] for index in still_in]):
        clear = fall > 0 and np.sum(losses - losses[leader] <= LEVEL * fall) == 1
        return Result("same_work" if clear else "same_work_level", budget, leader, rows)
    if fall <= 0:
        return Result("none", budget)
    if len(runs) == 1:
        return Result("short", budget)
    if np.sum(losses - losses[leader] <= LEVEL * fall) > 1:
        return Result("level", budget)
    return Result("" if len(still_in) == len(runs) else "last" if len(still_in) == 1 else "others_out", budget, leader)
