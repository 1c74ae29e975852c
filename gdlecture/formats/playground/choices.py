"""The optimisers and rates on offer, and the run that each gives from any start."""

import math
from dataclasses import dataclass
from typing import Any

import gdcore
from gdcore.analysis.automatic import automatic_budget, automatic_lr
from gdcore.analysis.trials import ladder
from gdcore.arrays import Array, round_significant
from gdcore.descent.method import Method
from gdcore.optimisers import OPTIMISERS, optimiser_named
from gdplan.run import Run

MAIN, FURTHER = ("gd", "momentum", "adam"), ("rmsprop",)
SLOWEST, BOLDEST = 1 / 12, 25  # times the automatic rate; the second where no rate is known to be too high
AROUND_THE_LIMIT = (0.9, 1.06)
DISTINCT = 1.3  # two rates nearer than this teach the same


@dataclass(frozen=True)
class Choice:
    method: Method
    lr: float
    tolerance: float | None

    def run_from(self, start: Array, lecture: Run, steps: int) -> Run:
        """In all else it is the lecture's."""
        lesson, optimiser = lecture.lesson, self.method.optimiser
        chosen: dict[str, Any] = {"lr": self.lr, "steps": steps, "tolerance": self.tolerance}
        kept = lesson.model_dump(include={"batch_size", "seed", "schedule", "warmup"})
        trajectory = gdcore.descend(lecture.objective, start=start, optimizer=optimiser, **chosen, **kept)
        changes = chosen | {"optimizer": optimiser.name, "start": tuple(start.tolist()), "epochs": None}
        return Run(lesson.model_copy(update=changes), trajectory)


@dataclass(frozen=True)
class Menu:
    """One optimiser's."""

    method: Method
    choices: tuple[Choice, ...]  # by rising rate
    usual: float
    limit: float | None


def menus_for(run: Run, *, ample: bool) -> list[Menu]:
    """The lesson's own optimiser keeps its settings, and the others have their defaults."""
    own = run.trajectory.method
    names = {own.optimiser.name, *MAIN, *(FURTHER if ample else ())}
    if run.objective.shrinkage is not None:  # lasso steps by plain descent only
        names = {own.optimiser.name}
    optimisers = (own.optimiser if name == own.optimiser.name else optimiser_named(name) for name in OPTIMISERS)
    return [_menu(run, Method(each, own.batches, own.schedule), ample) for each in optimisers if each.name in names]


def _menu(run: Run, method: Method, ample: bool) -> Menu:
    optimiser, own = method.optimiser, run.trajectory
    usual, limit = automatic_lr(run.objective, run.start, method), method.max_stable_lr(run.objective.max_stable_lr)
    # Rules that do not rescale the gradient can be compared at one rate.
    shares_rate = method == own.method or not (optimiser.adaptive or own.method.optimiser.adaptive)
    rates = [own.lr] if shares_rate else []
    rates += [round_significant(share * limit, 2) for share in AROUND_THE_LIMIT] if limit else []
    rungs = ladder(limit or BOLDEST * usual, 40, (5, 2, 1) if ample and not optimiser.adaptive else (3, 1))
    for rate in (usual, *(rung for rung in rungs if rung >= SLOWEST * usual)):
        if all(abs(math.log(rate / other)) > math.log(DISTINCT) for other in rates):
            rates.append(rate)
    choices = tuple(Choice(method, rate, _tolerance(run, method, rate)) for rate in sorted(set(rates)))
    first = own.lr if method == own.method else usual
    return Menu(method, choices, min(rates, key=lambda rate: abs(math.log(rate / first))), limit)


def _tolerance(run: Run, method: Method, rate: float) -> float | None:
    lesson = run.lesson
    if lesson.steps or lesson.epochs or lesson.tolerance:
        return lesson.tolerance
    return automatic_budget(run.objective, run.start, method, rate).tolerance
