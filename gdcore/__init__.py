"""Gradient descent on a linear model, a network or a formula: the numbers behind every gdlecture picture.

import gdcore

fit = gdcore.LineFit(gdcore.load("penguins.csv", x="flipper_length_mm", y="body_mass_g"))
gdcore.descend(fit, lr=0.1).to_frame()
"""

from gdcore.analysis.outcome import Outcome, outcome_of
from gdcore.data.dataset import Dataset
from gdcore.data.loading import ReadingNotice, load
from gdcore.descent.descending import descend
from gdcore.descent.trajectory import Trajectory
from gdcore.errors import InputError
from gdcore.landscape.window import Window
from gdcore.objective import Objective
from gdcore.problems.function import Function
from gdcore.problems.line_fit import LineFit
from gdcore.problems.network_fit import NetworkFit
from gdcore.problems.problem import Problem
from gdcore.problems.softmax_fit import SoftmaxFit

#: Any model's loss on rows of data.
AnyFit = LineFit | NetworkFit

__all__ = [
    "AnyFit",
    "Dataset",
    "Function",
    "InputError",
    "LineFit",
    "NetworkFit",
    "Objective",
    "Outcome",
    "Problem",
    "ReadingNotice",
    "SoftmaxFit",
    "Trajectory",
    "Window",
    "descend",
    "load",
    "outcome_of",
]
