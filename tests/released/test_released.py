"""Files that the first release wrote open whole."""

import json
import tomllib
from pathlib import Path

import av
import pytest
from pptx import Presentation

import gdlecture as api
from gdlecture.decks.refresh import refresh_deck
from gdlecture.rendering.pipeline import Options
from gdlecture.report import notices
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from tests.gdlecture.synthetic import video_of

FILES = Path(__file__).parent / "files"
ANSWERS = json.loads((FILES / "answers.json").read_bytes())
LESSONS = sorted(file.name for file in FILES.glob("*.toml"))


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_traces_to_the_same_numbers(gdlecture, name):
    held = ["--hold", "b"] if name == "two-x.toml" else []  # its intercept is otherwise learned
    traced, answer = json.loads(gdlecture("trace", FILES / name, *held, "--json").stdout), ANSWERS[name]
    last = traced["steps"][-1]
    assert (last["step"], last["params"]) == (answer["steps"], pytest.approx(answer["params"]))
    assert (traced["best_fit"] is None) == (answer["best_fit"] is None)
    for key, value in (answer["best_fit"] or {}).items():
        assert traced["best_fit"][key] == pytest.approx(value)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_renders_every_scene_that_it_names(tmp_path, name):
    made = api.render(FILES / name, out=tmp_path, resolution="320x240", fps=1, pace=10)
    scenes = json.loads((tmp_path / "manifest.json").read_bytes())["scenes"]
    if named := tomllib.loads((FILES / name).read_text("utf-8")).get("scene"):
        assert [scene["name"] for scene in scenes] == [choice.replace(":", "-") for choice in named]
    with av.open(made.video) as movie:
        assert sum(1 for _ in movie.decode(video=0)) == scenes[-1]["end"] > 0


def test_every_text_id_and_value_is_still_accepted(tmp_path):
    lesson = tmp_path / "all.toml"
    lesson.write_text((FILES / "texts.txt").read_text("utf-8").replace("The path on the map", "Der Weg"), "utf-8")
    clips = plan_clips(Run.of(open_lesson(lesson).lesson))
    assert "Der Weg" in [plain(clip.plan.frame.title) for clip in clips]


def test_a_beat_that_a_run_lacks_gives_the_whole_scene_and_a_notice():
    run = Run.of(open_lesson(FILES / "resolved-stochastic.toml", {"scene": "contour:zoom", "steps": 2}).lesson)
    (clip,) = plan_clips(run)
    assert {"map", "result"} < clip.beats.keys()
    assert "This run has no beat contour:zoom, so the whole scene is shown." in notices(run, [clip])


def refreshed(deck, tmp_path, **flags):
    opened = open_lesson(FILES / "one-x.toml", {"lr": 0.01} | flags)
    lines = refresh_deck(deck, opened, Options(tmp_path / "copy.pptx"))
    return Presentation(tmp_path / "copy.pptx").slides[0], lines


def test_the_deck_keeps_no_old_number(tmp_path):
    old = Presentation(FILES / "one-x.pptx").slides[0]
    slide, lines = refreshed(FILES / "one-x.pptx", tmp_path, pace=2)
    assert lines[:2] == ["Refreshed contour:result on slide 1", ""]
    weight = Run.of(open_lesson(FILES / "one-x.toml", {"lr": 0.01}).lesson).trajectory.params[-1][0]
    for text in (slide.notes_slide.notes_text_frame.text, slide.element.xpath("string(//p:cNvPr/@descr)")):
        assert f"= {weight:.4g} " in text
        assert "16.64" not in text
    assert slide.shapes[1].poster_frame.blob != old.shapes[1].poster_frame.blob
    with av.open(video_of(slide.shapes[1])) as movie:
        assert slide.element.xpath("//p:cmd//@dur") == [str(round(movie.duration / 1000))] != ["6000"]
    assert b"one-x" not in video_of(slide.shapes[1]).read()


def test_what_a_lecturer_added_to_the_deck_stays(tmp_path):
    deck = Presentation(FILES / "one-x.pptx")
    notes = deck.slides[0].notes_slide.notes_text_frame
    notes.text = edited = f"{notes.text} Ask why.\nBring chalk."
    deck.slides[0].shapes.title.text = "My map"
    deck.save(tmp_path / "deck.pptx")
    slide, lines = refreshed(tmp_path / "deck.pptx", tmp_path, pace=2)
    assert (slide.shapes.title.text, slide.notes_slide.notes_text_frame.text) == ("My map", edited)
    assert lines[1].startswith("Slide 1 keeps your own notes, title:")
