"""From Python, a DataFrame gives the lecture and the notices that its file gives."""

import numpy as np
import pandas as pd
import pytest

import gdlecture
from gdcore import InputError
from gdlecture import api, report
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

FRAME = pd.DataFrame(
    {
        "dose": [1, 2, 3, None, 4, 5, 6, 99],
        "diet": ["wet", "dry", "dry", "wet", "wet", "dry", "wet", "dry"],
        "fate": ["Alive", "Dead", "Alive", "Dead", "Dead", "Alive", "Dead", "Dead"],
    }
)


class Stopped(Exception):
    pass


@pytest.fixture
def asked(monkeypatch):
    """What `render` hands on to be drawn."""

    def stop(opened, options):
        raise Stopped(opened.lesson, options)

    def render(*lesson, **settings):
        with pytest.raises(Stopped) as caught:
            gdlecture.render(*lesson, **settings)
        return caught.value.args

    monkeypatch.setattr(api, "render_lesson", stop)
    return render


@pytest.mark.parametrize(("x", "labels"), [("dose", None), ("diet", None), ("diet", "food")])
def test_a_dataframe_says_what_its_file_says(asked, tmp_path, capsys, x, labels):
    FRAME.to_csv(tmp_path / "rats.csv", index=False)
    settings = {"x": x, "y": "fate", "loss": "logistic", "x_label": labels, "steps": 3}
    from_file = Run.of(open_lesson(None, settings | {"data": tmp_path / "rats.csv"}).lesson)
    from_frame = Run.of(asked(data=FRAME, **settings)[0])
    expected = [line.replace("row 5,", "row 4,") for line in report.notices(from_file)]  # a file's header counts
    assert capsys.readouterr().err.splitlines() + report.notices(from_frame) == expected
    assert np.array_equal(from_frame.trajectory.params, from_file.trajectory.params)


def test_the_classes_survive_in_the_resolved_lesson(tmp_path, tiny, capsys):
    (tmp_path / "rats.toml").write_text('x = "dose"\ny = "fate"\nloss = "logistic"\nscene = "regression"\nsteps = 3\n')
    options = {"out": tmp_path / "out", "jobs": -1, "format": "png", **tiny}
    lecture = gdlecture.render(tmp_path / "rats.toml", data=FRAME, skip_rows=8, **options)
    said = capsys.readouterr().err
    assert said.count("counts as 1 where it is Dead") == said.count("Left out row 8") == said.count("6 remain") == 1
    data = Run.of(open_lesson(lecture.folder / "resolved.toml").lesson).fit.data
    assert (data.classes, data.y_name, data.y.tolist()) == (("Alive", "Dead"), "fate", [0, 1, 0, 1, 0, 1])


def test_none_is_as_if_left_out(asked):
    frame = pd.DataFrame({"a": [1, 2, 4], "b": [3, 5, 8]})
    assert asked(data=frame, x=None, y=None, missing=None, x_label=None) == asked(data=frame)
    assert asked(data=frame, x=frame.columns[:1]) == asked(data=frame)


def test_jobs(asked):
    assert [asked(jobs=jobs)[1].jobs for jobs in (None, -1, np.int64(3))] == [None, None, 3]
    for jobs in (0, -2, 1.5, "two", True, [1]):
        with pytest.raises(InputError, match="-1 for one per core"):
            gdlecture.render(jobs=jobs)
