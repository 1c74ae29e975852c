import base64
import re
from io import BytesIO
from itertools import groupby

import av
import numpy as np
import pytest

from gdlecture.media import notebook
from gdlecture.media.encoder import Encoder
from gdplan.plan import SPEECH_LEAD
from tests.gdlecture.synthetic import beat_colour, beat_shown, distance, pictures, production, speech_onsets, written


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecture")
    return written("mp4", production(folder, size=(1280, 720), fps=30, spoken=True), folder / "out") / "lecture.mp4"


def embedded(html):
    return base64.b64decode(re.search('base64,([^"]*)', html)[1])


def test_the_limit_leaves_room_for_base64():
    assert len(base64.b64encode(bytes(notebook.MOST_BYTES))) + 1000 < 10_000_000


def test_a_small_lecture_is_shown_as_it_is(lecture):
    assert embedded(notebook.player_html(lecture)) == lecture.read_bytes()


@pytest.mark.parametrize(("seconds", "words"), [(900, "copy of it."), (3, "copy of its first 0:03.")])
def test_a_large_one_is_shown_smaller_with_its_beats_and_sound_in_time(lecture, monkeypatch, seconds, words):
    monkeypatch.setattr(notebook, "MOST_BYTES", lecture.stat().st_size - 1)
    monkeypatch.setattr(notebook, "MOST_SECONDS", seconds)
    copy, beats = embedded(html := notebook.player_html(lecture)), range(min(seconds, 5))
    assert words in html and len(copy) < lecture.stat().st_size
    with av.open(BytesIO(copy)) as movie:
        shown = [(beat_shown(frame.to_image()), frame.time) for frame in movie.decode(video=0)]
    assert [next(frames) for _, frames in groupby(shown, key=lambda each: each[0])] == [(n, n) for n in beats]
    assert shown[-1][1] == pytest.approx(len(beats), abs=0.04)
    assert distance(pictures(BytesIO(copy))[0][270, 480], beat_colour(0)) <= 3
    assert speech_onsets(BytesIO(copy)) == pytest.approx([SPEECH_LEAD + n for n in beats], abs=0.06)


def test_what_cannot_be_compressed_still_fits(tmp_path, monkeypatch):
    encoder, random = Encoder(tmp_path / "noise.mp4", (320, 240), 10, fine_motion=False), np.random.default_rng(0)
    for index in range(60):
        blocks = random.integers(0, 2, (60, 80, 4), np.uint8) * 255
        encoder.write(blocks.repeat(4, 0).repeat(4, 1), [(0, 0, 320, 240)], key=index == 0)
    encoder.close()
    monkeypatch.setattr(notebook, "MOST_BYTES", 30_000)
    copy = embedded(notebook.player_html(tmp_path / "noise.mp4"))
    assert len(copy) <= 30_000 and pictures(BytesIO(copy))
