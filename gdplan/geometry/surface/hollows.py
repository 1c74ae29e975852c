"""Ground with several hollows, to set beside a loss that has one."""

from dataclasses import dataclass

import numpy as np

from gdcore import Problem, Trajectory, Window
from gdcore.analysis.curvature import Curvature, hessian_at
from gdcore.descent.method import Method
from gdcore.landscape.field import Field
from gdcore.models.formula import Formula
from gdcore.problems.problem import Optimum
from gdplan.geometry.surface.relief import Relief
from gdplan.geometry.surface.terrain import Terrain
from gdplan.geometry.surface.viewpoint import Viewpoint

FORMULA, WINDOW, RIM = "(x^2 - 1)^2 + 0.3*x + 1.6*y^2", Window.of((-1.75, 1.75), (-1.35, 1.35)), 2.3
STARTS, RATE, STEPS = ((-0.3, 0.92), (0.42, 0.88)), 0.02, 70
SLOPE = (4, 0, -4, 0.3)  # of the formula along y = 0, by falling powers of x
VIEWPOINT = Viewpoint(*np.radians([-96, 31]))


class _Ground(Formula, Problem):
    """A `Function` would search for these minima, which takes longer than planning the rest of the scene."""

    convex, home, reach = False, WINDOW, float(WINDOW.size.min() / 4)

    def __init__(self) -> None:
        super().__init__(FORMULA)
        bottoms = [np.array([x, 0.0]) for x in np.sort(np.roots(SLOPE))[::2]]
        self.local_minima = tuple(Optimum(point, float(self.value(point))) for point in bottoms)
        self.optimum = self.local_minima[0]
        self.curvature = Curvature.as_bowl(hessian_at(self, self.optimum.params, 0.1 * self.reach))


@dataclass(frozen=True, eq=False)
class Hollows:
    relief: Relief
    runs: tuple[Trajectory, ...]  # from starts side by side, into the lowest hollow and into another

    @classmethod
    def example(cls) -> "Hollows":
        function = _Ground()
        terrain = Terrain.of(Field.sample(function, WINDOW, 113), RIM, WINDOW.size[0] / WINDOW.size[1])
        runs = tuple(Trajectory.of(function, Method(), RATE, np.array(start), STEPS) for start in STARTS)
        return cls(Relief(terrain, terrain.loss_at(np.linspace(0.08, 0.86, 7)), VIEWPOINT), runs)
