"""The studio's page, used by mouse, keyboard and touch."""

import json
import tomllib

import numpy as np
import pytest

from tests.studio.served import started

KEPT = 'JSON.parse(localStorage.getItem("gdlecture-studio"))'
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with started(tmp_path_factory.mktemp("course"), "--lr", "0.1", "--start=-300,1500") as running:
        yield running


@pytest.fixture
def tab(page, studio):
    # Without workers that no test has asked for.
    page.before_load(
        'const real = fetch; fetch = (to, how) => to == "api/warm" ? new Promise(() => {}) : real(to, how)'
    )
    page.goto(studio.address)
    page.text(".verdict strong")
    return page


def settled(tab):
    tab.wait('!document.body.classList.contains("working")', seconds=120)
    return tab.js(KEPT)["settings"]


def enter(tab, name, text):
    tab.fill(f"[name={name}]", text)
    tab.press("Enter")
    return settled(tab)


def value_at(tab, point):
    """What the map's own tick labels say of a point of the window."""
    ticks = tab.js("""[...document.querySelectorAll(".landscape .tick")].map(tick => {
        const box = tick.getBoundingClientRect();
        return [tick.getAttribute("text-anchor"), tick.textContent, box.x + box.width / 2, box.y + box.height / 2];
    })""")
    values, readable = [], str.maketrans("−", "-", ",")
    for axis, anchor in enumerate(("middle", "end")):
        pairs = [(at[axis], float(text.translate(readable))) for each, text, *at in ticks if each == anchor]
        values.append(np.polyval(np.polyfit(*np.transpose(pairs), 1), point[axis]))
    return values


@pytest.mark.parametrize("touch", [False, True])
def test_the_path_follows_a_drag_and_the_start_is_where_the_axes_say(tab, touch):
    goal, before = tab.point((".landscape .plot-inside", 0.7, 0.3)), tab.attribute(".current .line", "d")
    tab.drag(".start", goal, touch=touch, release=False)
    tab.wait(lambda: tab.attribute(".current .line", "d") != before)
    tab.release(touch=touch)
    assert settled(tab)["start"] == pytest.approx(value_at(tab, goal), abs=12)
    assert tab.point(".start") == pytest.approx(goal, abs=3)
    tab.click('[aria-label="Undo"]')
    assert settled(tab)["start"] == [-300, 1500]


def test_the_keyboard_moves_the_start_steps_through_the_run_and_presents(tab):
    tab.js('document.querySelector(".start").focus()')
    tab.press("ArrowRight", "ArrowRight", "ArrowDown")
    w, b = settled(tab)["start"]
    assert w + 300 == pytest.approx(2 * (1500 - b), rel=0.2) and b < 1500
    small = tab.box(".landscape .tick")["height"]
    tab.click(".present")
    tab.press("PageDown", "PageDown", "ArrowRight")
    assert tab.text(".readout.step") == "step 2"
    assert not tab.shows(".side")
    tab.wait(lambda: tab.box(".landscape .tick")["height"] > 1.1 * small)
    tab.reload()
    assert tab.text(".readout.step") == "step 2"
    tab.click(".present")
    tab.click(".leave")
    tab.click(".play")
    tab.wait(lambda: int(tab.text(".readout.step b")) > 3)


def test_past_the_marked_limit_it_diverges_and_a_pin_brings_the_old_run_back(tab):
    tab.click(".pin")
    limit = tab.box(".limit")
    for shift, verdict in ((-6, "Overshot"), (6, "Diverged")):
        tab.click((limit["left"] + shift, limit["top"] + limit["height"] / 2))
        settled(tab)
        assert tab.text(".verdict strong").startswith(verdict)
    assert len(tab.texts(".trace")) == 2
    tab.click(".pins .key")
    assert settled(tab)["lr"] == 0.1


def test_bad_input_is_explained_beside_its_control_and_a_reload_loses_nothing(tab):
    tab.click(".pin")
    enter(tab, "steps", "7")
    path = tab.attribute(".current .line", "d")
    assert enter(tab, "lr", "0,2")["lr"] == 0.1
    tab.fill("[name=batch_size]", "30")
    for _ in range(2):
        assert tab.text("[data-setting=lr] .complaint").startswith("“Learning rate” cannot be 0,2: write the decimal")
        assert tab.box("[data-setting=lr] .complaint")["bottom"] <= tab.box(".verdict")["top"]
        assert tab.text(".verdict strong").endswith("after 7 steps")
        assert tab.wait(lambda: len(tab.texts(".trace")) == 2)
        assert tab.js('["lr", "batch_size"].map(name => document.getElementsByName(name)[0].value)') == ["0,2", "30"]
        assert tab.attribute(".current .line", "d") == path
        tab.reload()
    tab.text(".verdict strong")
    tab.click("[data-setting=lr] .complaint button")
    assert not tab.shows(".complaint")


def test_a_reload_finds_this_tabs_work_and_not_another_tabs(tab):
    enter(tab, "steps", "7")
    tab.before_load(
        f"""const other = {KEPT};
        other.settings.steps = 9;
        localStorage.setItem("gdlecture-studio", JSON.stringify(other));"""
    )
    tab.reload()
    assert tab.text(".verdict strong").endswith("after 7 steps")


def test_a_table_is_brought_in_and_its_words_stay_text(tab, studio, tmp_path):
    name = f"{tab.browser.name} <i>.csv"
    (tmp_path / name).write_text(
        f"id,{MARKUP},passed\n" + "".join(f"{n},{n * 7 % 10},{'<b>yes' if n % 3 else 'no'}\n" for n in range(12))
    )
    tab.click(".open-table")
    tab.text(".drop-zone")
    tab.upload(".drop-zone input", tmp_path / name)
    for role in ("th:nth-child(3) .y", "th:nth-child(2) .x", "th:nth-child(1) .x"):
        tab.click(role)
    assert tab.js('document.querySelectorAll("dialog img, td b").length') == 0
    tab.click(".use")
    settings = settled(tab)
    assert (settings["x"], settings["y"], settings["loss"]) == ([MARKUP], "passed", "logistic")
    assert (studio.folder / settings["data"]).read_bytes() == (tmp_path / name).read_bytes()
    assert MARKUP in tab.text(".fit .axes")
    assert tab.texts(".fit .key") == ["no", "<b>yes"]
    tab.click("[data-tab=render]")
    assert " render --data " in tab.wait(tab.text, ".command")  # and not to the folder of the lesson before


def test_pins_that_differ_only_in_their_start_say_so(tab):
    tab.click(".pin")
    enter(tab, "start", "5, 7")
    tab.click(".pin")
    settled(tab)
    first, second = tab.texts(".pins .key")
    assert "from" not in first and "at 0.1, from (5, 7)" in second


def test_a_long_run_can_be_stopped_and_leaves_no_trace_on_what_takes_its_place(tab, studio):
    # As a run that never ends.
    tab.js("""void (real => fetch = (to, how) => to != "api/run" || !how.body.includes("endless") ? real(to, how)
        : new Promise((_, fail) => how.signal.onabort = () => fail(how.signal.reason)))(fetch)""")

    def begin():
        tab.fill("[name=steps]", "endless")
        tab.press("Enter")

    begin()
    tab.click(".long-wait .stop")
    assert "steps" not in settled(tab)
    assert tab.js('document.querySelector("[name=steps]").value') == ""
    begin()
    tab.click(".open-lesson")
    tab.click("[data-name=four-points]")
    assert settled(tab) == studio.ask("open", name="four-points")["settings"]

    (studio.folder / "endless.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    tab.click(".open-table")
    tab.click('[data-name="endless.csv"]')
    tab.click(".use")
    tab.press("Escape")
    tab.click(".open-formula")
    tab.click("[data-name=bowl]")
    assert settled(tab) == {"function": "bowl"}


def test_a_formula_is_typed_and_shown_in_the_light(tab):
    tab.click(".open-formula")
    enter(tab, "formula", "(w - 3)^")
    assert tab.text("dialog .complaint")
    enter(tab, "formula", "(w - 3)^2")
    assert tab.text(".verdict .result") == "w = 3"
    tab.click(".theme")
    settled(tab)
    assert tab.screenshot().getpixel((640, 3)) == (0xFB, 0xFA, 0xF7)


def test_a_lesson_is_reworded_played_saved_and_rendered(tab, studio):
    browser = tab.browser
    (studio.folder / "brief.toml").write_text('function = "(w - 3)^2"\nscene = ["closing", "title"]\npace = 2\n')
    tab.click(".open-lesson")
    tab.click('[data-name="brief.toml"]')
    settled(tab)
    tab.click("[data-tab=storyboard]")
    tab.wait(tab.shows, ".scene", seconds=120)
    tab.click('[data-key="closing Leave out"]')
    tab.wait("!document.querySelector('[data-scene=closing]')", seconds=120)
    still = tab.wait('document.querySelector(".screen:not(.stale) img")?.src', seconds=120)
    tab.click(".caption .words")
    tab.press("Control+a")
    tab.type("At {rate}")
    tab.press("Enter")
    assert "rate" in tab.text(".caption .complaint")
    tab.press("Control+a")
    tab.type("<b>Hi</b>")
    tab.press("Enter")
    tab.wait(lambda: tab.texts(".caption .words") == ["<b>Hi</b>"], seconds=120)
    tab.wait(f'document.querySelector(".screen img").src != {json.dumps(still)}', seconds=120)
    tab.click(".play-draft")
    tab.wait('document.querySelector(".screen video").played.length', seconds=120)

    (file := studio.folder / f"{browser.name}.toml").write_text("# mine")
    tab.click("[data-tab=render]")
    assert "Save it" in tab.text(".command.muted")
    enter(tab, "file", file.name)
    tab.wait(tab.shows, "dialog.question")
    assert file.read_text() == "# mine"
    tab.click("dialog .replace")
    tab.wait(lambda: tab.text(".command").endswith(f"render {file.name}"))
    assert list(tomllib.loads(file.read_text())["text"].values()) == ["<b>Hi</b>"]

    tab.js('document.querySelector("[name=quality]").focus()')
    tab.press("ArrowUp")
    assert settled(tab)["quality"] == "draft"
    tab.click(".button.render")
    tab.wait(lambda: f"out/{browser.name}" in tab.text(".outcome"))  # the other browser's result may stand there
    tab.reload()
    tab.wait('document.querySelector(".result-video")?.duration > 1', seconds=120)
    tab.click('[download="lecture.mp4"]')
    video = (studio.folder / "out" / browser.name / "lecture.mp4").read_bytes()
    tab.wait(lambda: any(each.read_bytes() == video for each in tab.downloads.glob("lecture.mp4")))
