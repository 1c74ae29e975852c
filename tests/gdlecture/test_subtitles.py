import html
import re
from dataclasses import replace

import av
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import gdlecture as api
from gdlecture.media.line_breaking import subtitle_blocks
from gdlecture.media.subtitles import srt, subtitles, vtt
from gdlecture.rendering.production import Cue, Production, Shot
from tests.gdlecture.synthetic import production


def lecture_of(sentence, seconds):
    cues = tuple(Cue(name, sentence, 0, seconds, None, None) for name in "ab")
    return Production("", "", (Shot("", "", "", None, cues),), (1, 1), 1, (0, 0, 0), captions=False)


@pytest.mark.parametrize(
    "blocks",
    [
        [["Go down."]],
        [["Steep ground gives long steps.", "Flat ground gives short ones."]],
        [
            ["It gets as far as w = 16.64 and b = 59.24."],
            ["The minimum needs many more steps,", "because the valley floor is so flat."],
        ],
    ],
)
def test_it_breaks_where_a_reader_pauses(blocks):
    assert subtitle_blocks(" ".join(line for block in blocks for line in block)) == blocks


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    st.lists(st.text("ab.,=中\u0301<&\n", max_size=12) | st.just("x" * 50), max_size=20).map(" ".join),
    st.integers(1, 40),
)
@example("梯度下降。" * 30, 9)
def test_cues_are_short_in_order_and_lose_nothing(sentence, seconds):
    cues = subtitles(lecture_of(sentence, seconds))
    assert "".join(each.text for each in cues).translate({32: None, 10: None}) == "".join(sentence.split()) * 2
    for cue in cues:
        assert all(0 < len(line) <= 42 for line in cue.text.split("\n"))
        assert cue.text.count("\n") <= 1
        assert 0 < cue.end - cue.start <= 7 + 1e-9
    times = [0, *(time for cue in cues for time in cue[:2]), 2 * seconds]
    assert times == sorted(times)


def test_narrated_cues_follow_the_voice_rather_than_the_beat(tmp_path):
    made = production(tmp_path, [1], spoken=True, seconds=3, words="goes on and on. " * 8)
    first, last = subtitles(made)[0], subtitles(made)[-1]
    assert 0.25 < first.end <= last.start < 0.55  # the tone lasts from 0.25 to 0.55
    assert (first.start, last.end) == (0, 3)


@pytest.mark.parametrize("text", ["<i>a</i> <b>", r"{\an8}a {y:i}b", r"C:\New", "a --> b", "&lt; &#60;"])
def test_markup_stays_text(tmp_path, text):
    (file := tmp_path / "a.srt").write_text(srt(made := lecture_of(text, 2)), "utf-8")
    with av.open(file) as opened:
        decoded = [each.ass.decode().split(",", 8)[-1] for packet in opened.demux() for each in packet.decode()]
    assert [re.sub(r"\\(?=[{}])|\u2060", "", each) for each in decoded] == [text] * 2
    cue = vtt(replace(made, captions=True)).split("\n")[3]
    assert ("<" in cue, "-->" in cue, html.unescape(cue)) == (False, False, text)


def test_no_subtitles_of_ours_lie_where_a_player_would_add_them_to_captions(tmp_path, tiny, capsys):
    def subtitle_files(**flags):
        api.render(out=tmp_path, scene="title", **tiny, **flags)
        return sorted(file.name for file in tmp_path.glob("*.[sv][rt]t"))

    assert subtitle_files(captions=False) == ["lecture.srt", "lecture.vtt"]
    (tmp_path / "lecture.vtt").write_text("my translation")
    assert subtitle_files() == ["lecture.vtt", "transcript.srt", "transcript.vtt"]
    assert "lecture.vtt is your own, and stays" in capsys.readouterr().err
