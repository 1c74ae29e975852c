import json
import re
import subprocess
import sys
import tomllib
import zipfile

import imageio.v3 as imageio
import pptx
import pytest


def test_trace_json(gdlecture):
    done = gdlecture("trace", "penguins", "--json")
    trace = json.loads(done.stdout)
    assert (trace["rows"], trace["scale"], trace["stop"]) == (342, "min-max", "converged")
    assert [*trace["best_fit"]["weights"], trace["best_fit"]["intercept"]] == pytest.approx([49.68556641, -5780.831358])
    assert trace["fit"]["weights"] == pytest.approx([49.6856], rel=0.01)
    assert list(trace["steps"][0]) == ["step", "params", "loss", "gradient", "lr", "epoch", "validation_loss"]
    assert "Left out rows 5, 273," in done.stderr
    assert "--scale none" in done.stderr


def test_a_formula_has_no_epochs(gdlecture):
    trace = json.loads(gdlecture("trace", "--function", "bowl", "--steps", "2", "--json").stdout)
    assert [step["epoch"] for step in trace["steps"]] == [None] * 3


def test_trace_csv(gdlecture):
    header, first, *rest = gdlecture("trace", "four-points", "--csv").stdout.splitlines()
    assert header == "step,w,b,loss,gradient_w,gradient_b"
    assert list(map(float, first.split(","))) == pytest.approx([0, 1, 1, 6.75, 26.5, 7])
    assert len(rest) == 30


def test_a_diverging_run_is_announced_with_a_rate_that_works(gdlecture):
    done = gdlecture("trace", "--lr", "1e200", "--json")
    assert json.loads(done.stdout, parse_constant=pytest.fail)["stop"] == "diverged"
    working = done.stderr.partition("--lr ")[2].split()[0]
    assert "Converged" in gdlecture("trace", "--lr", working).stdout


def test_the_parent_process_never_imports_manim(tmp_path):
    program = (
        "import sys, gdlecture; gdlecture.render(scene='title', resolution='320x240', fps=1);"
        "sys.exit('manim' in sys.modules or 'scenes' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", program], cwd=tmp_path, check=False).returncode == 0


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_trace_plot(gdlecture, tmp_path, suffix, start):
    gdlecture("trace", "--plot", f"figure.{suffix}")
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)
    if suffix == "svg":
        assert all(name in (tmp_path / "figure.svg").read_text() for name in ("slope w", "minimum", "loss L"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["--function", "(w-3)^2"], ["start", "minimum", "loss f"]), (["multiple"], ["a slice", "2 of 7 parameters"])],
)
def test_trace_plots_one_parameter_and_many(gdlecture, tmp_path, arguments, words):
    gdlecture("trace", *arguments, "--plot", "figure.svg")
    assert all(word in (tmp_path / "figure.svg").read_text("utf-8") for word in words)


def test_trace_json_of_classes_with_a_column_of_words(gdlecture, tmp_path):
    rows = ["clay,1", *["clay,0"] * 3, *["loam,1"] * 3, "loam,0"]
    (tmp_path / "soil.csv").write_text("\n".join(["soil,sprouted", *rows]))
    flags = "--data soil.csv --x soil --y sprouted --loss logistic --batch-size 3 --steps 6 --json"
    trace = json.loads(gdlecture("trace", *flags.split()).stdout)
    assert [*trace["best_fit"]["weights"], trace["best_fit"]["intercept"]] == pytest.approx([2.1972246, -1.0986123])
    assert (trace["names"], [step["epoch"] for step in trace["steps"]]) == (["w", "b"], [0, 0, 0, 1, 1, 1, 2])
    told = [trace["fit"]["weights"][0] * loam + trace["fit"]["intercept"] >= 0 for loam in (0, 1)]
    assert trace["accuracy"] == ((1 if told[0] else 3) + (3 if told[1] else 1)) / 8


@pytest.mark.parametrize(
    "arguments",
    [
        "penguins --scale none --lr 0.01 --start 1,1",
        "four-points --lr 5",
        "sunshine --lr 9 --tolerance 1",
        "--lr 9 --epochs 5",
    ],
)
def test_advice_works_when_it_is_added_to_the_command(gdlecture, arguments):
    flags, steps = re.search(
        r"(--\w+ \S+(?: --\S+(?: [\d.e-]+)?)*) converges in (\S+)", gdlecture("trace", *arguments.split()).stderr
    ).groups()
    assert f"onverged after {steps} steps" in gdlecture("trace", *arguments.split(), *flags.split()).stdout


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["render", "--stpes", "3"], "'--steps'"),
        (["render", "--scene", "surfce"], "'surface'"),
        (["render", "--scene", "surface:decent"], "'descent'"),
        (["render", "salry"], "'salary'"),
        (["render", "advertising"], "--data"),
        (["render", "--data", "nothing.csv"], "nothing.csv"),
        (["trace", "--plot", "figure.bmp"], ".pdf"),
        (["text", "--lr", "1e308"], "smaller rate"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(gdlecture, tmp_path, arguments, hint):
    done = gdlecture(*arguments, status=2)
    assert (done.stdout, done.stderr.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])
    assert hint in done.stderr


def test_new_writes_a_lesson_that_runs_and_is_not_replaced(gdlecture, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\n1,2\n2,4\n3,7\n")
    gdlecture("new", "week/2.toml", "--data", "rows.csv", "--steps", 4)
    assert tomllib.loads((tmp_path / "week/2.toml").read_text("utf-8")) == {"data": "../rows.csv", "steps": 4}
    assert len(json.loads(gdlecture("trace", "week/2.toml", "--json").stdout)["steps"]) == 5
    assert "--force" in gdlecture("new", "week/2.toml", status=2).stderr


def test_the_printed_texts_can_be_pasted_into_a_lesson(gdlecture, tmp_path):
    table = gdlecture("text", "--all").stdout.replace("Down the loss surface", "Bergab")
    (tmp_path / "german.toml").write_text(table, "utf-8")
    used = tomllib.loads(gdlecture("text", "german.toml").stdout)["text"]
    assert used["surface.title"] == "Bergab"
    assert "surface.result_converged" in used
    assert "surface.result_diverged" not in used


def test_list_names_what_can_be_asked_for(gdlecture):
    listed = gdlecture("list").stdout
    assert all(name in listed for name in ("chain-rule", "four-points", "flipper_length_mm", "huber"))


def test_preview_draws_a_storyboard_and_reports_problems(gdlecture, tmp_path):
    assert "No layout problems" in gdlecture("preview", "--scene", "downhill").stdout
    assert imageio.imread(tmp_path / "out/salary/storyboard.png").shape[:2] == (814, 2630)
    (tmp_path / "wordy.toml").write_text(f'[text]\ndownhill.hold = "{"many words " * 60}"')
    assert "downhill:hold" in gdlecture("preview", "wordy.toml", "--scene", "downhill").stdout


def test_a_race_reports_its_own_runners(gdlecture, tmp_path, tiny_flags):
    done = gdlecture(
        "render",
        "--function",
        "bowl",
        "--scene",
        "race",
        "--contender",
        "adam:lr=0.3",
        "--contender",
        "gd",
        *tiny_flags,
    )
    assert done.stdout.startswith("Adam: ")
    rows = [line.split(",") for line in (tmp_path / "out/bowl/race.csv").read_text().splitlines()]
    assert (rows[1][:6], rows[-1][1]) == (["1", "adam", "0.3", "0", "-2.3", "1.5"], "gd")


def test_refresh_keeps_each_clips_own_rate(gdlecture, tmp_path, tiny_flags):
    deck = pptx.Presentation()
    for lr in ("0.005", "0.4"):
        gdlecture("render", "--scene", "contour:result", "--lr", lr, "-o", lr, *tiny_flags)
        gdlecture(
            "render", "--scene", "contour:result", "--lr", lr, "--theme", "light", "-o", f"light{lr}", *tiny_flags
        )
        clip = str(tmp_path / lr / "clips/contour-result.mp4")
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_movie(clip, 0, 0, 999, 999, mime_type="video/mp4")
    deck.save(tmp_path / "talk.pptx")
    assert "keeping its --lr 0.4" in gdlecture("refresh", "talk.pptx", "--theme", "light", "-o", "copy.pptx").stdout
    with zipfile.ZipFile(tmp_path / "copy.pptx") as copy:
        videos = {copy.read(name) for name in copy.namelist() if name.endswith(".mp4")}
    assert videos == {file.read_bytes() for file in tmp_path.glob("light*/clips/*.mp4")}


def test_the_help_of_render_names_every_other_command(gdlecture):
    listed = re.findall(r"^  (\w+)  ", gdlecture("--help").stdout.partition("Commands:")[2], re.MULTILINE)
    named = re.findall(r"\w+", gdlecture("render", "--help").stdout.rpartition("--help:")[2])
    assert sorted([*named, "render"]) == listed


def test_a_deck_in_the_place_of_the_lesson_is_called_a_deck(gdlecture, tmp_path):
    pptx.Presentation().save(tmp_path / "talk.pptx")
    assert "refresh DECK LESSON" in gdlecture("refresh", "week2.toml", "talk.pptx", status=2).stderr
