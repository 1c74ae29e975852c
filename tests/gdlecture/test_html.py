"""The page's files. What it does in a browser is in tests/pages."""

from tests.gdlecture.synthetic import production, written


def test_its_video_is_the_mp4_formats_own_and_it_names_no_paths(tmp_path):
    made = production(tmp_path / "made", spoken=True)
    site = written("html", made, tmp_path / "site")
    assert (site / "lecture.mp4").read_bytes() == (written("mp4", made, tmp_path / "mp4") / "lecture.mp4").read_bytes()
    page = (site / "index.html").read_bytes()
    assert tmp_path.name.encode() not in page
    assert page == (written("html", made, tmp_path / "again") / "index.html").read_bytes()
