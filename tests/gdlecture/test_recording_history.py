"""In whatever order a lecturer works, a recording is played only over the sentence that it says."""

import os
import shutil
import time
from functools import cache
from itertools import count
from pathlib import Path

import pytest

from gdcore.errors import InputError
from gdlecture.voice import history
from gdlecture.voice.history import HISTORY
from gdlecture.voice.recordings import Recordings, remember_shown
from gdlecture.voice.script import reading_script
from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from tests.gdlecture.sounds import record

RATE, PLAIN = "downhill.rule", "title.welcome"
BOTH = {RATE, PLAIN}


@cache
def planned(lr, sentence="The rate is {lr}.", **settings):
    given = {"lr": lr, "scene": ["title", "downhill"], "text": {RATE: sentence, PLAIN: "Hello."}} | settings
    run = Run.of(open_lesson(None, given).lesson)
    return run, plan_clips(run)


class Lecturer:
    def __init__(self, monkeypatch, home):
        self.monkeypatch, self.home, self.takes = monkeypatch, home, count()
        self.clock = count(1_700_000_000, 10)
        monkeypatch.setattr(time, "time", lambda: next(self.clock))
        self.use_computer("first")

    def use_computer(self, name):
        (self.home / name).mkdir()
        self.monkeypatch.chdir(self.home / name)
        self.monkeypatch.setenv("GDLECTURE_CACHE", str(self.home / name / "cache"))

    def records(self, *beats, suffix=".wav", **sound):
        for beat in beats:
            file = record(Path("voice", beat + suffix), **{"hertz": 300 * 1.2 ** next(self.takes)} | sound)
            os.utime(file, (time.time(),) * 2)

    def copies(self, source, target="voice", ignore=None):
        """As git does, with new dates."""
        for file in shutil.copytree(source, Path(target), ignore=ignore).iterdir():
            os.utime(file, (time.time(),) * 2)

    def prints(self, lr, lesson=None, folder="voice", confirm=(), **settings):
        return reading_script(open_lesson(lesson, {"recordings": folder}), planned(lr, **settings)[0], confirm)

    def watches(self, lr, lesson=None, **settings):
        remember_shown(open_lesson(lesson), planned(lr, **settings)[1])

    def hears(self, lr, lesson=None, folder="voice", **settings):
        return set(Recordings(open_lesson(lesson, {"recordings": folder}), *planned(lr, **settings)).play())


@pytest.fixture
def she(monkeypatch, tmp_path):
    return Lecturer(monkeypatch, tmp_path)


@pytest.fixture
def recorded(she):
    she.prints(0.1)
    she.records(RATE, PLAIN)
    assert she.hears(0.1) == BOTH
    return she


@pytest.mark.parametrize("folder", ["voice", None])
@pytest.mark.parametrize("prints_again", [False, True])
def test_the_rate_changes_before_the_first_render(she, capsys, folder, prints_again):
    she.prints(0.1, folder=folder)
    she.records(RATE, PLAIN)
    if prints_again:
        she.prints(0.2, folder=folder)
    assert she.hears(0.2) == {PLAIN}
    told = capsys.readouterr().err
    assert f"Record them again:\n  {RATE}.wav: The rate is 0.2.\n" in told and PLAIN not in told
    assert she.hears(0.1) == BOTH


def test_the_newest_script_is_the_one_that_is_read(she):
    for lr, folder in [(0.2, "voice"), (0.1, None), (0.2, "voice")]:
        she.prints(lr, folder=folder)
    she.records(RATE)
    assert (she.hears(0.1), she.hears(0.2)) == (set(), {RATE})


def test_a_script_printed_from_flags_holds_for_the_lesson_file_made_later(she):
    she.prints(0.1, folder=None)
    she.records(RATE)
    Path("week2.toml").write_text("lr = 0.2")
    assert she.hears(0.2, "week2.toml") == set()


def test_a_render_between_two_sittings_does_not_replace_the_script(she):
    she.prints(0.1)
    she.records(PLAIN)
    she.hears(0.2)
    she.records(RATE)
    assert she.hears(0.2) == {PLAIN}


def test_without_a_script_the_first_render_settles_even_the_scenes_that_it_leaves_out(she):
    she.records(RATE, PLAIN)
    assert she.hears(0.1, scene="title") == {PLAIN}
    assert (she.hears(0.2), she.hears(0.1)) == ({PLAIN}, BOTH)


@pytest.mark.parametrize("lesson", [None, "multiple"])
def test_without_a_script_she_read_the_last_video_before_she_recorded(she, capsys, lesson):
    she.watches(0.05)
    she.watches(0.1, locale="de")
    she.records(RATE, PLAIN)
    she.watches(0.2)
    assert (she.hears(0.2, lesson), she.hears(0.1, lesson)) == ({PLAIN}, BOTH)
    assert "taken to say" not in capsys.readouterr().err


def test_a_script_counts_for_more_than_a_later_video(she):
    she.prints(0.1, folder=None)
    she.watches(0.2)
    she.records(RATE)
    assert (she.hears(0.2), she.hears(0.1)) == (set(), {RATE})


def test_recording_again_and_going_back_to_the_old_take(recorded):
    file = Path(f"voice/{RATE}.wav")
    old = file.read_bytes()
    assert recorded.hears(0.2) == recorded.hears(0.2) == {PLAIN}
    for _ in range(2):
        recorded.records(RATE)
        assert recorded.hears(0.2) == BOTH
    assert recorded.hears(0.1) == {PLAIN}
    assert recorded.hears(0.2) == BOTH
    file.write_bytes(old)
    assert (recorded.hears(0.2), recorded.hears(0.1)) == ({PLAIN}, BOTH)


def test_a_second_take_before_the_rate_changes_says_the_old_rate(recorded):
    recorded.records(RATE)
    assert (recorded.hears(0.2), recorded.hears(0.1)) == ({PLAIN}, BOTH)


def test_a_take_that_could_say_either_rate_waits_for_the_lecturers_word(recorded, capsys):
    recorded.hears(0.2)
    recorded.hears(0.1)
    recorded.records(RATE)
    assert recorded.hears(0.1) == recorded.hears(0.2) == {PLAIN}
    assert "two sentences" in capsys.readouterr().err
    recorded.prints(0.1, confirm=[RATE])
    assert (recorded.hears(0.1), recorded.hears(0.2)) == (BOTH, {PLAIN})
    with pytest.raises(InputError, match=f"Did you mean '{RATE}'"):
        recorded.prints(0.1, confirm=["downhil.rule.wav"])


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".opus", ".wav"])
def test_converting_an_old_take_does_not_make_it_new(recorded, suffix):
    recorded.hears(0.2)
    Path(f"voice/{RATE}.wav").unlink()
    recorded.records(RATE, suffix=suffix, hertz=300, level=0.5, rate=48_000)
    assert (recorded.hears(0.2), recorded.hears(0.1)) == ({PLAIN}, BOTH)


@pytest.mark.parametrize("rendered", [False, True])
def test_the_folder_travels_to_another_computer(she, rendered):
    she.prints(0.1)
    she.records(RATE, PLAIN)
    if rendered:
        she.hears(0.2)
    source = Path("voice").absolute()
    (source / HISTORY).write_bytes((source / HISTORY).read_bytes().replace(b"\n", b"\r\n"))
    she.use_computer("second")
    she.copies(source)
    assert (she.hears(0.2), she.hears(0.1)) == ({PLAIN}, BOTH)


def test_last_weeks_files_are_known_in_this_weeks_folder(recorded):
    recorded.prints(0.2, "multiple", folder=None)
    recorded.copies("voice", "week3", shutil.ignore_patterns(HISTORY))
    assert recorded.hears(0.2, "multiple", "week3") == {PLAIN}
    assert "The rate is 0.1." in Path("week3", HISTORY).read_text()


def test_one_folder_serves_two_lessons(recorded):
    assert (recorded.hears(0.2, "multiple"), recorded.hears(0.1)) == ({PLAIN}, BOTH)
    recorded.prints(0.1)
    recorded.records(RATE)
    assert recorded.hears(0.2, "multiple") == {PLAIN}
    recorded.records(RATE)
    assert (recorded.hears(0.2, "multiple"), recorded.hears(0.1)) == (BOTH, {PLAIN})


def test_a_read_only_folder(she, monkeypatch):
    def append(file, entries, real=history._append):
        if file.parent.name == "voice":
            raise PermissionError
        real(file, entries)

    monkeypatch.setattr(history, "_append", append)  # permissions do not bind an administrator
    she.records(RATE, PLAIN)
    assert (she.hears(0.1), she.hears(0.2), she.hears(0.1)) == (BOTH, {PLAIN}, BOTH)
    assert not Path("voice", HISTORY).exists()


def test_only_what_is_heard_counts(recorded):
    before = Path("voice", HISTORY).read_bytes()
    assert recorded.hears(0.1) == recorded.hears(0.1, locale="de", theme="light") == BOTH
    assert Path("voice", HISTORY).read_bytes() == before
    assert recorded.hears(0.1, sentence="the rate  is: {lr}!") == BOTH
    assert recorded.hears(0.1, sentence="The rate is −{lr}.") == recorded.hears(0.01) == {PLAIN}


def test_misnamed_files_are_named_and_litter_is_not(recorded, capsys):
    for litter in (f"._{RATE}.wav", ".DS_Store", "Thumbs.db", f"{RATE}.aup3", "notes.txt"):
        Path("voice", litter).write_bytes(b"\0\5")
    recorded.records("contour.flip", "downhill.rlue", f"{PLAIN}.wav", "New Recording 3")
    capsys.readouterr()
    assert recorded.hears(0.1) == BOTH
    lines = [line for line in capsys.readouterr().err.splitlines() if "is not played" in line]
    advice = ["`gdlecture text` gives the names.", f"Did you mean {RATE}.wav?", f"Did you mean {PLAIN}.wav?"]
    assert [line.partition("no beat has that name. ")[2] for line in lines] == advice


def test_what_cannot_be_played_stops_the_render_unless_its_beat_is_left_out(recorded):
    recorded.records(RATE, suffix=".MP3")
    with pytest.raises(InputError, match=f"more than one recording of {RATE}: {RATE}.MP3 and {RATE}.wav"):
        recorded.hears(0.1)
    Path(f"voice/{RATE}.MP3").unlink()
    Path(f"voice/{RATE}.wav").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        recorded.hears(0.1)
    assert recorded.hears(0.1, scene="title") == {PLAIN}
    assert f"{RATE}.wav (record again)" in recorded.prints(0.1)
    with pytest.raises(InputError, match="Cannot read the folder of recordings"):
        recorded.hears(0.1, folder="vioce")


def test_a_damaged_history_is_never_taken_for_none(recorded):
    with Path("voice", HISTORY).open("a") as file:
        file.write("\n<<<<<<< HEAD\n")
    with pytest.raises(InputError, match=r"Line \d+ of .* is damaged"):
        recorded.hears(0.2)
