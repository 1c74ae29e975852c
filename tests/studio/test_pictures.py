"""The numbers that the pages draw, against ones worked out here."""

import base64
import json
import re

import numpy as np
import pytest

from gdlecture.pictures import Backdrop
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run

POINTS = [[0, 1], [1, 2.5], [2, 3], [4, 9]]
X, Y = np.transpose(POINTS)


def pictures(lesson=None, **settings):
    run = Run.of(open_lesson(lesson, settings).lesson)
    backdrop = Backdrop(run)
    return run, *json.loads(json.dumps([backdrop.picture, backdrop.run_picture(run)], allow_nan=False))


def mse(w, b):
    return np.mean((np.multiply.outer(w, X) + np.asarray(b)[..., None] - Y) ** 2, axis=-1)


def test_the_path_and_the_fits_are_those_of_plain_descent():
    _, backdrop, run = pictures(points=POINTS, scale="none", lr=0.03, start=[-1, 4], steps=20)
    w, b = -1.0, 4.0
    for point, loss, fit in zip(run["points"], run["losses"], run["fits"], strict=True):
        assert (*point, loss) == pytest.approx((w, b, mse(w, b)), rel=1e-4)
        assert fit == pytest.approx(w * np.array(backdrop["data"]["window"][0]) + b, rel=1e-3)
        errors = w * X + b - Y
        w, b = w - 0.06 * np.mean(errors * X), b - 0.06 * np.mean(errors)
    assert run["steps"] == run["stops"] == list(range(21))


def test_each_contour_lies_where_the_loss_is_what_its_name_says():
    ground = pictures(points=POINTS, scale="none")[1]["ground"]
    low, high = np.transpose(ground["window"])
    assert len(ground["levels"]) > 8
    for level in ground["levels"][:-1]:
        cells = np.array(re.findall(r"-?\d+", level["outline"].split("z")[0]), dtype=int).reshape(-1, 2).cumsum(axis=0)
        inner = cells[((cells > 0) & (cells < 4000)).all(axis=1)]
        for points in (low + inner / 4000 * (high - low), np.array(level["places"])):
            assert mse(*points.T) == pytest.approx(float(level["name"].replace(",", "")), rel=0.03)


def test_one_parameter_is_a_curve_with_gaps_where_it_is_undefined():
    _, backdrop, run = pictures(function="w - log(w)", window=[-1, 4], start=[3])
    curve = backdrop["ground"]["curve"]
    assert backdrop["data"] is None
    assert all((loss is None) == (w <= 0) for w, loss in curve)
    for w, loss in [*curve[100:], *run["points"]]:
        assert loss == pytest.approx(w - np.log(w), abs=1e-3)


def test_a_slice_says_that_it_is_one_and_a_new_start_keeps_the_other_parameters():
    run, backdrop, _ = pictures("multiple", plane="w2,b", start=[1, 2, 3, 4, 5, 6, 7])
    assert "slice" in "".join(text for text, _ in backdrop["ground"]["notes"][0])
    assert Backdrop(run).start_at([20, 70], run.start).tolist() == [1, 20, 3, 4, 5, 6, 70]


def test_regions_run_across_first_and_give_each_class_its_log_odds():
    rows = [[0, 0, 0], [1, 3, 0], [2, 1, 1], [3, 2, 1], [2.5, 1, 0], [0.5, 2, 1]]
    _, backdrop, run = pictures(points=rows, loss="logistic", scale="none", start=[2, -0.5, -1], steps=1)
    data = backdrop["data"]
    across, up = np.meshgrid(*(np.linspace(*span, data["samples"]) for span in data["window"]), indexing="ij")
    levels = np.frombuffer(base64.b64decode(run["fits"][0]), np.uint8).reshape(*across.shape, 2)
    leads, score = 0.2 * np.sinh((levels / 127.5 - 1) * np.arcsinh(150)), 2 * across - 0.5 * up - 1
    assert leads == pytest.approx(np.stack([-score, score], axis=-1), abs=0.01, rel=0.03)


def test_a_run_that_diverges_is_called_so_and_has_no_result():
    verdict = pictures(lr=50)[2]["verdict"]
    assert verdict["headline"].startswith("Diverged")
    assert (verdict["tone"], verdict["result"]) == ("bad", [])
