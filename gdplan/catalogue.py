"""Every scene: its name, its plan and its Manim class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from gdcore.errors import InputError, unknown
from gdplan.language.named_values import own_scenes, script_for
from gdplan.language.script import Script
from gdplan.lesson.reading import open_lesson
from gdplan.own_file import OwnFile
from gdplan.plan import Beat, Plan, Planner
from gdplan.plans import own as own_plans
from gdplan.run import Run


@dataclass(frozen=True)
class Entry:
    """Named as `module:attribute`, so that planning never imports Manim."""

    planner: str
    scene_class: str
    summary: str
    is_3d: bool
    needs_data: bool
    in_lecture: bool


def _entry(
    module: str, scene_class: str, summary: str, *, is_3d: bool = False, data: bool = True, extra: bool = False
) -> Entry:
    return Entry(f"gdplan.plans.{module}:plan", f"scenes.{module}:{scene_class}", summary, is_3d, data, not extra)


SCENES = {
    "title": _entry("title", "TitleCard", "The opening card.", data=False),
    "model": _entry("model", "LineModel", "The data, the line, its errors and the loss."),
    "loss-curve": _entry("loss_curve", "LossCurve", "Each line is one point on a curve."),
    "downhill": _entry("downhill", "Downhill", "Descent with one parameter, by the tangent."),
    "chain-rule": _entry("chain_rule", "ChainRule", "The gradient, derived link by link and then worked out."),
    "one-step": _entry("one_step", "OneStep", "The loop, once in real numbers and then as a table."),
    "regression": _entry("regression", "RegressionFit", "The line converging beside its loss curves."),
    "surface": _entry("surface", "SurfaceDescent", "The ball going down the 3D loss surface.", is_3d=True, data=False),
    "slices": _entry("slices", "Slices", "Level cuts turn the surface into the contour map.", is_3d=True, data=False),
    "contour": _entry("contour", "ContourPath", "The path on the contour map, arrow by arrow.", data=False),
    "learning-rate": _entry("learning_rate", "LearningRates", "Four rates from one start, side by side.", data=False),
    "closing": _entry("closing", "ClosingCard", "This run's result, and where the idea leads.", data=False),
    "race": _entry("race", "Race", "Several optimisers from one start.", is_3d=True, data=False, extra=True),
    "scaling": _entry("scaling", "Scaling", "A raw valley turns into a round bowl.", extra=True),
    "regularization": _entry("regularization", "Regularization", "Ridge's circle and lasso's diamond.", extra=True),
}
OWN = Entry("gdplan.plans.own:plan", "", "", is_3d=False, needs_data=False, in_lecture=True)


@dataclass(frozen=True, eq=False)
class Clip:
    """A scene, or one beat of it, ready to draw."""

    choice: str  # as `--scene` takes it
    entry: Entry
    plan: Plan
    source: bytes | None = None  # the state of a lecturer's own scene, whose `scene_class` is then its file

    @property
    def name(self) -> str:
        return self.choice.replace(":", "-")

    @property
    def scene_class(self) -> str:
        return self.entry.scene_class

    @property
    def beats(self) -> dict[str, Beat]:
        """Those that are played."""
        return {name: beat for name, beat in self.plan.frame.beats.items() if beat.played}

    @property
    def effort(self) -> int:
        """Roughly, to draw the longest first."""
        return len(self.beats) * (3 if self.entry.is_3d else 1)


def plan_clips(run: Run, script: Script | None = None) -> list[Clip]:
    script, own = script or script_for(run), {name: OwnFile(path) for name, path in own_scenes(run).items()}
    parents = {name: _inherited(file) for name, file in own.items()}
    known = SCENES | {
        name: replace(SCENES.get(parents[name], OWN), scene_class=str(file.path), in_lecture=True)
        for name, file in own.items()
    }
    lecture = [
        name
        for name, entry in known.items()
        if entry.in_lecture and (run.has_data or not entry.needs_data or name in own)
    ]
    clips = []
    for choice in dict.fromkeys(run.lesson.scene or sorted(lecture, key="closing".__eq__)):
        name, _, beat = choice.partition(":")
        if name not in known:
            raise unknown("scene", name, known)
        if known[name].needs_data and not run.has_data:
            others = ", ".join(other for other, entry in known.items() if not entry.needs_data)
            raise InputError(
                f"The scene {name} is about rows of data, and this lesson has a function. It can show: {others}."
            )
        plan = resolve_name(known[name].planner)(Planner(parents.get(name) or name, run, script))
        if parents.get(name):
            plan = own_plans.adapted(plan, Planner(name, run, script))
        source = own[name].state() if name in own else None
        clips.append(Clip(choice.removesuffix(":"), known[name], _one_beat(plan, name, beat) if beat else plan, source))
    return clips


def _inherited(file: OwnFile) -> str:
    """The scene of ours that the file subclasses, if any."""
    names = [name for name, entry in SCENES.items() if file.inherits(entry.scene_class)]
    if len(names) > 1:
        raise InputError(f"{file.path.name} subclasses both {names[0]} and {names[1]}. Give each a file of its own.")
    return names[0] if names else ""


def default_plan(lineage: Sequence[str]) -> Plan:
    """For a scene that the plain `manim` command runs, from the names of its class and of that class's bases."""
    names = [name for name, entry in SCENES.items() if entry.scene_class.partition(":")[2] in lineage][:1]
    if not names:
        run = Run.of(open_lesson(None, {}).lesson)
        return own_plans.plan(Planner(lineage[0], run, script_for(run)))
    lesson = "ridge-lasso" if names == ["regularization"] else None  # it needs two x columns
    return plan_clips(Run.of(open_lesson(lesson, {"scene": names}).lesson))[0].plan


def _one_beat(plan: Plan, scene: str, chosen: str) -> Plan:
    if chosen not in plan.frame.beats:
        raise unknown(f"beat of {scene} in this lesson", chosen, plan.frame.beats)
    beats = {name: replace(beat, played=name == chosen) for name, beat in plan.frame.beats.items()}
    return plan.with_beats(beats)
