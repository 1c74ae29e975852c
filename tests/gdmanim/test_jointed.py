"""A diagram between two scenes."""

import numpy as np
import pytest

from gdmanim.engine.box import Box
from gdmanim.engine.bridge import Diagram, Pixels, Tableau, bridge
from gdmanim.engine.jointed import carried, carrier
from gdmanim.engine.marks import Card
from gdmanim.parts.network.marks import Wires
from gdplan.look import THEMES, Role

TILES = [[Box(0, 100, 40, 140)], [Box(200, 0, 300, 100), Box(200, 200, 300, 300)]]
DISCS = [[Box(100, 100, 140, 140)], [Box(600, 40, 640, 80), Box(600, 140, 640, 180), Box(600, 240, 640, 280)]]


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_a_node_and_its_wire_move_together_from_either_side(share):
    halfway = TILES[1][1].toward(DISCS[1][2], share)
    for own, other, part in ((TILES, DISCS, share), (DISCS, TILES, 1 - share)):
        carry, source, target = carrier(own, other, part), own[0][0], own[1][-1]
        assert carried(Card(target, Role.INK), carry).box == pytest.approx(halfway, abs=0.01)
        wire = carried(Wires(np.array([[source.at(1, 0.5), target.at(0, 0.5)]]), np.ones(1), 5), carry)
        assert wire.ends[0] == pytest.approx(np.array([[40 + 100 * share, 120], halfway.at(0, 0.5)]), abs=0.01)


def test_a_bridge_takes_a_diagram_across_at_full_strength():
    def tableau(node):
        nothing = Pixels(Box(0, 0, 0, 0), b"")
        return Tableau([], nothing, [], [Diagram([[node]], [([Card(node, Role.INK)], 1.0)], nothing)])

    ends = tableau(Box(100, 400, 300, 600)), tableau(Box(1300, 400, 1500, 600))
    (middle,) = bridge(*ends, THEMES["dark"], (192, 108), 1)
    assert np.flatnonzero(middle[50, :, 1] > 220).tolist() == list(range(70, 90))
