import av
import numpy as np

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
