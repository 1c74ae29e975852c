"""The joined lecture is one shot, and each clip stands alone."""

import json

import av
import numpy as np
import pytest

import gdlecture as api

SCENES = ["model:better", "loss-curve:point", "contour:map", "one-step:table"]


def frames(path):
    with av.open(str(path)) as movie:
        return np.array([frame.to_ndarray(format="gray") for frame in movie.decode(video=0)], dtype=float)


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    folder = api.render(scene=SCENES, resolution="426x240", fps=20, out=tmp_path_factory.mktemp("joined")).folder
    return folder, json.loads((folder / "manifest.json").read_bytes())["scenes"], frames(folder / "lecture.mp4")


def test_no_frame_at_a_join_changes_as_much_as_a_cut_would(lecture):
    folder, scenes, joined = lecture
    for scene in scenes[1:]:
        first, clip = round(scene["start"] * 20), frames(folder / "clips" / f"{scene['name']}.mp4")
        cut = np.abs(clip[0] - joined[first - 1]).mean()
        *changes, own_motion = np.abs(np.diff(joined[first - 1 : first + 20], axis=0)).mean(axis=(1, 2))
        assert changes[0] < 0.25 * cut
        assert changes[-1] < max(0.25 * cut, own_motion)
        assert max(changes) < 0.8 * cut


def test_a_clip_is_as_long_as_its_chapter_and_neither_of_its_ends_is_blank(lecture):
    folder, scenes, joined = lecture
    for scene in scenes:
        clip = frames(folder / "clips" / f"{scene['name']}.mp4")
        assert len(clip) == round((scene["end"] - scene["start"]) * 20)
        assert np.array_equal(clip[-1], joined[round(scene["end"] * 20) - 1])
        assert all((picture[40:200] > 90).mean() > 0.002 for picture in clip[[0, -1]])
