import shutil
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.gdlecture.synthetic import BACKGROUND, MARKUP, beat_shown, distance, production, written

AT_REST = "video.paused && !video.seeking && video.readyState >= 2"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return production(tmp_path_factory.mktemp("made"), spoken=True)


@pytest.fixture(scope="module")
def site(made, tmp_path_factory):
    return written("html", made, tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, site):
    """Fails any test in which the page throws, or asks for anything but its own files."""
    page, faults = browser.new_page(viewport={"width": 1100, "height": 500}, offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda each: each.url.startswith((site.as_uri(), "data:")) or faults.append(each.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert not faults


def screenshot(page):
    return Image.open(BytesIO(page.locator("video").screenshot())).convert("RGB")


def resting_on(page):
    page.wait_for_function(AT_REST)
    return beat_shown(screenshot(page))


def test_its_video_is_the_mp4_formats_own_and_it_names_no_paths(made, site, tmp_path):
    assert (site / "lecture.mp4").read_bytes() == (written("mp4", made, tmp_path) / "lecture.mp4").read_bytes()
    assert site.parent.name not in (site / "index.html").read_text("utf-8")


def test_keys_and_clickers_go_from_beat_to_beat(page):
    keys = ["ArrowRight", "Space", "PageDown", "PageUp", "ArrowLeft", "ArrowLeft", "End", "ArrowDown", "Home"]
    for key, beat in zip(keys, [0, 1, 2, 1, 0, 0, 4, 4, 0], strict=True):
        page.keyboard.press(key)
        assert resting_on(page) == beat, key
        assert page.evaluate("video.currentTime") == pytest.approx(beat + 0.95)
    assert distance(screenshot(page).getpixel((20, 300)), BACKGROUND) <= 2


def test_a_chapter_plays_its_first_beat_and_leaves_the_space_bar_alone(page):
    page.get_by_role("button", name="Scene 1").click()
    assert resting_on(page) == 2
    page.keyboard.press("Space")
    assert resting_on(page) == 3
    expect(page.locator("nav [aria-current=true]")).to_have_text(f"Scene 1 {MARKUP}")
    page.reload()
    assert resting_on(page) == 3


def test_playing_through_stops_only_at_the_end(page):
    for key in ("End", "ArrowLeft", "ArrowLeft", "a"):
        page.keyboard.press(key)
    assert resting_on(page) == 4
    expect(page.locator("output")).to_have_text("5 / 5")


def test_playing_through_waits_at_a_question(browser, made, tmp_path):
    first, second = made.shots
    asking = replace(second, cues=(replace(second.cues[0], asks=True), *second.cues[1:]))
    page = browser.new_page(viewport={"width": 1100, "height": 500}, offline=True)
    page.goto((written("html", replace(made, shots=(first, asking)), tmp_path) / "index.html").as_uri())
    page.keyboard.press("a")
    page.wait_for_function("video.currentTime > 0.2")
    assert resting_on(page) == 2
    page.keyboard.press("Space")
    assert resting_on(page) == 4
    page.close()


def test_notes_subtitles_and_title_are_literal(page):
    assert page.title() == f"Lecture {MARKUP}"
    page.keyboard.press("End")
    page.keyboard.press("n")
    expect(page.locator("aside button:visible")).to_have_text([f"Sentence {n} {MARKUP}" for n in (2, 3, 4)])
    page.wait_for_function(f"{AT_REST} && track.activeCues[0]?.startTime == 4")
    assert page.evaluate("track.activeCues[0].getCueAsHTML().textContent").split() == f"Sentence 4 {MARKUP}".split()
    subtitled = screenshot(page)
    page.keyboard.press("s")
    assert distance(screenshot(page), subtitled) > 100


def test_full_screen_shows_the_picture_alone(page):
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement?.tagName == 'MAIN'")
    page.keyboard.press("PageDown")
    assert resting_on(page) == 0
    page.keyboard.press(".")
    expect(page.locator("video")).to_be_hidden()
    page.keyboard.press("f")
    page.wait_for_function("!document.fullscreenElement")
