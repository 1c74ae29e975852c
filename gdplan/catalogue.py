"""Every scene: its name, its plan and its Manim class."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

from gdcore.data.text_files import read_bytes
from gdcore.errors import InputError, unknown
from gdplan.language.named_values import own_scenes, script_for
from gdplan.language.script import Script
from gdplan.lesson.reading import open_lesson
from gdplan.plan import Beat, Plan, Planner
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


MAX_SOURCE_BYTES = 2**20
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


@dataclass(frozen=True, eq=False)
class Clip:
    """A scene, or one beat of it, ready to draw."""

    choice: str  # as `--scene` takes it
    entry: Entry
    plan: Plan
    source: bytes | None = None  # of a lecturer's own scene, whose `scene_class` is then its file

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
    script, own = script or script_for(run), own_scenes(run)
    known = SCENES | {
        name: Entry("gdplan.plans.own:plan", str(file), "", False, False, True) for name, file in own.items()
    }
    lecture = [name for name, entry in known.items() if entry.in_lecture and (run.has_data or not entry.needs_data)]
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
        plan = resolve_name(known[name].planner)(Planner(name, run, script))
        source = read_bytes(own[name], MAX_SOURCE_BYTES) if name in own else None
        clips.append(Clip(choice.removesuffix(":"), known[name], _one_beat(plan, name, beat) if beat else plan, source))
    return clips


def default_plan(scene_class: str) -> Plan:
    """For a scene that the plain `manim` command runs."""
    names = [name for name, entry in SCENES.items() if entry.scene_class.endswith(f":{scene_class}")]
    if not names:
        raise InputError(f"{scene_class} is not in the catalogue of scenes, so it needs a plan.")
    lesson = "ridge-lasso" if names == ["regularization"] else None  # it needs two x columns
    return plan_clips(Run.of(open_lesson(lesson, {"scene": names}).lesson))[0].plan


def _one_beat(plan: Plan, scene: str, chosen: str) -> Plan:
    if chosen not in plan.frame.beats:
        raise unknown(f"beat of {scene} in this lesson", chosen, plan.frame.beats)
    beats = {name: replace(beat, played=name == chosen) for name, beat in plan.frame.beats.items()}
    return plan.with_beats(beats)
