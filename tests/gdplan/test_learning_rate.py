"""What is said of each learning rate is true of its trial."""

import pytest

from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def plan_of(**settings):
    return plan_clips(Run.of(open_lesson(None, {"scene": "learning-rate"} | settings).lesson))[0].plan


@pytest.mark.parametrize(
    "settings", [{"loss": "mae"}, {"function": "rosenbrock", "optimizer": "adam"}, {"optimizer": "momentum"}]
)
def test_no_wild_rate_is_praised(settings):
    for trial in plan_of(**settings).trials:
        excess = trial.trajectory.losses - trial.trajectory.objective.optimum.loss
        if plain(trial.name) in ("good", "steady", "hovering"):
            assert excess[-20:].mean() < 0.3 * excess[0]
        if plain(trial.name) == "steady":
            assert excess.max() <= 1.01 * excess[0]
