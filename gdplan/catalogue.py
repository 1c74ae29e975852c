"""Every scene: its name, its plan and its Manim class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from gdcore.errors import InputError, unknown
from gdplan.explainers.explainer import HIDDEN, LAYERS, LINEAR, ROWS, TWO_PARAMETERS
from gdplan.language.named_values import about, own_scenes, script_for
from gdplan.language.script import Script, standard_texts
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
    is_3d: bool = False
    needs: frozenset[str] = frozenset()
    is_landscape: bool = False  # of more than two parameters, it shows a plane


def _entry(
    module: str, scene_class: str, summary: str, *needs: str, is_3d: bool = False, landscape: bool = False
) -> Entry:
    return Entry(
        f"gdplan.plans.{module}:plan", f"scenes.{module}:{scene_class}", summary, is_3d, frozenset(needs), landscape
    )


SCENES = {
    "title": _entry("title", "TitleCard", "The opening card.", landscape=True),
    "model": _entry("model", "LineModel", "The data, the model, its errors and the loss.", ROWS, LINEAR),
    "loss-curve": _entry("loss_curve", "LossCurve", "Each fit is one point on a curve.", ROWS, LINEAR),
    "downhill": _entry("downhill", "Downhill", "Descent with one parameter, by the tangent.", ROWS, LINEAR),
    "surface": _entry(
        "surface",
        "SurfaceDescent",
        "The ball going down the 3D loss surface.",
        TWO_PARAMETERS,
        is_3d=True,
        landscape=True,
    ),
    "slices": _entry(
        "slices",
        "Slices",
        "Level cuts turn the surface into the contour map.",
        TWO_PARAMETERS,
        is_3d=True,
        landscape=True,
    ),
    "contour": _entry(
        "contour", "ContourPath", "The path on the contour map, arrow by arrow.", TWO_PARAMETERS, landscape=True
    ),
    "weights": _entry("weights", "Weights", "A bar per weight, all stepping at once.", ROWS, LINEAR),
    "chain-rule": _entry(
        "chain_rule", "ChainRule", "A nudge followed through one row, and the gradient that it gives.", ROWS, LINEAR
    ),
    "one-step": _entry("one_step", "OneStep", "The loop, once in real numbers and then as a table.", ROWS, LINEAR),
    "regression": _entry("regression", "RegressionFit", "The fit converging beside its loss curve.", ROWS, LINEAR),
    "learning-rate": _entry(
        "learning_rate", "LearningRates", "Four rates from one start, and why curvature sets the limit.", landscape=True
    ),
    "closing": _entry("closing", "ClosingCard", "This run's result, and where the idea leads."),
    "boundary": _entry(
        "boundary", "DecisionBoundary", "From scores to probabilities, and the decision boundary.", ROWS
    ),
    "overfitting": _entry("overfitting", "Overfitting", "The training and validation losses part.", ROWS),
    "batches": _entry("batches", "StochasticDescent", "Stochastic gradient descent.", ROWS, landscape=True),
    "momentum": _entry(
        "momentum", "MomentumDescent", "Momentum, a rate per parameter, and Adam.", TWO_PARAMETERS, landscape=True
    ),
    "network": _entry("network", "NetworkModel", "What a hidden unit is, and how they add up.", HIDDEN),
    "backprop": _entry("backprop", "Backpropagation", "The chain rule through a network, in real numbers.", LAYERS),
    "training": _entry("training", "Training", "A network's weights change, and its fit bends into place.", LAYERS),
    "race": _entry("race", "Race", "Several optimisers from one start.", is_3d=True, landscape=True),
    "scaling": _entry("scaling", "Scaling", "A raw valley turns into a round bowl.", ROWS, LINEAR, TWO_PARAMETERS),
    "regularization": _entry(
        "regularization", "Regularization", "Ridge's circle and lasso's diamond.", ROWS, LINEAR, TWO_PARAMETERS
    ),
}
#: With one parameter, the surface and the map are both a curve.
CURVE, CURVE_FOR = _entry("curve", "BallOnCurve", "The ball going down the loss curve."), ("surface", "contour")
LACKING = {
    ROWS: "is about rows of data, and this lesson has a function",
    LINEAR: "is about a linear model with one output, and this lesson has a network or three or more classes",
    **dict.fromkeys((LAYERS, HIDDEN), "is about a network, and this lesson has no hidden layer"),
    TWO_PARAMETERS: "needs two parameters, and this lesson has one",
}
#: The scenes that a setting adds to a lecture.
TOPICS = ("boundary", "batches", "momentum", "overfitting")
#: These need more x columns than the default lesson has, or classes, or layers.
READY_LESSON_FOR = {
    "regularization": "ridge-lasso",
    "weights": "multiple",
    "boundary": "boundary",
    **dict.fromkeys(("network", "backprop", "training"), "network"),
}
OWN = Entry("gdplan.plans.own:plan", "", "")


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
    def lacks_its_beat(self) -> bool:
        """Whether the whole scene stands in for a beat that this run does not have."""
        return self.choice.partition(":")[2] not in ("", *self.plan.frame.beats)

    @property
    def effort(self) -> int:
        """Roughly, to draw the longest first."""
        return len(self.beats) * (3 if self.entry.is_3d else 1)


def plan_clips(run: Run, script: Script | None = None) -> list[Clip]:
    script, own = script or script_for(run), {name: OwnFile(path) for name, path in own_scenes(run).items()}
    parents = {name: _inherited(file) for name, file in own.items()}
    offers = run.explainer.offers
    known = SCENES | (dict.fromkeys(CURVE_FOR, CURVE) if TWO_PARAMETERS not in offers else {})
    known |= {name: replace(SCENES.get(parents[name], OWN), scene_class=str(file.path)) for name, file in own.items()}
    plain = run.lesson.plain_scene or ()
    for name in plain:
        if name not in SCENES and name not in own:
            raise unknown("scene", name, known)
    clips = []
    for choice in dict.fromkeys(run.lesson.scene or sorted([*run.scenes, *own], key="closing".__eq__)):
        name, _, beat = choice.partition(":")
        told = run.plain if name in plain else run
        if name in run.explainer.stand_ins:  # it has beats of its own
            name, beat = run.explainer.stand_ins[name], ""
        if name not in known:
            raise unknown("scene", name, known)
        if lacking := known[name].needs - offers:
            others = ", ".join(other for other, entry in known.items() if entry.needs <= offers)
            raise InputError(f"The scene {name} {LACKING[min(lacking)]}. It can show: {others}.")
        shown = told.flat if known[name].is_landscape else told
        words = script if shown is run else about(shown, script)
        try:
            plan = resolve_name(known[name].planner)(Planner(parents.get(name) or name, shown, words))
        except InputError:
            if run.lesson.scene or name not in TOPICS:
                raise
            continue  # nobody asked for it, and it cannot be told of this lesson
        if parents.get(name):
            plan = own_plans.adapted(plan, Planner(name, shown, words))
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
    if CURVE.scene_class.partition(":")[2] in lineage:
        return plan_clips(Run.of(open_lesson(None, {"function": "(x - 3)^2", "scene": "surface"}).lesson))[0].plan
    names = [name for name, entry in SCENES.items() if entry.scene_class.partition(":")[2] in lineage][:1]
    if not names:
        run = Run.of(open_lesson(None, {}).lesson)
        return own_plans.plan(Planner(lineage[0], run, script_for(run)))
    return plan_clips(Run.of(open_lesson(READY_LESSON_FOR.get(names[0]), {"scene": names}).lesson))[0].plan


def _one_beat(plan: Plan, scene: str, chosen: str) -> Plan:
    if chosen not in plan.frame.beats:
        if f"{scene}.{chosen}" in standard_texts():  # other runs have it
            return plan
        raise unknown(f"beat of {scene} in this lesson", chosen, plan.frame.beats)
    beats = {name: replace(beat, played=name == chosen) for name, beat in plan.frame.beats.items()}
    return plan.with_beats(beats)
