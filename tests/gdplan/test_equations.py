"""A fit's equation, as the lecture writes it."""

import numpy as np
import pytest

from gdplan.language.phrases import plain
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.standalone import defaults_for


def equation(**settings):
    run = Run.of(open_lesson(None, settings).lesson)
    script = defaults_for(run.trajectory).script
    return " ".join(plain(run.explainer.result(script, run.objective.optimum.params)).split())


@pytest.mark.parametrize(("classes", "left"), [((0, 1), "P(y = 1)"), ((2, 4), "P(y = 4)"), (("no", "yes"), "P(yes)")])
def test_a_probability_names_its_class(classes, left):
    points = [[x, classes[y]] for x, y in enumerate([0, 0, 1, 0, 1, 1])]
    assert equation(points=points, loss="logistic").startswith(f"{left} = σ(")


def test_a_long_equation_keeps_the_terms_that_matter_most_over_all_the_rows():
    inputs = np.random.default_rng(0).normal(size=(600, 4))
    inputs[:200, 0] *= 0.01
    written = equation(points=np.column_stack([inputs, inputs @ [5, 1, 3, 2]]).tolist())
    assert [name for name in ("x₁", "x₂", "x₃", "x₄") if name in written] == ["x₁", "x₃"]
