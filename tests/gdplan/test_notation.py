import io

import numpy as np
import pytest

from gdcore import InputError
from gdlecture import records, report
from gdplan.catalogue import plan_clips
from gdplan.language.named_values import script_for
from gdplan.language.phrases import plain
from gdplan.language.speech import spoken
from gdplan.language.symbols import typed_symbol
from gdplan.lesson.reading import open_lesson
from gdplan.lesson.writing import lesson_toml
from gdplan.look import Role
from gdplan.run import Run
from tests.typst_source import bare

X, Y = np.array([1, 2, 4, 7]), np.array([3, 4, 9, 13])
LINE = {"points": np.column_stack([X, Y]).tolist(), "start": [0.5, 2], "lr": 0.01, "steps": 3, "scale": "none"}
PLANE = {"points": [[1, 5, 2], [2, 1, 4], [4, 2, 5], [7, 7, 1]], "steps": 2}


def run_of(lesson=None, **given):
    return Run.of(open_lesson(lesson, given).lesson)


def plan_of(scene, lesson=None, **given):
    return plan_clips(run_of(lesson, scene=scene, **given))[0].plan


def written(formula):
    return bare(formula).replace('class("normal",', "⟨")


def headings(run):
    return report.step_table(run)[0].split()


@pytest.mark.parametrize(
    ("loss", "before_sum", "value"),
    [(None, "frac(1,2m)", 1 / 8), ("mse", "frac(1,m)", 1 / 4), ("half-sse", "frac(1,2)", 1 / 2), ("sse", "", 1)],
)
def test_ngs_numbers_are_those_of_the_formula_shown(loss, before_sum, value):
    (shown,) = plan_of("model", notation="ng", loss=loss, **LINE).formulas["loss"]
    assert written(shown) == f"J(theta)={before_sum}sum_(i=1)^(m)(⟨h_(theta)(x^((i)))-y^((i))))^2"
    first = run_of(notation="ng", loss=loss, **LINE).trajectory.losses[0]
    assert first == pytest.approx(value * np.sum((2 + 0.5 * X - Y) ** 2))


def test_ngs_logistic_regression():
    formulas = plan_of("model", "logistic", notation="ng").formulas
    assert written(formulas["model"][0]) == "h_(theta)(x)=g(theta_0+theta_1x)"
    assert written(formulas["loss"][0]) == (
        r"J(theta)=-frac(1,m)sum_(i=1)^(m)\[⟨y^((i))logh_(theta)(x^((i))))+⟨(1-y^((i)))log(1-h_(theta)(x^((i)))))\]"
    )


def test_ng_lists_the_intercept_first_with_its_own_numbers():
    plan, errors = plan_of("one-step", notation="ng", **LINE), 2 + 0.5 * X - Y
    assert list(map(written, plan.headings[:2])) == ["theta_0", "theta_1"]
    assert written(plan.laps[0]["update"][0].formula).startswith("theta_0:=theta_0-alpha")
    row = [float(plain(cell).replace("−", "-")) for cell in plan.table[0]]
    assert row == pytest.approx([0, 2, 0.5, np.mean(errors**2) / 2, errors.mean(), np.mean(errors * X)], rel=2e-3)
    sentence = plan_of("chain-rule", notation="ng", **LINE).frame.beats["row"].sentence
    assert "θ₀ = 2 and θ₁ = 0.5" in plain(sentence)


def test_ngs_map_has_the_intercept_across():
    plan = plan_of("contour", notation="ng", window=[0, 3, -4, 5], **LINE)
    path, (across,) = plan.descent.trajectory, plan.frame.labels["w"]
    assert (across.text, across.role, path.params[0].tolist()) == ("θ₀", Role.INTERCEPT, [2, 0.5])
    assert path.objective.value([1, 3]) == pytest.approx(np.mean((1 + 3 * X - Y) ** 2) / 2)
    assert run_of(notation="ng", window=[0, 3, -4, 5], **LINE).flat.lesson.window == ((-4, 5), (0, 3))
    assert not any("slice" in plain(note) for note in plan.frame.notes)


@pytest.mark.parametrize("scene", ["surface", "learning-rate", "scaling", "batches"])
def test_every_map_has_it_across(scene):
    assert plain(plan_of(scene, notation="ng", **LINE).frame.labels["first"]) == "intercept θ₀"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (LINE, "step w b loss gradient_w gradient_b"),
        (LINE | {"notation": "theta"}, "step θ₁ θ₀ J ∂J/∂θ₁ ∂J/∂θ₀"),
        (PLANE | {"notation": "ng"}, "step θ₀ θ₁ θ₂ J(θ) ∂J/∂θ₀ ∂J/∂θ₁ ∂J/∂θ₂"),
        (LINE | {"symbols": {"w": "m", "b": "c", "rate": "γ"}, "warmup": 2}, "step m c L ∂L/∂m ∂L/∂c γ"),
        (PLANE | {"symbols": {"w": "β₁", "b": "beta_0", "w2": "k"}}, "step β₁ k β₀ L ∂L/∂β₁ ∂L/∂k ∂L/∂β₀"),
        (LINE | {"notation": "ng", "symbols": {"θ": "w", "J": "E"}}, "step θ₀ w E(w) ∂E/∂θ₀ ∂E/∂w"),
        ({"function": "x^2+y^2", "symbols": {"x": "u", "b": "v", "loss": "E"}}, "step u v E ∂E/∂u ∂E/∂v"),
    ],
)
def test_the_table_of_steps_follows_the_notation(given, expected):
    assert headings(run_of(**given)) == expected.split()


def test_the_table_moves_its_numbers_with_its_headings():
    assert report.step_table(run_of(notation="ng", **LINE))[1].split()[:3] == ["0", "2", "0.5"]


@pytest.mark.parametrize("write", [records.write_csv, records.write_json])
def test_records_for_programs_do_not_change(write):
    usual, own = io.StringIO(), io.StringIO()
    write(run_of(loss="half-mse", **LINE), usual)
    write(run_of(notation="ng", locale="de", symbols={"w": "k", "x": "t"}, **LINE), own)
    assert own.getvalue() == usual.getvalue()


@pytest.mark.parametrize(
    ("typed", "text", "said"),
    [
        *((each, "β₁", "bay-tuh 1") for each in ("β₁", "beta_1", "beta1", r"\beta_{1}", r"$\beta_1$")),
        *((each, "ŷ", "y hat") for each in ("ŷ", "y_hat", "yhat", r"\hat{y}", r"\hat y")),
        (r"\omega", "ω", "omega"),
        ("Theta", "Θ", "theta"),
        ("a_0", "a₀", "eigh 0"),
        ("w'", "w'", "w prime"),
        ("f_{w,b}(x)", "f_w,b(x)", "f of x"),
        ("alt", "alt", "alt"),
        ("größe", "größe", "größe"),
    ],
)
def test_symbols_as_people_type_them(typed, text, said):
    assert (typed_symbol(typed).text, spoken(typed_symbol(typed).phrase())) == (text, said)


@pytest.mark.parametrize("word", ["sqrt", "panic", "sum"])
def test_a_word_is_never_markup(word):
    assert word not in typed_symbol(word).maths + typed_symbol(f"w_{word}").maths + typed_symbol(f"f({word})").maths


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"symbols": {"wieght": "m"}}, "Did you mean 'weight'"),
        ({"symbols": {"w": "b"}}, "b would stand for both weight and intercept"),
        ({"symbols": {"w": "m"}, "notation": "ng"}, "m would stand for both weight and rows"),
        ({"symbols": {"w": "k", "rate": "k"}}, "k would stand for both"),
        ({"symbols": {"w": "m", "slope": "k"}}, "both w and slope"),
        (PLANE | {"symbols": {"b": "w2"}}, "w₂ would stand for both weight 2 and intercept"),
        ({"function": "x^2+y^2", "symbols": {"x": "y"}}, "y would stand for both"),
        ({"symbols": {"theme": "light"}}, "stands below"),
        *(({"symbols": {"w": each}}, "give a letter") for each in ("", "#panic()", '")', "2", r"\foo", "m" * 11)),
    ],
)
def test_symbols_that_cannot_be_used(given, complaint):
    with pytest.raises(InputError, match=complaint):
        script_for(run_of(**given))


def test_a_lesser_symbol_gives_way():
    script = script_for(run_of(optimizer="momentum", symbols={"w": "β₁", "b": "β₀"}, **LINE))
    assert plain(script("rule.settings", value=script.values["lr"])) == "γ = 0.01"


def test_a_word_is_not_said_twice():
    script = script_for(run_of(symbols={"w": "slope", "b": "bias"}, **LINE))
    assert [plain(script(f"label.{each}")) for each in ("first", "second")] == ["slope", "intercept bias"]


def test_columns_without_names_go_by_their_letters():
    assert report.summary(run_of(symbols={"x": "t", "y": "s"}, **LINE))[-1] == "Best fit: s = 1.738 × t + 1.167"


def test_latex_in_double_quotes_and_written_out_again(tmp_path):
    file = tmp_path / "lesson.toml"
    file.write_text('[symbols]\nrate = "\\alpha" # "it"\n"θ" = "\\theta_1"\nb = "\\\\beta"\nx = "\\u03be"\n', "utf-8")
    expected = {"rate": r"\alpha", "θ": r"\theta_1", "b": r"\beta", "x": "ξ"}
    assert open_lesson(file).lesson.symbols == expected
    file.write_text(
        lesson_toml(open_lesson(file, {"notation": "ng", "loss": "mse"}).lesson, "", complete=True), "utf-8"
    )
    assert (open_lesson(file).lesson.symbols, open_lesson(file).lesson.loss) == (expected, "mse")


def test_settings_name_parameters_by_the_lessons_own_symbols():
    swapped = {"points": LINE["points"], "steps": 1, "symbols": {"w": "b", "b": "a"}}  # y = a + bx
    assert run_of(**swapped, start="a=40,b=1").start.tolist() == [1, 40]
    assert run_of(**swapped, hold="a=2").fit.model.held[1] == 2
    assert plan_of("race", **swapped, contender="gd:start=a=4,b=1").trials[0].trajectory.params[0].tolist() == [1, 4]
    with pytest.raises(InputError, match="one parameter twice"):
        run_of(**swapped, start="w=1,b=0")
    run = run_of(**PLANE, symbols={"w": "β₁", "b": "β₀"}, plane="β2,beta_0", start="β₁=3")
    assert (run.named_plane(), run.start.tolist()) == ((1, 2), [3, 0, 0])
    assert run_of(**PLANE, symbols=swapped["symbols"], plane="w2,b").named_plane() == (1, 2)
    assert run_of(function="x^2 + 2y^2", symbols={"x": "v", "y": "u"}, start="u=1,v=2").start.tolist() == [2, 1]
