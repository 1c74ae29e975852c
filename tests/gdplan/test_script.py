import re

import pytest

from gdcore import InputError
from gdplan.catalogue import plan_clips
from gdplan.lesson_files import open_lesson
from gdplan.numerals import parsed
from gdplan.phrases import plain
from gdplan.run import Run


def plans(source=None, **settings):
    return {clip.name: clip.plan for clip in plan_clips(Run.of(open_lesson(source, settings).lesson))}


def sentences(**settings):
    return [plain(beat.sentence) for plan in plans(**settings).values() for beat in plan.frame.beats.values()]


def bare(formula):
    """The Typst maths without its colouring or spaces."""
    source = formula.source
    while match := re.search(r"tint\(#\d+, #\d+, ", source):
        depth, end = 1, match.end()
        while depth:
            depth += {"(": 1, ")": -1}.get(source[end], 0)
            end += 1
        source = source[: match.start()] + source[match.end() : end - 1] + source[end:]
    return re.sub(r"\s|thin", "", source)


@pytest.mark.parametrize("settings", [{}, {"lr": 0.002}, {"lr": 0.24}, {"lr": 0.4}, {"loss": "mae"}])
def test_no_sentence_is_said_twice(settings):
    said = sentences(**settings)
    assert len(said) == len(set(said)) > 60


@pytest.mark.parametrize(
    ("loss", "factor", "pull"),
    [
        ("mse", "frac(2,N)", "e"),
        ("half-mse", "frac(1,N)", "e"),
        ("sse", "2", "e"),
        ("half-sse", "", "e"),
        ("mae", "frac(1,N)", 'op("sign")(e)'),
        ("huber", "frac(1,N)", 'op("clip")(e)'),
    ],
)
def test_the_derivation_follows_the_loss_and_ends_on_the_first_gradient(loss, factor, pull):
    plan = plans("four-points", loss=loss, scene="chain-rule")["chain-rule"]
    assert bare(plan.first_gradient[-1]) == f"frac(partialL,partialw)={factor}sum{pull}x"
    assert bare(plan.second_gradient[-1]) == f"frac(partialL,partialb)={factor}sum{pull}"
    # From (1, 1) the errors are 1, 1.5, 2.5 and 2, at x = 2, 3, 4 and 5.
    sums = [26.5, 7] if pull == "e" else [14, 4]
    scale = {"frac(2,N)": 0.5, "frac(1,N)": 0.25, "2": 2, "": 1}[factor]
    assert [parsed(plain(total)) for total in plan.table.sums] == sums
    spoken = [parsed(span.text) for span in plan.frame.beats["rows"].sentence if span.is_number]
    assert spoken == [4, scale * sums[0], scale * sums[1]]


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
        '[text]\nsurface.title = "La surface"\n"surface.start" = "{{Départ}} : {loss} {start_loss}"\nword.loss = "perte"',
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
    assert len({plans(lr=lr, scene="surface")["surface"].viewpoint for lr in (0.001, 0.06, 0.25, 0.4)}) == 1


def test_pictures_admit_rescaling_and_two_scales():
    years = [[2000 + i, i**1.5] for i in range(9)]
    assert "rescaled" in plain(plans(points=years, scene="contour")["contour"].frame.notes[0])
    frame = plans(points=years, scale="none", scene="contour")["contour"].frame
    assert "different scales" in plain(frame.notes[0])
    assert "right angles" not in plain(frame.beats["gradient"].sentence)
