"""The plan of a lecturer's own scene: the whole run, and the sentences from their [text] table."""

import re
from dataclasses import dataclass

from gdcore import InputError
from gdplan.geometry.landscape import Landscape
from gdplan.geometry.scatter import Scatter
from gdplan.panel import Definition, Descent, subject_of
from gdplan.plan import Plan, Planner


@dataclass(frozen=True, eq=False)
class OwnPlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    landscape: Landscape


def plan(planner: Planner) -> OwnPlan:
    """`scene.title` is the title and `scene.label_name` a label; every other id is a beat, in order."""
    scene, run = planner.scene, planner.run
    names = [text_id.partition(".")[2] for text_id in planner.script.replacements if text_id.startswith(f"{scene}.")]
    for name in names:
        if not re.fullmatch(r"[\w-]+", name):
            raise InputError(f"The id {scene}.{name} may have only letters, digits, - and _ after its point.")
        if name.startswith("label_"):
            planner.label(name.removeprefix("label_"))
        elif name != "title":
            planner.say(name)
    if "title" not in names or not planner.beats:
        raise InputError(
            f"The scene {scene} needs {scene}.title, and a sentence for each beat, in the lesson's [text] table."
        )
    return OwnPlan(planner.frame(), Descent.of(planner), subject_of(planner, run.start[None]), Landscape.of(run))
