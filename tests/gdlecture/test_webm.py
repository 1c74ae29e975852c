import av
import numpy as np
import pytest

from gdlecture.media import webm
from gdlecture.media.encoder import BT709
from gdplan.plan import SPEECH_LEAD
from tests.gdlecture.synthetic import BACKGROUND, beat_shown, distance, pictures, production, speech_onsets, written


def shown(clip, fps):
    """What a player shows at each of the drawn frames' times."""
    with av.open(clip) as movie:
        starts = [round(frame.time * fps) for frame in movie.decode(video=0)]
    return [
        each
        for each, count in zip(pictures(clip), np.diff(starts, append=starts[-1] + 1), strict=True)
        for _ in range(count)
    ]


def test_every_frame_is_there_in_its_true_colours(tmp_path):
    clip = written("webm", production(tmp_path), tmp_path / "out") / "clips/scene1.webm"
    frames = shown(clip, 10)
    assert [beat_shown(frame) for frame in frames] == [2] * 10 + [3] * 10 + [4] * 10
    assert max(distance(frame[-10, 10], BACKGROUND) for frame in frames) <= 2
    with av.open(clip) as movie:
        assert [stream.codec_context.name for stream in movie.streams] == ["vp9"]
        assert next(movie.decode()).colorspace == BT709
        assert movie.duration == pytest.approx(3e6, abs=2e3)


def test_narration_keeps_time_and_the_bytes_repeat(tmp_path):
    made = production(tmp_path, beats=[3], spoken=True)
    first, second = (written("webm", made, tmp_path / name) / "clips/scene0.webm" for name in "ab")
    assert speech_onsets(first) == pytest.approx([SPEECH_LEAD + beat for beat in range(3)], abs=0.03)
    assert first.read_bytes() == second.read_bytes()


def test_stretches_join_and_rests_are_not_encoded(tmp_path, monkeypatch):
    monkeypatch.setattr(webm, "STRETCH_SECONDS", 4)
    made = production(tmp_path, beats=[4], fps=30, seconds=2)
    clip = written("webm", made, tmp_path / "out") / "clips/scene0.webm"
    for ours, drawn in zip(shown(clip, 30), pictures(str(made.shots[0].video)), strict=True):
        assert beat_shown(ours) == beat_shown(drawn)
        assert np.mean(ours[8, :, 0] > 128) == pytest.approx(0.05, abs=0.01)
        assert np.argmax(ours[8, :, 0] > 128) == pytest.approx(np.argmax(drawn[8, :, 0] > 128), abs=1)
    with av.open(clip) as movie:
        frames = [(frame.time, frame.key_frame) for frame in movie.decode()]
    assert [time for time, is_key in frames if is_key] == [0, 4]
    assert len(frames) == 4 * 32 + 2, "those that move, one that settles each beat, and each stretch's last"


def test_one_frame_in_four_of_a_movement_is_kept_to_predict_from(tmp_path):
    clip = written("webm", production(tmp_path, beats=[1], fps=30, seconds=2), tmp_path / "out") / "clips/scene0.webm"
    with av.open(clip) as movie:
        headers = [f"{int.from_bytes(bytes(packet)[:3]):024b}" for packet in movie.demux() if packet.size]
    # In VP9's header, bits 10 to 17 of such a frame say which pictures it replaces.
    assert [int(header[10:18], 2) for header in headers[1:7]] == [0, 0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("fps", "step", "kept"),
    [(30, 5, [0, 4, 9]), (30, 12, [0, 3, 4, 9]), (30, 40, [0, 2, 4, 9]), (30, 60, None), (15, 5, None)],
)
def test_only_a_faint_change_in_passing_is_shown_late(fps, step, kept):
    indices = [0, 1, 2, 3, 4, 9]
    levels = (np.full((24, 16), step * min(index, 4), np.uint8) for index in indices)
    pictures = (av.VideoFrame.from_ndarray(each, format="yuv420p") for each in levels)
    frames = zip(indices, pictures, [*indices[1:], 10], strict=True)
    assert [index for index, *_ in webm._worth_encoding(frames, 10, fps)] == (kept or indices)
