"""A format gets the run, and no more is drawn than the formats need."""

import json

import pytest

import gdlecture as api
from gdlecture.formats import png
from gdlecture.rendering import pool
from gdlecture.rendering.production import Drawn


@pytest.mark.parametrize(("needs", "motions"), [(Drawn.NOTHING, []), (Drawn.STILLS, [False]), (Drawn.VIDEO, [True])])
def test_only_what_a_format_needs_is_drawn(needs, motions, tmp_path, monkeypatch, tiny):
    asked, draw = [], pool.Worker.draw

    def spy(worker, name, job, *rest):
        asked.append(job.motion)
        draw(worker, name, job, *rest)

    def write(production, split, folder):
        stills = [cue.still.exists() for shot in production.shots for cue in shot.cues]
        (folder / "seen.json").write_text(json.dumps([production.run.lesson.lr, any(stills)]))

    monkeypatch.setattr(pool.Worker, "draw", spy)
    monkeypatch.setattr(png, "NEEDS", needs, raising=False)
    monkeypatch.setattr(png, "files", lambda clips, split: ["seen.json"])
    monkeypatch.setattr(png, "write", write)
    api.render("four-points", out=tmp_path, format="png", scene="closing", lr=0.02, cache=False, **tiny)
    assert asked == motions
    assert json.loads((tmp_path / "seen.json").read_text()) == [0.02, needs != Drawn.NOTHING]
    assert bool(json.loads((tmp_path / "manifest.json").read_text())["scenes"]) == (needs == Drawn.VIDEO)
