import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import Dataset, Function, InputError, LineFit, Outcome, descend, outcome_of
from gdcore.descent.schedules import CosineDecay, ExponentialDecay, Schedule, StepDecay, schedule_named

LINE = Dataset.of([0.2, 0.9, 1.1, 2.4, 3.8, 1.7, 3.0], [1.0, 3.1, 2.2, 5.9, 6.3, 3.3, 6.0])
FIT = LineFit(LINE, scale="none")
PYTORCH = json.loads((Path(__file__).parent / "pytorch" / "schedules.json").read_text())
DECAYS = ["step:every=100,factor=0.5", "exponential:factor=0.99", "cosine"]


@pytest.mark.parametrize("recorded", PYTORCH, ids=lambda each: "-".join(map(str, each["settings"].values())))
def test_whole_runs_match_pytorch(recorded):
    run = descend(FIT, 0.03, (-1, 2), 45, seed=4, **recorded["settings"])
    assert run.rates[:45:11] == pytest.approx(recorded["every_eleventh_rate"], rel=1e-12)
    assert run.params[-1] == pytest.approx(recorded["end"], rel=1e-11)


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        ("constant", Schedule()),
        (" Cosine ", CosineDecay()),
        ("step", StepDecay(every=100, factor=0.5)),
        ("step: factor = 0.1, every = 1e3,", StepDecay(every=1000, factor=0.1)),
        ("exponential:factor=.9", ExponentialDecay(factor=0.9)),
    ],
)
def test_a_schedule_is_read_as_typed(text, schedule):
    assert schedule_named(text) == schedule == schedule_named(schedule.text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cosin", "Did you mean 'cosine'"),
        ("", "Choose from"),
        ("cosine:factor=0.5", "takes none"),
        ("step:gamma=0.5", "step:every=100,factor=0.5"),
        ("step:warmup=5", "not a setting"),
        ("step:10", "not a setting"),
        ("step:every=0", "whole number"),
        ("step:every=2.5", "whole number"),
        ("step:every=inf", "whole number"),
        ("step:every=3,every=4", "twice"),
        ("exponential:factor=1.1", "at most 1"),
        ("exponential:factor=nan", "above 0"),
        ("exponential:factor", "above 0"),
    ],
)
def test_a_bad_schedule_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        schedule_named(text)


@pytest.mark.parametrize(
    ("problem", "given", "message"),
    [
        (FIT, {"epochs": 2, "steps": 5}, "not both"),
        (FIT, {"epochs": 0}, "between 1 and"),
        (FIT, {"epochs": 1.5}, "whole number"),
        (FIT, {"epochs": 500_000, "batch_size": 1}, "3,500,000 steps"),
        (FIT, {"warmup": -1}, "warmup"),
        (Function("bowl"), {"epochs": 2}, "formula"),
    ],
)
def test_bad_lengths_are_refused(problem, given, message):
    with pytest.raises(InputError, match=message):
        descend(problem, **given)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(size=st.integers(1, 9), epochs=st.integers(1, 4))
def test_epochs_end_with_every_row_seen_that_often(size, epochs):
    run = descend(FIT, 0.01, (0, 0), batch_size=size, epochs=epochs)
    dealt = [len(run.method.batches.at(step)) if size < 7 else 7 for step in range(run.steps)]
    assert run.rows_seen.tolist() == [0, *np.cumsum(dealt)]
    assert (run.rows_seen[-1], run.epochs[-1]) == (7 * epochs, epochs)


def test_a_formula_has_rates_but_no_epochs():
    run = descend(Function("bowl"), 0.1, steps=3, warmup=4)
    assert run.rates == pytest.approx([0.025, 0.05, 0.075, 0.1])
    assert run.epochs is run.rows_seen is None


@pytest.mark.parametrize("given", [{"schedule": "exponential:factor=0.5"}, {"warmup": 10**8}])
def test_steps_that_the_schedule_shortens_do_not_pass_for_convergence(given):
    run = descend(FIT, 0.01, (-1, 2), 300, tolerance=1e-4, **given)
    assert run.step_lengths[-1] < 1e-4
    assert run.stop == "max_steps"
    assert not outcome_of(run).arrived


def test_a_rate_that_begins_past_the_limit_can_come_back_from_any_height():
    run = descend(FIT, 1.5 * FIT.max_stable_lr, (-1, 2), 1500, schedule="step:every=40,factor=0.8")
    assert run.losses.max() > 1e20
    assert outcome_of(run).arrived
    assert run.max_stable_lr is None


def test_one_that_does_not_come_back_ends_where_a_constant_rate_would():
    steady, decaying = (descend(FIT, 1.0, (-1, 2), 90, schedule=each) for each in ("constant", "step:every=50"))
    assert (decaying.stop, decaying.steps) == ("diverged", steady.steps)


def test_a_warm_up_only_puts_off_divergence():
    lr = 1.01 * FIT.max_stable_lr
    assert descend(FIT, lr, (-1, 2), 60, warmup=100).stop == "max_steps"
    assert descend(FIT, lr, (-1, 2), 9000, warmup=5).stop == "diverged"


@pytest.mark.parametrize("given", [*({"schedule": each} for each in DECAYS), {"warmup": 200}])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
def test_the_automatic_rate_and_length_get_down_under_each_schedule(given, optimizer):
    run = descend(LineFit(LINE, scale="standard"), optimizer=optimizer, **given)
    assert outcome_of(run) in (Outcome.CONVERGED, Outcome.OVERSHOT)


@pytest.mark.parametrize("schedule", DECAYS)
def test_by_itself_a_decay_runs_long_enough_to_calm_batches(schedule):
    run = descend(LineFit(LINE, scale="standard"), batch_size=2, schedule=schedule)
    assert run.rates[-1] <= 0.01 * run.lr
    assert run.losses[-1] == pytest.approx(run.objective.optimum.loss, rel=1e-3)
