"""The scenes boundary and overfitting: what they draw and say, against arithmetic done here."""

import re

import numpy as np
import pytest

from gdcore import InputError
from gdcore.data.samples import sample
from gdmanim.engine.box import Box
from gdmanim.engine.markers import Markers
from gdmanim.engine.painting import Affine, Canvas, painted
from gdmanim.parts.rows.plot import RowsPlot
from gdmanim.parts.rows.rows_on_curves import CostPlot, SigmoidPlot
from gdmanim.parts.rows.threshold import ThresholdPlot
from gdplan.catalogue import plan_clips
from gdplan.language.numerals import parsed
from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.look import THEMES
from gdplan.run import Run
from tests.scenes.lopsided import values_at

MOONS = sample("moons", 40, 0.3)
TABLE = np.column_stack([MOONS.x, MOONS.y]).tolist()
TWO = {"points": TABLE, "loss": "logistic", "scale": "none", "start": [-1.5, 1, 0.2], "lr": 1}
BLOBS = {"generate": {"shape": "blobs", "rows": 45}, "loss": "logistic"}
ONE_X = {"data": "penguins", "x": "flipper_length_mm", "loss": "logistic", "steps": 40}
SEVERAL = ONE_X | {"x": ["flipper_length_mm", "bill_depth_mm", "body_mass_g"]}


def said(scene, lesson=None, **settings):
    (clip,) = plan_clips(Run.of(open_lesson(lesson, {"scene": scene} | settings).lesson))
    return {name: plain(beat.sentence) for name, beat in clip.beats.items()}


def numbers_in(sentence):
    return [parsed(each) for each in re.findall(r"−?\d[\d,]*(?:\.\d+)?", sentence)]


def chances(params):
    return 1 / (1 + np.exp(-(MOONS.x @ params[:2] + params[2])))


def costs(params):
    return -np.log(np.where(MOONS.y, chances(params), 1 - chances(params)))


def at_beat(film, scene, beat, kind, lesson=None, **settings):
    """The axes as that beat lays them out, and its last picture."""
    seen = []
    played = film(f"{scene}:{beat}", lesson, watch=lambda film, _: seen.extend(film.find(kind)), **settings)
    return seen[-1].axes, played.stills[beat], played


def test_each_row_rides_the_sigmoid_at_its_score(film):
    axes, still, played = at_beat(film, "boundary", "probability", SigmoidPlot, **TWO)
    scores = MOONS.x @ [-1.5, 1] + 0.2
    assert values_at(axes, still.one("scored").centres) == pytest.approx(
        np.column_stack([scores, chances([-1.5, 1, 0.2])])
    )
    assert np.array_equal(still.one("scored").classes, MOONS.y)
    score, chance = numbers_in(plain(played.plan.frame.beats["probability"].sentence))[-2:]
    assert score in scores.round(2)
    assert chance == round(1 / (1 + np.exp(-score)), 2)


def test_each_rows_cost_is_minus_the_log_of_its_true_class_and_the_line_is_their_mean(film):
    axes, still, _ = at_beat(film, "boundary", "mean", CostPlot, **TWO)
    wanted = costs([-1.5, 1, 0.2])
    assert values_at(axes, still.one("costed").centres) == pytest.approx(np.column_stack([np.exp(-wanted), wanted]))
    assert values_at(axes, still.one("mean").paths[0])[:, 1] == pytest.approx(wanted.mean())


def test_the_readouts_belong_to_the_step_and_the_rings_to_the_boundary(film):
    params, steps = [np.array([-1.5, 1, 0.2])], set()
    for _ in range(60):
        params.append(params[-1] - np.column_stack([MOONS.x, np.ones(40)]).T @ (chances(params[-1]) - MOONS.y) / 40)

    def watch(film, picture):
        if picture.beat in ("descent", "surer", "result") and len(picture.tagged("readout-ink")) == 2:
            shown = sorted((each.text.content for each in picture.tagged("readout-ink")), key=lambda each: "%" in each)
            step, accuracy = (parsed(each.rstrip("%")) for each in shown)
            right = (chances(params[int(step)]) >= 0.5) == MOONS.y
            assert accuracy == pytest.approx(100 * right.mean(), abs=0.5)
            assert parsed(picture.one("readout-loss").text.content) == pytest.approx(
                costs(params[int(step)]).mean(), 5e-3
            )
            steps.add(step)

    played = film("boundary", motion=True, watch=watch, steps=60, **TWO | {"fps": 1})
    wrong = ((chances(params[-1]) >= 0.5) != MOONS.y).sum()
    assert len(steps) > 4
    assert len(played.stills["result"].one("errors").centres) == wrong > 0
    assert f"{wrong} of 40" in plain(played.plan.frame.beats["result"].sentence)


def test_each_rows_pull_is_the_steepness_of_its_cost(film):
    axes, still, _ = at_beat(film, "boundary", "pull", SigmoidPlot, **TWO)
    steepness = (costs([-1.5, 1, 0.2 + 1e-6]) - costs([-1.5, 1, 0.2 - 1e-6])) / 2e-6
    for value in (0, 1):
        starts, ends = (values_at(axes, still.one(f"pulls{value}").paths[:, end])[:, 1] for end in (0, 1))
        assert starts - ends == pytest.approx(steepness[MOONS.y == value], abs=1e-6)


def test_the_gap_that_is_worked_out_is_that_of_the_row_under_the_arrow(film):
    axes, still, played = at_beat(film, "boundary", "gradient", SigmoidPlot, **TWO)
    (score, tail), (_, tip) = values_at(axes, still.one("gap").ends)
    row = np.abs(MOONS.x @ [-1.5, 1] + 0.2 - score).argmin()
    chance, actual = chances([-1.5, 1, 0.2])[row], MOONS.y[row]
    assert (tail, tip) == pytest.approx((chance, actual))
    assert numbers_in(plain(played.plan.frame.labels["gap"])) == pytest.approx([chance, actual, tail - tip], abs=0.005)


def test_shades_are_not_spoken_of_where_they_are_too_thin_to_see():
    assert "shades" in said("boundary", **TWO)
    assert "shades" not in said("boundary", **TWO | {"start": [-300, 200, 40]})


def test_the_title_of_two_columns_of_classes_ends_on_the_runs_own_boundary(film):
    played = film("title", fps=1, **TWO)
    still, params = played.stills["welcome"], played.run.whole.trajectory.params[-1]
    to_values = np.linalg.lstsq(np.column_stack([still.one("rows").centres, np.ones(40)]), MOONS.x)[0]
    line = np.vstack(still.one("line").paths) @ to_values[:2] + to_values[2]
    assert line @ params[:2] + params[2] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("beat", "threshold"), [("mistakes", 0.5), ("threshold", 0.1)])
def test_a_lower_threshold_trades_misses_for_false_alarms(film, beat, threshold):
    _, still, played = at_beat(film, "boundary", beat, ThresholdPlot, **TWO)
    chosen = chances(played.run.trajectory.params[-1]) >= threshold
    wanted = [(~chosen & (MOONS.y == 1)).sum(), (chosen & (MOONS.y == 0)).sum()]
    assert [parsed(still.one(tag).text.content) for tag in ("missed", "alarms")] == wanted
    assert len(still.one("mistakes").centres) == len(still.one("errors").centres) == sum(wanted)
    spoken = re.sub(r"y = \d", "", plain(played.plan.frame.beats[beat].sentence))
    assert numbers_in(spoken)[-2:] == wanted


def test_without_mistakes_there_is_no_threshold_to_move():
    assert "threshold" not in said("boundary", points=[[1, 0], [2, 0], [3, 1], [4, 1]], loss="logistic")


def test_only_the_penguins_are_called_penguins():
    assert "333 penguins" in said("boundary", "boundary")["rows"]
    assert "40 rows" in said("boundary", "boundary", points=TABLE)["rows"]


def test_validation_rows_stand_beside_a_stack_of_training_rows(film):
    points = [[row % 4, row % 4 + row % 7] for row in range(200)]
    still = film("overfitting:unseen", points=points, validation=0.5, degree=2, steps=20).stills["unseen"]
    rows, rings = still.one("rows"), still.one("held-out")
    assert np.abs(rows.centres[:, :1] - rings.centres[:, 0]).min() >= rows.radius + rings.radius


def test_softmax_adds_up_as_it_is_shown(film):
    played = film("boundary:another", **BLOBS)
    still = played.stills["another"]
    scores, powers, shares = ([parsed(each.text.content) for each in still.tagged(f"number{n}")] for n in range(3))
    assert powers == np.exp(scores).round(2).tolist()
    assert [parsed(each.text.content) for each in still.tagged("total")] == pytest.approx([sum(powers), sum(shares)])
    assert shares == (np.array(powers) / sum(powers)).round(2).tolist()
    assert f"class = {np.argmax(shares)}" in plain(played.plan.frame.beats["another"].sentence)


def test_the_second_row_of_softmax_has_another_winner():
    (clip,) = plan_clips(Run.of(open_lesson("boundary", {"scene": "boundary", "y": "species"}).lesson))
    first, second = clip.plan.softmax
    assert first.winner != second.winner


def test_a_far_score_does_not_squeeze_the_sigmoid(film):
    far = TWO | {"points": [*TABLE, [60, 0, 0]]}
    axes, still, played = at_beat(film, "boundary", "probability", SigmoidPlot, **far)
    assert values_at(axes, still.one("scored").centres)[:, 0].min() == pytest.approx(-12)
    assert "drawn within ±12" in plain(played.plan.frame.labels["score"])


@pytest.mark.parametrize("scale", [1, 2.5])
def test_a_marker_is_painted_where_its_row_is(scale):
    centre = np.array([[20.3, 17.6]])
    canvas = Canvas(THEMES["dark"], Affine(xx=scale, yy=scale), Box(0, 0, 200, 200))
    sprite = painted([Markers(centre, np.array([0]), 8)], None, canvas)
    cover = np.ndarray((sprite.pixels.get_height(), sprite.pixels.get_width(), 4), np.uint8, sprite.pixels.get_data())
    down, across = (np.average(each, weights=cover[..., 3]) + 0.5 for each in np.indices(cover.shape[:2]))
    assert (sprite.box.left + across, sprite.box.top + down) == pytest.approx(scale * centre[0], abs=0.2)
    assert cover[..., 3].sum() / 255 == pytest.approx(np.pi * (scale * (8 + 8 / 6)) ** 2, rel=0.05)


@pytest.mark.parametrize(
    ("settings", "beat", "words"),
    [
        (TWO, "boundary", "straight line"),
        (TWO | {"degree": 2, "start": None}, "boundary", "can curve"),
        (TWO | {"hidden": [3], "start": None, "steps": 40}, "score", "The network"),
        (TWO | {"start": "zeros"}, "ahead", "all weights are 0"),
        (TWO | {"lr": 1e9}, "result", "diverged"),
        (TWO | {"validation": 0.25}, "unseen", "10 hollow rows"),
        (TWO | {"ridge": 0.1}, "mean", "penalty"),
        ({"points": [[x, int(x in (15, 19))] for x in range(20)], "loss": "logistic"}, "baseline", "score 90%"),
        (BLOBS, "boundary", "straight lines"),
        (ONE_X | {"y": "sex"}, "boundary", "at one point"),
        (SEVERAL | {"y": "sex"}, "boundary", "cannot draw it"),
        (SEVERAL | {"y": "species"}, "boundary", "cannot draw them"),
        ({"points": [[1, 0], [2, 0], [3, 1], [4, 1]], "loss": "logistic"}, "result", "every one"),
        ({"points": [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], "loss": "logistic"}, "boundary", "it has none"),
        ({"lesson": "boundary", "y": "species"}, "ignored", "never once chooses Chinstrap"),
        ({"lesson": "boundary", "lr": 300}, "descent", "never settles"),
    ],
)
def test_the_boundarys_sentences_follow_the_model_and_the_run(settings, beat, words):
    assert words in said("boundary", **settings)[beat]


@pytest.mark.parametrize(
    ("scene", "settings", "message"),
    [("boundary", {}, "needs --loss logistic"), ("overfitting", {"points": [[0, 1], [1, 3], [2, 2]]}, "needs 6")],
)
def test_a_scene_that_cannot_apply_says_what_it_needs(scene, settings, message):
    with pytest.raises(InputError, match=message):
        said(scene, **settings)


@pytest.fixture(scope="module")
def wave(film):
    return film("overfitting", "overfitting", fps=1)


def test_the_overfitted_curve_and_its_two_losses_are_numpys(film):
    axes, still, played = at_beat(film, "overfitting", "unseen", RowsPlot, "overfitting")
    fit = played.run.on_rows.fit
    curve = np.polyfit(fit.data.x[:, 0], fit.data.y, 10)
    x, y = values_at(axes, np.vstack(still.one("line").paths)).T
    assert y == pytest.approx(np.polyval(curve, x), abs=1e-5)
    for tag, data in (("readout-loss", fit.data), ("readout-intercept", fit.validation)):
        wanted = np.mean((np.polyval(curve, data.x[:, 0]) - data.y) ** 2)
        assert parsed(still.one(tag).text.content) == pytest.approx(wanted, rel=5e-3)


def test_the_validation_rows_are_out_of_sight_until_the_question_is_answered(wave):
    assert not wave.stills["ask_unseen"].tagged("held-out") + wave.stills["ask_unseen"].tagged("trace1")
    assert len(wave.stills["unseen"].one("held-out").centres) == 13


def test_the_loss_axis_makes_room_for_the_validation_loss_only_with_the_answer(wave):
    before, after = (np.ptp(wave.stills[beat].one("trace0").paths[0][:, 1]) for beat in ("ask_unseen", "unseen"))
    assert before > 1.5 * after


def test_the_validation_rows_do_not_answer_the_question_about_the_penalty(wave):
    assert not wave.stills["shrink"].tagged("held-out")
    assert wave.stills["calm"].tagged("held-out")


def test_many_rows_have_error_bars_only_where_a_loss_is_introduced(film):
    stills = film("overfitting", generate={"shape": "wave", "rows": 150}, degree=3, steps=20, fps=1).stills
    for tag, beat in (("errors", "simple"), ("held-out-errors", "unseen")):
        assert [name for name, still in stills.items() if still.tagged(tag)] == [beat]


def test_each_cure_stops_at_the_lowest_point_of_the_validation_curve(wave):
    for beat in ("degrees", "stop"):
        still = wave.stills[beat]
        curve = still.one("trace1").paths[0]
        assert still.one("now1").centres == pytest.approx(curve[curve[:, 1].argmax()])
    before, after = numbers_in(plain(wave.plan.frame.beats["result"].sentence))
    widths = [np.ptp(bar.outlines[0][:, 0]) for bar in wave.stills["result"].tagged("score")]
    assert len(widths) == 4
    assert min(widths) / widths[0] == pytest.approx(after / before, rel=0.01)
    assert not [each.problems for each in wave.pictures if each.problems]


def test_the_ready_lessons_own_run_overfits():
    run = Run.of(open_lesson("overfitting").lesson)
    unseen, training = run.on_rows.fit.validation_loss(run.trajectory.params), run.trajectory.losses
    assert unseen[-1] > 3 * unseen.min()
    assert training[-1] < 0.7 * training[unseen.argmin()]


def test_the_title_of_a_high_degree_shows_the_runs_own_curve(film):
    played = film("title", "overfitting", fps=1)
    emblem, fit = played.plan.emblem, played.run.whole.objective
    assert emblem.curves[-1] == pytest.approx(fit.predict(played.run.whole.trajectory.params[-1], emblem.x[:, None]))
    assert len(played.stills["welcome"].one("rows").centres) == 13


@pytest.mark.parametrize("given", [{"data": "penguins"}, {"points": TABLE}, {"hidden": [4]}])
def test_a_degree_that_was_chosen_for_a_sample_goes_with_it(given):
    lesson = open_lesson("overfitting", given).lesson
    assert not {"degree", "lr", "steps"} & lesson.model_fields_set
    assert open_lesson("overfitting", given | {"degree": 3}).lesson.degree == 3


def test_the_weights_shrink_to_those_of_ridge(wave):
    fit, series = wave.run.on_rows.fit, wave.plan.penalties.series
    inputs, strength = fit.inputs[:, :10] - fit.inputs[:, :10].mean(axis=0), series.settings[series.best]
    weights = np.linalg.solve(inputs.T @ inputs / 13 + strength * np.eye(10), inputs.T @ fit.data.y / 13)
    before, after = (np.ptp(wave.stills[beat].one("weights").outlines, axis=1)[:, 1] for beat in ("charge", "shrink"))
    assert parsed(wave.stills["shrink"].one("largest").text.content) == pytest.approx(np.abs(weights).max(), rel=5e-3)
    assert after / before.max() == pytest.approx(np.abs(weights) / np.abs(fit.optimum.params[:10]).max())


def test_a_small_rise_of_the_validation_loss_is_called_slight_overfitting():
    sentences = said("overfitting", generate={"shape": "wave", "rows": 150}, degree=12, steps=50, seed=6)
    assert "only slightly" in sentences["degrees"]
    assert not {"zones", "loose"} & set(sentences)


def test_rows_that_do_not_overfit_are_said_not_to():
    sentences = said("overfitting", generate={"shape": "wave", "rows": 2000}, degree=5, steps=200)
    assert "we now set 667 rows aside" in sentences["split"]
    assert "does not overfit" in sentences["degrees"]
    assert "has not overfitted" in sentences["longer"]
    assert not {"zones", "stop", "calm", "test"} & set(sentences)


def test_a_descent_that_need_not_stop_early_is_not_then_stopped():
    sentences = said("overfitting", "overfitting", steps=100)
    assert "need not stop early" in sentences["longer"]
    assert "never reached the unrestrained fit" in sentences["best_step"]
    assert "Stop its descent" in said("overfitting", "overfitting", steps=3000)["best_step"]


def test_the_rounding_of_an_exact_fit_is_not_called_overfitting():
    sentences = said("overfitting", points=[[x, 2 * x] for x in range(9)])
    assert numbers_in(sentences["unseen"]) == [0]
    assert "does not overfit" in sentences["degrees"]
    assert "gains little" in sentences["result"]


def test_a_rate_that_diverges_is_replaced_and_the_scene_says_so():
    assert "of 5 this descent diverges" in said("overfitting", "overfitting", degree=6, optimizer="gd", lr=5)["slowed"]


@pytest.mark.parametrize(
    ("scene", "settings"),
    [
        ("boundary", ONE_X | {"y": "species", "questions": False, "theme": "light"}),
        ("boundary", SEVERAL | {"y": "sex", "resolution": "480x360", "notation": "ng", "locale": "de"}),
        ("boundary", BLOBS | {"hidden": [4], "steps": 40, "validation": 0.2, "resolution": "480x360"}),
        ("overfitting", {"generate": {"shape": "moons", "rows": 40}, "loss": "logistic", "hidden": [6], "steps": 60}),
        ("overfitting", SEVERAL | {"y": "bill_length_mm", "loss": "mse", "degree": 2, "questions": False}),
    ],
)
def test_other_models_lay_out(film, scene, settings):
    played = film(scene, fps=1, **settings)
    assert {problem for picture in played.pictures for problem in picture.problems} == set()
    assert len(played.stills) >= 8


def test_a_boundary_that_does_little_better_than_one_answer_for_all_is_not_praised():
    rings = {"generate": {"shape": "circles", "rows": 120}, "loss": "logistic", "start": "random", "seed": 1}
    sentences = said("boundary", **rings)
    assert "come right" not in sentences["descent"]
    assert "would score 50.0%" in sentences["baseline"]


def test_the_lowered_threshold_does_not_flag_nearly_every_row():
    random = np.random.default_rng(0)
    classes = np.arange(300) % 2
    table = np.column_stack([0.6 * classes + random.normal(size=300), classes])
    lowered, _, alarms = numbers_in(said("boundary", points=table.tolist(), loss="logistic")["threshold"])
    assert 0.1 < lowered < 0.5 and alarms <= 0.8 * 150


@pytest.mark.parametrize(("rows", "words"), [(60, "As the boundary slides"), (20_000, "by a hair")])
def test_a_slide_that_is_too_short_to_see_is_said_to_be(rows, words):
    moons = {"generate": {"shape": "moons", "rows": rows}, "loss": "logistic", "start": "random", "steps": 5}
    assert words in said("boundary", **moons)["stairs"]


def test_huge_weights_are_explained_and_large_numbers_have_three_digits():
    x = np.linspace(10, 300, 60)
    y = 1000 * (np.sqrt(x) + np.random.default_rng(0).normal(size=60))
    sentences = said("overfitting", points=np.column_stack([x, y]).tolist(), degree=9, steps=20, validation=0.5)
    (largest,), (loss,) = numbers_in(sentences["cancel"]), numbers_in(sentences["unseen"])
    assert largest > 100 * y.max() and loss > 1e5
    assert [float(f"{each:.3g}") for each in (largest, loss)] == [largest, loss]
    assert "cancel" not in said("overfitting", "overfitting", degree=4, steps=20)


def test_a_lucky_step_of_an_unsteady_descent_is_not_called_overfitting():
    x = np.linspace(1, 10, 30)
    table = np.column_stack([x, 9 * x + 5 * np.random.default_rng(21).normal(size=30)])
    (clip,) = plan_clips(Run.of(open_lesson("overfitting", {"points": table.tolist(), "scene": "overfitting"}).lesson))
    series = clip.plan.steps.series
    before, best, last = series.validation[[series.best - 1, series.best, -1]]
    assert series.overfits(by=1.02) and best < last < 1.02 * before
    assert re.search("not overfitted|not from overfitting", plain(clip.beats["longer"].sentence))


def test_a_guess_of_one_half_puts_no_row_on_a_wrong_side(film):
    assert film("model", **TWO).stills["errors"].tagged("errors")
    assert not film("model", **TWO | {"start": "zeros"}).stills["errors"].tagged("errors")
