"""No text overlaps, leaves the frame or is too small: the check that `preview` reports."""

import numpy as np
import pytest

from gdcore.models.formula import BUILT_IN
from gdmanim.engine.marks import Label
from gdplan.assets import ready_lessons
from gdplan.look import Role, contrast, mix

X = np.random.default_rng(3).uniform(0, 5, 25)
Y = 3 * X + 2 + np.random.default_rng(4).normal(0, 1.5, 25)
LONG = "the average number of hours per week spent on private study during the last term"


def rows(x, y, **settings):
    return {"points": np.column_stack([x, y]).tolist(), **settings}


HARD = {
    "two rows": rows([1, 3], [2, 5]),
    "many rows": {"generate": {"slope": 2, "rows": 200_000}},
    "tiny": rows(X * 1e-9, Y * 1e-9),
    "huge": rows(X * 1e12, Y * 1e12, theme="light"),
    "raw years": rows(np.arange(2001, 2026), np.sort(Y), scale="none"),
    "perfect, from the optimum": rows([0, 1, 2, 3], [1, 3, 5, 7], start=[2, 1]),
    "constant y": rows(X, np.full(25, 7), captions=False),
    "outlier": rows(X, np.append(Y[1:], 900), loss="mae", notation="ab"),
    "one step": {"steps": 1},
    "100,000 steps": {"steps": 100_000, "lr": 1e-4, "scene": ["regression", "surface", "contour"]},
    "diverges at once": {"lr": 1e12},
    "long names": rows(X, Y, x_label=LONG, y_label=LONG.replace(" ", "_")),
    "markup": rows(X, Y, x_label="$ per m² <b> #1 @home *_x_*", y_label="ώρες, оценка"),
    "4:3": {"resolution": "480x360", "optimizer": "adam", "notation": "theta"},
    "two columns": rows(np.column_stack([X, np.sin(X)]), Y, ridge=0.5),
}


def problems(played):
    return [
        f"{name}:{beat}: {problem}"
        for name, film in played.items()
        for beat, still in film.stills.items()
        for problem in still.problems
    ]


def too_faint(film):
    theme = film.plan.frame.look.theme
    ground = theme[Role.BACKGROUND]
    for beat, still in film.stills.items():
        for mark, opacity in zip(still.marks, film.opacities[beat], strict=True):
            for role in mark.text.paths if isinstance(mark, Label) else ():
                if contrast(mix(ground, mark.colour(role, theme), opacity * mark.opacity), ground) < 4.5:
                    yield beat, mark.text.content


@pytest.mark.parametrize("name", sorted(ready_lessons().keys() - {"advertising"}))
def test_ready_lessons(films, name):
    played = films(name)
    assert problems(played) == []
    assert [text for film in played.values() for text in too_faint(film)] == []


@pytest.mark.parametrize(("scene", "lesson"), [("model", "multiple"), ("race", "ravine-race"), ("backprop", "network")])
def test_dimmed_text_reads_in_the_light_theme(film, scene, lesson):
    assert list(too_faint(film(scene, lesson, theme="light"))) == []


def test_the_advertising_lesson(films, real_data):
    assert problems(films("advertising", data=str(real_data / "Advertising.csv"))) == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_functions(films, name):
    assert problems(films(function=name, scene=["surface", "contour"])) == []


@pytest.mark.parametrize("case", HARD)
def test_hard_cases(films, case):
    assert problems(films(**HARD[case])) == []


def test_the_core_scenes_in_motion_and_their_length(films):
    for film in films(scene=["chain-rule", "regression", "surface", "contour"], motion=True, fps=2).values():
        assert [problem for picture in film.pictures for problem in picture.problems] == []
        assert 20 <= film.seconds <= 64


def test_without_captions_the_stage_takes_the_room(film):
    with_them, without = (film("contour:map", captions=shown) for shown in (True, False))
    assert with_them.stills["map"].tagged("caption")
    assert not without.stills["map"].tagged("caption")
    assert without.scene.layout.stage.height > with_them.scene.layout.stage.height + 90


def test_characters_that_no_font_has_are_reported(films):
    assert "no installed font" in problems(films(**rows(X, Y, x_label="\U0010fff0"), scene="title"))[0]
