"""The player, for a student who watches and a lecturer who presents.

Each beat of the synthetic video has its own colour, so a test reads the beat off the screen.
"""

import shutil
from dataclasses import replace

import pytest

from tests.gdlecture.synthetic import BACKGROUND, MARKUP, beat_shown, distance, production, written
from tests.pages.servers import serving, serving_without_ranges

VIDEO = "document.querySelector('video')"
TIME = f"{VIDEO}.currentTime"


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    """Five beats of half a second, of which the third asks a question. Its captions are not drawn."""
    folder = tmp_path_factory.mktemp("short")
    made = production(folder / "made", seconds=0.5)
    first, second = made.shots
    asking = replace(second, cues=(replace(second.cues[0], asks=True), *second.cues[1:]))
    return written("html", replace(made, shots=(first, asking)), folder / "site") / "index.html"


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """Twenty chapters of one beat of 30 seconds, with sound and drawn captions."""
    folder = tmp_path_factory.mktemp("long")
    made = production(folder / "made", beats=(1,) * 20, size=(96, 54), fps=1, seconds=30, words="")
    spoken = production(folder / "spoken", beats=(1,), spoken=True).shots[0].cues[0].speech
    first = replace(made.shots[0], cues=(replace(made.shots[0].cues[0], speech=spoken),))
    made = replace(made, shots=(first, *made.shots[1:]), captions=True)
    return written("html", made, folder / "site") / "index.html"


def opened(page, address, fragment=""):
    page.goto(address, fragment)
    page.wait(f"{VIDEO}.readyState >= 2")


def holding_the_clock(page):
    """The controls then make way when the test calls `timeUp`, however slow the computer is."""
    page.before_load("const real = setTimeout; setTimeout = (f, ms) => ms > 2000 ? (timeUp = f, 0) : real(f, ms)")


def resting_on(page):
    page.wait(f"(video => video.paused && !video.seeking && video.readyState >= 2)({VIDEO})")
    return page.js(f"Math.floor({TIME} / 0.5)")


def sees(page, beat):
    page.wait(lambda: beat_shown(page.screenshot("video")) == beat)


def is_playing(page):
    playing = page.js(f"!{VIDEO}.paused")
    page.wait(lambda: (page.attribute("#play", "aria-label") == "Pause") == playing)
    return playing


def test_keys_clickers_and_clicks_present_one_beat_at_a_time(page, short):
    opened(page, short)
    keys = ["ArrowRight", "Space", "PageDown", "PageUp", "ArrowLeft", "ArrowLeft", "End", "ArrowDown", "Home", "p", "r"]
    for key, beat in zip(keys, [0, 1, 2, 1, 0, 0, 4, 4, 0, 1, 1], strict=True):
        page.press(key)
        assert resting_on(page) == beat, key
        assert page.js(TIME) == pytest.approx(beat / 2 + 0.45)
    page.click("video")
    assert resting_on(page) == 2
    sees(page, 2)
    assert distance(page.screenshot("video").getpixel((20, 300)), BACKGROUND) <= 3
    page.hold("ArrowRight")
    assert resting_on(page) == 3
    assert page.text("#place") == f"Beat 4 of 5 · Scene 1 {MARKUP}"
    assert page.attribute("#present", "aria-pressed") == "true"
    page.click("nav button")
    assert resting_on(page) == 0
    page.press("Space")  # which the clicked chapter has not kept
    assert resting_on(page) == 1
    page.press("a")
    assert resting_on(page) == 2
    page.press("Space")
    assert resting_on(page) == 4


def test_the_play_button_plays_to_a_question_and_then_to_an_end(page, short):
    opened(page, short)
    page.click("#watch")
    assert resting_on(page) == 2
    assert page.text("#play.pill") == "Show the answer"
    assert not page.shows("#watch")
    page.tap("#play")
    assert page.text("#ending p") == "The end"
    assert page.text("#time") == "0:02 / 0:02"
    page.tap(("#picture", 0.1, 0.1))
    page.wait(lambda: not page.shows("#ending"))
    sees(page, 4)
    page.click("#play")
    assert resting_on(page) == 2


def test_a_click_a_tap_or_the_space_bar_pauses_while_watching(page, long):
    opened(page, long)
    page.tap(("#picture", 0.1, 0.1))
    page.wait(f"{TIME} > 0")
    for press in (lambda: page.click("video"), lambda: page.tap("video"), lambda: page.press("Space")):
        for paused in (True, False):
            press()
            page.wait(f"{VIDEO}.paused == {str(paused).lower()}")
            assert is_playing(page) != paused
    assert page.js(TIME) < 30
    page.press("PageDown")  # a clicker: someone presents after all
    assert page.attribute("#present", "aria-pressed") == "true"


def test_the_seek_bar_the_time_the_speed_and_the_sound(page, long):
    opened(page, long)
    page.hover(("#seek", 0.52, 0.5))
    assert page.text("#tip").split() == ["5:12", "Scene", "10"]
    page.click(("#seek", 0.52, 0.5))
    assert page.js(TIME) == pytest.approx(312, abs=1)
    sees(page, 10)
    page.drag(("#seek", 0.5, 0.5), ("#seek", 0.2575, 0.5), touch=True)
    page.wait(lambda: page.text("#time") == "2:34 / 10:00")
    page.click("#rewind")
    assert page.text("#time") == "2:24 / 10:00"
    assert page.text("nav [aria-current] span").strip() == "Scene 4"
    page.js("document.getElementById('seek').focus()")
    page.press("ArrowRight", "l")
    assert page.attribute("#seek", "aria-valuenow") == "159"
    assert not is_playing(page)
    page.press(">", ">", "m")
    assert page.js(f"[{VIDEO}.playbackRate, {VIDEO}.muted, document.getElementById('speed').value]") == [
        1.5,
        True,
        "1.5",
    ]
    page.js("document.getElementById('speed').focus()")
    page.press("ArrowDown", "k")
    page.wait(f"{VIDEO}.playbackRate == 2")
    page.drag(("#seek", 0.3, 0.5), ("#seek", 0.71, 0.5))
    page.wait(f"{TIME} > 426 && !{VIDEO}.paused")


def test_a_new_beat_leaves_focus_scroll_and_a_click_alone(page, long):
    page.resize(1280, 520)
    opened(page, long)
    page.click("#watch")
    entry = "nav button:last-child"
    page.drag(entry, entry, release=False)
    state = "[document.querySelector('nav').scrollTop, document.activeElement.matches('nav button:last-child')]"
    before = page.js(state)
    assert before[0] > 100 and before[1]
    page.js(f"{TIME} = 29.9")
    page.wait(lambda: page.text("nav [aria-current] i") == "2")
    assert page.js(state) == before
    page.release()
    page.wait(f"{TIME} >= 570 && !{VIDEO}.paused")


@pytest.mark.parametrize(
    ("fragment", "first", "last"), [("#scene1:beat1", 3, 3), ("#scene0", 0, 2), ("#scene1%3Agone", 2, 2)]
)
def test_a_link_plays_its_beat_or_its_scene(page, short, fragment, first, last):
    opened(page, short, fragment)
    page.wait(f"{VIDEO}.played.length")
    assert resting_on(page) == last
    assert page.js(f"{VIDEO}.played.start(0)") == pytest.approx(first / 2, abs=0.15)
    page.wait(f"location.hash == '#scene1:beat{last - 2}'")


def test_a_link_followed_later_and_a_reload_keep_the_way_of_playing(page, short):
    opened(page, short, "#no:such%")
    assert page.shows("#watch")
    page.press("ArrowRight")
    page.js("location.hash = '#scene1:beat1'")
    page.wait(f"{TIME} > 1.5")
    assert resting_on(page) == 3
    page.reload()
    page.wait(f"{VIDEO}.played.length")
    assert resting_on(page) == 3


def test_a_link_that_may_not_make_a_sound_offers_to_play_its_beat(page, long):
    opened(page, long, "#scene3:beat0")
    page.wait(lambda: page.shows("#watch"))
    offered = page.js(TIME)
    page.click("#watch")
    page.wait(f"{TIME} > {offered}")
    assert 90 < offered < page.js(TIME) < 120


def test_words_are_literal_and_subtitles_stand_clear_of_the_picture(page, short):
    opened(page, short)
    assert page.js("document.title") == page.text("h1") == f"Lecture {MARKUP}"
    page.press("End", "n")
    assert page.texts("aside button") == [f"Sentence {n} {MARKUP}" for n in range(5)]
    for size in ((1920, 1080), (667, 375), (375, 667)):
        page.resize(*size)
        assert page.texts("#sentences p") == [f"Sentence 4 {MARKUP}"]
        assert page.box("video")["bottom"] <= page.box("#sentences")["top"] + 0.5
        assert page.box("#sentences")["bottom"] <= page.box("footer")["top"] + 0.5
    page.press("s")
    assert not page.shows("#sentences p")
    assert page.attribute("#subtitles", "aria-pressed") == "false"


def test_drawn_captions_are_never_repeated_and_any_key_ends_blanking(page, long):
    opened(page, long)
    page.press("ArrowRight", "s")
    assert not page.shows("#sentences p, #subtitles")
    for key in ("x", "ArrowRight", "b", "Shift", "Escape"):
        page.hold(".")
        assert not page.shows("video") and not is_playing(page)
        page.press(key)
        assert page.shows("video") and is_playing(page)
    page.press("b")
    page.click("#next")
    assert page.shows("video")
    assert page.js(TIME) < 30


@pytest.mark.parametrize("like_an_iphone", [False, True])
def test_full_screen_keeps_its_controls(page, long, like_an_iphone):
    if like_an_iphone:
        page.before_load("delete Element.prototype.requestFullscreen; delete Element.prototype.webkitRequestFullscreen")
    holding_the_clock(page)
    opened(page, long)
    page.press("n")
    page.click("#fullscreen")
    page.wait(f"Boolean(document.fullscreenElement) != {str(like_an_iphone).lower()}")
    page.press("PageDown")
    page.wait(lambda: page.js("timeUp()") or not page.shows("nav, aside, #play"))
    page.wait(f"{VIDEO}.clientHeight == innerHeight || {VIDEO}.clientWidth == innerWidth")
    page.hover("video")
    page.wait("document.querySelector('footer').getAnimations().length == 0")
    assert page.attribute("#fullscreen", "aria-pressed") == "true"
    page.click("#fullscreen")
    page.wait(lambda: page.shows("nav") and page.shows("aside") and not page.js("Boolean(document.fullscreenElement)"))


def test_a_phone_gives_the_picture_its_screen_and_a_finger_its_room(page, long):
    holding_the_clock(page)
    opened(page, long)
    controls = """[...document.querySelectorAll('footer :is(button, select, [role=slider])')]
        .filter(each => each.checkVisibility()).map(each => each.getBoundingClientRect())"""
    for width, height in ((320, 568), (375, 667), (480, 270), (568, 320), (667, 375)):
        page.resize(width, height)
        for box in page.js(controls):
            assert min(box["width"], box["height"]) >= 40 and box["right"] <= width and box["bottom"] <= height
    assert page.box("video")["height"] >= 330
    page.tap("#chapters")
    page.tap("nav button:nth-of-type(3)")
    page.wait(f"timeUp(), {TIME} > 60 && {VIDEO}.clientHeight == 375")
    assert not page.shows("nav")
    page.tap("video")
    page.wait(lambda: page.shows("#play"))
    assert not is_playing(page)


def test_a_missing_video_is_named_and_nothing_pretends_to_play(page, short, tmp_path):
    shutil.copy(short, tmp_path)
    with serving(tmp_path) as address:
        for place in (tmp_path / "index.html", address + "index.html"):
            page.goto(place, "#scene1:beat1")
            page.text("#trouble p")
            page.press("ArrowRight", "End", "k", "l")
            assert page.text("#trouble p").startswith("Cannot play lecture.mp4.")
            assert page.text("#time") == "0:00 / 0:02"
            assert page.text("nav [aria-current] i") == "1"
            assert page.attribute("#play", "aria-label") == "Play"


def test_another_lectures_video_is_noticed(page, short, long, tmp_path):
    shutil.copy(short, tmp_path)
    shutil.copy(long.with_name("lecture.mp4"), tmp_path)
    page.goto(tmp_path / "index.html")
    assert "not the video that this page was made with" in page.text("#trouble p")


def test_a_server_that_answers_ranges_raises_no_alarm(page, long):
    with serving(long.parent) as address:
        opened(page, address + "index.html")
        page.press("End")
        sees(page, 19)
        assert not page.shows("#trouble")


def test_a_server_that_cannot_seek_is_named_and_the_whole_video_can_be_loaded(page, long):
    with serving_without_ranges(long.parent) as address:
        opened(page, address + "index.html")
        assert "cannot seek" in page.text("#trouble p")
        page.click("nav button:last-child")
        assert page.js(TIME) < 30 and page.text("nav [aria-current] i") == "1"
        assert page.js("location.hash") == "#scene0:beat0" and page.shows("#trouble")
        page.click("#download")
        page.wait(lambda: not page.shows("#trouble"))
        page.click("nav button:last-child")
        sees(page, 19)
