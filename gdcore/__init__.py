"""Gradient descent on a line fit or a formula: the numbers behind every gdlecture picture.

import gdcore

fit = gdcore.LineFit(gdcore.load("penguins.csv", x="flipper_length_mm", y="body_mass_g"))
gdcore.descend(fit, lr=0.1).to_frame()
"""

from gdcore.dataset import Dataset
from gdcore.descent import descend
from gdcore.errors import InputError
from gdcore.function import Function
from gdcore.linefit import LineFit
from gdcore.loading import load
from gdcore.objective import Objective
from gdcore.outcome import Outcome, outcome_of
from gdcore.trajectory import Trajectory
from gdcore.window import Window

__all__ = [
    "Dataset",
    "Function",
    "InputError",
    "LineFit",
    "Objective",
    "Outcome",
    "Trajectory",
    "Window",
    "descend",
    "load",
    "outcome_of",
]
