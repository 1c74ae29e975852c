"""The cache is never stale, and a change redraws only what it affects."""

import os

import pytest

import gdlecture as api
from gdlecture.rendering import cache, pool
from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import open_lesson
from gdplan.lesson.settings import SETTINGS
from gdplan.run import Run

ROWS = "a,b,c,d\n1,2,5,1\n2,3.5,1,0\n4,4,2,1\n5,7,-200,3\n6,8,4,2\n"
#: For each setting: what the lesson needs for it to matter, and a value that must change the pictures.
CHANGES = {
    "x": ({"data": "rows.csv", "x": "a", "y": "b"}, "c"),
    "y": ({"data": "rows.csv", "x": "a", "y": "b"}, "c"),
    "missing": ({"data": "rows.csv", "x": "a", "y": "c"}, "-200"),
    "skip_rows": ({"data": "rows.csv", "x": "a", "y": "b"}, [2]),
    "intercept": ({"data": "rows.csv", "x": ["a", "d"], "y": "b"}, False),
    "data": ({"data": "rows.csv", "x": 1, "y": 2}, "other.csv"),
    "decimal": ({"data": "marks.csv", "decimal": "point"}, "comma"),
    "encoding": ({"data": "marks.csv", "decimal": "point"}, "cp1251"),
    "sheet": ({"data": "book.xlsx"}, "Second"),
    "points": ({"points": [[1, 2], [2, 3]]}, [[1, 2], [2, 3.001]]),
    "generate": ({"generate": {"slope": 1}}, {"slope": 1, "noise": 2}),
    "function": ({"function": "x^2 + 2*y^2"}, "x^2 + y^2*2"),
    "degree": ({"scene": "weights"}, 2),
    "hold": ({"scene": "regression"}, "b"),
    "plane": ({"degree": 2, "scene": "contour"}, "path"),
    "hidden": ({"scene": "surface", "steps": 9}, 2),
    "activation": ({"hidden": 2, "scene": "closing", "steps": 9}, "relu"),
    "huber_delta": ({"loss": "huber"}, 50),
    "momentum": ({"optimizer": "adam"}, 0.5),
    "beta2": ({"optimizer": "adam"}, 0.9),
    "contender": ({"scene": "race", "steps": 20}, "adam"),
    "plain_scene": ({"scene": "contour", "batch_size": 3, "steps": 20}, ["contour"]),
    "race_on": ({"scene": "race", "steps": 20}, "surface"),
    **{
        name: ({}, value)
        for name, value in {
            "x_label": "x", "y_label": "y", "loss": "sse", "ridge": 0.1, "lasso": 0.1, "scale": "standard",
            "optimizer": "adam", "batch_size": 3, "lr": 0.061, "start": "0,0", "steps": 9, "tolerance": 5, "seed": 1,
            "scene": "title", "rates": "0.1", "window": "-400,900,0,2000", "levels": 4, "arrow_every": 2,
            "quality": "4k", "resolution": "1440x1080", "fps": 24, "theme": "light", "background": "#10141E",
            "notation": "ab", "title": "Week 2", "pace": 1.1, "captions": False,
            "validation": 0.3, "schedule": "cosine", "warmup": 3, "epochs": 9, "symbols": {"rate": "γ"}, "locale": "de",
            "titles": False, "questions": False, "text": {"contour.map": "A map."},
        }.items()
    },
}  # fmt: skip
NOT_DRAWN = {"format", "split", "loop", "variants", "tuned"}
TESTED_ELSEWHERE = {"narrate", "voice", "recordings", "own_scene"}


def keys(**settings):
    clips = plan_clips(Run.of(open_lesson(None, settings).lesson))
    return {clip.name: cache.fingerprint(clip.scene_class, clip.plan) for clip in clips}


def redrawn(before, after):
    return {name for name in after if after[name] != before.get(name)}


@pytest.fixture
def files(tmp_path, monkeypatch):
    import pandas as pd

    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text(ROWS)
    (tmp_path / "other.csv").write_text(ROWS.replace("3.5", "3.6"))
    (tmp_path / "marks.csv").write_bytes(b"\xe4;b\n1;1.200\n2;3.450\n3;2.000\n")
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, last in (("First", 3), ("Second", 4)):
            pd.DataFrame({"a": [1, 2, 3], "b": [1, 5, last]}).to_excel(book, sheet_name=name, index=False)
    return tmp_path


@pytest.mark.parametrize("setting", sorted(SETTINGS.keys() - NOT_DRAWN - TESTED_ELSEWHERE))
def test_each_setting_changes_the_key(files, setting):
    lesson, value = CHANGES[setting]
    assert keys(**lesson) != keys(**lesson | {setting: value})


def test_a_change_redraws_only_the_scenes_that_show_it():
    usual = keys()
    assert usual.keys() - redrawn(usual, keys(lr=0.05)) == {
        "model",
        "loss-curve",
        "chain-rule",
        "learning-rate",
    }
    assert redrawn(usual, keys(text={"contour.map": "A map."})) == {"contour"}
    assert redrawn(usual, keys(rates=[0.1])) == {"learning-rate"}
    assert redrawn(usual, keys(lr=0.06, format="gif")) == set()


def test_renders_reuse_drawings_until_one_cell_changes(files, tiny, monkeypatch):
    drawn, draw = [], pool.Worker.draw
    monkeypatch.setattr(pool.Worker, "draw", lambda self, name, *rest: (drawn.append(name), draw(self, name, *rest)))

    def render(**settings):
        return api.render(data="rows.csv", x="a", y="b", scene="model:data", **tiny, **settings).folder

    first = (render() / "lecture.mp4").read_bytes()
    assert (render(format=["mp4", "png"]) / "lecture.mp4").read_bytes() == first
    assert drawn == ["model-data"]
    stamp = (files / "rows.csv").stat()
    (files / "rows.csv").write_text(ROWS.replace("3.5", "3.6"))
    os.utime(files / "rows.csv", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert (render() / "lecture.mp4").read_bytes() != first
    render(cache=False)
    assert len(drawn) == 3


def test_the_least_recently_used_go_first_and_clearing_spares_nothing_kept(tmp_path, monkeypatch, gdlecture):
    monkeypatch.setenv("GDLECTURE_CACHE", str(tmp_path / "cache"))
    new, old, older = map(cache.fingerprint, range(3))
    with cache.workspace() as scratch:
        for age, key in enumerate([new, old, older]):
            (scratch / key).mkdir()
            (scratch / key / "video").write_bytes(bytes(1000))
            os.utime(cache.keep(key, scratch / key), (0, 10_000 - age))
    cache.find(older)
    cache.trim(limit=2500)
    assert [key for key in (new, old, older) if cache.find(key)] == [new, older]
    gdlecture("cache", "--clear")
    assert cache.size() == 0


def test_only_what_the_cache_made_is_ever_deleted(tmp_path, monkeypatch, gdlecture):
    monkeypatch.setenv("GDLECTURE_CACHE", str(root := tmp_path / "documents"))
    outside = ["work/thesis", "kept/photos", f"kept/{'a' * 32}", "numba", "matplotlib", "voices", "written"]
    mine = [root / name / "mine.txt" for name in outside] + [cache.cache_folder() / name / "x" for name in outside[:2]]
    abandoned = cache.cache_folder() / "work" / f"{cache.WORKSPACE_PREFIX}killed" / "video.mp4"
    for file in (*mine, abandoned):
        file.parent.mkdir(parents=True)
        file.write_text("mine")
        os.utime(file.parent, (0, 0))
    gdlecture("preview", "--scene", "title", "--resolution", "320x240")
    gdlecture("cache", "--clear")
    assert [[each.read_text() for each in file.parent.iterdir()] for file in mine] == [["mine"]] * len(mine)
    assert not abandoned.parent.exists()


DAMAGE = {
    "emptied": lambda file: file.write_bytes(b""),
    "altered": lambda file: file.write_bytes(file.read_bytes()[::-1]),
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("victim", ["video", "checksums.json"])
def test_a_damaged_entry_is_not_reused_and_can_be_kept_again(damage, victim):
    key = cache.fingerprint(damage, victim)
    for _ in range(2):
        assert cache.find(key) is None
        with cache.workspace() as scratch:
            (scratch / "take").mkdir()
            (scratch / "take/video").write_text("frames")
            folder = cache.keep(key, scratch / "take")
        assert (cache.find(key) / "video").read_text() == "frames"
        DAMAGE[damage](folder / victim)


def test_a_librarys_cache_is_handed_on_only_while_it_is_whole():
    def found_then_written():
        with cache.workspace() as scratch, cache.library_cache("library", scratch) as folder:
            found = [file.read_text() for file in folder.glob("*.code")]
            (folder / "compiled.code").write_text("code")
        return found

    assert [found_then_written(), found_then_written()] == [[], ["code"]]
    next(cache.cache_folder().glob("*/compiled.code")).write_text("co")
    assert [found_then_written(), found_then_written()] == [[], ["code"]]


def test_a_render_from_a_truncated_cache_gives_the_same_video(tmp_path, monkeypatch, tiny):
    monkeypatch.setenv("GDLECTURE_CACHE", str(tmp_path / "cache"))
    video = api.render(out=tmp_path / "out", scene="title", **tiny).video
    first = video.read_bytes()
    for file in (tmp_path / "cache").rglob("*"):
        if file.is_file() and file.name != "checksums.json":
            os.truncate(file, file.stat().st_size // 2)
    api.render(out=tmp_path / "out", scene="title", **tiny)
    assert video.read_bytes() == first
