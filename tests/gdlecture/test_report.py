import io

import pytest

from gdlecture import records, report
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def run_of(lesson=None, **given):
    return Run.of(open_lesson(lesson, given).lesson)


def test_a_rate_that_has_run_out():
    run = run_of(schedule="exponential:factor=0.5", steps=30)
    assert report.summary(run)[0].startswith("Its rate had all but run out after 30 steps at lr")


@pytest.mark.parametrize(("steps", "brief", "columns"), [(60, True, 2), (60, False, 8836), (50, True, 8836)])
def test_a_large_run_may_leave_its_parameters_out(steps, brief, columns):
    run, file = run_of("network", hidden=[64, 64], steps=steps, lr=0.01), io.StringIO()
    records.write_csv(run, file, brief=brief)
    lines = file.getvalue().splitlines()
    assert (len(lines), len(lines[0].split(","))) == (steps + 2, columns)
