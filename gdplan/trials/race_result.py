"""Who won a race of descents, if any did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdcore import Outcome, Trajectory, outcome_of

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
    largest_batch: int

    @classmethod
    def of(cls, runs: Sequence[Trajectory], result: Result) -> "Work | None":
        """None where the verdict counts steps."""
        if not result.rows or not unequal_work(runs):
            return None
        last = result.rows
        if result.finished:  # until each has run out, or is well past the line
            ends = zip(runs, finishes_of(runs), strict=True)
            last = max(rows_seen(run, int(min(run.steps, 1.5 * finish + 1))) for run, finish in ends)
        batches = [rows_seen(run, 1) for run in runs]
        return cls(min(batches) / 2, last, max(batches))

    def pace(self, run: Trajectory) -> Callable[[float], float]:
        """The run's step at each share of the race."""
        seen = [rows for step in range(run.steps + 1) if (rows := rows_seen(run, step)) <= self.last]
        shares = np.log(np.maximum(seen, self.first) / self.first) / np.log(self.last / self.first)
        if len(seen) > 1:  # its first step takes no longer than its second
            shares[0] = max(shares[1] - np.log(2) / np.log(self.last / self.first), 0)
        return lambda share: float(len(seen) - 1 if share >= 1 else np.interp(share, shares, np.arange(len(seen))))


def finish_line(runs: Sequence[Trajectory]) -> float:
    """Its height above the lowest loss. Where the starts differ, it is set by the highest."""
    return FINISH * max(float(run.losses[0]) - run.objective.optimum.loss for run in runs)


def finishes_of(runs: Sequence[Trajectory]) -> list[float]:
    """The step from which each stays below the finish line."""
    line = finish_line(runs)

    def finish(run: Trajectory) -> float:
        above = run.losses - run.objective.optimum.loss > line
        if not run.objective.optimum.exists or above[-1] or run.stop == "diverged":
            return np.inf
        step = int(np.flatnonzero(above).max(initial=-1)) + 1
        jitters = run.method.batches is not None or not above[:step].all()
        return np.inf if jitters and not run.rate_is_spent and step > (1 - STAY) * run.steps else step

    return list(map(finish, runs))


def unequal_work(runs: Sequence[Trajectory]) -> bool:
    return len({rows_seen(run, 1) for run in runs}) > 1


def rows_seen(run: Trajectory, steps: int) -> int:
    """Also at steps that the run did not get to."""
    batches = run.method.batches
    return int(batches.rows_seen(np.array(steps))) if batches else steps * (run.whole.objective.rows or 1)


def losses_within(runs: Sequence[Trajectory], rows: int) -> np.ndarray:
    """Each run's loss after the whole steps that these rows allow. Infinite if it has diverged by then."""

    def loss(run: Trajectory) -> float:
        step = int(np.searchsorted(np.arange(run.steps + 1) if run.rows_seen is None else run.rows_seen, rows, "right"))
        return np.inf if run.stop == "diverged" and step > run.steps else float(run.losses[step - 1])

    return np.array(list(map(loss, runs)))


def result_of(runs: Sequence[Trajectory], budget: int) -> Result:
    """By steps; but where batch sizes differ, by rows seen."""
    optimum, finishes = runs[0].objective.optimum, finishes_of(runs)
    if optimum.exists and all(run.losses[0] - optimum.loss <= 1e-12 * abs(run.losses[0]) for run in runs):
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
    rows = min(rows_seen(runs[index], runs[index].steps) for index in still_in)
    losses = np.full(len(runs), np.inf)
    losses[still_in] = losses_within([runs[index] for index in still_in], rows)
    leader, fall = int(losses.argmin()), max(runs[index].losses[0] - losses[index] for index in still_in)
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
