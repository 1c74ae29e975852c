import re
from collections import defaultdict

import pytest

from gdcore import InputError, Outcome
from gdplan.catalogue import plan_clips
from gdplan.language.named_values import script_for
from gdplan.language.phrases import plain
from gdplan.language.script import Script, names_in, standard_texts
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from tests.typst_source import bare


def plans(source=None, **settings):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(source, settings).lesson))}


def sentences(**settings):
    return [plain(beat.sentence) for plan in plans(**settings).values() for beat in plan.frame.beats.values()]


@pytest.mark.parametrize("settings", [{}, {"lr": 0.002}, {"lr": 0.24}, {"lr": 0.4}, {"loss": "mae"}])
def test_no_sentence_is_said_twice(settings):
    said = sentences(**settings)
    assert len(said) == len(set(said)) > 60


@pytest.mark.parametrize(
    ("notation", "foreign"), [("theta", {"w", "b", "eta", "L"}), ("ab", {"w", "theta", "J", "alpha"})]
)
def test_a_notation_reaches_every_formula_label_and_sentence(notation, foreign):
    everything = repr(plans(notation=notation))
    formulas = " ".join(re.findall(r"(?:source|maths)='(.*?)'", everything))
    assert "partial" in formulas
    assert not foreign & set(re.findall("[A-Za-z]+", formulas))
    assert not foreign & set(re.findall(r"\w+", " ".join(sentences(notation=notation))))


def test_text_replaces_by_id_with_the_same_values(tmp_path):
    file = tmp_path / "fr.toml"
    file.write_text(
        '[text]\nsurface.title = "La surface"\n"surface.start" = "{{Départ}} : {loss} {start_loss}"\n'
        'word.loss = "perte"',
        "utf-8",
    )
    frame = plans(file, points=[[0, 1], [1, 3]], start=[0, 0], scene="surface")["surface"].frame
    assert plain(frame.title) == "La surface"
    assert plain(frame.beats["start"].sentence).startswith("{Départ} : perte 5")
    assert plain(frame.labels["loss"]) == "perte L"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ({"surface.titel": "x"}, "Did you mean 'surface.title'"),
        ({"surface.result_diverged": "{final_los}"}, "Did you mean 'final_loss'"),
        ({"surface.title": "{w.__class__}"}, "Unknown value"),
    ],
)
def test_an_unknown_id_or_value_is_refused_even_where_this_run_would_not_say_it(text, message):
    with pytest.raises(InputError, match=message):
        plans(text=text, scene="contour")


def test_the_camera_does_not_depend_on_the_rate():
    assert len({plans(lr=lr, scene="surface")["surface"].relief.viewpoint for lr in (0.001, 0.06, 0.25, 0.4)}) == 1


PLAIN_ONLY = (
    "straight downhill|shrink by themselves|Ever shorter|full length times|2 over the greatest|without overshooting"
)


@pytest.mark.parametrize("settings", [{"optimizer": "adam"}, {"optimizer": "rmsprop"}, {"optimizer": "nesterov"}])
def test_what_holds_only_for_plain_descent_is_not_said_of_other_rules(settings):
    assert len(set(re.findall(PLAIN_ONLY, " ".join(sentences())))) == 6
    assert not re.findall(PLAIN_ONLY, " ".join(sentences(**settings)))


def test_a_typed_formula_keeps_its_meaning_on_screen():
    run = Run.of(open_lesson(None, {"function": "-(x-1)^2/(2*y^2+1) - (x - y)*3"}).lesson)
    pieces = run.explainer.subject(script_for(run), run.start[None]).pieces
    written = "".join(re.sub(r'class\("\w+","?([^")]*)"?\)(med)?', r"\1", bare(piece)) for piece in pieces[1:])
    assert written == "frac(-attach((x-1),tr:2),2attach(y,tr:2)+1)-(x-y)dot3"


def test_a_lesson_gets_the_scenes_that_apply_and_is_told_why_not_others():
    assert list(plans(function="bowl")) == ["title", "surface", "slices", "contour", "learning-rate", "closing"]
    with pytest.raises(InputError, match="rows of data"):
        plans(function="bowl", scene="regression")
    with pytest.raises(InputError, match="two x columns"):
        plans(scene="regularization")


def test_separable_data_is_said_to_have_no_best_fit():
    said = " ".join(sentences(points=[[1, 0], [2, 0], [3, 1], [4, 1]], loss="logistic"))
    assert "There is no best fit" in said
    assert "converge" not in said


VARIED = [
    ("network", {"steps": 30, "lr": 1}),
    ("network", {"hidden": [3], "start": "zeros", "generate": {"shape": "wave"}, "steps": 30, "lr": 0.1}),
    ("boundary", {"scene": "boundary", "start": "zeros", "validation": 0.2}),
    ("boundary", {"scene": "boundary", "y": "species", "steps": 30}),
    ("overfitting", {"scene": "overfitting"}),
    ("stochastic", {}),
    ("sgd", {"scene": "batches", "lr": 5, "loss": "sse"}),
    ("momentum", {"scene": "momentum"}),
    ("ravine-race", {}),
    ("multiple", {"plane": "path", "hold": "w1"}),
    ("multiple", {"scene": "weights", "batch_size": 8, "steps": 30}),
    ("multiple", {"scene": "weights", "lasso": 60}),
    ("ridge-lasso", {"scene": ["regularization", "scaling", "model", "race"], "steps": 30}),
    (None, {"degree": 2, "optimizer": "adam", "steps": 30}),
    (None, {"intercept": False}),
    (None, {"lr": 0.4}),
    (None, {"function": "two-well"}),
]


def test_every_variant_of_a_text_uses_only_values_that_its_plan_gives(monkeypatch):
    """Most variants are for runs that no test makes, so each is held against the values of a sibling that was said."""
    given, exactly = defaultdict(set), Script.exactly

    def noted(script, text_id, **own):
        given[stem(text_id)] |= {*script.values, *own}
        return exactly(script, text_id, **own)

    def stem(text_id):
        return re.match(r"[\w-]+\.(?:label_|note_|ask_)?[a-z0-9]+", text_id)[0]

    monkeypatch.setattr(Script, "exactly", noted)
    for source, settings in VARIED:
        plans(source, **settings)
    texts = {text_id: text for text_id, text in standard_texts().items() if not text_id.startswith("worksheet.")}
    checked = {text_id: text for text_id, text in texts.items() if stem(text_id) in given}
    assert len(checked) > 0.9 * len(texts)
    lacking = {text_id: set(names_in(text)) - given[stem(text_id)] for text_id, text in checked.items()}
    assert {text_id: names for text_id, names in lacking.items() if names} == {}


@pytest.mark.parametrize("outcome", Outcome)
def test_every_outcome_has_its_sentences(outcome):
    never_of_a_line = ("local", "stalled", "undefined", "levelled", "falling")
    scenes = ["surface", "contour", "closing"] + ["regression"] * (outcome not in never_of_a_line)
    assert all(f"{scene}.result_{outcome}" in standard_texts() for scene in scenes)


def test_a_lecturers_sentence_wins_over_our_variants_of_it():
    own = {"surface.descent": "Bergab.", "surface.result": "Fertig: {steps}."}
    beats = plans(text=own, steps=9, lr=0.4, scene="surface")["surface"].frame.beats
    assert [plain(beats[name].sentence) for name in ("descent", "result")] == ["Bergab.", "Fertig: 9 steps."]


def test_the_saddle_is_named_only_where_there_is_one():
    assert "saddle" in " ".join(sentences(function="saddle", scene="surface"))
    assert "saddle" not in " ".join(sentences(function="ravine", scene="surface"))


@pytest.mark.parametrize(("steps", "is_close"), [(40, False), (450, True)])
def test_a_run_that_is_all_but_at_the_lowest_loss_is_said_to_be(steps, is_close):
    settings = {"steps": steps, "lr": 0.04, "scene": ["surface", "contour", "regression", "closing"]}
    for plan in plans(**settings).values():
        assert ("all but" in plain(plan.frame.beats["result"].sentence)) == is_close


def test_a_step_is_called_short_only_of_the_slice_that_shows_it():
    points = [[x, 20 + 8 * (x % 7) + x] for x in range(20)]
    beats = plans(points=points, degree=5, lr=0.01, steps=50, scene="surface")["surface"].frame.beats
    assert "that we can see is very short" in plain(beats["rule"].sentence)
    assert "In this slice" in plain(beats["descent"].sentence)
