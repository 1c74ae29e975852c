"""Ground with several hollows, to set beside a loss that has one."""

from dataclasses import dataclass

import numpy as np

from gdcore import Function, Trajectory, Window
from gdcore.descent.method import Method
from gdcore.landscape.field import Field
from gdplan.geometry.relief import Relief
from gdplan.geometry.terrain import Terrain
from gdplan.geometry.viewpoint import Viewpoint

FORMULA, WINDOW, RIM = "(x^2 - 1)^2 + 0.3*x + 1.6*y^2", Window.of((-1.75, 1.75), (-1.35, 1.35)), 2.3
STARTS, RATE, STEPS = ((-0.3, 0.92), (0.42, 0.88)), 0.02, 70
VIEWPOINT = Viewpoint(*np.radians([-96, 31]))


@dataclass(frozen=True, eq=False)
class Hollows:
    relief: Relief
    runs: tuple[Trajectory, ...]  # from starts side by side, into the lowest hollow and into another

    @classmethod
    def example(cls) -> "Hollows":
        function = Function(FORMULA, WINDOW, STARTS[0])
        terrain = Terrain.of(Field.sample(function, WINDOW, 113), RIM, WINDOW.size[0] / WINDOW.size[1])
        runs = tuple(Trajectory.of(function, Method(), RATE, np.array(start), STEPS) for start in STARTS)
        return cls(Relief(terrain, terrain.loss_at(np.linspace(0.08, 0.86, 7)), VIEWPOINT), runs)
