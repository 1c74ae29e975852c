"""The plan of a lecturer's own scene: the whole run, and the sentences from their [text] table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from gdcore import InputError
from gdplan.explainers.explainer import Definition
from gdplan.geometry.maps.landscape import Landscape
from gdplan.geometry.plots.scatter import Scatter
from gdplan.language.script import literal
from gdplan.panel import Descent
from gdplan.plan import Beat, Plan, Planner

SILENT_BEAT = "scene"


@dataclass(frozen=True, eq=False)
class OwnPlan(Plan):
    descent: Descent
    subject: Scatter | Definition
    landscape: Landscape
    notation: Mapping[str, object]  # the settings that decide its symbols


def plan(planner: Planner) -> OwnPlan:
    """Without a [text] table, the scene is one silent beat under its file's name."""
    scene, run = planner.scene, planner.run
    _read_texts(planner)
    words = re.sub("[_-]+", " ", scene).strip()
    planner.script.texts.setdefault(f"{scene}.title", literal(words[:1].upper() + words[1:]))
    planner.beats = planner.beats or {SILENT_BEAT: Beat(())}
    notation = {name: getattr(run.lesson, name) for name in ("notation", "symbols", "loss", "function")}
    subject = planner.subject(run.start[None])
    return OwnPlan(planner.frame(), Descent.of(planner), subject, Landscape.of(run.flat), notation)


def adapted(inherited: Plan, planner: Planner) -> Plan:
    """The plan of one of our scenes for a subclass of it, whose own texts replace ours or come after them.

    An empty sentence leaves its beat out.
    """
    frame, title_id = inherited.frame, f"{planner.scene}.title"
    planner.beats, planner.labels = dict(frame.beats), dict(frame.labels)
    _read_texts(planner)
    title = planner.script(title_id) if title_id in planner.script.replacements else frame.title
    beats = {name: beat for name, beat in planner.beats.items() if beat.sentence} or {SILENT_BEAT: Beat(())}
    return replace(inherited, frame=replace(frame, title=title, beats=beats, labels=planner.labels))


def _read_texts(planner: Planner) -> None:
    """`scene.title` is the title and `scene.label_name` a label; every other id is a beat, in order."""
    scene = planner.scene
    for text_id in planner.script.replacements:
        owner, _, name = text_id.partition(".")
        if owner != scene or name == "title":
            continue
        if not re.fullmatch(r"[\w-]+", name):
            raise InputError(f"The id {text_id} may have only letters, digits, - and _ after its point.")
        if name.startswith("label_"):
            planner.label(name.removeprefix("label_"))
        else:
            planner.say(name)
