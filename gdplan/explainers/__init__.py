"""All that the lecture knows about each kind of model. Plans ask an explainer, and never test the kind."""

from gdcore import Function, LineFit, NetworkFit, Trajectory
from gdplan.explainers.explainer import Explainer
from gdplan.explainers.formula import FormulaExplainer
from gdplan.explainers.linear import LinearExplainer
from gdplan.explainers.logistic import LogisticExplainer
from gdplan.explainers.network import NetworkExplainer
from gdplan.lesson.settings import Lesson


def explainer_for(trajectory: Trajectory, lesson: Lesson) -> Explainer:
    problem = trajectory.objective
    if isinstance(problem, Function):
        return FormulaExplainer(problem, lesson)
    if isinstance(problem, NetworkFit):
        return NetworkExplainer(problem, lesson, trajectory.params[0])
    assert isinstance(problem, LineFit)
    kind = LogisticExplainer if problem.loss.shape == "logistic" else LinearExplainer
    return kind(problem, lesson, trajectory.params[0])
