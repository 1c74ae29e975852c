"""How a run's numbers are written."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore import Outcome, Problem
from gdcore.arrays import Array, magnitude, round_significant
from gdplan.language.notation import of as notation_of
from gdplan.language.numerals import NumberStyle, exact
from gdplan.language.phrases import plain
from gdplan.look import PARAMETER_ROLES, Role
from gdplan.run import Run


@dataclass(frozen=True)
class Styles:
    """Shared by readouts and sentences, so that both show a number the same way."""

    params: tuple[NumberStyle, ...]
    loss: NumberStyle
    axes: tuple[int, ...]  # where each of `params` stands among the parameters
    order: tuple[int, ...] = (0, 1)  # in which they are listed
    roles: tuple[Role, ...] = PARAMETER_ROLES

    @classmethod
    def between(cls, problem: Problem, start: Array, axes: Sequence[int] = (0, 1), gap: float = np.inf) -> "Styles":
        """For the way from `start` to the optimum. Two losses `gap` apart do not read the same."""
        best, chosen = problem.optimum, list(axes)
        sizes, travel = np.maximum(np.abs(start), np.abs(best.params)), np.abs(start - best.params)
        sizes = sizes if problem.convex else np.maximum(sizes, problem.reach)
        moves = travel > sizes * (1e-6 if problem.convex else 1e-3)
        details = np.minimum(sizes / 1000, np.where(moves, travel / 100, np.inf))
        details = np.maximum(details, np.where(sizes < problem.axis_reach / 20, problem.axis_reach / 20_000, 0))[chosen]
        details = np.where(details < 30 * details.min(), details.min(), details)  # alike where they can be
        params = tuple(NumberStyle.resolving(*pair) for pair in zip(details, sizes[chosen], strict=True))
        first = abs(float(problem.value(start)))
        size = max(abs(best.loss), 1e-3 * first) or 1.0
        detail = float(np.clip(gap / 2, size / 1e6, size / 1000))
        if abs(best.loss) < 1e-12 * first:  # a loss near zero keeps its own digits, so the first needs few
            detail = max(detail, min(first / 1000, 0.001))
        loss = NumberStyle.resolving(detail, size, keeps_small=True)
        return cls(params, replace(loss, sheds=True), tuple(axes), tuple(range(len(axes))))

    @classmethod
    def of(cls, run: Run, axes: Sequence[int] | None = None) -> "Styles":
        """Where it arrives, the end reads the same as the optimum. Where it falls short, it reads differently."""
        trajectory, best = run.trajectory, run.objective.optimum
        short = best.exists and not run.outcome.arrived and run.outcome != Outcome.DIVERGED
        gap = trajectory.losses[-1] - best.loss if short else np.inf
        styles = cls.between(run.objective, run.start, axes or run.pair, gap if gap > 0 else np.inf)
        if not axes:
            styles = replace(styles, order=listing_order(run), roles=roles_of(run))
        if short:
            ways = np.column_stack([run.start, trajectory.params[-1], best.params])[list(styles.axes)]
            return replace(styles, params=tuple(map(_showing_its_move, styles.params, ways)))
        if not run.outcome.arrived:
            return styles
        ends = zip(styles.params, trajectory.params[-1, list(styles.axes)], best.params[list(styles.axes)], strict=True)
        params = tuple(_agreeing(style, end, goal) for style, end, goal in ends)
        if len({style.decimals for style in styles.params}) == 1:  # they stay alike
            params = tuple(replace(each, decimals=min(style.decimals for style in params)) for each in params)
        return replace(styles, params=params, loss=_agreeing(styles.loss, trajectory.losses[-1], best.loss))


def roles_of(run: Run) -> tuple[Role, ...]:
    """The colours of the pair, which are those of their symbols."""
    return tuple(run.symbol(place)[0].role or PARAMETER_ROLES[place] for place in range(len(run.pair)))


def listing_order(run: Run) -> tuple[int, ...]:
    """The places of the pair, in the order in which the notation lists them."""
    notation, places = notation_of(run.lesson), tuple(range(len(run.pair)))
    ends_in_intercept = plain(run.symbol(places[-1])) == notation.symbol("intercept").text
    return places[::-1] if notation.is_ng and ends_in_intercept else places


def _showing_its_move(style: NumberStyle, way: Array) -> NumberStyle:
    """From a parameter's start, end and best value. One that gets hardly any of the way is still seen to move."""
    start, end, best = way
    went, size = abs(end - start), max(abs(start), abs(end))
    if not 1e-4 * size < went < abs(best - start) / 10:
        return style
    finer = NumberStyle.resolving(went / 100, size)
    return finer if finer.decimals > style.decimals else style


def _agreeing(style: NumberStyle, end: float, goal: float) -> NumberStyle:
    """Before a power of ten too, where the zeros that rounding leaves would pass for digits."""
    style = style.agreeing(end, goal)
    if not style.rounds or "×" not in style(end):
        return style
    return replace(style, digits=min(style.digits, max(magnitude(end) + style.decimals + 1, 1)))


def limit_among(limit: float, rates: Sequence[float], rounding: Callable[[float], int] = math.floor) -> str:
    """With enough digits to tell it from the rates. Rounded down, every rate below it is stable."""
    for digits in range(3, 13):
        unit = 10.0 ** (magnitude(limit) - digits + 1)
        shown = round_significant(rounding(limit / unit + 1e-6) * unit, digits)
        if all((rate < shown) == (rate < limit) for rate in rates):
            break
    return exact(shown)


def stable_limit(run: Run) -> str:
    limit = run.trajectory.max_stable_lr
    return "∞" if limit is None else limit_among(limit, [run.trajectory.lr])
