"""Browsers play, and seek in, the video that is not simply as its encoder left it."""

import pytest

from gdlecture.media import notebook
from tests.gdlecture.synthetic import beat_shown, production, written


@pytest.mark.parametrize("kind", ["webm", "notebook"])
def test_it_plays_to_the_end_and_shows_each_rest(page, tmp_path, monkeypatch, kind):
    made = production(tmp_path, beats=[3], fps=30, spoken=True)
    if kind == "webm":
        written("webm", made, tmp_path / "out")
        html = '<video src="out/clips/scene0.webm"></video>'
    else:
        lecture = written("mp4", made, tmp_path / "out") / "lecture.mp4"
        monkeypatch.setattr(notebook, "MOST_BYTES", lecture.stat().st_size - 1)
        html = notebook.player_html(lecture)
    script = 'const clip = document.querySelector("video"); clip.muted = true; clip.controls = false;'
    (tmp_path / "page.html").write_text(f"<!doctype html>{html}<script>{script}</script>")
    page.goto(tmp_path / "page.html")
    page.wait("clip.readyState > 1")
    assert page.js("clip.duration") == pytest.approx(3, abs=0.15)
    # Chromium drops a sought frame while the one before it is still on its way to the screen.
    page.wait(lambda: beat_shown(page.screenshot("video")) == 0)
    for beat in (2, 0, 1):
        page.js(f"clip.currentTime = {beat + 0.85}")
        page.wait(lambda beat=beat: beat_shown(page.screenshot("video")) == beat)
    page.js("clip.play()")
    page.wait("clip.ended")
    assert (page.js("clip.error"), beat_shown(page.screenshot("video"))) == (None, 2)
