"""How the rate changes from step to step, as PyTorch's schedulers do when they are advanced after every step."""

import math
from dataclasses import asdict, dataclass, replace
from typing import ClassVar

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError, unknown, whole_number

LONGEST_PERIOD = 10**9  # steps


@dataclass(frozen=True)
class Schedule:
    """The rate from step k is lr · min(1, (k + 1) / warmup) · decay(k). This one has no decay."""

    name: ClassVar[str] = "constant"
    warmup: int = 0

    @property
    def decays(self) -> bool:
        return False

    @property
    def varies(self) -> bool:
        return self.decays or self.warmup > 1

    @property
    def text(self) -> str:
        """As `schedule_named` reads it. That leaves out the warm-up."""
        settings = ",".join(f"{key}={value}" for key, value in asdict(self).items() if key != "warmup")
        return f"{self.name}:{settings}" if settings else self.name

    def shares(self, length: int) -> Array:
        """Of the full rate, at steps 0 to `length` of a run that is planned to be that long."""
        steps = np.arange(length + 1.0)
        return np.minimum((steps + 1) / max(self.warmup, 1), 1.0) * self._decay(steps, length)

    def _decay(self, steps: Array, length: int) -> Array:
        return np.ones_like(steps)


@dataclass(frozen=True)
class StepDecay(Schedule):
    """factor^⌊k / every⌋: StepLR."""

    name = "step"
    every: int = 100
    factor: float = 0.5

    @property
    def decays(self) -> bool:
        return self.factor < 1

    def _decay(self, steps: Array, length: int) -> Array:
        return self.factor ** (steps // self.every)


@dataclass(frozen=True)
class ExponentialDecay(Schedule):
    """factor^k: ExponentialLR."""

    name = "exponential"
    factor: float = 0.99

    @property
    def decays(self) -> bool:
        return self.factor < 1

    def _decay(self, steps: Array, length: int) -> Array:
        return self.factor**steps


@dataclass(frozen=True)
class CosineDecay(Schedule):
    """(1 + cos(πk / length)) / 2: CosineAnnealingLR, with the run's length as T_max."""

    name = "cosine"

    @property
    def decays(self) -> bool:
        return True

    def _decay(self, steps: Array, length: int) -> Array:
        return (1 + np.cos(np.pi * steps / max(length, 1))) / 2


SCHEDULES = {kind.name: kind for kind in (Schedule, StepDecay, ExponentialDecay, CosineDecay)}


def schedule_named(text: str) -> Schedule:
    """From `constant`, `step:every=100,factor=0.5`, `exponential:factor=0.99` or `cosine`. Those are the defaults."""
    name, _, listed = (part.strip() for part in text.lower().partition(":"))
    if name not in SCHEDULES:
        raise unknown("schedule", name, SCHEDULES)
    usual = SCHEDULES[name]()
    settings: dict[str, float] = {}
    for item in filter(str.strip, listed.split(",")):
        key, _, value = (part.strip() for part in item.partition("="))
        if key == "warmup" or key not in asdict(usual):
            form = f"Write it as {usual.text}." if ":" in usual.text else "It takes none."
            raise InputError(f"{item.strip()!r} is not a setting of the schedule {name}. {form}")
        if key in settings:
            raise InputError(f"The schedule gives {key} twice.")
        settings[key] = _setting(key, value)
    return replace(usual, **settings)  # type: ignore[arg-type]


def schedule_for(schedule: str | Schedule | None, warmup: int = 0) -> Schedule:
    """With its warm-up."""
    warmup = whole_number("warmup", warmup, 0, LONGEST_PERIOD)
    if not isinstance(schedule, Schedule):
        schedule = Schedule() if schedule is None else schedule_named(str(schedule))
    return replace(schedule, warmup=warmup) if warmup else schedule


def _setting(key: str, text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if key == "factor":
        if not 0 < value <= 1:
            raise InputError(f"A schedule's factor must be above 0 and at most 1, as in factor=0.5, not {text!r}.")
        return value
    if not (1 <= value <= LONGEST_PERIOD and value.is_integer()):
        raise InputError(f"A schedule's every is a whole number of steps, from 1 to {LONGEST_PERIOD:,}, not {text!r}.")
    return int(value)
