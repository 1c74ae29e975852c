import json
import subprocess
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from gdlecture.media import animated_gif
from tests.gdlecture.synthetic import BACKGROUND, beat_colour, beat_shown, distance, production, written


def gif_of(made, folder):
    return written("gif", made, folder) / "clips/scene0.gif"


def frames_of(path):
    """Each picture with its milliseconds."""
    with Image.open(path) as gif:
        return [(np.array(each.convert("RGB")), each.info["duration"]) for each in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize("fps", [5, 25, 30, 120])
def test_beats_keep_their_lengths_at_a_rate_that_browsers_honour(tmp_path, fps):
    frames = frames_of(gif_of(production(tmp_path, beats=[3], fps=fps, seconds=2), tmp_path / "out"))
    beats = groupby(frames, key=lambda frame: beat_shown(frame[0]))
    lengths = {beat: sum(duration for _, duration in held) for beat, held in beats}
    assert lengths == pytest.approx({0: 2000, 1: 2000, 2: 2000}, abs=10)
    durations = [duration for _, duration in frames]
    assert min(durations) >= 60
    assert max(durations) > 500, "a held picture is stored once"


def test_flat_colours_stay_flat_and_the_background_is_exact(tmp_path):
    for picture, _ in frames_of(gif_of(production(tmp_path, beats=[3]), tmp_path / "out")):
        assert distance(picture[140:], BACKGROUND) == 0
        assert distance(picture[80:100, 130:190], beat_colour(beat_shown(picture))) <= 2


def test_it_loops_at_slide_size_and_says_what_it_shows(tmp_path):
    made = replace(production(tmp_path, beats=[1], size=(1440, 1080), fps=3), flags=json.dumps({"rates": [0.1] * 60}))
    with Image.open(gif_of(made, tmp_path / "out")) as gif:
        assert (gif.size, gif.info["loop"]) == ((720, 540), 0)
        mark = json.loads(gif.info["comment"])
    assert [mark[key] for key in ("scene", "size", "fps", "flags")] == [["scene0"], [1440, 1080], 3, made.flags]


def test_quality_gives_way_to_the_size_limit(tmp_path, monkeypatch):
    made = production(tmp_path, beats=[2], size=(960, 540), fps=30)
    limit = gif_of(made, tmp_path / "free").stat().st_size * 0.7
    monkeypatch.setattr(animated_gif, "MOST_BYTES", limit)
    limited = gif_of(made, tmp_path / "limited")
    assert limit / 2 < limited.stat().st_size <= limit
    assert sum(duration for _, duration in frames_of(limited)) == 2000


PEAK_MEMORY = """
import pathlib, re, sys
from tests.gdlecture.synthetic import production, written
folder = pathlib.Path(sys.argv[1])
for seconds in (2, 20):
    written("gif", production(folder, [2], (960, 540), 15, seconds), folder / str(seconds))
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_length(tmp_path):
    command = [sys.executable, "-c", PEAK_MEMORY, tmp_path]
    short, long = map(int, subprocess.check_output(command, cwd=Path(__file__).parents[2]).split())
    assert long - short < 50_000  # kB; keeping the frames would take 150 MB indexed, or 600 MB in colour
