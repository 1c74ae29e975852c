"""A lecturer's own recordings: how they sound, and that they reach every format in time."""

import json
import sys
import tomllib

import numpy as np
import pytest
from pptx import Presentation

from gdcore.errors import InputError
from gdlecture.decks.refresh import refresh_deck
from gdlecture.rendering.pipeline import Options, render_lesson
from gdlecture.voice import recordings
from gdlecture.voice.recordings import speech_in
from gdplan.lesson.reading import open_lesson
from gdplan.plan import SPEECH_LEAD, SPEECH_TAIL
from tests.gdlecture.sounds import decibels, pitch_of, record, save, sound_of, subtitles_of, syllables
from tests.gdlecture.synthetic import video_of

RATE = 48_000


@pytest.mark.parametrize(
    ("name", "rate", "gains"),
    [
        ("a.wav", 8_000, (1,)),
        ("a.WAV", 96_000, (1, -1)),
        ("a.mp3", 44_100, (1, 1)),
        ("a.M4A", 22_050, (0, 1)),
        ("a.flac", 192_000, (0.02,)),
        ("a.ogg", 48_000, (4,)),
        ("a.opus", 16_000, (1,)),
        ("a.aiff", 11_025, (1, 0)),
        ("a: b.webm", 48_000, (1, 1)),
    ],
)
def test_any_format_comes_out_the_same(tmp_path, name, rate, gains):
    samples = speech_in(record(tmp_path / name, seconds=2, rate=rate, gains=gains))
    assert len(samples) / RATE == pytest.approx(2.08, abs=0.05)
    assert pitch_of(samples) == pytest.approx(440, abs=2)
    assert decibels(samples) == pytest.approx(-23, abs=0.5)


def test_a_noisy_room_an_offset_and_the_mouse_are_cut_away_and_a_pause_is_kept(tmp_path):
    word = 0.05 * syllables(1, 300, RATE)
    samples = np.concatenate([np.zeros(2 * RATE), word, np.zeros(RATE), word, np.zeros(2 * RATE)])
    samples += 0.1 + np.random.default_rng(0).normal(0, 0.002, len(samples))
    samples[[RATE // 4, -RATE // 4, round(2.5 * RATE)]] = 0.99
    speech = speech_in(save(tmp_path / "a.wav", [samples], RATE))
    assert len(speech) / RATE == pytest.approx(3.08, abs=0.05)
    assert decibels(speech[-RATE:]) == pytest.approx(-23, abs=1)
    assert np.abs(speech).max() < 0.8


@pytest.mark.parametrize("samples", [np.zeros(RATE), np.zeros(9), np.random.default_rng(0).normal(0, 0.002, RATE)])
def test_silence_and_hiss_are_refused(tmp_path, samples):
    with pytest.raises(InputError, match=r"a\.wav is silent"):
        speech_in(save(tmp_path / "a.wav", [samples], RATE))


@pytest.mark.parametrize("content", [b"", b"RIFF", b"version 1\noid sha256:1\n", b"ffconcat version 1.0\nfile b.wav\n"])
@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.m4a", "a.flac"])
def test_what_is_not_sound_is_refused(tmp_path, name, content):
    record(tmp_path / "b.wav")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} is damaged, or is not sound"):
        speech_in(tmp_path / name)


def test_a_whole_lecture_in_one_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "MOST_MINUTES", 0.05)
    with pytest.raises(InputError, match="should hold one beat"):
        speech_in(record(tmp_path / "a.wav", seconds=4))


def test_text_gives_the_script_after_the_table_and_new_keeps_the_folder_relative(gdlecture, tmp_path):
    gdlecture("new", "week2.toml", "--recordings", "voice", "--scene", "surface", "--lr", "0.123")
    assert tomllib.loads((tmp_path / "week2.toml").read_text("utf-8"))["recordings"] == "voice"
    printed = gdlecture("text", "week2.toml").stdout
    assert "{" in "".join(tomllib.loads(printed)["text"].values())
    script = printed[printed.index("# To narrate") :]
    assert "# surface.start.wav\n" in script and "{" not in script
    record(tmp_path / "voice/surface.start.mp3")
    assert "# surface.start.mp3 (recorded)\n" in gdlecture("text", "week2.toml").stdout
    assert "# surface.start.mp3 (record again)\n" in gdlecture("text", "week2.toml", "--start", "9,9").stdout
    confirmed = gdlecture("text", "week2.toml", "--start", "9,9", "--confirm", "voice/surface.start.mp3")
    assert "# surface.start.mp3 (recorded)\n" in confirmed.stdout


SAME = "The rate is {lr}, and this sentence is long enough to need more than one subtitle, as it goes on and on."
LESSON = {
    "scene": ["contour:flip", "contour:result", "chain-rule:row"],
    "text": {"contour.flip": SAME, "contour.result": SAME, "chain-rule.row": "No numbers."},
    "resolution": "480x360",
    "fps": 4,
    "pace": 4,
}


def heard(file):
    """When the sound starts and ends, and its pitch."""
    sound, times = sound_of(file)
    return [*times[np.flatnonzero(np.abs(sound) > 0.02)[[0, -1]]], pitch_of(sound)]


def test_a_recording_made_from_a_rendered_lecture_is_not_played_over_another_rate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lesson = LESSON | {"scene": ["contour:flip"]}
    render_lesson(open_lesson(None, lesson | {"lr": 0.1}), Options())
    record(tmp_path / "voice/contour.flip.wav")
    render_lesson(open_lesson(None, lesson | {"lr": 0.2, "recordings": "voice"}), Options())
    assert "Record them again:\n  contour.flip.wav: The rate is 0.2" in capsys.readouterr().err


def test_recordings_set_the_lengths_and_reach_every_format_without_the_voice_extra(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "piper", None)
    monkeypatch.chdir(tmp_path)
    files = [
        record(tmp_path / "my voice/contour.flip.mp3", seconds=9, hertz=500, rate=44_100, gains=(1, 1)),
        record(tmp_path / "my voice/Chain-Rule.row.WAV", seconds=3, hertz=900, level=0.01),
    ]
    originals = [file.read_bytes() for file in files]
    settings = {"recordings": "my voice", "lr": 0.1, "loop": True, "format": ["mp4", "webm", "pptx"]}
    out = render_lesson(open_lesson(None, LESSON | settings), Options(tmp_path / "out")).folder

    first, unrecorded, last = json.loads((out / "manifest.json").read_bytes())["scenes"]
    assert first["end"] == pytest.approx(SPEECH_LEAD + 9 + SPEECH_TAIL + 0.2, abs=0.2)
    sound, times = sound_of(out / "lecture.mp4")
    loud = times[np.abs(sound) > 0.02]
    starts = loud[np.diff(loud, prepend=-1) > 0.1]
    assert starts == pytest.approx([SPEECH_LEAD + 0.04, last["start"] + SPEECH_LEAD + 0.04], abs=0.04)
    levels = [decibels(sound[(start < times) & (times < start + 3)]) for start in starts]
    assert levels == pytest.approx([-23, -23], abs=1)
    cues = [cue for cue in subtitles_of(out / "transcript.srt") if cue[0] < unrecorded["start"]]
    assert len(cues) > 1 and cues[0][0] == 0 and cues[-1][0] > 3 and cues[-1][1] > SPEECH_LEAD + 9
    slides = Presentation(out / "lecture.pptx").slides
    for file in (out / "clips/chain-rule-row.mp4", out / "clips/chain-rule-row.webm", video_of(slides[2].shapes[1])):
        assert heard(file) == pytest.approx([SPEECH_LEAD + 0.04, SPEECH_LEAD + 3.04, 900], abs=0.05, rel=0.002)
    assert b"my voice" not in (out / "lecture.mp4").read_bytes()

    capsys.readouterr()
    refresh_deck(out / "lecture.pptx", open_lesson(None, {"lr": 0.2}), Options(tmp_path / "copy.pptx"))
    assert "contour.flip.mp3: The rate is 0.2, and" in capsys.readouterr().err
    changed, _, same = Presentation(tmp_path / "copy.pptx").slides
    with pytest.raises(IndexError):  # it has no sound at all
        sound_of(video_of(changed.shapes[1]))
    assert heard(video_of(same.shapes[1]))[2] == pytest.approx(900, abs=2)
    assert changed.element.xpath("//p:video//@repeatCount") == ["indefinite"]
    assert [file.read_bytes() for file in files] == originals
