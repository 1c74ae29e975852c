"""Nothing is lost, left running or written where it should not be."""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import pytest

QUICK = ["--scene", "title", "--resolution", "320x240", "--fps", "2"]
SLOW = ["--scene", "surface", "--scene", "contour", "--no-cache", "--fps", "60"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def plays(path):
    with av.open(str(path)) as movie:
        return sum(1 for _ in movie.decode(video=0)) == movie.streams.video[0].frames > 0


@pytest.mark.parametrize(("name", "cause"), [("transcript.srt", "was edited"), ("clips/closing.mp4", "not written by")])
def test_a_users_file_is_kept_unless_forced(gdlecture, tmp_path, name, cause):
    gdlecture("render", *QUICK, "-o", "out")
    (tmp_path / "out" / name).write_text("mine")
    before = contents(tmp_path / "out")
    refusal = gdlecture("render", *QUICK, "--scene", "closing", "-o", "out", status=2).stderr
    assert cause in refusal
    assert refusal.count("\n") == 1, "it drew before it refused"
    assert contents(tmp_path / "out") == before
    gdlecture("render", *QUICK, "--scene", "closing", "-o", "out", "--force")
    assert (tmp_path / "out" / name).read_bytes() != b"mine"


def test_inputs_are_never_overwritten(gdlecture, tmp_path):
    (tmp_path / "trajectory.csv").write_text("1,2\n2,5\n")
    assert "input" in gdlecture("render", *QUICK, "--data", "trajectory.csv", "-o", ".", "--force", status=2).stderr
    gdlecture("new", "trajectory.csv", "--data", "trajectory.csv", "--force", status=2)
    assert (tmp_path / "trajectory.csv").read_text() == "1,2\n2,5\n"


def test_a_figure_replaces_only_its_own_earlier_self(gdlecture, tmp_path):
    gdlecture("trace", "--plot", "figure.png")
    gdlecture("trace", "--plot", "figure.png", "--lr", "0.01")
    (tmp_path / "figure.png").write_text("mine")
    gdlecture("trace", "--plot", "figure.png", status=2)
    assert (tmp_path / "figure.png").read_text() == "mine"


def test_older_outputs_stay_and_are_named(gdlecture, tmp_path):
    gdlecture("render", *QUICK, "--scene", "closing")
    assert "not updated: clips/closing.mp4" in gdlecture("render", *QUICK).stdout
    assert plays(tmp_path / "out/salary/clips/closing.mp4")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "taken/out"], "Cannot write"),
        (["empty.toml"], "is empty"),
        (["broken.toml"], "straight quotes"),
        (["--lr=-1"], "greater than 0"),
        (["--steps", "2000000"], "1,000,000"),
        (["--resolution", "16000x9000"], "4320"),
        (["--function", "bowl", "--loss", "mae"], "applies to a data file"),
        (["--momentum", "0.5"], "no effect"),
        (["--no-intercept", "--hold", "w"], "no parameter to move"),
        (["--function", "9^9^9^9"], "too large"),
    ],
)
def test_refusals_are_one_line_before_any_drawing(gdlecture, tmp_path, arguments, cause):
    for name, text in {"taken": "", "empty.toml": "", "broken.toml": "title = “Week 2”"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    refusal = gdlecture("render", *arguments, status=2).stderr
    assert (cause in refusal, refusal.count("\n")) == (True, 1)
    assert not (tmp_path / "out").exists()


def drawing(tmp_path):
    """Starts a render, and returns it with its workers once they are writing video."""
    cache = tmp_path / "own-cache"
    command = [sys.executable, "-P", "-m", "gdlecture", "render", *SLOW, "--jobs", "2"]
    environment = os.environ | {"GDLECTURE_CACHE": str(cache)}
    process = subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        # Tests that run as a background job would pass on their deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(cache.glob("*/work/*/take-*/*.png")):
        assert process.poll() is None
        time.sleep(0.05)
    children = [file.read_text().split() for file in Path(f"/proc/{process.pid}/task").glob("*/children")]
    return process, [int(pid) for each in children for pid in each]


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@on_linux
@pytest.mark.parametrize("blow", ["interrupt", "kill", "worker"])
def test_a_render_that_is_cut_short_leaves_the_old_files_and_no_worker(gdlecture, tmp_path, blow):
    gdlecture("render", *QUICK)
    before = contents(tmp_path / "out")
    process, workers = drawing(tmp_path)
    assert len(workers) == 2
    os.kill(workers[0] if blow == "worker" else process.pid, signal.SIGINT if blow == "interrupt" else signal.SIGKILL)
    message = process.communicate()[1]
    assert process.returncode == (-9 if blow == "kill" else 1)
    assert "Traceback" not in message
    for _ in range(600):
        if not any(map(running, workers)):
            break
        time.sleep(0.05)
    assert not any(map(running, workers))
    assert contents(tmp_path / "out") == before
    gdlecture("render", *QUICK, "--lr", "0.01")


def test_a_full_disk_leaves_the_old_files(gdlecture, tmp_path):
    gdlecture("render", *QUICK)
    before = contents(tmp_path / "out")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    failure = gdlecture("render", "--scene", "closing", "--quality", "draft", status=1, preexec_fn=small_disk).stderr
    assert "too large" in failure
    assert contents(tmp_path / "out") == before
    gdlecture("render", *QUICK, "--lr", "0.01")


def test_two_renders_at_once_leave_one_whole_result(tmp_path):
    command = [
        sys.executable,
        "-P",
        "-m",
        "gdlecture",
        "render",
        *QUICK,
        "--scene",
        "closing",
        "--title",
        "Twice",
        "--lr",
    ]
    processes = [subprocess.Popen([*command, lr], cwd=tmp_path) for lr in ("0.4", "0.03")]
    assert [process.wait() for process in processes] == [0, 0]
    out = tmp_path / "out/salary"
    assert plays(out / "lecture.mp4")
    assert ("diverged" in (out / "transcript.srt").read_text("utf-8")) == (
        "lr = 0.4" in (out / "resolved.toml").read_text("utf-8")
    )


def test_it_reads_nothing_from_the_working_folder_and_writes_only_its_output(gdlecture, tmp_path, cache_folder):
    work, home = tmp_path / "work", tmp_path / "home"
    for folder in (work, home):
        folder.mkdir()
    gdlecture("render", *QUICK, "--no-cache", "-o", "clean")
    for name in ("scenes.py", "numpy.py", "gdplan.py"):
        (work / name).write_text("raise SystemExit('imported')")
    (work / "manim.cfg").write_text("[CLI]\nframe_rate = 1\nframe_width = 3\n")
    (home / ".config/manim").mkdir(parents=True)
    (home / ".config/manim/manim.cfg").write_text("[CLI]\nlog_to_file = True\nrenderer = opengl\n")
    before = contents(tmp_path)
    elsewhere = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    environment = elsewhere | {"HOME": str(home), "TMPDIR": str(home)}
    gdlecture("render", *QUICK, "--no-cache", cwd=work, env=environment)
    gdlecture("trace", "--plot", "out/figure.png", cwd=work, env=environment)
    assert not [name for name in contents(tmp_path).keys() - before.keys() if not name.startswith("work/out/")]
    video = (work / "out/salary/lecture.mp4").read_bytes()
    assert video == (tmp_path / "clean/lecture.mp4").read_bytes()
    assert not any(os.fsencode(path) in video for path in (tmp_path, cache_folder))


def test_markup_in_names_stays_text_in_the_subtitles(gdlecture, tmp_path):
    name = "$ per m² <b> #1 @home *_x_* --> {w}"
    gdlecture("render", *QUICK[2:], "--scene", "model:data", "--x-label", name)
    out = tmp_path / "out/salary"
    srt, vtt = (
        re.sub(r"\n(\n\d*\n?.* --> .*\n)?", " ", (out / f"transcript.{kind}").read_text("utf-8"))
        for kind in ("srt", "vtt")
    )
    assert name in srt.replace("\u2060", "")
    assert "$ per m² &lt;b&gt; #1 @home *_x_* --&gt; {w}" in vtt
    assert name in json.loads((out / "manifest.json").read_bytes())["scenes"][0]["beats"][0]["text"]
