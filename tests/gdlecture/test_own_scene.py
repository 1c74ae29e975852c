"""A lecturer's own Manim scenes in the lecture."""

import json
import os
import subprocess
import sys

import av
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from gdplan.assets import ASSETS

SMALL = ["--resolution=640x360", "--fps=4"]
ORDINARY = """
from manim import *
from helper import TINT

config.background_color = "#204060"

class Flat(MovingCameraScene):
    def construct(self):
        picture = ImageMobject("pictures/logo").set(height=2).shift(3 * LEFT)
        top, under = Square(fill_color=TINT, fill_opacity=1, z_index=2), Circle(1.3, fill_opacity=1)
        self.add(picture, top, under, Text("Hello").to_edge(UP))
        top.add_updater(lambda square, dt: square.rotate(dt))
        self.wait(1)
        self.next_section("closer")
        self.play(self.camera.frame.animate.scale(0.6))
        top.clear_updaters()
        self.wait(0.5)

class Deep(ThreeDScene):
    def construct(self):
        self.add(Cube())
        self.move_camera(phi=1, theta=0.5)
        self.wait(0.5)
"""


def frames_of(*videos):
    return np.array([each.to_ndarray(format="rgb24") for path in videos for each in av.open(path).decode(video=0)], int)


def beats_of(out):
    (scene,) = json.loads((out / "manifest.json").read_bytes())["scenes"]
    return scene["title"], {beat["name"]: beat["end"] - beat["start"] for beat in scene["beats"]}


def own(gdlecture, file, *more, **options):
    return gdlecture("render", *more, "--own-scene", file, "--scene", file.stem, "--out=out", *SMALL, **options)


def test_ordinary_scenes_look_as_they_do_under_manim(gdlecture, tmp_path):
    folder = tmp_path / "elsewhere"
    (folder / "pictures").mkdir(parents=True)
    Image.new("RGB", (8, 8), "lime").save(folder / "pictures/logo.png")
    (folder / "helper.py").write_text("TINT = '#FFFF00'")
    (folder / "scenes.py").write_text(ORDINARY)
    own(gdlecture, folder / "scenes.py", "--format=mp4,png,pptx,html")
    assert {file.name for file in folder.iterdir()} == {"pictures", "helper.py", "scenes.py"}
    assert beats_of(tmp_path / "out") == ("Scenes", {"scene": 4})
    assert Image.open(tmp_path / "out/stills/scenes/scene.png").getpixel((2, 2)) == (0x20, 0x40, 0x60)

    command = [sys.executable, "-m", "manim", "--silent", "-a", "-r", "640,360", "--fps", "4", "scenes.py"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    stock = frames_of(*(next(folder.glob(f"media/videos/*/*/{name}.mp4")) for name in ("Flat", "Deep")))
    ours = frames_of(tmp_path / "out/clips/scenes.mp4")
    assert ours.shape == stock.shape
    assert np.abs(ours - stock).mean(axis=(1, 2, 3)).max() < 4
    assert ours[0, 180, [185, 320]].ravel() == pytest.approx([0, 255, 0, 255, 255, 0], abs=12)

    Image.new("RGB", (9, 9), "red").save(folder / "pictures/logo.png")
    own(gdlecture, folder / "scenes.py")
    assert frames_of(tmp_path / "out/clips/scenes.mp4")[0, 180, 185] == pytest.approx([255, 0, 0], abs=12)


def test_sections_begin_sentences_and_sound_is_reported(gdlecture, tmp_path):
    (tmp_path / "talk.py").write_text(
        "from manim import *\n"
        "class Talk(Scene):\n"
        "    def construct(self):\n"
        "        self.add_sound('ping.wav'); self.wait(0.5); self.next_section('two'); self.wait(9)\n"
        "        self.add(Square(fill_opacity=1))\n"
    )
    (tmp_path / "talk.toml").write_text(f'[text]\ntalk.title = "Ours"\ntalk.one = "{"x" * 59}"\ntalk.two = "Short."')
    assert "ping.wav is left out" in own(gdlecture, tmp_path / "talk.py", "talk.toml").stderr
    title, beats = beats_of(tmp_path / "out")
    assert (title, beats) == ("Ours", {"one": pytest.approx(4, abs=0.3), "two": 9.25})
    assert frames_of(tmp_path / "out/clips/talk.mp4")[-2:, 180, 320, 0] == pytest.approx([0, 255], abs=8)


def test_plays_belong_to_the_beat_before_them(gdlecture, tmp_path):
    (tmp_path / "talk.py").write_text(
        "from manim import *\n"
        "from gdmanim import LectureScene\n"
        "class Talk(LectureScene):\n"
        "    def construct(self):\n"
        "        self.beat('one'); self.play(FadeIn(Square(fill_opacity=1)))\n"
        "        self.clear(); self.beat('two'); self.wait(30)\n"
    )
    (tmp_path / "talk.toml").write_text(f'[text]\ntalk.one = "{"x" * 59}"\ntalk.two = "Short."')
    own(gdlecture, tmp_path / "talk.py", "talk.toml", "--format=png")
    assert beats_of(tmp_path / "out")[1] == pytest.approx({"one": 4, "two": 30.5}, abs=0.3)
    assert Image.open(tmp_path / "out/stills/talk/one.png").getpixel((320, 180)) == (255, 255, 255)


def test_a_subclass_gets_our_plan_and_its_own_words(gdlecture, tmp_path):
    (tmp_path / "scenes.py").write_text(
        "from scenes.closing import ClosingCard as Card\n"
        "class Mine(Card):\n"
        "    def construct(self):\n"
        "        super().construct(); self.beat('thanks')\n"
    )
    (tmp_path / "mine.toml").write_text('[text]\nscenes.loop = ""\nscenes.thanks = "Thank you."')
    own(gdlecture, tmp_path / "scenes.py", "mine.toml", "--pace=10")
    assert list(beats_of(tmp_path / "out")[1]) == ["result", "networks", "backpropagation", "thanks"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (
            "from manim import *\nclass A(Scene):\n    def construct(self):\n        open('absent.txt')",
            'bad.py", line 4',
        ),
        ("x = 1\nclass A(:", 'bad.py", line 2'),
        ("x = 1", "defines no Scene"),
    ],
)
def test_an_error_shows_the_lecturers_own_line(tmp_path, source, shown):
    (tmp_path / "bad.py").write_text(source)
    command = [sys.executable, "-m", "gdlecture", "preview", "--own-scene=bad.py", "--scene=bad"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert shown in done.stderr
    assert "rendering/" not in done.stderr


def test_the_users_global_manim_settings_and_fonts_have_no_effect(gdlecture, tmp_path):
    home = tmp_path / "home"
    for folder in (".config/manim", ".fonts"):
        (home / folder).mkdir(parents=True)
    (home / ".config/manim/manim.cfg").write_text("[CLI]\nplugins = absent\nframe_height = 3\n")
    for file in (ASSETS / "fonts").glob("*.otf"):
        impostor = TTFont(file)
        letter = impostor.getBestCmap()[ord("X")]
        for table in impostor["cmap"].tables:
            table.cmap = dict.fromkeys(table.cmap, letter)
        impostor.save(home / ".fonts" / file.name)
    (tmp_path / "lesson.toml").write_text('scene = ["title"]\ntitle = "Descent ירידה"', "utf-8")
    pictures = []
    for out, env in (("clean", os.environ), ("other", os.environ | {"HOME": str(home), "USERPROFILE": str(home)})):
        gdlecture("preview", "lesson.toml", "--no-cache", "--out", out, *SMALL, env=env)
        pictures.append(np.asarray(Image.open(tmp_path / out / "storyboard.png")))
    assert np.array_equal(*pictures)
