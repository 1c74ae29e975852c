"""The storyboard's frames, draft clips and whole renders."""

import io
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import av
import httpx
import numpy as np
import pytest
from PIL import Image

BOWL = {"function": "x^2 + 3*y^2", "scene": ["closing"]}


def finished(studio):
    while (status := studio.ask("status"))["state"] == "running":
        time.sleep(0.1)
    return status


def test_a_sentence_is_reworded_by_the_id_that_the_story_gives_and_its_frame_follows(studio):
    def still(settings):
        take = studio.ask("frames", settings=settings, choice=f"closing:{beat['name']}")["take"]
        return np.asarray(Image.open(io.BytesIO(studio.http.get(f"takes/{take}/{beat['name']}.png").content)))

    beat = studio.ask("story", settings=BOWL)["scenes"][0]["beats"][0]
    reworded = BOWL | {"lr": 0.125, "text": {beat["id"]: "<b>#At</b> {lr}"}}
    said = studio.ask("story", settings=reworded)["scenes"][0]["beats"][0]
    assert ("".join(text for text, _ in said["phrase"]), said["values"]) == ("<b>#At</b> 0.125", {"lr": "0.125"})
    changed = (still(BOWL | {"lr": 0.125}) != still(reworded)).any(axis=(1, 2))
    assert len(changed) == 720
    assert changed[620:].any()
    assert not changed[:620].any()


def test_a_draft_clip_has_the_lessons_shape_and_says_when_each_beat_begins(studio):
    take = studio.ask("frames", settings=BOWL | {"resolution": [1440, 1080], "pace": 4}, choice="closing", motion=True)
    with av.open(io.BytesIO(studio.http.get(f"takes/{take['take']}/video.mp4").content)) as clip:
        frames = list(clip.decode(video=0))
    assert (frames[0].width, frames[0].height) == (640, 480)
    assert set(np.round(list(take["beats"].values()), 3)) <= {round(each.time, 3) for each in frames if each.key_frame}


def test_two_pages_each_get_their_frames_and_one_that_hangs_up_holds_up_nobody(studio, cache_folder):
    def beats(rate):
        return studio.ask("frames", settings=BOWL | {"lr": rate}, choice="closing")["beats"]

    before = set(cache_folder.glob("*/kept/*"))
    endless = BOWL | {"lr": 1e-9, "steps": 1_000_000, "pace": 0.25}
    with pytest.raises(httpx.ReadTimeout):
        studio.http.post("api/frames", json={"settings": endless, "choice": "surface", "motion": True}, timeout=1)
    with ThreadPoolExecutor() as pages:
        assert all(pages.map(beats, (0.11, 0.12)))
    assert len(set(cache_folder.glob("*/kept/*")) - before) == 2


def test_a_process_reads_its_orders_from_elsewhere_than_its_standard_input():
    code = "from gdlecture.studio.orders import *; orders = own_orders(); print(repr(sys.stdin.read()), orders.read())"
    assert subprocess.check_output([sys.executable, "-c", code], input="draw", text=True) == "'' draw\n"


def test_a_scene_that_cannot_apply_leaves_the_others_to_choose_from(studio):
    story = studio.ask("story", settings=BOWL | {"scene": ["chain-rule"]})
    assert "has a function" in story["problem"]
    assert "surface" in story["offered"]
    assert "chain-rule" not in story["offered"]


def test_the_render_the_saved_lesson_and_the_command_give_one_video(studio, tiny, gdlecture):
    settings = BOWL | tiny | {"start": [-2, 1]}
    studio.ask("start", settings=settings, name="bowl")
    assert finished(studio)["progress"] == {"closing": 1}
    video = studio.http.get("results/lecture.mp4").content
    command = shlex.split(studio.ask("command", settings=settings)["command"])
    subprocess.run([*command, "-o", "commanded"], cwd=studio.folder, check=True, capture_output=True)
    gdlecture("render", studio.ask("save", settings=settings, name="saved")["file"], cwd=studio.folder)

    def packets(source):
        with av.open(source) as file:
            return [bytes(packet) for packet in file.demux(video=0)]

    others = (packets(str(studio.folder / place / "lecture.mp4")) for place in ("commanded", "out/saved"))
    assert all(each == packets(io.BytesIO(video)) for each in others)

    (edited := studio.folder / "out" / "bowl" / "trajectory.csv").write_text("mine")
    studio.ask("start", 409, settings=settings, name="bowl")
    studio.ask("start", settings=settings, name="bowl", if_taken="replace")
    assert finished(studio)["edited"]
    assert edited.read_text() == "mine"


def test_a_cancelled_render_leaves_no_file_and_no_work(studio, cache_folder):
    before = set(cache_folder.glob("*/work/*"))
    studio.ask("start", settings=BOWL | {"quality": "4k", "scene": ["surface"]}, name="long")
    assert "already running" in studio.ask("start", 400, settings=BOWL, name="other")["error"]
    while not studio.ask("status")["progress"]:
        time.sleep(0.05)
    assert studio.ask("cancel")["state"] == "cancelled"
    assert not list(studio.folder.glob("out/**/[!.]*.*"))
    assert set(cache_folder.glob("*/work/*")) == before
