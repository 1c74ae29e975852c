"""Mobjects that show gradient descent, for any Manim scene. docs/own-scene.md is the guide."""

from gdmanim.chain_diagram import ChainDiagram
from gdmanim.contour_map import ContourMap
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, in_turn, pause, together
from gdmanim.engine.marks import Arrows, Ball, Card, Dots, Lines, Shapes, label
from gdmanim.engine.marks import Label as Label
from gdmanim.engine.part import Part
from gdmanim.engine.scene import LectureScene
from gdmanim.engine.typeset import digits, text
from gdmanim.engine.view import View
from gdmanim.fit_plot import FitPlot
from gdmanim.loss_curve import LossCurve
from gdmanim.loss_history import LossHistory
from gdmanim.network_diagram import NetworkDiagram
from gdmanim.parts.axes import Axes as Axes
from gdmanim.parts.panel import Panel
from gdmanim.parts.playhead import Playhead
from gdmanim.readout import Readout
from gdmanim.surface.loss_surface import LossSurface
from gdmanim.weight_bars import WeightBars
from gdplan.look import Role

# `from gdmanim import *` leaves out the names that Manim has too, such as Axes and Label.
__all__ = [
    "Arrows",
    "Ball",
    "Box",
    "Card",
    "ChainDiagram",
    "ContourMap",
    "Dial",
    "Dots",
    "FitPlot",
    "LectureScene",
    "Lines",
    "LossCurve",
    "LossHistory",
    "LossSurface",
    "NetworkDiagram",
    "Panel",
    "Part",
    "Playhead",
    "Readout",
    "Role",
    "Shapes",
    "View",
    "WeightBars",
    "digits",
    "in_turn",
    "label",
    "pause",
    "text",
    "together",
]
