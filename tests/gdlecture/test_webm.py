import av
import pytest

from gdplan.plan import SPEECH_LEAD
from tests.gdlecture.synthetic import BACKGROUND, beat_shown, distance, pictures, production, speech_onsets, written


def test_every_frame_is_there_in_its_true_colours(tmp_path):
    clip = written("webm", production(tmp_path), tmp_path / "out") / "clips/scene1.webm"
    frames = pictures(clip)
    assert [beat_shown(frame) for frame in frames] == [2] * 10 + [3] * 10 + [4] * 10
    assert max(distance(frame[-10, 10], BACKGROUND) for frame in frames) <= 2
    with av.open(clip) as movie:
        assert [stream.codec_context.name for stream in movie.streams] == ["vp9"]
        assert movie.duration == pytest.approx(3e6, abs=2e3)


def test_narration_keeps_time_and_the_bytes_repeat(tmp_path):
    made = production(tmp_path, beats=[3], spoken=True)
    first, second = (written("webm", made, tmp_path / name) / "clips/scene0.webm" for name in "ab")
    assert speech_onsets(first) == pytest.approx([SPEECH_LEAD + beat for beat in range(3)], abs=0.03)
    assert first.read_bytes() == second.read_bytes()
