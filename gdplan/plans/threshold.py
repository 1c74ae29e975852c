"""The end of the scene `boundary`: a lower threshold trades misses for false alarms."""

from dataclasses import dataclass

import numpy as np

from gdcore import AnyFit
from gdcore.analysis.accuracy import mistakes
from gdcore.arrays import Array
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.numerals import exact, to_decimals
from gdplan.language.phrases import number
from gdplan.look import Role
from gdplan.plan import Planner

LOWERED = 0.1, 0.2, 0.3, 0.4, 0.45
MOST_ALARMS = 0.8  # of the rows of class 0: a threshold that flags nearly every row is no choice


@dataclass(frozen=True, eq=False)
class Threshold:
    lowered: float
    #: What raises every score by 1, where the data's own plot can show the boundary move: it draws no probability.
    raising: Array | None


def say_threshold(planner: Planner, scatter: Scatter, params: Array) -> Threshold | None:
    """None where there is no such trade to show."""
    fit = scatter.fit
    if fit.classes > 2:
        return None
    scores, negatives = fit.scores(params), np.count_nonzero(fit.data.y == 0)
    before, tried = mistakes(scores, fit.data.y, 0.5), {each: mistakes(scores, fit.data.y, each) for each in LOWERED}
    lowered = next((each for each in LOWERED if tried[each].false_alarms <= MOST_ALARMS * negatives), None)
    after = tried[lowered] if lowered else before
    if not lowered or after.missed == before.missed or after.false_alarms == before.false_alarms:
        return None
    missed, alarms = (
        [number(to_decimals(each, 0), Role.ERROR) for each in pair] for pair in zip(before, after, strict=True)
    )
    planner.say("mistakes", missed=missed[0], alarms=alarms[0])
    planner.ask("ask_threshold")
    planner.say("threshold", lowered=number(exact(lowered)), missed=missed[1], alarms=alarms[1])
    planner.say("choice")
    for label in ("missed", "alarms", "threshold"):
        planner.label(label)
    return Threshold(lowered, _raising(fit, params) if scatter.kind == "boundary" else None)


def _raising(fit: AnyFit, params: Array) -> Array | None:
    """The last parameter, if it is an intercept."""
    way = np.eye(1, fit.size, fit.size - 1)[0]
    return way if np.allclose(fit.scores(params + way) - fit.scores(params), 1) else None
