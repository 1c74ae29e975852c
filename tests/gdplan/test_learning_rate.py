"""What is said of each learning rate is true of its trial."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

COSTS = {
    "mse": (np.square, lambda error: 2 * error),
    "mae": (np.abs, np.sign),
    "huber": (lambda error: np.where(abs(error) < 1, error**2 / 2, abs(error) - 0.5), lambda error: error.clip(-1, 1)),
}


def plan_of(**settings):
    return plan_clips(Run.of(open_lesson(None, {"scene": "learning-rate"} | settings).lesson))[0].plan


def said(plan, beat):
    return plain(plan.frame.beats[beat].sentence)


def claims(path, losses, gradients, best, lowest):
    """Each phrase that a sentence may hold, and whether this path bears it out."""
    steps = np.diff(path, axis=0)
    moves, heights = np.linalg.norm(steps, axis=1), (losses - lowest) / (losses[0] - lowest)
    crossed = ((steps * gradients[1:]).sum(axis=1) > 0) & (moves > 1e-6 * moves.max(initial=0))
    late = slice(-max(2, len(path) // 8), None)
    away = np.linalg.norm(path - best, axis=1)
    return {
        "tiny": lambda: moves.max() < 0.13 * away[0],
        "has not": lambda: away[-3:].max() > 1e-6 * away[0],
        "arrives": lambda: heights[-1] < 1e-3,
        "without overshooting": lambda: not crossed.any(),
        "steady progress": lambda: np.diff(heights).max() < 2e-3 and heights[-1] < 1,
        "it overshoots": crossed.any,
        "swings die down": lambda: (moves * crossed)[late].max() < 0.16 * moves.max() and heights[-1] < 1,
        "still overshooting": crossed[late].any,
        "hovers": lambda: (np.diff(losses[len(path) // 2 :]) >= 0).any() and heights[late].mean() < 0.31,
        "very close": lambda: heights[late].mean() < 0.011,
        "thrown about": lambda: crossed.sum() > 1 and heights[late].mean() > 0.29,
        "grow and grow": lambda: crossed.any() and moves[-2:].max() > moves[-4:-2].max(),
        "diverges": lambda: len(path) < 4 or losses[-1] > losses[-3],
    }


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(
    seed=st.integers(0, 999),
    columns=st.integers(1, 3),
    loss=st.sampled_from(["mse", "mse", "mae", "huber"]),
    optimizer=st.sampled_from(["gd", "gd", "momentum", "nesterov", "adam", "rmsprop"]),
    batch_size=st.sampled_from([None, None, None, 4]),
    rates=st.none() | st.lists(st.sampled_from([0.001, 0.02, 0.1, 0.3, 0.6, 2, 30]), min_size=1, max_size=4),
)
def test_each_verdict_is_true_of_its_trial(seed, columns, loss, optimizer, batch_size, rates):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(0, 1), 1, (12, columns))
    y = x @ random.normal(0, 3, columns) + random.normal(2, 1, 12)
    chosen = {"loss": loss, "optimizer": optimizer, "batch_size": batch_size, "rates": rates, "steps": 3}
    chosen = {name: value for name, value in chosen.items() if value}
    plan = plan_of(points=np.column_stack([x, y]).tolist(), scale="none", **chosen)
    inputs, (cost, slope) = np.column_stack([x, np.ones(12)]), COSTS[loss]
    needed = []
    for index, trial in enumerate(plan.trials, 1):
        run, sentence = trial.trajectory.whole, said(plan, f"run{index}")
        best = np.linalg.lstsq(inputs, y)[0] if loss == "mse" else run.objective.optimum.params
        errors = run.params @ inputs.T - y
        losses, lowest = cost(errors).mean(axis=1), cost(inputs @ best - y).mean()
        needed.append(np.flatnonzero(losses - lowest > 0.002 * (losses[0] - lowest)).max())
        true = claims(run.params, losses, slope(errors) @ inputs, best, lowest)
        true |= {"sooner still": lambda: needed[-1] < needed[-2], "no sooner": lambda: needed[-1] >= needed[-2]}
        checked = {phrase: bool(holds()) for phrase, holds in true.items() if phrase in sentence}
        assert checked, sentence
        assert all(checked.values()), (sentence, checked)


def test_the_usual_rates_crawl_arrive_overshoot_and_diverge():
    plan = plan_of()
    assert [plain(trial.name) for trial in plan.trials] == ["too small", "good", "overshooting", "diverging"]
    needed = [np.argmax(each.trajectory.losses < 1.05 * 26353.4) for each in plan.trials[1:3]]
    assert "gets down sooner" in said(plan, "run3")
    assert 0 < needed[1] < needed[0]


def test_the_limit_is_two_over_the_hessians_greatest_eigenvalue():
    x = np.array([0.0, 1, 2, 4])
    plan = plan_of(points=np.column_stack([x, [1, 2, 2, 6]]).tolist(), scale="none")
    inputs = np.column_stack([x, np.ones(4)])
    greatest = np.linalg.eigvalsh(inputs.T @ inputs / 2)[-1]
    assert parsed(said(plan, "limit").split()[1].rstrip(",")) == pytest.approx(2 / greatest, rel=5e-3)


@pytest.mark.parametrize(
    ("rates", "beats"),
    [
        ([0.1], "start run1 curvature limit"),
        ([0.1, 0.01], "start run1 ask_larger run2 curvature limit together"),
        ([0.1, 0.3, 0.5], "start run1 ask_larger run2 run3 curvature limit together"),
    ],
)
def test_the_question_comes_before_the_first_rate_that_fails_or_else_the_last(rates, beats):
    assert list(plan_of(rates=rates).frame.beats) == beats.split()


@pytest.mark.parametrize("chosen", [{"function": "rosenbrock", "optimizer": "adam"}, {"function": "himmelblau"}])
def test_no_wild_rate_is_praised(chosen):
    for trial in plan_of(**chosen).trials:
        excess = trial.trajectory.losses - trial.trajectory.objective.optimum.loss
        if plain(trial.name) in ("good", "steady", "hovering"):
            assert excess[-20:].mean() < 0.3 * excess[0]
        if plain(trial.name) == "steady":
            assert excess.max() <= 1.01 * excess[0]


def test_a_rate_that_is_overtaken_on_the_plot_is_not_said_to_get_down_sooner():
    plan = plan_of(function="x^4 - 2*x^2 + 0.4*x + y^2 + x*y/2", start=[-0.1, -2.3], rates=[0.1, 0.2])
    smaller, larger = (each.trajectory.losses - each.trajectory.objective.optimum.loss for each in plan.trials)
    assert larger[12] < smaller[12] and larger[35] > smaller[35]
    assert "sooner" not in said(plan, "run2")


def test_a_networks_curve_is_called_what_it_looks_like():
    run = Run.of(open_lesson("network", {"scene": "learning-rate", "rates": [0.003, 1]}).lesson)
    plan = plan_clips(run)[0].plan
    falls = [1 - losses[-1] / losses[3 * len(losses) // 4] for losses in (t.trajectory.losses for t in plan.trials)]
    assert falls[0] < 0.02 and "creeping" in said(plan, "run1")
    assert falls[1] > 0.1 and "still falling" in said(plan, "run2")
