"""The docs' commands and examples run, and the generated pages are current."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import copytree, ignore_patterns

import av
import pytest

from gdplan.catalogue import SCENES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKS = "name,hours,score\nAda,1,52\nBo,2.5,61\nCy,4,80\nDee,3,66\n"
SMALLEST = ["--resolution=320x240", "--fps=1", "--pace=10"]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem not in ("slides", "narration", "speed")], ids=lambda page: page.stem
)
def test_commands_and_examples(page, gdlecture, tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS)
    for language, code in blocks(page):
        if saved := re.match(r"# (\S+\.(?:toml|py))\n", code):
            (tmp_path / saved[1]).write_text(code, "utf-8")
        elif language == "python":
            subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)
        for line in code.splitlines() if language == "sh" else ():
            if line.startswith(".venv/bin/manim") and page.stem == "own-scene":
                command = [sys.executable, "-m", "manim", "--silent", "--fps=1", *shlex.split(line)[1:]]
                subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
            elif line.startswith("./render.sh"):
                arguments = shlex.split(line, comments=True)[1:]
                if arguments[:1] not in (["trace"], ["new"], ["list"], ["text"]):
                    arguments = ["render"] * (arguments[:1] != ["preview"]) + arguments + SMALLEST
                gdlecture(*(each for each in arguments if each != "--narrate"))  # the voice has its own tests


def test_an_own_scene_joins_the_lecture_and_a_lesson_file_cannot_name_one(gdlecture, tmp_path):
    for code in (code for _, code in blocks(ROOT / "docs/own-scene.md") if code.startswith("# steepness.")):
        (tmp_path / code.split()[1]).write_text(code, "utf-8")
    command = ("render", "steepness.toml", "--own-scene", "steepness.py", *SMALLEST)
    assert "Layout problem" not in gdlecture(*command).stderr
    out = tmp_path / "out/steepness"
    assert [scene["title"] for scene in json.loads((out / "manifest.json").read_bytes())["scenes"]][
        1
    ] == "How steep is it?"
    assert "After 40 steps, little is left." in (out / "transcript.srt").read_text("utf-8")

    before, file = (out / "clips/steepness.mp4").read_bytes(), tmp_path / "steepness.py"
    file.write_text(file.read_text().replace("Role.INK, 5", "Role.LOSS, 30"))
    gdlecture(*command)
    assert (out / "clips/steepness.mp4").read_bytes() != before
    (tmp_path / "sent.toml").write_text('own_scene = "steepness.py"')
    assert "runs code" in gdlecture("render", "sent.toml", status=2).stderr


def test_the_generated_pages_are_current():
    generator = runpy.run_path(ROOT / "scripts/make_docs.py")
    assert (ROOT / "docs/settings.md").read_text("utf-8") == generator["settings_page"]()
    assert re.findall("^## `(.+)`", (ROOT / "docs/gallery.md").read_text("utf-8"), re.MULTILINE) == list(SCENES)


def test_links_lead_somewhere_and_the_pictures_stay_small():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert sum(file.stat().st_size for file in (ROOT / "docs/pictures").iterdir()) < 10e6


def test_the_wheel_holds_every_module_and_asset_and_serves_a_users_scenes_py(tmp_path):
    source = copytree(
        ROOT, tmp_path / "source", ignore=ignore_patterns(".*", "out", "build", "*.egg-info", "__pycache__")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source],
        check=True,
        capture_output=True,
    )
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    for folder in ("gdcore", "gdplan", "gdmanim", "scenes", "gdlecture", "assets"):
        files = (file.relative_to(source).as_posix() for file in (source / folder).rglob("*") if file.is_file())
        assert {re.sub("^assets", "gdlecture_assets", name) for name in files} <= packed

    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    (tmp_path / "marks.csv").write_text(MARKS)
    check = f"\nimport gdmanim\nassert gdmanim.__file__.startswith({str(tmp_path)!r})\n"
    (tmp_path / "scenes.py").write_text(blocks(ROOT / "docs/own-scene.md")[0][1] + check, "utf-8")
    command = [sys.executable, "-m", "manim", "--silent", "-ql", "--fps=1", "scenes.py", "Mine"]
    paths = os.pathsep.join(filter(None, [str(tmp_path / "installed"), os.environ.get("PYTHONPATH")]))
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, env=os.environ | {"PYTHONPATH": paths})
    with av.open(next(tmp_path.glob("media/videos/scenes/*/Mine.mp4"))) as video:
        first, second, *_, last = (frame.to_ndarray(format="gray").astype(int) for frame in video.decode(video=0))
    for half in (slice(0, 380), slice(400, 720)):  # the map, and the surface
        assert first[:, half].max() < 20 < 200 < second[:, half].max()
        assert (abs(last - second)[:, half] > 60).sum() > 20
