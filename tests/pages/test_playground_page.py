"""The playground, by mouse, keyboard and touch."""

import pytest

from tests.gdlecture.playgrounds import held_in, playground, table
from tests.gdlecture.synthetic import MARKUP, distance

MAP = ".landscape .plot-inside"
CENTRES = """selector => [...document.querySelectorAll(selector)].map(each => each.getBoundingClientRect())
    .map(box => [Math.round(box.left + box.width / 2), Math.round(box.top + box.height / 2)])"""


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    folder = tmp_path_factory.mktemp("line")
    return playground(
        folder, data=table(folder / "t.csv"), start=(-1, 3), lr=0.037, steps=12, starts=7, title=MARKUP, y_label=MARKUP
    )


@pytest.fixture(scope="module")
def others(tmp_path_factory):
    lessons = {
        "curve": {"function": "(w-3)^2", "start": -1.5, "lr": 0.25, "theme": "light", "locale": "de"},
        "many": {"lesson": "multiple"},
        "network": {"generate": {"shape": "moons", "rows": 30}, "hidden": [3], "loss": "logistic", "lr": 0.5},
    }
    return {name: playground(tmp_path_factory.mktemp(name), **each, steps=4) for name, each in lessons.items()}


def opened(page, file, fragment=""):
    page.goto(file, fragment)
    page.wait(lambda: page.shows(".start") and page.js("document.querySelector('.ring').style.translate"))


def ring_under_the_handle(page):
    (handle,) = page.js(CENTRES, ".start")
    (index,) = [index for index, ring in enumerate(page.js(CENTRES, ".ring")) if distance(ring, handle) <= 1]
    return index


def readings(page):
    return [float(text.replace("−", "-").replace(",", "")) for text in page.texts(".readout b")]


def assert_shows(page, run, stop=-1):
    assert page.text(".verdict strong") == run["verdict"]["headline"]
    expected = [run["steps"][stop], *run["points"][stop], run["losses"][stop]]
    assert readings(page) == pytest.approx(expected, rel=1e-3, abs=1e-9)


def test_the_start_is_always_on_a_ring_and_the_run_is_that_rings(page, line):
    runs = [each["gd", 0.037] for each in held_in(line)["runs"]]
    opened(page, line)
    assert page.js("document.title") == page.text("h1") == page.text(".fit .plot-title") == MARKUP
    assert_shows(page, runs[0])
    rings = page.js(CENTRES, ".ring")
    near = [(x + 9, y - 7) for x, y in rings]
    moves = [
        lambda: page.click(near[1]),
        lambda: page.tap(near[2]),
        lambda: page.drag(".start", near[3], touch=True),
        lambda: page.drag(".start", near[4], release=False),
    ]
    for index, move in enumerate(moves, 1):
        move()
        page.wait(lambda wanted: ring_under_the_handle(page) == wanted, index)
        assert_shows(page, runs[index])
    page.release()

    page.js("document.querySelector('.start').focus()")
    before = ring_under_the_handle(page)
    page.press("ArrowLeft")
    after = ring_under_the_handle(page)
    assert rings[after][0] < rings[before][0]
    assert_shows(page, runs[after])


def test_rate_optimiser_pins_and_the_address(page, line):
    held = held_in(line)
    runs, (plain, *_, adam) = held["runs"][0], held["menus"]
    opened(page, line)
    page.click("#pin")
    page.tap("[value=momentum]")
    page.wait(lambda: page.js("document.querySelector('[value=momentum]').checked"))
    assert_shows(page, runs["momentum", 0.037])
    assert page.texts(".pins button") == ["Plain descent at 0.037"] and page.shows(".landscape .pinned")
    page.click(".pins button")
    assert not page.shows(".pinned")

    page.click("[value=gd]")
    for ring in page.js(CENTRES, ".ring")[1::-1]:
        page.click(ring)
        page.click("#pin")
    assert page.texts(".pins button") == ["Plain descent at 0.037", "Plain descent at 0.037, from another start"]
    page.click(("#rate", 0.99, 0.5))
    assert_shows(page, runs["gd", plain["rates"][-1]])
    assert page.text(".verdict strong").startswith("Diverged")
    assert page.box(".limit")["left"] < page.box(".notch:nth-last-child(2)")["left"]
    page.press("ArrowLeft")
    assert_shows(page, runs["gd", plain["rates"][-2]])
    page.press("Shift+Tab", "ArrowRight", "ArrowRight", "ArrowRight")
    usual = adam["rates"][adam["usual"]]
    assert_shows(page, runs["adam", usual])

    page.wait(f"location.hash == '#start=1&optimizer=adam&lr={usual:g}'")
    page.reload()
    assert_shows(page, runs["adam", usual])
    page.click("#reset")
    assert_shows(page, runs["gd", 0.037])
    page.js("location.hash = '#start=3&optimizer=none&lr=-1'")
    page.wait(lambda: ring_under_the_handle(page) == 2)
    assert_shows(page, held["runs"][2]["gd", 0.037])


def test_it_steps_and_plays_on_a_phone(page, line):
    run = held_in(line)["runs"][0]["gd", 0.037]
    for width, height in ((667, 375), (375, 667)):
        page.resize(width, height)
        opened(page, line)
        assert page.js("document.documentElement.scrollWidth") <= width
        assert page.box(MAP)["bottom"] < height and page.box(".knobs")["bottom"] < height + 0.5
    for stop in range(2):
        page.tap("[aria-label='One step on']")
        page.wait(lambda step: readings(page)[0] == step, stop)
        assert_shows(page, run, stop)
    page.tap(".transport .play")
    page.wait(lambda: readings(page)[0] > 1)
    page.tap(".transport .play")
    page.wait(lambda: page.shows("[aria-label='Play the run']"))
    assert_shows(page, run, int(readings(page)[0]))


def test_one_parameter_in_the_lessons_theme_and_locale(page, others):
    opened(page, others["curve"])
    assert page.screenshot().getpixel((2, 2)) == (0xFB, 0xFA, 0xF7)
    assert page.text(".rates b") == "0,25"
    assert page.texts(".readout b")[:2] == ["4", "2,719"]  # 3 − 4.5 / 2⁴
    assert "20,25" in page.text(".verdict .detail")
    page.click((MAP, 0.98, 0.9))
    assert ring_under_the_handle(page) == len(held_in(others["curve"])["runs"]) - 1


@pytest.mark.parametrize("name", ["many", "network"])
def test_a_slice_says_that_it_is_one(page, others, name):
    opened(page, others[name])
    note = page.text(".landscape .plot-aside")
    assert "slice" in note and "%" not in note  # a share of one path would be false of the others
    before = page.screenshot(".fit")
    page.click(page.js(CENTRES, ".ring")[-1])
    assert ring_under_the_handle(page) > 0
    assert distance(page.screenshot(".fit"), before) > 50
