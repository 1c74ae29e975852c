from gdmanim.engine.dial import Dial
from gdmanim.engine.part import Part
from gdmanim.parts.derived import phase_of


def test_a_part_is_redrawn_only_while_its_own_stretch_of_the_dial_turns():
    dial, drawn = Dial(), []
    part = Part(lambda: drawn.append(phase_of(dial, 2, 4)) or [])
    for dial.value in (0, 1, 2, 3, 4, 5, 3):
        assert part.marks == []
    assert drawn == [0, 0.5, 1, 0.5]
