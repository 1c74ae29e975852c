"""How much of a loss over its one parameter to show."""

from dataclasses import replace

import numpy as np

from gdcore import Window
from gdplan.geometry.maps.landscape import Landscape
from gdplan.run import Run


def profile_of(run: Run, *, climbing: bool) -> Window:
    """The parameter across, and the loss up. Steps that are `climbing` get higher walls to do it on."""
    landscape, problem = Landscape.of(run, margin=0.12), run.objective
    if run.lesson.window or not problem.optimum.exists:
        return landscape.profile()
    best = problem.optimum.params
    if problem.max_stable_lr:
        away = abs(run.start[0] - best[0])
        away = away if away > 1e-6 * problem.reach else problem.reach
        core = Window.centred(best, np.array([away * (3.6 if climbing else 2.7)]))
        return replace(landscape, core=core, highest=float(problem.value(core.low))).profile()
    whole = landscape.profile()
    across = np.linspace(*whole.span(0), 400)
    losses = problem.value(across[:, None])
    is_hump = (losses[1:-1] > losses[:-2]) & (losses[1:-1] > losses[2:])
    rise = max(run.trajectory.losses[0], losses[1:-1][is_hump].max(initial=-np.inf)) - problem.optimum.loss
    top = problem.optimum.loss + 2.2 * rise
    if not 0.01 * whole.size[1] < rise or top >= whole.high[1]:
        return whole
    # High walls would flatten the wells between them.
    span = Window.around(np.append(across[losses <= top], run.start)[:, None], 0.06).span(0)
    return Window.of(span, (problem.optimum.loss - 0.2 * rise, top))
