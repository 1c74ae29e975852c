"""The chain rule and the single step, against arithmetic on the rows themselves."""

import re

import pytest

from gdcore.optimisers import OPTIMISERS
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.working.update_rules import step_working


def plans(source=None, **settings):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(source, settings).lesson))}


def bare(formula):
    """The Typst maths without its colouring or spaces."""
    source = formula.source
    while match := re.search(r"tint\(#\d+, #\d+, ", source):
        depth, end = 1, match.end()
        while depth:
            depth += {"(": 1, ")": -1}.get(source[end], 0)
            end += 1
        source = source[: match.start()] + source[match.end() : end - 1] + source[end:]
    return re.sub(r"\s|thin", "", source)


@pytest.mark.parametrize(
    ("loss", "factor", "pull"),
    [
        ("mse", "frac(2,N)", "e"),
        ("half-mse", "frac(1,N)", "e"),
        ("sse", "2", "e"),
        ("half-sse", "", "e"),
        ("mae", "frac(1,N)", 'op("sign")(e)'),
        ("huber", "frac(1,N)", 'op("clip")(e)'),
    ],
)
def test_the_derivation_follows_the_loss_and_ends_on_the_first_gradient(loss, factor, pull):
    plan = plans("four-points", loss=loss, scene="chain-rule")["chain-rule"]
    assert bare(plan.first_gradient[-1]) == f"frac(partialL,partialw)={factor}sum{pull}dotx"
    assert bare(plan.second_gradient[-1]) == f"frac(partialL,partialb)={factor}sum{pull}dot1"
    # From (1, 1) the errors are 1, 1.5, 2.5 and 2, at x = 2, 3, 4 and 5.
    sums = [26.5, 7] if pull == "e" else [14, 4]
    scale = {"frac(2,N)": 0.5, "frac(1,N)": 0.25, "2": 2, "": 1}[factor]
    assert [parsed(plain(total)) for total in plan.table.sums] == sums
    spoken = [parsed(span.text) for span in plan.frame.beats["rows"].sentence if span.is_number]
    assert spoken == [4, scale * sums[0], scale * sums[1]]


@pytest.mark.parametrize("settings", [*({"optimizer": name} for name in OPTIMISERS), {"lasso": 40}, {"batch_size": 4}])
def test_each_written_rule_gives_the_step_that_was_taken(settings):
    trajectory = Run.of(open_lesson(None, settings).lesson).trajectory
    for step, axis in [(0, 0), (1, 0), (1, 1), (7, 0)]:
        values, equations = step_working(trajectory, step, axis)
        assert values["w"] == trajectory.params[step + 1, axis]
        for equation in equations:
            assert equation.compute(*(values[name] for name in equation.inputs)) == pytest.approx(
                values[equation.result]
            )


def test_the_logistic_and_penalised_derivations():
    logistic = plans("logistic", scene="chain-rule")["chain-rule"]
    assert bare(logistic.first_gradient[-1]) == "frac(partialL,partialw)=frac(1,N)sumedotx"
    ridge = plans("four-points", ridge=1.5, scene="chain-rule")["chain-rule"]
    assert bare(ridge.first_gradient[-1]).endswith("+2lambdaw")
    assert [plain(part) for part in ridge.table.gradient] == ["29.5", "7"]
