from itertools import combinations

import pytest

from gdmanim import Box, Part, Readout, Role, View
from gdmanim.engine.layout import Layout
from gdmanim.engine.staging import rooms_for
from gdplan.catalogue import plan_clips
from gdplan.language.phrases import plain, words
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def plans(**settings):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(None, settings).lesson))}


@pytest.mark.parametrize("width", [1440, 1920, 2520])
@pytest.mark.parametrize("side", ["left", "right", "above", "below"])
@pytest.mark.parametrize("digits", [2, 14])
def test_no_room_meets_another_or_the_words_and_the_hero_is_largest(width, side, digits):
    layout = Layout.of(plans(scene="model", scale="standard")["model"].frame, Box(0, 0, width, 1080))
    hero, aside = (View(lambda room, theme: Part()) for _ in range(2))
    numbers = [Readout(words("loss"), lambda: "8" * digits, Role.LOSS) for _ in range(4)]
    rooms = rooms_for(layout, hero, {side: aside, "numbers": numbers})
    boxes = [*rooms.values(), layout.caption, *(mark.box for mark in layout.heading)]
    assert len(rooms) == 6
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(map(layout.frame.contains, boxes))
    assert max(rooms, key=lambda view: rooms[view].width * rooms[view].height) is hero


def test_the_default_lecture_asks_at_least_six_questions_and_answers_each_in_its_scene():
    asked = 0
    for plan in plans().values():
        beats = list(plan.frame.beats.values())
        assert not beats[-1].asks
        assert all("?" in plain(beat.sentence) for beat in beats if beat.asks)
        asked += sum(beat.asks for beat in beats)
    assert asked >= 6
    assert not any(beat.asks for plan in plans(questions=False).values() for beat in plan.frame.beats.values())


def test_without_titles_no_frame_shows_one(film):
    def shows_title(**settings):
        scene = film("one-step", **settings)
        title = plain(scene.plan.frame.title)
        return any(getattr(getattr(mark, "text", None), "content", "") == title for mark in scene.stills["table"].marks)

    assert shows_title()
    assert not shows_title(titles=False)
