"""The question of which loss curve belongs to which rate."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gdcore import Window
from gdcore.arrays import Array, round_significant, round_within
from gdcore.descent.loop import iterate
from gdcore.descent.method import Method
from gdplan.language.numerals import ticks
from gdplan.language.phrases import Phrase, words
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import Ground
from gdplan.worksheet.miniature import Miniature
from gdplan.worksheet.sheet import Answer, Chart, Panels, Question, Table, Task
from gdplan.worksheet.wording import figure

STEPS, RUNGS, RUNG = 20, 19, 1.9
#: In heights, where the start is 1 and the lowest ground in view is 0.
TOP, APART = 1.7, 0.13
LEAD = 1.5  # steps of margin, or a curve that shoots up would hide behind the axis
LETTERS = "ABCD"


def matching_curves(small: Miniature, draw: Draw, *, with_failure: bool = True) -> Question:
    """Three rates fall ever faster. A fourth is too large, where any rate is."""
    ground, say = small.ground(draw), small.say
    start = ground.high_point(draw)
    first, floor = float(ground.loss.value(start)), float(ground.heights.min())
    draw.needs(first > floor)
    calm, failure = _trials(ground, Method(small.method.optimiser), draw, start, floor)
    draw.needs(len(calm) >= 3 and (failure or not with_failure))
    chosen = _three_of(draw, calm) | (failure if with_failure else {})
    rates = sorted(chosen)
    draw.wants(not with_failure or chosen[rates[2]].min() < 0.4)
    draw.needs(all(later >= 2 * earlier for earlier, later in pairwise(rates)))
    order = draw.random.permutation(len(rates))
    while len(set(np.diff(order) > 0)) == 1:  # an order would be a hint
        order = draw.random.permutation(len(rates))
    draw.wants_new(*rates, *order)

    fall = (first - floor) * (1 - min(each.min() for each in chosen.values()))
    top = first + (TOP - 1) * (first - floor) if with_failure else first + 0.15 * fall
    window = Window.of((-LEAD, STEPS), (first - 1.08 * fall, top))
    names, marks = (say.script("label.step"), say.script.values["L"]), (ticks(0, STEPS, 3), ticks(*window.span(1), 5))

    def panel(letter: str, heights: Array) -> tuple[Phrase, Chart]:
        line = np.column_stack([np.arange(len(heights)), floor + (first - floor) * np.minimum(heights, 50)])
        return words(letter), Chart(window, names, marks, (line,))

    letters = [LETTERS[order.tolist().index(place)] for place in range(len(rates))]
    reasons = (
        say("reason", kind, letter=words(letter), rate=figure(rate))
        for kind, letter, rate in zip(("slow", "steady", "fast", "wild"), letters, rates, strict=False)
    )
    head = (say.script.values["eta"], *map(figure, rates))
    blocks = (
        say("curves", "" if with_failure else "calm", subject=say("subject", small.variant)),
        Panels(tuple(panel(letter, chosen[rates[each]]) for letter, each in zip(LETTERS, order, strict=False))),
        Task(say("match")),
        Table(head, ((say("curve"), *(Answer((words(letter),)) for letter in letters)),)),
        Task(say("explain")),
        Answer(tuple(reasons), room=1.5),
    )
    return Question(say("curves_title"), blocks)


def _trials(
    ground: Ground, method: Method, draw: Draw, start: Array, floor: float
) -> tuple[dict[float, Array], dict[float, Array]]:
    """The heights at rising rates: of those that never pass the start, and of the first to end up plainly failing."""
    loss, optimiser = ground.loss, method.optimiser
    first, slopes = loss.value_and_gradient(start)
    pace = abs(float(slopes @ optimiser.update(optimiser.init(start), slopes).direction)) / (first - floor)
    smallest = draw.random.uniform(0.005, 0.01) / pace
    if not optimiser.adaptive:  # a velocity lengthens every step
        smallest *= max(1 - getattr(optimiser, "momentum", 0.0), 0.12)

    def heights_at(rate: float) -> Array:
        return (iterate(loss, method, rate, start, STEPS)[1] - floor) / (first - floor)

    def fails(heights: Array) -> bool:
        """An adaptive rule shortens its own steps, and so may recover."""
        stays_up = optimiser.adaptive or heights[len(heights) // 2 :].mean() > 0.8
        return bool(len(heights) > 2 and heights.max() > 1.3 and stays_up)

    calm: dict[float, Array] = {}
    is_calm, rate = True, 0.0
    for rung in range(RUNGS):
        before, rate = rate, round_significant(smallest * RUNG**rung, 1)
        heights = heights_at(rate)
        is_calm = is_calm and len(heights) > STEPS and -0.3 < heights.min() <= heights.max() <= 1
        if is_calm:
            calm[rate] = heights
        elif fails(heights):
            mildest = _mildest(lambda each: fails(heights_at(each)), before, rate)
            return calm, {mildest: heights_at(mildest)}
    return calm, {}


def _mildest(fails: Callable[[float], bool], low: float, high: float) -> float:
    """Of the failing rates between these, since a curve that leaves the picture in one step shows nothing."""
    for _ in range(4):
        middle = round_within((low + high) / 2, (high - low) / 5)
        low, high = (low, middle) if fails(middle) else (middle, high)
    return high


def _three_of(draw: Draw, calm: dict[float, Array]) -> dict[float, Array]:
    """Which can be told apart at a glance, and whose order is the same from their first steps as from the whole."""
    level = {rate: float(heights.mean()) for rate, heights in calm.items()}
    lowest = min(level.values())
    fast = min(rate for rate in calm if level[rate] < lowest + 0.06)
    slow, steady = (
        min((rate for rate in calm if rate <= fast), key=lambda rate: abs(level[rate] - lowest - share * (1 - lowest)))
        for share in (0.85, 0.42)
    )
    curves = np.array([calm[rate] for rate in (slow, steady, fast)])
    draw.needs(slow < steady < fast and (np.diff(curves[:, 1:4], axis=0) < 0).all())
    draw.needs((np.diff(curves.mean(axis=1)) < -APART * (1 - curves.min())).all() and curves[0, -1] < 1)
    draw.wants((np.diff(curves[:2]) < 0.02).all() and curves[2, -5:].mean() < curves[1, -5:].mean() + 0.05)
    return {rate: calm[rate] for rate in (slow, steady, fast)}
