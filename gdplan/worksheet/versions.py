"""A lesson's worksheets: the same questions in every version, each with numbers of its own."""

from collections.abc import Callable, Sequence
from functools import partial

from gdcore import InputError
from gdplan.explainers.explainer import LAYERS, ROWS
from gdplan.language.named_values import script_for
from gdplan.language.script import Script
from gdplan.run import Run
from gdplan.worksheet import limit
from gdplan.worksheet.draw import Draw, Earlier, Unsuitable
from gdplan.worksheet.drawing_steps import drawing_steps
from gdplan.worksheet.function import FunctionMiniature
from gdplan.worksheet.layered import LayeredMiniature
from gdplan.worksheet.linear import LinearMiniature
from gdplan.worksheet.matching_curves import matching_curves
from gdplan.worksheet.miniature import Miniature
from gdplan.worksheet.sheet import Question, Sheet, Worksheets
from gdplan.worksheet.wording import figure

Asking = Callable[[Miniature, Draw], Question]
LABELS = ("heading", "answers", "name", "date", "advice", "spare")


def worksheets_for(run: Run, script: Script | None = None) -> Worksheets:
    script = script or script_for(run)
    small, count = _miniature(run, script), run.lesson.variants
    draws = [Draw(run.lesson.seed, version) for version in range(count)]
    calm_curves = partial(matching_curves, with_failure=False)
    topics: list[Sequence[Asking]] = [
        [type(small).step],
        [matching_curves, calm_curves],
        [partial(drawing_steps, steps=steps) for steps in ((2,) if small.method.optimiser.adaptive else (3, 2))],
        _limits(small),
    ]
    asked = [_in_every_version(kinds, small, draws) for kinds in topics]
    if not any(asked):
        raise InputError("The loss is level or undefined nearly everywhere in view, so a worksheet has nothing to ask.")
    sheets = tuple(
        Sheet(
            small.say("version", number=figure(version + 1)) if count > 1 else (),
            tuple(each[version] for each in asked if each),
        )
        for version in range(count)
    )
    labels = {name: small.say(name) for name in LABELS}
    return Worksheets(labels | {"title": script("title.heading")}, sheets)


def _miniature(run: Run, script: Script) -> Miniature:
    offers = run.explainer.offers
    kind = LayeredMiniature if LAYERS in offers else LinearMiniature if ROWS in offers else FunctionMiniature
    return kind(run, script)


def _limits(small: Miniature) -> list[Asking]:
    if isinstance(small, LinearMiniature) and small.shape.loss.shape == "squared":
        return [limit.from_rows]
    kinked = isinstance(small, LinearMiniature | LayeredMiniature) and small.shape.loss.shape == "absolute"
    return [*([] if kinked else [limit.from_parabola]), limit.from_rebound, limit.from_slope]


def _in_every_version(kinds: Sequence[Asking], small: Miniature, draws: Sequence[Draw]) -> list[Question]:
    """The first kind of question that all of them can have; or none."""
    for kind in kinds:
        earlier = Earlier()
        try:
            return [draw.until_it_suits(partial(kind, small, draw), earlier) for draw in draws]
        except Unsuitable:
            continue
    return []
