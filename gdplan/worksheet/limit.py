"""The question of the rate at which descent diverges; or, where there is no such rate, the nearest true one."""

import numpy as np

from gdcore import Dataset, LineFit
from gdcore.analysis.curvature import hessian_at
from gdcore.arrays import Array, round_significant, round_within
from gdcore.descent.method import Method
from gdplan.language import notation
from gdplan.language.phrases import Phrase
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import Ground, tidy
from gdplan.worksheet.linear import LinearMiniature
from gdplan.worksheet.miniature import Miniature
from gdplan.worksheet.sheet import Answer, Block, Formulas, Question, Table, Task
from gdplan.worksheet.terms import Term, Working, constant, total
from gdplan.worksheet.wording import figure

ROWS = 5
SLOPE = notation.partial("{L}", "{w}")
#: A formula has no rows to vary, so each version takes a multiple of it.
MULTIPLES = [each / 2 for each in range(3, 81)]


def from_rows(small: Miniature, draw: Draw) -> Question:
    """Squared errors are exactly a parabola in a weight."""
    assert isinstance(small, LinearMiniature)
    say, shape, working, data = small.say, small.shape, Working(), small.rows.some(draw, ROWS)
    x, y = data.x[:, 0], data.y
    draw.needs(np.ptp(x))
    draw.wants(len(set(x)) >= min(3, len(set(small.rows.x[:, 0]))) and x @ y)
    draw.wants_new(float(x @ x), float(x @ y))
    fit = LineFit(Dataset.of(x, y), shape.loss.name, "none", intercept=False, ridge=shape.ridge)
    factor = constant(fit.loss.pull_factor)
    factor = factor / constant(ROWS) if fit.loss.averaged else factor
    xs, ys = ([working.given(each) for each in column] for column in (x, y))
    squares, products = total(each ** constant(2) for each in xs), total(a * b for a, b in zip(xs, ys, strict=True))
    if factor.template != "1":
        squares, products = factor * squares, factor * products
    if fit.ridge:
        squares += constant(2) * working.given(fit.ridge)
    curvature = working.found(squares, fit.curvature.highest)
    offset = working.found(products, -fit.gradient([0.0])[0])
    limits = Limits(small, working, curvature)

    own = {"w": say.script.values["c0"], "x": say.script.values["t0"], "ridge": figure(fit.ridge)}
    loss = notation.data_loss(fit, small.explainer.notation) + (" + {ridge} thin {w}^2" if fit.ridge else "")
    rows = ((own["x"], *map(figure, x)), (say.script.values["y"], *map(figure, y)))
    blocks: list[Block] = [
        say("limit_rows", **own),
        Formulas(
            tuple(say.maths(each, **own) for each in ("{y_hat} = {w} {x}", "{e} = {y_hat} - {y}", f"{{L}} = {loss}"))
        ),
        Table((), rows),
        Task(say("curvature", **own)),
        Formulas((say.maths(f"{SLOPE} = {{c_}} thin {{w}} - {{r_}}", **own),)),
        Answer((say.line("{c_}", working, curvature), say.line("{r_}", working, offset)), room=1.5),
        *limits.blocks(own["w"], ""),
    ]
    return Question(say("limit_title"), tuple(blocks))


def from_parabola(small: Miniature, draw: Draw) -> Question:
    """Any smooth loss is nearly one around a minimum."""
    say, working, ground = small.say, Working(), small.line(draw)
    bottom, size = _bottom(draw, ground), float(ground.window.size[0])
    close, wide = (float(hessian_at(ground.loss, bottom, share * size)[0, 0]) for share in (1e-4, 4e-3))
    draw.needs(
        close > 0 and abs(wide / close - 1) < 0.05 and abs(ground.loss.gradient(bottom)[0]) < 1e-4 * size * close
    )
    multiple = draw.one_of(MULTIPLES) if small.variant == "function" else 1.0
    lowest = multiple * float(ground.loss.value(bottom))
    steepness = round_significant(multiple * close / 2, 3)
    draw.wants(small.variant == "function" or abs(bottom[0]) > 0.05)
    draw.wants_new(steepness)
    curvature = working.found(constant(2) * working.given(steepness))
    limits = Limits(small, working, curvature)

    place, lowest = round_within(bottom[0], size / 1000), round_within(lowest, max(abs(lowest), steepness) / 300)
    own = {"w": ground.symbols[0], "a": figure(steepness), "lowest": figure(lowest), "place": figure(abs(place))}
    own["multiple"] = figure(multiple)
    distance = f"({{w}} {'-' if place > 0 else '+'} {{place}})" if place else "{w}"
    name = "{multiple} thin {L}" if small.variant == "function" else "{L}"
    is_lone = small.run.objective.size == 1
    is_exact = small.variant == "function" and small.run.objective.certain
    kind, near = ("exact", "") if is_exact else (small.variant, "near")
    variants = (f"{kind}_lone", "lone") if is_lone else (kind,)
    blocks: list[Block] = [
        say("parabola", *variants, **own),
        Formulas((say.maths(f"{name} approx {'{lowest} +' if lowest else ''} {{a}} thin {distance}^2", **own),)),
        Task(say("second_derivative", **own)),
        Answer((say.line("{c_}", working, curvature),), room=1),
        *limits.blocks(own["w"], near),
    ]
    return Question(say("limit_title", near), tuple(blocks))


class Limits:
    """What follows from a parabola's curvature."""

    def __init__(self, small: Miniature, working: Working, curvature: Term) -> None:
        self.say, self.working, self.curvature, self.optimiser = small.say, working, curvature, small.method.optimiser
        self.plain = working.found(constant(2) / curvature)
        self.lands = working.found(constant(1) / curvature)
        self.own = self.lecture = None
        gain = None
        if (momentum := getattr(self.optimiser, "momentum", None)) is not None and not self.optimiser.adaptive:
            gain = constant(1) + working.given(momentum)
            if self.optimiser.name == "nesterov":
                gain /= constant(1) + constant(2) * working.given(momentum)
            true = Method(self.optimiser).max_stable_lr(working.value(self.plain))
            self.own = working.found(gain * self.plain, true)
        if limit := small.run.trajectory.max_stable_lr:
            self.greatest = working.measured(small.run.objective.curvature.highest)
            plain = constant(2) / self.greatest
            self.lecture = working.found(gain * plain if gain else plain, limit)

    def blocks(self, symbol: Phrase, variant: str) -> list[Block]:
        say, working = self.say, self.working
        factor = say.maths("1 - {eta} thin {c_} = 1 - {c} thin {eta}", c=working.text(self.curvature))
        values = {"w": symbol, "limit": working.text(self.plain), "lands": working.text(self.lands)}
        blocks: list[Block] = [
            Task(say("factor", **values)),
            Answer((say("factor_is", **values), factor, say.line("{eta}", working, self.lands)), room=1.5, columns=0),
            Task(say("diverges", variant, w=symbol)),
            Answer((say("diverges_when", variant), say.line("{eta} > frac(2, {c_})", working, self.plain)), 1.5, 0),
        ]
        if self.own:
            prompt = say("with_memory", self.optimiser.name, momentum=figure(self.optimiser.momentum))  # type: ignore[attr-defined]
            blocks += [Task(prompt), Answer((say.maths(working.steps(self.own), **working.numbers),), room=1)]
        if self.lecture:
            prompt = say("lecture", "memory" if self.own else "", curvature=working.text(self.greatest))
            blocks += [Task(prompt), Answer((say.maths(working.steps(self.lecture), **working.numbers),), room=1)]
        return blocks


def from_rebound(small: Miniature, draw: Draw) -> Question:
    """A loss with a kink at its bottom has no curvature there, but a step can still be too long."""
    say, working, ground = small.say, Working(), small.line(draw)
    bottom, start = _bottom(draw, ground), _new_point(draw, ground)
    slope, size = float(ground.loss.gradient(start)[0]), float(ground.window.size[0])
    draw.needs(slope * (start - bottom)[0] > 0 and abs(start - bottom)[0] > size / 20)
    beyond = bottom + np.linspace(0, 4, 4001)[:, None] * (bottom - start)
    higher = ground.loss.value(beyond) > ground.loss.value(start)
    draw.needs(higher.any() and higher[higher.argmax() :].all())
    lowest, level = (round_within(each[0], size / 500) for each in (bottom, beyond[higher.argmax()]))
    slope = round_significant(slope, 2)
    draw.wants_new(start[0], slope, lowest)
    rates = [_rate_to(working, start[0], each, slope) for each in (lowest, level)]
    own = {"w": ground.symbols[0], "start": figure(start[0]), "slope": figure(slope)}
    own |= {"lowest": figure(lowest), "level": figure(level)}
    blocks = (
        say("kink", subject=say("subject", small.variant), **own),
        Task(say("to_lowest", **own)),
        Answer((say.line("{eta}", working, rates[0]),), room=2),
        Task(say("to_level", **own)),
        Answer((say.line("{eta}", working, rates[1]),), room=2),
    )
    return Question(say("limit_title", "kink"), blocks)


def from_slope(small: Miniature, draw: Draw) -> Question:
    """Where there is no minimum to overshoot."""
    say, working, ground = small.say, Working(), small.line(draw)
    start, goal = _new_point(draw, ground), ground.round_point(draw)
    slope = float(ground.loss.gradient(start)[0])
    draw.needs(np.isfinite(slope) and slope * (start - goal)[0] > 0)
    slope = round_significant(slope, 2)
    draw.wants_new(*tidy((start - goal) / slope))
    rate = _rate_to(working, start[0], goal[0], slope)
    own = {"w": ground.symbols[0], "start": figure(start[0]), "slope": figure(slope), "goal": figure(goal[0])}
    blocks = (say("slope", **own), Task(say("to_goal", **own)), Answer((say.line("{eta}", working, rate),), 3))
    return Question(say("limit_title", "slope"), blocks)


def _new_point(draw: Draw, ground: Ground) -> Array:
    """One whose slope can be printed without answering the first question."""
    point = ground.round_point(draw)
    draw.needs(all(point[0] != value for _, value in draw.asked_at))
    return point


def _rate_to(working: Working, start: float, goal: float, slope: float) -> Term:
    return working.found((working.given(start) - working.given(goal)) / working.given(slope))


def _bottom(draw: Draw, ground: Ground) -> Array:
    """The lowest point, which must not be at an end."""
    points = ground.window.grid(81)
    for _ in range(5):
        heights = ground.loss.value(points)
        lowest = int(np.where(np.isfinite(heights), heights, np.inf).argmin())
        draw.needs(0 < lowest < len(points) - 1 and np.isfinite(heights[lowest - 1 : lowest + 2]).all())
        points = np.linspace(points[lowest - 1], points[lowest + 1], 21)
    return points[10]
