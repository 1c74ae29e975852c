"""Who may use the studio, and which files it touches."""

import os
import socket
from pathlib import Path

import pytest

from gdlecture.studio.folder import named_paths
from gdplan.lesson.reading import _anchored
from gdplan.lesson.settings import SETTINGS, Lesson

MARKS = {"data": "marks.csv", "x": ["hours"], "y": "mark"}
OUTSIDE = "outside the studio's folder"


def test_every_address_wants_the_token(studio):
    assert studio.address.startswith("http://127.0.0.1:")
    assert studio.http.get(studio.address).status_code == studio.http.get("web/studio/main.js").status_code == 200
    for path in ("/", "/?token=", "/?token=é", f"/?token={studio.token[:-1]}", "/web/studio/main.js", "/x/api/run"):
        for method in ("GET", "POST"):
            response = studio.http.request(method, studio.origin + path)
            assert response.status_code == 403
            assert studio.token not in response.text


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.example"}, {"Host": "127.0.0.1:1"}, {"Origin": "http://other.example"}, {"Origin": "null"}],
)
def test_another_host_or_origin_is_refused_even_with_the_token(studio, headers):
    assert studio.http.post("api/opening", json={}, headers=headers).status_code == 403
    assert studio.http.get(studio.address, headers=headers).status_code == 403
    assert studio.http.post("api/opening", json={}, headers={"Origin": studio.origin}).status_code == 200


def test_it_listens_on_loopback_alone(studio):
    if not (table := Path("/proc/net/tcp")).exists():
        pytest.skip("only Linux lists its sockets there")
    rows = [line.split() for line in table.read_text().splitlines()[1:]]
    assert [row[1] for row in rows if row[1].endswith(f":{studio.port:04X}") and row[3] == "0A"] == [
        f"0100007F:{studio.port:04X}"
    ]


@pytest.mark.parametrize("way", ["../private.csv", "..\\private.csv", "absolute", "link.csv", "up/private.csv"])
def test_no_setting_and_no_lesson_file_leads_outside(studio, way):
    (studio.folder / "link.csv").symlink_to("../private.csv")
    (studio.folder / "up").symlink_to("..")
    path = str(studio.folder.parent / "private.csv") if way == "absolute" else way
    for name in ("data", "validation", "recordings"):
        for what in ("run", "story", "frames", "command", "save", "start"):
            assert OUTSIDE in studio.ask(what, 400, settings=MARKS | {name: path}, name="new")["error"]
        (studio.folder / "lesson.toml").write_text(
            "\n".join(f"{k} = '{v}'" for k, v in {"data": "marks.csv", name: path}.items())
        )
        assert OUTSIDE in studio.ask("open", 400, name="lesson.toml")["error"]
    assert "secret" not in studio.ask("table", 400, name=path)["error"]
    assert studio.ask("run", settings=MARKS, pins=[{"data": path}])["pins"] == [None]
    assert studio.ask("sources")["tables"] == ["marks.csv"]


def test_nor_do_a_voice_its_config_or_one_of_the_recordings(studio):
    (studio.folder / "me.onnx.json").symlink_to("../private.csv")
    (studio.folder / "said").mkdir()
    (studio.folder / "said" / "surface.start.wav").symlink_to("../../private.csv")
    for settings in ({"voice": "../me.onnx"}, {"voice": "me.onnx"}, {"recordings": "said"}):
        assert OUTSIDE in studio.ask("start", 400, settings=MARKS | settings | {"narrate": True})["error"]


def test_every_setting_that_is_read_as_a_path_is_checked():
    example = dict.fromkeys(SETTINGS, "a/b.onnx")
    anchored = {name for name, value in _anchored(example, Path()).items() if value != example[name]}
    assert anchored - {"own_scene"} == named_paths(Lesson.model_construct(**example)).keys()


def test_a_lesson_outside_is_not_opened_and_nothing_is_written_there(studio):
    for link, target in {"link.toml": "../private.toml", "up": "..", "out": "..", "new.csv": "../new.csv"}.items():
        (studio.folder / link).symlink_to(target)
    for name in ("../private.toml", "link.toml", "up/private.toml", str(studio.folder.parent / "private.toml")):
        assert OUTSIDE in studio.ask("open", 400, name=name)["error"]
        assert OUTSIDE in studio.ask("save", 400, settings=MARKS, name=name, if_taken="replace")["error"]
        assert not studio.ask("command", settings={"function": "x^2 + y^2"}, name=name, bases=[name])["is_saved"]
    assert OUTSIDE in studio.ask("start", 400, settings=MARKS, name="lecture")["error"]
    assert studio.http.post("api/upload?name=new.csv", content="1,2").status_code == 400
    assert studio.http.post("api/upload?name=../other.csv", content="1,2").json() == {"file": "other.csv"}
    (studio.folder / "out").unlink()
    (studio.folder / "out" / "lecture").mkdir(parents=True)
    (studio.folder / "out" / "lecture" / "scenes").symlink_to("../../..")
    assert OUTSIDE in studio.ask("start", 400, settings=MARKS, name="lecture", if_taken="force")["error"]
    assert sorted(each.name for each in studio.folder.parent.iterdir()) == ["course", "private.csv", "private.toml"]


def test_only_its_own_files_are_served(studio):
    for path in ("results/marks.csv", "web/%2e%2e/lessons/salary.toml", f"takes/%2e%2e/{'0' * 32}", "marks.csv"):
        assert studio.http.get(path).status_code in (400, 404)


def test_the_page_cannot_name_code_or_bring_any(studio):
    (studio.folder / "mine.py").write_text("raise SystemExit")
    (studio.folder / "lesson.toml").write_text('own_scene = ["mine.py"]')
    assert "own_scene" not in studio.ask("opening")["controls"]
    for what in ("run", "story", "frames", "start"):
        assert "runs code" in studio.ask(what, 400, settings=MARKS | {"own_scene": ["mine.py"]})["error"]
    assert "runs code" in studio.ask("run", 400, settings=MARKS, changes={"own_scene": "mine.py"})["error"]
    assert "runs code" in studio.ask("open", 400, name="lesson.toml")["error"]
    assert studio.http.post("api/upload?name=mine.py&if_taken=replace", content="1").status_code == 400
    assert studio.ask("save", settings=MARKS, name="mine.py")["file"] == "mine.py.toml"


@pytest.mark.parametrize("name", ["a\0b.csv", "x" * 300 + ".csv", "~nobody-here/a.csv", ".", "pipe.csv"])
def test_a_name_that_no_table_can_have_gets_a_message(studio, name):
    os.mkfifo(studio.folder / "pipe.csv")
    assert studio.ask("run", 400, settings={"data": name})["error"]
    assert studio.ask("table", 400, name=name)["error"]
    assert studio.ask("open", 400, name=name.replace(".csv", ".toml"))["error"]


def test_nothing_is_replaced_without_asking(studio):
    marks, before = studio.folder / "marks.csv", (studio.folder / "marks.csv").read_bytes()
    assert studio.http.post("api/upload?name=marks.csv", content=before).json() == {"file": "marks.csv"}
    assert studio.http.post("api/upload?name=marks.csv", content="new").status_code == 409
    assert studio.http.post("api/upload?name=marks.csv&if_taken=keep", content="new").json()["file"] == "marks-2.csv"
    assert marks.read_bytes() == before

    (lesson := studio.folder / "week.toml").write_text("# mine")
    studio.ask("save", 409, settings=MARKS, name="week")
    assert studio.ask("save", settings=MARKS, name="week", if_taken="keep")["file"] == "week-2.toml"
    assert lesson.read_text() == "# mine"
    studio.ask("save", settings=MARKS, name="week", if_taken="replace")
    assert 'y = "mark"' in lesson.read_text()


def test_a_command_that_cannot_work_says_why_and_prints_no_address(gdlecture, tmp_path):
    (tmp_path / "course").mkdir()
    done = gdlecture("studio", "--no-browser", "--data", "../a.csv", status=2, cwd=tmp_path / "course")
    assert OUTSIDE in done.stderr
    assert not done.stdout
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in gdlecture("studio", "--port", taken.getsockname()[1], status=2).stderr
