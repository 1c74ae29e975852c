import numpy as np
import pytest
from manim import RED, Square, tempconfig

from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.inspection import layout_problems
from gdmanim.engine.marks import Dots, label
from gdmanim.engine.part import Part, fixed
from gdmanim.engine.renderer import LectureCamera
from gdmanim.engine.typeset import digits, text
from gdplan.language.phrases import words
from gdplan.look import THEMES, Role


@pytest.fixture
def camera():
    with tempconfig({"pixel_width": 640, "pixel_height": 360}):
        yield LectureCamera(THEMES["dark"])


@pytest.mark.parametrize("scene", ["surface", "contour", "chain-rule"])
def test_repainting_what_moved_gives_the_same_pixels_as_painting_afresh(film, scene):
    moving, still = film(scene, motion=True, fps=1), film(scene)
    for beat, picture in still.stills.items():
        assert np.array_equal(picture.pixels, moving.stills[beat].pixels), beat


def test_a_part_is_redrawn_only_when_its_dial_turns(camera):
    place, calls = Dial(300), []

    def draw():
        calls.append(place())
        yield Dots(np.array([place(), 300]), 30, Role.LOSS)

    part = Part(draw)
    camera.paint([part])
    camera.paint([part])
    assert (calls, camera.changed) == ([300], [])
    place.value = 900
    camera.paint([part])
    assert camera.pixel_array[100, [100, 300], :3].tolist() == [[0x10, 0x14, 0x1F], [0xFF, 0x5F, 0x87]]


def test_manims_own_mobjects_are_drawn_and_erased(camera):
    camera.paint([Square(fill_color=RED, fill_opacity=1)])
    assert camera.pixel_array[180, 320, :3].tolist() == pytest.approx(RED.to_int_rgb(), abs=1)
    camera.paint([])
    assert camera.pixel_array[180, 320, :3].tolist() == [0x10, 0x14, 0x1F]


def test_the_layout_check_finds_each_kind_of_problem(camera):
    def at(content, size, x, y):
        return label(text(words(content), size), (x, y))

    marks = (at("one", 40, 500, 500), at("two", 40, 520, 510), at("edge", 40, 1910, 90), at("tiny", 20, 900, 90))
    camera.paint([fixed(*marks, at("fine", 40, 900, 900)), fixed(at("cut", 40, 300, 900), clip=Box(0, 0, 300, 1000))])
    assert layout_problems(camera) == [
        "“edge” leaves the frame",
        "“tiny” is too small (20 px at 1080p)",
        "“cut” is cut off",
        "“one” overlaps “two”",
    ]


@pytest.mark.parametrize("content", ["$per_m²<b>#1@home*_x_*", '#panic("x")', "0123.", "\\u{41}//`[]`", "=a--b"])
def test_users_text_is_set_character_for_character(content):
    assert len(text(words(content), 32).glyphs) == len(content)


def test_digits_keep_their_places():
    assert digits("1,111", 32).width == pytest.approx(digits("8,008", 32).width)
