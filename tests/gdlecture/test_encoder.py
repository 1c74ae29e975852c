import av
import numpy as np
import pytest

from gdlecture.media.decoding import changing_frames
from gdlecture.media.encoder import Encoder


def test_what_has_faded_leaves_no_trace_at_rest(tmp_path):
    ink = np.random.default_rng(0).integers(0, 200, (180, 320, 1))
    encoder = Encoder(tmp_path / "fade.mp4", (320, 180), 30, fine_motion=False)
    for frame in range(36):
        pixels = np.repeat(20 + ink * max(0, 1 - frame / 15) ** 2, 4, axis=2).astype(np.uint8)
        encoder.write(pixels, [(0, 0, 320, 180)] * (frame <= 15), key=frame == 0)
    encoder.close()
    with av.open(str(tmp_path / "fade.mp4")) as video:
        *_, last = video.decode(video=0)
    assert np.ptp(last.to_ndarray()[:180]) == 0


@pytest.mark.parametrize("fine_motion", [False, True])
def test_rests_of_any_length_decode_to_the_pictures_that_were_held(tmp_path, fine_motion):
    random, shown = np.random.default_rng(3), []
    encoder = Encoder(tmp_path / "rests.mp4", (320, 180), 30, fine_motion=fine_motion)
    for length, key in [(1, True), (40, False), (5, True), (17, False), (350, False), (10, True), (18, True)]:
        shades = random.integers(20, 235, (9, 16), np.uint8).repeat(20, 0).repeat(20, 1)
        for index in range(length):
            encoder.write(np.dstack([shades] * 4), [] if index else [(0, 0, 320, 180)], key=key and not index)
        shown += [shades] * length
    encoder.close()
    with av.open(tmp_path / "rests.mp4") as movie:
        frames = list(movie.decode(video=0))
    assert [round(frame.time * 30) for frame in frames] == list(range(len(shown)))
    for frame, shades in zip(frames, shown, strict=True):
        assert np.abs(frame.to_ndarray(format="gray") - shades.astype(float)).mean() < 1.5


@pytest.mark.parametrize("rest", [15, 16, 17, 18, 33, 50])
def test_a_move_after_a_rest_builds_on_the_held_picture(tmp_path, rest):
    pixels = (
        np.random.default_rng(rest).integers(20, 235, (9, 16, 1), np.uint8).repeat(20, 0).repeat(20, 1).repeat(4, 2)
    )
    encoder = Encoder(tmp_path / "move.mp4", (320, 180), 30, fine_motion=False)
    for index in range(rest + 2):
        pixels[:16, :16] = 255 * (index > rest)
        encoder.write(pixels, [(0, 0, 16, 16)] * (index > rest), key=not index)
    encoder.close()
    with av.open(tmp_path / "move.mp4") as movie:
        *_, played = movie.decode(video=0)
    with av.open(tmp_path / "move.mp4") as movie:
        movie.streams.video[0].thread_count = 1
        *_, (index, skipped_to) = changing_frames((each for each in movie.demux() if each.size), (320, 180), 30)
    assert index == rest + 1 and not played.key_frame
    assert np.abs(played.to_ndarray(format="gray") - pixels[..., 0].astype(float)).mean() < 1.5
    assert np.array_equal(skipped_to.to_ndarray(), played.to_ndarray())
