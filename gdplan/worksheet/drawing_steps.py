"""The question of the first steps on a contour map, or on the curve of one parameter."""

import numpy as np

from gdcore import Window
from gdcore.arrays import Array, distances_along, lengths_of, round_significant, round_within
from gdcore.descent.loop import iterate
from gdcore.descent.method import Method
from gdcore.landscape.field import Field
from gdcore.optimisers import Optimiser
from gdplan.language import notation
from gdplan.language.numerals import numeral, ticks
from gdplan.language.phrases import Phrase, number, words
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import MAP_SIZE, Ground
from gdplan.worksheet.miniature import Miniature
from gdplan.worksheet.sheet import Answer, Beside, Block, Chart, Question, Table, Task, Text
from gdplan.worksheet.terms import Term, Working
from gdplan.worksheet.update import Walk
from gdplan.worksheet.wording import Wording, figure

SAMPLES, LEVELS = 71, 8
MOST_INK = 24  # the length of all contours together, in sides of the chart
#: As shares of the chart: the least that can be drawn, and the room that a contour's label takes.
SHORTEST_STEP, LABEL_ROOM = 0.045, np.array([0.11, 0.06])


def drawing_steps(small: Miniature, draw: Draw, steps: int) -> Question:
    """The gradients are given, so that the work is the same for any model."""
    ground, say, optimiser, working = small.ground(draw), small.say, small.method.optimiser, Working()
    loss, window, start = ground.loss, ground.window, ground.high_point(draw)
    walk = Walk(loss, optimiser, ground.symbols, working, start, optimiser.init(start))
    lr = _rate_to_draw(draw, ground, optimiser, start, steps)
    points, positions, gradients = [start], [walk.position], []
    for _ in range(steps):
        slopes = loss.gradient(walk.point) - walk.strengths * np.sign(walk.point)
        draw.needs(np.isfinite(slopes).all() and not draw.asked_at & set(enumerate(walk.point.round(10).tolist())))
        gradients.append([working.given(_as_read(each, slopes)) for each in slopes])
        draw.needs(not optimiser.adaptive or all(map(working.value, gradients[0])))
        walk.step(working.given(lr), gradients[-1])
        draw.needs(window.holds(walk.point))
        points.append(walk.point)
        positions.append(walk.position)
    path, heights = np.array(points), loss.value(np.array(points))
    draw.needs(np.isfinite(heights).all())
    draw.needs(_ease_of_drawing(window, path) > SHORTEST_STEP and heights[-1] < heights[0])
    moves = np.diff(window.share(path), axis=0)
    ways = moves / lengths_of(moves)[:, None]
    draw.wants(loss.size == 1 or ((ways[1:] * ways[:-1]).sum(axis=1) > -0.97).all())  # no arrow lies on another
    draw.wants_new(*path[-1].round(3))

    lone = "lone" if loss.size == 1 else ""
    chart, reading = (_curve if lone else _map)(say, draw, ground, path, heights)
    own = {"w": ground.symbols[0], "b": ground.symbols[-1], "rate": figure(lr), "count": figure(len(gradients))}
    opening = say("map", "_".join(filter(None, (small.variant, lone))), lone, **own)
    if walk.strengths.any():
        opening += words(" ") + say("map_lasso")
    beside: list[Block] = [
        Task(say("positions", "memory" if walk.remembered else "", **own)),
        _table(say, ground, working, positions, gradients),
        Task(say("draw", lone)),
        Task(say("read", lone)),
        Answer((reading,), room=1),
    ]
    blocks = (opening, *walk.stated(say), Beside(chart, tuple(beside)), walk.worked(say, room=len(walk.rule)))
    return Question(say("map_title", lone), blocks)


def _rate_to_draw(draw: Draw, ground: Ground, optimiser: Optimiser, start: Array, steps: int) -> float:
    """Of one digit. Its steps stay on the chart, and are long enough to see."""
    first = optimiser.update(optimiser.init(start), ground.loss.gradient(start)).direction
    crossing = 1 / np.linalg.norm(first / ground.window.size)
    strides = np.sort(draw.random.uniform(0.07, 0.45, 4))
    paths = {
        rate: iterate(ground.loss, Method(optimiser), rate, start, steps)[0]
        for rate in (round_significant(each * crossing, 1) for each in strides)
    }
    ease = {rate: _ease_of_drawing(ground.window, path) for rate, path in paths.items() if len(path) > steps}
    draw.needs(ease)
    return max(ease, key=lambda rate: min(ease[rate], 2 * SHORTEST_STEP))


def _ease_of_drawing(window: Window, path: Array) -> float:
    """How far apart its closest two points are, as a share of the chart; 0 where it reaches the edge."""
    shares = window.share(path)
    if np.abs(shares - 0.5).max() > 0.475:
        return 0.0
    return float(np.linalg.norm(shares[:, None] - shares, axis=-1)[np.triu_indices(len(path), 1)].min())


def _as_read(slope: float, slopes: Array) -> float:
    """Two digits, unless it is nothing beside the other."""
    return round_significant(slope, 2) if abs(slope) > 1e-3 * np.abs(slopes).max() else 0.0


def _table(
    say: Wording, ground: Ground, working: Working, positions: list[list[Term]], gradients: list[list[Term]]
) -> Table:
    slopes = (say.maths(notation.partial("{L}", "{w}"), w=each) for each in ground.symbols)
    rows = []
    for step, position in enumerate(positions):
        cells: list[Text | Answer] = [
            Answer((working.text(each),)) if step else working.text(each) for each in position
        ]
        given = map(working.text, gradients[step]) if step < len(gradients) else [words("–")] * len(position)
        rows.append((figure(step), *cells, *given))
    return Table((say.script("label.step"), *ground.symbols, *slopes), tuple(rows))


def _curve(say: Wording, draw: Draw, ground: Ground, path: Array, heights: Array) -> tuple[Chart, Phrase]:
    along = ground.window.grid(241)
    curve = ground.loss.value(along)
    low, high = np.nanquantile(curve, [0.02, 0.97])
    low, high = min(low, heights.min()), max(high, heights.max())
    draw.needs(low < high)
    window = Window.of(ground.window.span(0), (low - 0.08 * (high - low), high + 0.08 * (high - low)))
    curve = np.where(np.abs(curve - window.centre[1]) < 1.5 * window.size[1], curve, np.nan)  # a pole is a gap
    points = np.column_stack([path, heights])
    names = (ground.symbols[0], say.script.values["L"])
    lines = (np.column_stack([along, curve]),)
    chart = Chart(window, names, _ticks(window), lines, start=(points[0], say.script("label.start")), answer=points)
    return chart, say("reading_lone", value=number(numeral(round_within(heights[-1], window.size[1] / 200), 6)))


def _map(say: Wording, draw: Draw, ground: Ground, path: Array, heights: Array) -> tuple[Chart, Phrase]:
    window = ground.window
    field = Field(window, ground.loss.value(window.grid(SAMPLES)))
    marks = np.quantile(ground.heights, np.linspace(0.1, 0.98, LEVELS + 1) ** 1.9)
    levels = np.unique([round_within(level, 0.25 * gap) for level, gap in zip(marks, np.diff(marks), strict=False)])
    if sum(distances_along(window.share(line))[-1] for each in levels for line in field.contour(each)) > MOST_INK:
        levels = levels[1::2]
    taken = [window.share(path[0]), window.share(path[0]) + np.array([0, 0.05])]
    lines, labels, shown = [], [], []
    for level in levels:
        pieces = field.contour(level)
        if (spot := _label_spot([window.share(each) for each in pieces], taken)) is not None:
            lines += pieces
            labels.append((window.low + spot * window.size, figure(level)))
            shown.append(level)
            taken.append(spot)
    draw.needs(len(shown) > 1)
    for level in shown:  # another hill or hollow needs labels of its own
        for piece in map(window.share, field.contour(level)):
            is_bare = not any((piece == spot).all(axis=1).any() for spot in taken[2:])
            if is_bare and (spot := _label_spot([piece], taken)) is not None:
                labels.append((window.low + spot * window.size, figure(level)))
                taken.append(spot)
    draw.wants(len(shown) >= len(levels) - 2)
    around = ground.loss.value(path[-1] + 0.012 * window.size * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]))
    band = int(np.searchsorted(shown, heights[-1]))
    draw.needs((np.searchsorted(shown, around) == band).all())  # so that no pencil's width decides it
    low, high = figure(shown[max(band - 1, 0)]), figure(shown[min(band, len(shown) - 1)])
    variant = "below" if not band else "above" if band == len(shown) else ""
    reading = say("reading", variant, low=low, high=high, value=number(numeral(heights[-1], 4)))
    start = (path[0], say.script("label.start"))
    names = (ground.symbols[0], ground.symbols[1])
    return Chart(window, names, _ticks(window), tuple(lines), tuple(labels), start, path, is_map=True), reading


def _label_spot(pieces: list[Array], taken: list[Array]) -> Array | None:
    """On a long piece, clear of the edges and of what is there, and as near as may be to the label before."""
    long = [each for each in pieces if distances_along(each)[-1] > 0.3]
    if not long:
        return None
    spots = np.vstack(long)
    clear = (np.abs(spots[:, None] - np.array(taken)) > LABEL_ROOM).any(axis=-1).all(axis=-1)
    spots = spots[clear & (np.abs(spots - 0.5) < 0.5 - 0.6 * LABEL_ROOM).all(axis=1)]
    aim = taken[-1] if len(taken) > 2 else 1 - taken[0]
    return spots[np.linalg.norm((spots - aim) * MAP_SIZE, axis=1).argmin()] if len(spots) else None


def _ticks(window: Window) -> tuple[dict[float, str], dict[float, str]]:
    return ticks(*window.span(0), 9), ticks(*window.span(1), 9)
