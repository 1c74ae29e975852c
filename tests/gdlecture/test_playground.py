"""What a playground holds. What it does in a browser is in tests/pages."""

import json

import numpy as np
import pytest

from gdlecture.formats.playground import contents
from tests.gdlecture.playgrounds import ROWS, held_in, playground, table


def descended(optimiser, rate, start, steps):
    """A line through ROWS by least squares, from the textbook's equations."""
    x, y = np.array(ROWS).T
    point, velocity, squares, points = np.array(start, float), 0.0, 0.0, []
    for count in range(1, steps + 2):
        errors = point[0] * x + point[1] - y
        points.append([*point, np.mean(errors**2)])
        step = gradient = 2 * np.array([np.mean(errors * x), np.mean(errors)])
        if optimiser == "momentum":
            step = velocity = 0.9 * velocity + gradient
        if optimiser == "rmsprop":
            squares = 0.99 * squares + 0.01 * gradient**2
            step = gradient / (np.sqrt(squares) + 1e-8)
        if optimiser == "adam":
            velocity, squares = 0.9 * velocity + 0.1 * gradient, 0.999 * squares + 0.001 * gradient**2
            step = velocity / (1 - 0.9**count) / (np.sqrt(squares / (1 - 0.999**count)) + 1e-8)
        point = point - rate * step
    return np.array(points)


@pytest.mark.parametrize("notation", [None, "ng"])
def test_every_run_is_the_descent_from_its_own_start(tmp_path, notation):
    settings = {"start": (-1, 3), "lr": 0.037, "steps": 12, "loss": "mse"} | (
        {"notation": notation} if notation else {}
    )
    held = held_in(playground(tmp_path, data=table(tmp_path / "t.csv"), starts=7, **settings))
    order = slice(None, None, -1 if notation else 1)  # θ₀ runs across
    starts = [next(iter(runs.values()))["points"][0] for runs in held["runs"]]
    assert starts[0][order] == [-1, 3] and len({*map(tuple, starts)}) == len(starts) >= 5
    for (low, high), places in zip(held["backdrop"]["ground"]["core"], np.transpose(starts), strict=True):
        assert low < places.min() < places.max() < high
    for start, runs in zip(starts, held["runs"], strict=True):
        for (optimiser, rate), run in runs.items():
            expected = descended(optimiser, rate, start[order], 12)[run["steps"]]
            assert np.array(run["points"])[:, order] == pytest.approx(expected[:, :2], rel=1e-4, abs=1e-9)
            assert run["losses"] == pytest.approx(expected[:, 2], rel=1e-5)

    x = np.array(ROWS)[:, 0]
    limit = 1 / np.linalg.eigvalsh([[np.mean(x**2), x.mean()], [x.mean(), 1]]).max()
    plain = held["menus"][0]
    assert plain["limit"] == pytest.approx(limit) and plain["rates"][plain["usual"]] == 0.037
    diverged = [held["runs"][0]["gd", rate]["verdict"]["outcome"] == "diverged" for rate in plain["rates"]]
    assert diverged == [rate > limit for rate in plain["rates"]] and diverged[-1]


@pytest.mark.parametrize("lesson", ["local-minimum", "stochastic", "ridge-lasso"])
def test_it_opens_on_the_lectures_own_run(tmp_path, lesson):
    held = held_in(playground(tmp_path, lesson, starts=1))
    menu = next(menu for menu in held["menus"] if menu["name"] == held["own"])
    run = held["runs"][0][held["own"], menu["rates"][menu["usual"]]]
    lecture = np.genfromtxt(tmp_path / "out" / "trajectory.csv", delimiter=",", names=True)
    assert run["steps"][-1] == lecture["step"][-1]
    assert run["losses"] == pytest.approx(lecture["loss"][run["steps"]], rel=1e-5)


def test_starts_lie_only_where_a_formula_has_a_value(tmp_path):
    held = held_in(playground(tmp_path, function="w - log(w)", window=[(-2, 4)], start=3, steps=8, starts=9))
    starts = [next(iter(runs.values()))["points"][0][0] for runs in held["runs"]]
    assert len(starts) > 2 and min(starts) > 0


def test_it_keeps_within_its_room_and_its_work(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "ROOM", 300_000)
    monkeypatch.setattr(contents, "MOST_WORK", 50_000)
    page = playground(tmp_path, "multiple", starts=7)
    assert page.stat().st_size < 300_000 + (5_000_000 - 4_700_000)
    held = held_in(page)
    assert sum(map(len, held["starts"])) < 300_000
    longest = max(run["steps"][-1] for runs in held["runs"] for run in runs.values())
    assert longest < 100 and f"at most {longest} steps" in "".join(text for text, _ in held["note"])


def test_it_holds_no_path_no_hidden_name_no_other_column_and_not_the_rows_order(tmp_path):
    (folder := tmp_path / "secret_folder").mkdir()
    settings = {"x": "secret_a", "y": "secret_b", "x_label": "hours", "y_label": "score", "steps": 3, "lr": 0.01}
    pictures = []
    for rows in (ROWS, ROWS[::-1]):
        named = [(f"secret person {x}", x, y, 987654) for x, y in rows]
        data = table(folder / "secret_file.csv", "secret_name,secret_a,secret_b,secret_c", named)
        page = playground(folder, data=data, **settings)
        held = held_in(page)
        assert "secret" not in page.read_text("utf-8") + str(held["runs"])
        assert "987654" not in json.dumps(held["backdrop"]["data"])
        pictures.append(held["backdrop"]["data"])
    assert pictures[0] == pictures[1]


def test_it_draws_no_video_and_is_the_same_each_time(tmp_path, monkeypatch):
    monkeypatch.setenv("GDLECTURE_CACHE", str(tmp_path / "cache"))
    pages = [playground(tmp_path / name, function="(w-3)^2", steps=3).read_bytes() for name in "ab"]
    assert pages[0] == pages[1]
    assert not [*tmp_path.rglob("*.mp4"), *tmp_path.rglob("*.png")]
