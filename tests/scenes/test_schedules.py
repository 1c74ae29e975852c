"""What the scenes show and say of a rate that changes."""

import re

import pytest

from gdmanim.parts.playhead import Playhead
from gdmanim.readout import DescentNumbers
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from tests.typst_source import bare


def plans(**settings):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(None, settings).lesson))}


def test_a_worked_step_uses_that_steps_rate():
    plan = plans(points=[[0, 1], [1, 3]], start=[0, 0], lr=0.2, warmup=4, steps=9, scene="one-step")["one-step"]
    # The gradient by w is −3, and the first rate is a quarter of 0.2.
    assert re.findall(r"\d[\d.]*", bare(plan.laps[0]["update"][1].formula)) == ["0", "0.05", "3", "0.15"]
    assert "warms up over 4 steps" in plain(plan.frame.notes[0])


def test_the_rates_readout_follows_the_schedule():
    plan = plans(lr=0.2, steps=10, schedule="step:every=4,factor=0.5", scene="contour")["contour"]
    playhead = Playhead(plan.descent.trajectory)
    readout = DescentNumbers(plan.frame.labels, plan.descent, playhead).rate
    for playhead.value, shown in ((0, "0.2"), (3.9, "0.2"), (4, "0.1"), (10, "0.05")):
        assert readout.value() == shown


@pytest.mark.parametrize("schedule", ["step:every=7,factor=0.5", "exponential:factor=0.9", "cosine"])
def test_the_rule_names_its_schedule(schedule):
    rule = plans(schedule=schedule, scene="contour")["contour"].descent.rule
    assert re.search("× 0.5 every 7 steps|× 0.9 at each step|cosine", plain(rule[-1]))


def said(plans):
    return " ".join(plain(beat.sentence) for plan in plans.values() for beat in plan.frame.beats.values())


def test_a_rate_that_runs_out_is_blamed_and_never_called_fixed():
    lecture = plans(schedule="exponential:factor=0.9")
    trials = lecture.pop("learning-rate")
    assert said(lecture).count("all but run out") == 4
    assert not re.findall("rate is fixed|fixed rate|by themselves|crawl|converges", said(lecture))
    assert all(len(set(each.trajectory.rates)) == 1 for each in trials.trials)
    assert "constant rates" in plain(trials.frame.notes[0])


@pytest.mark.parametrize("lesson", [{"scene": "momentum"}, {"scene": "batches", "epochs": 30, "schedule": "cosine"}])
def test_a_lesson_with_its_choices_written_out_says_the_same(lesson):
    run = Run.of(open_lesson(None, lesson).lesson)
    first, again = ({clip.name: clip.plan for clip in plan_clips(each)} for each in (run, Run.of(run.resolved)))
    assert said(first) == said(again)


def test_a_schedule_leaves_the_window_on_its_parameters_where_the_notation_turns_the_map():
    plan = plans(notation="ng", window="0,100,-5,5", schedule="cosine", scene="learning-rate")["learning-rate"]
    assert [plan.landscape.core.span(axis) for axis in (0, 1)] == [(-5, 5), (0, 100)]
