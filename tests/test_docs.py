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

from gdlecture.cli.commands import commands
from gdplan.catalogue import SCENES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKS = "name,hours,score,passed\nAda,1,52,no\nBo,2.5,61,no\nCy,4,80,yes\nDee,3,66,yes\n"
SMALLEST = ["--resolution=320x240", "--fps=1", "--pace=10"]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def examples(page):
    """In order: a file to save, a program to run, or a command."""
    for language, code in blocks(page):
        if saved := re.match(r"# (\S+\.(?:toml|py))\n", code):
            yield "file", (saved[1], code)
        elif language == "python":
            yield "program", code
        for line in code.splitlines() if language == "sh" else ():
            if line.startswith(("./render.sh", ".venv/bin/manim")):
                yield "command", shlex.split(line, comments=True)


def playable(video):
    with av.open(str(video)) as movie:
        return any(frame.to_ndarray(format="gray").std() > 3 for frame in movie.decode(video=0))


@pytest.mark.parametrize(
    "name", ["README", "data", "gallery", "gdcore", "lessons", "own-scene", "classes", "optimisers", "networks"]
)
def test_each_example_runs_and_makes_what_it_says(name, gdlecture, tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS)
    (page,) = (page for page in PAGES if page.stem == name)
    assert list(examples(page))
    for kind, example in examples(page):
        if kind == "file":
            (tmp_path / example[0]).write_text(example[1], "utf-8")
        elif kind == "program":
            done = subprocess.run(
                [sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True, check=False
            )
            assert done.returncode == 0, done.stderr
            assert bool(done.stdout) == ("print(" in example)
        elif example[0].endswith("manim"):
            command = [sys.executable, "-m", "manim", "--silent", "--fps=1", *example[1:]]
            subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
            assert playable(next(tmp_path.glob(f"media/videos/*/*/{example[-1]}.mp4")))
        elif example[1:2] in (["trace"], ["new"], ["list"], ["text"]):
            assert gdlecture(*example[1:]).stdout.strip()
        else:
            arguments = [each for each in example[1:] if each != "--narrate"]  # the voice has its own tests
            done = gdlecture(*([] if arguments[:1] == ["preview"] else ["render"]), *arguments, *SMALLEST)
            written = [tmp_path / line for line in done.stdout.splitlines() if line.startswith("out/")]
            assert written, example
            assert all(file.stat().st_size for file in written)
            assert all(playable(file) for file in written if file.name == "lecture.mp4")


def test_every_flag_that_the_docs_name_exists():
    known = {
        flag
        for each in commands.commands.values()
        for option in each.params
        for flag in (*option.opts, *option.secondary_opts)
    }
    others = {"--help", "--silent", "--html", "--python", "--reinstall"}  # the others are Manim's, Marp's and uv's
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", page.read_text("utf-8"))) <= known | others, page.name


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
    gdlecture(*command, "--degree", "2", "--scene", "steepness", "-o", "many")
    gdlecture(*command, "--no-intercept", "--scene", "steepness", "-o", "one")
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
