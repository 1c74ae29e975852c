import json
import os
import re
import shutil
import subprocess
import sys
import wave
from importlib.util import find_spec
from types import SimpleNamespace

import av
import numpy as np
import pytest
import tomli_w

from gdcore.errors import InputError
from gdlecture.media.sound import seconds_of
from gdlecture.voice import piper_voices
from gdlecture.voice.piper_voices import DEFAULT_VOICE, config_of, model_file
from gdlecture.voice.speaking import speak
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain, words
from gdplan.lesson.reading import open_lesson
from gdplan.plan import SPEECH_LEAD
from gdplan.run import Run
from tests.gdlecture.sounds import decibels, pitch_of, record, sound_of, subtitles_of

SHORT, LONG = words("Go down."), words("Steep ground gives long steps. Flat ground gives short ones.")
AUDIBLE = 0.01


@pytest.fixture(scope="module")
def voice_extra():
    if not find_spec("piper"):
        pytest.skip("the voice extra is not installed")


@pytest.fixture(scope="module")
def model(voice_extra):
    try:
        return model_file(DEFAULT_VOICE)
    except InputError as error:
        if "Cannot download" not in str(error):
            raise
        pytest.skip(str(error))


def samples_of(speech):
    with wave.open(str(speech)) as file:
        assert (file.getnchannels(), file.getsampwidth()) == (1, 2)
        return np.frombuffer(file.readframes(file.getnframes()), np.int16) / 2**15, file.getframerate()


def test_without_piper_it_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(InputError, match=r"render\.sh --narrate"):
        speak([SHORT], None, 1, tmp_path, cached=True)


@pytest.mark.parametrize("name", ["alice", "en_US-../../x-medium"])
def test_a_malformed_name_is_refused_with_an_example(name):
    with pytest.raises(InputError, match=f"Unknown voice.*{DEFAULT_VOICE}"):
        model_file(name)


def test_a_name_that_the_hub_lacks_is_refused(voice_extra, monkeypatch):
    class NotFound(OSError):
        response = SimpleNamespace(status_code=404)

    def missing(*_, **__):
        raise NotFound

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", missing)
    with pytest.raises(InputError, match="Unknown voice 'en_US-nobody-low'"):
        model_file("en_US-nobody-low")


def test_a_downloaded_voice_is_fetched_again_only_once_it_is_damaged(monkeypatch, tmp_path):
    downloads = []

    def download(voice, remote):
        downloads.append(voice)
        for file in (model := piper_voices.voices_folder() / remote, config_of(model)):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("weights")

    monkeypatch.setenv("GDLECTURE_CACHE", str(tmp_path))
    monkeypatch.setattr(piper_voices, "_download", download)
    model_file(DEFAULT_VOICE)
    model_file(DEFAULT_VOICE).write_text("wei")
    assert (model_file(DEFAULT_VOICE).read_text(), len(downloads)) == ("weights", 2)


def test_with_no_network_it_fails_before_drawing(voice_extra, gdlecture, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "GDLECTURE_CACHE": str(tmp_path / "cache")}
    (line,) = gdlecture("render", "--narrate", status=2, env=offline).stderr.splitlines()
    assert "Cannot download" in line and "--voice" in line
    assert not list(tmp_path.rglob("*.mp4"))


@pytest.mark.parametrize(("present", "missing"), [([], "mine.onnx"), (["mine.onnx"], "mine.onnx.json")])
def test_a_missing_file_is_named(tmp_path, present, missing):
    for name in present:
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=re.escape(f"{tmp_path / missing}. ")):
        model_file(str(tmp_path / "mine.onnx"))


@pytest.mark.parametrize("damaged", ["mine.onnx", "mine.onnx.json"])
def test_a_damaged_file_is_refused(model, tmp_path, damaged):
    mine = shutil.copy(model, tmp_path / "mine.onnx")
    shutil.copy(config_of(model), config_of(mine))
    os.truncate(tmp_path / damaged, 1000)
    with pytest.raises(InputError, match="damaged"):
        speak([SHORT], str(mine), 1, tmp_path, cached=True)


def test_speech_is_trimmed_and_the_same_in_any_order(model, tmp_path):
    first = speak([SHORT, LONG], None, 1, tmp_path, cached=False)
    second = speak([LONG, words("…"), SHORT], str(model), 1, tmp_path, cached=False)
    assert seconds_of(second[words("…")]) == 0
    for sentence, speech in first.items():
        assert speech.is_relative_to(tmp_path)
        assert speech.read_bytes() == second[sentence].read_bytes()
        samples, rate = samples_of(speech)
        heard = np.flatnonzero(np.abs(samples) > AUDIBLE) / rate
        assert heard[0] < 0.1 and seconds_of(speech) - heard[-1] < 0.1


def test_pace_changes_the_speed_within_limits(model, tmp_path):
    slow, usual, fast = (seconds_of(speak([LONG], None, pace, tmp_path, cached=True)[LONG]) for pace in (0.1, 1, 10))
    assert 1.1 < slow / usual < 1.5
    assert 1.1 < usual / fast < 1.5


def test_cached_sentences_need_neither_piper_nor_the_hub(model):
    script = """
import sys
from gdlecture.rendering import cache
from gdlecture.voice import speaking
from gdplan.language.phrases import words
with cache.workspace() as scratch:
    (speech,) = speaking.speak([words("Said once.")], None, 1, scratch, cached=True).values()
print(speech, speech.exists(), "huggingface_hub" in sys.modules, "piper" in sys.modules, sep="\\n")
"""
    (file, *first), (same_file, *second) = (
        subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() for _ in range(2)
    )
    assert (first, second) == (["True", "False", "True"], ["True", "False", "False"])
    assert file == same_file


def test_a_narrated_lecture_keeps_time_and_loudness(model, gdlecture, tiny, tiny_flags, tmp_path):
    scenes = ["chain-rule:chain", "contour:flip", "chain-rule:row", "chain-rule:multiply"]
    # Brief enough on screen that only its speech can make the beat so long.
    texts = {"chain-rule.multiply": "7,777,777 × 7,777,777."}
    (tmp_path / "lesson.toml").write_text(tomli_w.dumps({"scene": scenes, "text": texts}), "utf-8")
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    gdlecture("render", "lesson.toml", "--narrate", "-o", "out", *tiny_flags, env=offline)

    out = tmp_path / "out"
    manifest = json.loads((out / "manifest.json").read_bytes())
    beats = [beat for scene in manifest["scenes"] for beat in scene["beats"]]
    clips = plan_clips(Run.of(open_lesson(tmp_path / "lesson.toml").lesson))
    sentences = [beat.sentence for clip in clips for beat in clip.beats.values()]
    speeches = speak(sentences, None, tiny["pace"], tmp_path, cached=True)
    subtitles = subtitles_of(out / "transcript.srt")
    sound, times = sound_of(out / "lecture.mp4")
    with av.open(str(out / "lecture.mp4")) as movie:
        last_frame = max(frame.time for frame in movie.decode(video=0))

    assert len(beats) == len(scenes)
    assert last_frame + 1 / tiny["fps"] == pytest.approx(beats[-1]["end"], abs=0.1)
    assert times[-1] == pytest.approx(beats[-1]["end"], abs=0.1)
    assert np.abs(sound).max() < 0.95
    loudness = []
    for beat, sentence in zip(beats, sentences, strict=True):
        cues = [cue for cue in subtitles if beat["start"] < (cue[0] + cue[1]) / 2 < beat["end"]]
        assert " ".join(text for *_, text in cues).split() == plain(sentence).split()
        due, seconds = beat["start"] + SPEECH_LEAD, seconds_of(speeches[sentence])
        assert cues[0][0] <= due and cues[-1][1] >= due + seconds - 0.1
        assert due + seconds <= beat["end"]
        heard = np.flatnonzero((beat["start"] <= times) & (times < beat["end"]) & (np.abs(sound) > AUDIBLE))
        assert times[heard[[0, -1]]] == pytest.approx([due, due + seconds], abs=0.1)
        loudness.append(decibels(sound[heard[0] : heard[-1]]))
    assert np.ptp(loudness) < 1.5
    assert -26 < np.mean(loudness) < -18


def test_the_synthetic_voice_says_what_is_not_recorded(model, gdlecture, tiny_flags, tmp_path):
    record(tmp_path / "voice/contour.flip.m4a", seconds=2, hertz=3000)
    scenes = ["--scene=contour:flip", "--scene=chain-rule:row"]
    gdlecture("render", *scenes, "--narrate", "--recordings=voice", "-o", "out", *tiny_flags)
    pitches = [pitch_of(sound_of(tmp_path / f"out/clips/{name}.mp4")[0]) for name in ("contour-flip", "chain-rule-row")]
    assert pitches[0] == pytest.approx(3000, abs=20)
    assert 100 < pitches[1] < 1000
