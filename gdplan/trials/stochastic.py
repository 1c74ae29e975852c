"""The descents that tell the story of stochastic gradient descent, all on one fit and from one start."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore import AnyFit, InputError, Trajectory, outcome_of
from gdcore.analysis.automatic import automatic_batch_size, automatic_lr
from gdcore.analysis.budget import LAST_SHARE
from gdcore.arrays import Array, round_significant
from gdcore.descent.method import Batches, Method
from gdcore.descent.schedules import CosineDecay, ExponentialDecay, Schedule
from gdplan.run import Run

FEWEST_STEPS, MOST_STEPS, EFFORT = 240, 3000, 1.6e7
FEWEST_EPOCHS, MOST_ESTIMATES = 4, 1000


@dataclass(frozen=True, eq=False)
class Descents:
    whole: Trajectory  # by all of the rows, for as many epochs as the other two take together
    steady: Trajectory  # by batches, at a constant rate
    decaying: Trajectory  # goes on from where that one ends
    refused_lr: float | None  # the lesson's own, where batches do not come down at it
    catching_up: int | None  # the epochs in which `whole` gets as low as `steady` does in its first

    @classmethod
    def of(cls, run: Run) -> "Descents":
        fit, lesson, start = run.on_rows.fit, run.lesson, run.start
        if fit.rows < 2:
            raise InputError("The scene batches needs at least two rows.")
        batches = run.trajectory.method.batches or Batches(fit.rows, automatic_batch_size(fit.rows), lesson.seed)
        method, refused = Method(batches=batches), None
        most = int(np.clip(EFFORT / fit.effort, FEWEST_STEPS, MOST_STEPS))
        given = run.chosen_lr if lesson.optimizer == "gd" else None  # another rule's rate means something else
        steady = Trajectory.of(fit, method, given or _usual_lr(fit, start, batches), start, most)
        if given and outcome_of(steady).went_wild:
            refused, given = given, None
            steady = Trajectory.of(fit, method, _usual_lr(fit, start, batches), start, most)
        if steady.stop == "diverged":
            raise InputError(f"Batches of {batches.size:,} diverge here even at the automatic rate. Use larger ones.")
        steady = steady.until(_until_it_jitters(steady, batches.per_epoch))

        schedule = run.trajectory.method.schedule
        if not schedule.decays:  # one that is spent in as many steps again
            schedule = ExponentialDecay(factor=1 - round_significant(-np.log(LAST_SHARE) / steady.steps, 1))
        schedule = replace(schedule, warmup=0)
        onward = Method(batches=replace(batches, seed=batches.seed + 1), schedule=schedule)
        length = _whole_epochs(_until_spent(schedule, steady.steps, most), batches.per_epoch, most)
        decaying = Trajectory.of(fit, onward, steady.lr, steady.params[-1], length)

        epochs = (steady.steps + decaying.steps) // batches.per_epoch
        # All of the rows may bear a higher rate than a batch does, and a fair race lets them have it.
        rate = given or max(automatic_lr(fit, start), steady.lr if fit.loss.averaged else 0)
        whole = Trajectory.of(fit, Method(), rate, start, max(epochs, min(4 * batches.per_epoch, most)))
        caught = np.flatnonzero(whole.losses <= steady.losses[min(batches.per_epoch, steady.steps)])
        return cls(whole.until(max(epochs, 1)), steady, decaying, refused, int(caught[0]) if len(caught) else None)

    @property
    def by_name(self) -> dict[str, Trajectory]:
        return {"whole": self.whole, "steady": self.steady, "decaying": self.decaying}

    @property
    def late(self) -> slice:
        """The steps at a constant rate in which any jitter shows."""
        return slice(-max(self.steady.steps // 3, 2), None)

    @property
    def surround_the_minimum(self) -> bool:
        """Then the middle of the batches' places is much lower than they are, and they lie on both sides of it."""
        fit, places = self.steady.objective, self.steady.params[self.late]
        if not fit.optimum.exists:
            return False
        middle, usual = places.mean(axis=0), self.steady.losses[self.late].mean()
        beyond = (places - fit.optimum.params) @ (middle - fit.optimum.params) <= 0
        return bool(fit.value(middle) - fit.optimum.loss < 0.5 * (usual - fit.optimum.loss) and beyond.mean() > 0.05)

    @property
    def joined(self) -> Trajectory:
        """The two by batches as one path. Its rates are not the decay's."""
        first, second = self.steady, self.decaying
        params, losses, gradients = (
            np.concatenate([getattr(first, name)[:-1], getattr(second, name)])
            for name in ("params", "losses", "gradients")
        )
        ending = first.objective.ending_at(params[-1])
        return replace(
            first, objective=ending, params=params, losses=losses, gradients=gradients, budget=len(losses) - 1
        )

    @property
    def batches(self) -> Batches:
        assert self.steady.method.batches
        return self.steady.method.batches

    @property
    def first_epoch(self) -> int:
        """The steps of it that are taken: all, unless they are very many."""
        return min(self.batches.per_epoch, self.steady.steps)


def estimates(fit: AnyFit, batches: Batches, point: Array) -> tuple[Array, Array]:
    """Each batch of the first epoch's estimate of the gradient here, and its share of the rows.

    Of very many batches, the last stands for all the rest. Of a loss that is a sum,
    a batch's is scaled up to all of the rows.
    """
    order = replace(batches, size=fit.rows).at(0)
    dealt = np.split(order, batches.size * np.arange(1, min(batches.per_epoch, MOST_ESTIMATES)))
    sizes, penalty = np.array([len(rows) for rows in dealt]), fit.penalty.gradient(point)
    gradients = np.array([fit.batch_gradient(point, rows) for rows in dealt])
    if not fit.loss.averaged:
        gradients = (gradients - penalty) * (fit.rows / sizes[:, None]) + penalty
    return gradients, sizes / fit.rows


def _usual_lr(fit: AnyFit, start: Array, batches: Batches) -> float:
    rate = automatic_lr(fit, start, Method(batches=batches))
    if fit.loss.averaged or not fit.charted:
        return rate
    # A sum over a batch is that much smaller than one over all of the rows.
    return round_significant(min(rate * fit.rows / batches.size, fit.steady_lr(batches.size)), 1)


def _until_it_jitters(run: Trajectory, per_epoch: int) -> int:
    """Long enough to get down to the level at which it ends, and to stay there as long again."""
    last = run.losses[-max(run.steps // 4, 1) :]
    settled = int(np.argmax(run.losses <= np.median(last)))
    if not run.objective.optimum.exists:  # then it may fall for ever, though ever more slowly
        settled = int(np.argmax(run.losses <= last.mean() + 0.02 * abs(run.losses[0] - last.mean())))
    return _whole_epochs(max(2.2 * settled, FEWEST_STEPS, FEWEST_EPOCHS * per_epoch), per_epoch, run.steps)


def _until_spent(schedule: Schedule, usual: int, most: int) -> int:
    if isinstance(schedule, CosineDecay):
        return usual
    return int(np.count_nonzero(schedule.shares(most) > LAST_SHARE))


def _whole_epochs(steps: float, per_epoch: int, most: int) -> int:
    return min(int(np.ceil(steps / per_epoch)), most // per_epoch) * per_epoch or most
