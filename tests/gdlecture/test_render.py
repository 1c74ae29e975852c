"""Real renders, decoded."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

import gdlecture as api
from gdplan.language.numerals import parsed

ROOT = Path(__file__).parents[2]


def frames(path):
    with av.open(str(path)) as movie:
        return [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]


def subtitles(folder):
    entries = [entry.split("\n") for entry in (folder / "transcript.srt").read_text("utf-8").strip().split("\n\n")]
    clocks = [
        np.reshape(re.split(" --> |:", times.replace(",", ".")), (2, 3)).astype(float) for _, times, *_ in entries
    ]
    return [(*(clock @ (3600, 60, 1)), " ".join(entry[2:])) for clock, entry in zip(clocks, entries, strict=True)]


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return api.render(out=tmp_path_factory.mktemp("lecture"), resolution="640x360", fps=2)


def test_the_video_is_tagged_h264_that_starts_at_once(lecture):
    for file in (lecture.video, lecture.folder / "clips/surface.mp4"):
        with av.open(str(file)) as movie:
            codec = movie.streams.video[0].codec_context
            assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 640, 360)
            assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
        assert file.read_bytes().index(b"moov") < file.read_bytes().index(b"mdat")


def test_the_lecture_is_its_clips_frame_for_frame_with_their_chapters(lecture):
    manifest = json.loads((lecture.folder / "manifest.json").read_bytes())
    whole, scenes = frames(lecture.video), manifest["scenes"]
    assert [scene["name"] for scene in scenes] == [
        *("title", "model", "loss-curve", "downhill", "surface", "slices", "contour"),
        *("chain-rule", "one-step", "regression", "learning-rate", "closing"),
    ]
    assert 5 * 60 <= len(whole) / 2 <= 8 * 60
    with av.open(str(lecture.video)) as movie:
        chapters = [(each["metadata"]["title"], float(each["start"] * each["time_base"])) for each in movie.chapters()]
    assert chapters == [(scene["title"], scene["start"]) for scene in scenes]
    for scene in scenes:
        clip = frames(lecture.folder / f"clips/{scene['name']}.mp4")
        # The first frame, at this rate, is where the scene before turns into this one.
        assert np.array_equal(clip[1:], whole[round(2 * scene["start"]) + 1 : round(2 * scene["end"])])
        assert min(clip[0][45:310].std(), clip[-1][45:310].std()) > 5, "a blank stage"


def test_subtitles_cover_the_beats(lecture):
    manifest = json.loads((lecture.folder / "manifest.json").read_bytes())
    beats = [(beat["start"], beat["end"], beat["text"]) for scene in manifest["scenes"] for beat in scene["beats"]]
    cues = subtitles(lecture.folder)
    for start, end, text in beats:
        within = [cue for cue in cues if start <= cue[0] < cue[1] <= end]
        assert (within[0][0], " ".join(cue[2] for cue in within)) == (start, text)
    assert (lecture.folder / "transcript.vtt").read_text("utf-8").count(" --> ") == len(cues)
    assert [file.name for file in lecture.folder.glob("lecture.*")] == ["lecture.mp4"]


def test_it_plays_inline(lecture):
    assert lecture._repr_html_().startswith("<video controls")
    assert "Converged" in repr(lecture)


@pytest.mark.parametrize("background", ["#58C4DD", "#1B2A41", "#FFFFFF", "#8B0000"])
def test_a_background_decodes_to_its_colour(tmp_path, tiny, background):
    made = api.render(out=tmp_path, scene="chain-rule:chain", background=background, **tiny)
    with av.open(str(made.video)) as movie:
        planes = [frame.to_ndarray().astype(float) for frame in movie.decode(video=0)][-1]
    y, cb, cr = (planes[3, 3] - 16) / 219, (planes[360, 3] - 128) / 224, (planes[450, 3] - 128) / 224
    by_bt709 = 255 * np.array([y + 1.5748 * cr, y - 0.1873 * cb - 0.4681 * cr, y + 1.8556 * cb])
    assert by_bt709 == pytest.approx(list(bytes.fromhex(background[1:])), abs=2)


OUTCOME_WORDS = {
    "converged": "converge[ds]|rests at the minimum|found this fit",
    "crawling": "crawl",
    "overshot": "oversho|zigzag",
    "diverged": "diverge|explode",
}


@pytest.mark.parametrize(
    ("lr", "outcome"), [(0.06, "converged"), (0.002, "crawling"), (0.24, "overshot"), (0.4, "diverged")]
)
def test_the_words_follow_the_run(tmp_path, lr, outcome):
    scenes = ["one-step", "regression", "surface", "contour", "closing"]
    api.render(out=tmp_path, lr=lr, scene=scenes, questions=False, resolution="320x240", fps=1, pace=10)
    said = " ".join(text for *_, text in subtitles(tmp_path))
    stated = {name for name, words in OUTCOME_WORDS.items() if re.search(words, said)}
    assert stated - ({"converged"} if outcome == "overshot" else set()) == {outcome}

    with (tmp_path / "trajectory.csv").open() as file:
        first, *_, last = ({name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file))
    number = r"(−?[\d,]+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
    assert {parsed(count) for count in re.findall(rf"{number} steps", said)} == {last["step"]}
    start = re.search(rf"starts here, at a loss of {number}", said)[1]
    assert parsed(start) == pytest.approx(first["loss"], abs=0.5)
    final = re.findall(rf"(?:loss of|loss has grown to|[Tt]he loss is) {number}", said.replace(start, ""))
    assert final
    assert list(map(parsed, final)) == pytest.approx([last["loss"]] * len(final), rel=1e-3)
    if outcome != "diverged":
        end = re.findall(rf"w = {number} and b = {number}", said)[-1]
        assert list(map(parsed, end)) == pytest.approx([last["w"], last["b"]], abs=0.05)


def test_one_beat_is_that_part_of_its_scene_and_pace_shortens_it(tmp_path):
    def clip(name, **settings):
        return frames(api.render(out=tmp_path / name, resolution="640x360", fps=4, **settings).video)

    whole, beat = clip("whole", scene="downhill"), clip("beat", scene="downhill:large")
    assert np.abs(beat[-1].astype(int) - whole[-1]).mean() < 1
    assert len(beat) < len(whole) / 2
    assert len(clip("fast", scene="downhill", pace=2)) == pytest.approx(len(whole) / 2, abs=3)


def test_a_dataframe_renders_and_its_resolved_lesson_gives_the_same_video(tmp_path, tiny, gdlecture):
    table = pd.DataFrame({"hours": [1, 2, 3, 5], "note": list("abcd"), "score": [2.0, 3.5, None, 7.0]})
    made = api.render(data=table, start=np.array([0, 1]), scene="regression:line", out=tmp_path / "first", **tiny)
    assert made.trajectory.objective.data.x_names == ("hours",)
    gdlecture("render", made.folder / "resolved.toml", "-o", "again", "--no-cache")
    assert np.array_equal(frames(made.video), frames(tmp_path / "again/lecture.mp4"))


def test_the_plain_manim_command_renders_a_scene(tmp_path):
    command = ["-r", "426,240", "--fps", "2", "--silent", ROOT / "scenes/surface.py", "SurfaceDescent"]
    subprocess.run([sys.executable, "-m", "manim", *command], cwd=tmp_path, check=True, capture_output=True)
    (video,) = tmp_path.glob("media/videos/surface/*/SurfaceDescent.mp4")
    pictures = frames(video)
    assert 20 <= len(pictures) / 2 <= 50
    assert pictures[-1][:, :280].mean() > 1.5 * pictures[0][:, :280].mean()  # the surface has risen
