"""Update rules, with PyTorch's equations and defaults. Each is a pure function of its state and a gradient."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError, unknown


class State(NamedTuple):
    """What an optimiser remembers. Each rule uses the parts that it needs."""

    steps: int
    velocity: Array
    squares: Array


class Update(NamedTuple):
    """params ← params − lr · direction. `carried` is the part of `direction` owed to earlier gradients."""

    direction: Array
    carried: Array
    state: State


@dataclass(frozen=True)
class Optimiser:
    """Plain descent: direction = g."""

    name: ClassVar[str] = "gd"
    summary: ClassVar[str] = "Plain gradient descent."
    #: Whether each parameter's step is divided by the size of its own gradients.
    adaptive: ClassVar[bool] = False
    #: For an adaptive rule: a good first step, as a share of the way to the minimum.
    first_stride: ClassVar[float] = 0.1

    def init(self, params: Array) -> State:
        return State(0, np.zeros_like(params), np.zeros_like(params))

    def update(self, state: State, gradient: Array) -> Update:
        return Update(gradient, state.velocity, state)

    def stable_factor(self) -> float | None:
        """On a quadratic it converges while lr · λmax is below this. None where there is no such limit."""
        return None if self.adaptive else 2.0

    @property
    def first_move(self) -> float:
        """For an adaptive rule: the length of each parameter's first step at a rate of 1, whatever the gradient."""
        return float(self.update(self.init(np.ones(1)), np.ones(1)).direction[0])

    @property
    def share_of_plain_rate(self) -> float:
        """What suits it of a rate that suits plain descent: momentum multiplies a rate by up to 1 / (1 − β)."""
        return min(1.0, 3 * (1 - getattr(self, "momentum", 0.0)))


@dataclass(frozen=True)
class Momentum(Optimiser):
    """v ← βv + g; direction = v. Polyak (1964)."""

    name = "momentum"
    summary = "Keeps a velocity, and adds each gradient to it."
    momentum: float = 0.9

    def update(self, state: State, gradient: Array) -> Update:
        carried = self.momentum * state.velocity
        return Update(carried + gradient, carried, state._replace(velocity=carried + gradient))

    def stable_factor(self) -> float:
        return 2 * (1 + self.momentum)


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v ← βv + g; direction = g + βv. Sutskever, Martens, Dahl and Hinton (2013)."""

    name = "nesterov"
    summary = "Momentum that looks ahead along its new velocity."

    def update(self, state: State, gradient: Array) -> Update:
        velocity = self.momentum * state.velocity + gradient
        return Update(
            gradient + self.momentum * velocity, self.momentum**2 * state.velocity, state._replace(velocity=velocity)
        )

    def stable_factor(self) -> float:
        return 2 * (1 + self.momentum) / (1 + 2 * self.momentum)


@dataclass(frozen=True)
class AdaGrad(Optimiser):
    """s ← s + g²; direction = g / (√s + 10⁻¹⁰). Duchi, Hazan and Singer (2011)."""

    name = "adagrad"
    summary = "Divides by the root of the sum of squared gradients."
    first_stride = 0.25
    adaptive = True

    def update(self, state: State, gradient: Array) -> Update:
        squares = state.squares + gradient**2
        return Update(gradient / (np.sqrt(squares) + 1e-10), state.velocity, state._replace(squares=squares))


@dataclass(frozen=True)
class RMSProp(Optimiser):
    """s ← β₂s + (1 − β₂)g²; direction = g / (√s + 10⁻⁸). Tieleman and Hinton (2012)."""

    name = "rmsprop"
    summary = "Divides by the root of a running mean of squared gradients."
    first_stride = 0.12
    adaptive = True
    beta2: float = 0.99

    def update(self, state: State, gradient: Array) -> Update:
        squares = self.beta2 * state.squares + (1 - self.beta2) * gradient**2
        return Update(gradient / (np.sqrt(squares) + 1e-8), state.velocity, state._replace(squares=squares))


@dataclass(frozen=True)
class Adam(Optimiser):
    """Running means v of g and s of g², each corrected for starting at zero; direction = v̂ / (√ŝ + 10⁻⁸).

    Kingma and Ba (2015).
    """

    name = "adam"
    summary = "Momentum and RMSProp's scaling together."
    first_stride = 0.07
    adaptive = True
    momentum: float = 0.9
    beta2: float = 0.999

    def update(self, state: State, gradient: Array) -> Update:
        count, carried = state.steps + 1, self.momentum * state.velocity
        velocity = carried + (1 - self.momentum) * gradient
        squares = self.beta2 * state.squares + (1 - self.beta2) * gradient**2
        divisor = (1 - self.momentum**count) * (np.sqrt(squares / (1 - self.beta2**count)) + 1e-8)
        return Update(velocity / divisor, carried / divisor, State(count, velocity, squares))


OPTIMISERS = {rule.name: rule for rule in (Optimiser, Momentum, Nesterov, AdaGrad, RMSProp, Adam)}


def optimiser_named(name: str, momentum: float | None = None, beta2: float | None = None) -> Optimiser:
    if str(name).lower() == "sgd":
        raise InputError("For stochastic descent, keep the optimizer gd and give a batch_size.")
    if name not in OPTIMISERS:
        raise unknown("optimizer", name, OPTIMISERS)
    settings = {key: value for key, value in (("momentum", momentum), ("beta2", beta2)) if value is not None}
    for key, value in settings.items():
        if not hasattr(OPTIMISERS[name], key):
            users = ", ".join(other for other, rule in OPTIMISERS.items() if hasattr(rule, key))
            raise InputError(f"{key} has no effect on the optimizer {name}. It is for: {users}.")
        if not 0 <= value < 1:
            raise InputError(f"{key} must be at least 0 and below 1, not {value}.")
    return OPTIMISERS[name](**settings)
