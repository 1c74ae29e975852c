"""The page's files. What it does in a browser is in tests/pages."""

from dataclasses import replace

from gdplan.language.locales import locale_named
from gdplan.language.phrases import Span
from gdplan.look import Role
from tests.gdlecture.synthetic import production, written


def test_its_video_is_the_mp4_formats_own_and_it_names_no_paths(tmp_path):
    made = production(tmp_path / "made", spoken=True)
    site = written("html", made, tmp_path / "site")
    assert (site / "lecture.mp4").read_bytes() == (written("mp4", made, tmp_path / "mp4") / "lecture.mp4").read_bytes()
    page = (site / "index.html").read_bytes()
    assert tmp_path.name.encode() not in page
    assert page == (written("html", made, tmp_path / "again") / "index.html").read_bytes()


def test_a_sentence_keeps_its_colours_and_its_locale(tmp_path):
    made = production(tmp_path / "made", beats=(1,))
    (shot,) = made.shots
    phrase = (Span("1,234.5", Role.LOSS, is_number=True, locale=locale_named("de")),)
    made = replace(made, shots=(replace(shot, cues=(replace(shot.cues[0], phrase=phrase),)),))
    assert '[["1.234,5","loss"]]' in (written("html", made, tmp_path / "site") / "index.html").read_text("utf-8")
