import av
import numpy as np
import pytest

from gdcore.errors import InputError
from gdlecture import render
from gdlecture.media.encoder import Encoder
from gdplan.lesson.reading import open_lesson
from gdplan.lesson.video_limits import check_h264, check_playable


def level_written(path, size, fps):
    encoder = Encoder(path, size, fps, fine_motion=False)
    encoder.write(np.zeros((size[1], size[0], 4), np.uint8), [], key=True)
    encoder.close()
    with av.open(path) as movie:
        return movie.streams.video[0].codec_context.extradata[3]


@pytest.mark.parametrize(
    ("size", "most"), [((3840, 2160), 30), ((4096, 2304), 26), ((2560, 1440), 68), ((1920, 1080), 120)]
)
def test_the_limit_is_where_the_stream_leaves_level_5_1(tmp_path, size, most):
    check_h264(size, most)
    with pytest.raises(InputError, match=f"--fps {most} or less"):
        check_h264(size, most + 1)
    assert [level_written(tmp_path / f"{fps}.mp4", size, fps) for fps in (most, most + 1)] == [51, 52]


@pytest.mark.parametrize("settings", [{"quality": "4k", "fps": 60}, {"resolution": "5120x2160", "fps": 1}])
@pytest.mark.parametrize("name", ["mp4", "pptx", "html"])
def test_only_h264_is_refused_and_before_anything_is_written(tmp_path, settings, name):
    with pytest.raises(InputError, match=r"Windows cannot play.*level 5\.1"):
        render(out=tmp_path / "out", format=["png", name], **settings)
    assert not (tmp_path / "out").exists()
    check_playable(open_lesson(None, settings | {"format": ["webm", "gif", "png"]}).lesson)
