"""How a fit does on rows that it has not seen, as it is given more freedom, or less."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from gdcore import AnyFit
from gdcore.arrays import Array, magnitude
from gdcore.descent.trajectory import Trajectory
from gdcore.errors import InputError
from gdcore.problems.line_fit import LineFit
from gdcore.problems.network_fit import NetworkFit

#: A validation loss that is this many times another is clearly higher, or slightly.
CLEARLY, SLIGHTLY = 1.1, 1.02
#: Classes that a boundary can split have no best fit without some penalty.
FAINT_RIDGE = 1e-5
ROUNDING = 1e-10  # of y's size
CHECKS, CHECK_EFFORT = 150, 2e7  # steps at which a descent is looked at; and steps × rows, up to which all are
SOLVING_EFFORT, RETRAINING_EFFORT = 4e7, 3e7  # rows × parameters², and rows × steps


@dataclass(frozen=True, eq=False)
class Series:
    """Fits that differ in one setting: the degree, the steps taken, or ridge's λ. All are parameters of `fit`.

    The losses leave out any penalty, and are means over the rows, so that the two can be compared.
    """

    fit: AnyFit
    settings: Array
    params: Array

    @cached_property
    def training(self) -> Array:
        return self._per_row(self.fit.data_loss(self.params), self.fit.rows)

    @cached_property
    def validation(self) -> Array:
        assert self.fit.validation
        return self._per_row(self.fit.validation_loss(self.params), self.fit.validation.rows)

    def _per_row(self, losses: Array, rows: int) -> Array:
        """What the arithmetic's own rounding leaves of an exact fit is no loss."""
        loss, means = self.fit.loss, losses / (self.fit.loss.row_weight(rows) * rows)
        noise = 0.0 if self.fit.classes else loss.cost(ROUNDING * np.abs(self.fit.targets).max(), np.zeros(()))
        return np.where(means > noise, means, 0.0)

    @property
    def best(self) -> int:
        return int(self.validation.argmin())

    def overfits(self, stage: int = -1, *, by: float = CLEARLY) -> bool:
        """Whether this one does better than the best on the training rows, and that much worse on the others."""
        best = self.best
        return bool(self.training[stage] < self.training[best] and self.validation[stage] > by * self.validation[best])


def has_units(fit: AnyFit) -> bool:
    return isinstance(fit, NetworkFit) and bool(fit.hidden)


def unrestrained(fit: AnyFit, validation: float, seed: int) -> AnyFit:
    """With no penalty and nothing held. Where it has no validation rows, this share is held out."""
    changes: dict[str, object] = {} if fit.validation else {"validation": validation, "seed": seed}
    if isinstance(fit, LineFit) and fit.size != len(fit.model.terms) + 1:
        changes |= {"hold": (), "intercept": True}
    if not (changes or fit.penalty):
        return fit
    try:
        return fit.varied(ridge=0.0, lasso=0.0, **changes)
    except InputError:  # too few rows for its terms
        return fit.varied(ridge=FAINT_RIDGE, lasso=0.0, **changes)


def telling_degree(fit: AnyFit) -> int:
    """A degree with much freedom, that the rows can still pin down, and that is quick to solve."""
    columns, outputs = fit.data.columns, fit.loss.outputs
    effort = SOLVING_EFFORT * (10 if fit.loss.shape == "squared" else 1)
    most = min(0.85 * fit.rows, 150, np.sqrt(effort / fit.rows) / outputs)
    degrees = range(2, {1: 13, 2: 9}.get(columns, 5))
    return max((degree for degree in degrees if comb(columns + degree, degree) <= most), default=1)


def by_degree(fit: AnyFit, highest: int) -> Series | None:
    """The best fit of each degree, as far as there is one. None where not even two have."""
    own = {"scale": fit.scaling.name if highest == fit.degree else "standard"}
    ridge = max(fit.ridge, FAINT_RIDGE if fit.classes else 0.0)
    fits: list[AnyFit] = []
    for degree in range(1, highest + 1):
        try:
            other = fit.varied(degree=degree, ridge=ridge, **own)
        except InputError:
            break
        if not other.optimum.exists or (fits and other.size == fits[-1].size):
            break
        fits.append(other)
    if len(fits) < 2:
        return None
    params = np.array([_widened(each, fits[-1]) for each in fits])
    return Series(fits[-1], np.arange(1.0, len(fits) + 1), params)


def _widened(fit: AnyFit, wider: AnyFit) -> Array:
    """Its best parameters, with a weight of zero for each higher term."""
    outputs, best = fit.loss.outputs, fit.optimum.params
    weights = np.pad(best[:-outputs].reshape(outputs, -1), ((0, 0), (0, (wider.size - fit.size) // outputs)))
    return np.append(weights, best[-outputs:])


def telling_steps(steps: int) -> np.ndarray:
    """Every early step, and ever fewer of the later ones."""
    return np.unique(np.append(0, np.geomspace(1, max(steps, 1), CHECKS).round()).clip(0, steps)).astype(int)


def by_step(fit: AnyFit, run: Trajectory) -> Series:
    assert fit.validation
    steps = telling_steps(run.steps)
    if run.steps * fit.validation.rows * (1 + fit.size // 16) <= CHECK_EFFORT:
        steps = np.union1d(steps, [fit.validation_loss(run.params).argmin()])
    return Series(fit, steps.astype(float), run.params[steps])


def by_penalty(fit: AnyFit, run: Trajectory) -> Series:
    """From the fit's own λ, up to one that leaves it almost flat.

    Each is the best fit where that can be found, and else the end of the same descent as `run`.
    """
    if isinstance(fit, NetworkFit) and (fit.hidden or not fit.optimum.exists):
        return _retrained(fit, run)
    first = fit.optimum.params
    unit = fit.row_weight * fit.rows * float(fit.inputs.var(axis=0).max())
    if fit.loss.shape in ("absolute", "huber"):
        unit /= float(fit.data.y.std()) or 1.0
    quick = fit.rows * fit.size**2 <= SOLVING_EFFORT / (1 if fit.loss.shape == "squared" else 20)
    powers = range(magnitude(unit) + 1, magnitude(unit) - 15, -1)
    strengths = [float(f"{digit}e{power}") for power in powers for digit in ((3, 1) if quick else (1,))]
    settings: list[float] = []
    params: list[Array] = []
    free = np.array([fit.data_loss(first), fit.validation_loss(first)])
    for strength in (each for each in strengths if each > fit.ridge):
        if isinstance(fit, LineFit):
            found = fit.optimum_with(ridge=strength)
        elif (optimum := fit.varied(ridge=strength).optimum).exists:
            found = optimum.params
        else:
            break
        settings.insert(0, strength)
        params.insert(0, found)
        changes = np.abs(np.array([fit.data_loss(found), fit.validation_loss(found)]) - free)
        if len(params) > 3 and (changes <= 0.03 * free).all():  # a weaker one would change nothing
            break
    return Series(fit, np.array([fit.ridge, *settings]), np.array([first, *params]))


def _retrained(fit: NetworkFit, run: Trajectory) -> Series:
    """The strongest of these comes near to the loss of a guess that ignores x."""
    top = magnitude(fit.uninformed_loss / 3)
    quick = run.budget * max(fit.effort, 2000) <= RETRAINING_EFFORT
    settings, params = [fit.ridge], [run.params[-1]]
    for strength in (float(f"1e{top + power}") for power in ((-3, -2, -1, 0) if quick else (-2, 0))):
        other = Trajectory.of(fit.varied(ridge=strength), run.method, run.lr, run.params[0], max(run.steps, 1))
        if other.stop != "diverged" and strength > fit.ridge:
            settings.append(strength)
            params.append(other.params[-1])
    return Series(fit, np.array(settings), np.array(params))
