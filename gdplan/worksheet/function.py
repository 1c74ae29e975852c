"""A formula is its own miniature."""

import operator
from collections.abc import Mapping, Sequence

import numpy as np

from gdcore import Function, Window
from gdcore.arrays import round_significant
from gdcore.models.expression import CONSTANTS, FUNCTIONS, VARIABLES, Node
from gdplan.language import notation, typed_formula
from gdplan.language.phrases import Phrase, plain
from gdplan.language.script import Script
from gdplan.run import Run
from gdplan.worksheet.derivative import derivative
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import MAP_SIZE, Ground, Slice
from gdplan.worksheet.miniature import Miniature
from gdplan.worksheet.sheet import Answer, Block, Formulas, Question, Task
from gdplan.worksheet.terms import Term, Working, constant
from gdplan.worksheet.update import OneStep

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
MOST_DIGITS = 6


class FunctionMiniature(Miniature):
    variant = "function"

    def __init__(self, run: Run, script: Script) -> None:
        self.symbols = tuple(run.explainer.symbol(axis, None) for axis in range(run.objective.size))
        super().__init__(run, script, _giving_way(run, self.symbols))
        assert isinstance(run.objective, Function)
        self.function = function = run.objective
        window, axes = function.home, range(function.size)
        if function.size == 2 and 0.4 < window.size[0] / window.size[1] < 3:
            window = Window.centred(window.centre, window.grown_to(MAP_SIZE).size)
        self._ground = Ground(Slice(function, axes, run.start), window, self.symbols)
        self.derivatives = [derivative(function.tree, variable) for variable in VARIABLES[: function.size]]

    def ground(self, draw: Draw) -> Ground:
        return self._ground

    def step(self, draw: Draw) -> Question:
        say, function, working = self.say, self.function, Working()
        start = self._ground.round_point(draw)
        slopes = function.gradient(start)
        draw.needs(np.isfinite(function.value(start) + slopes.sum()) and slopes.any())
        draw.wants(start.all() and slopes.all() and function.home.holds(start))
        draw.wants_new(*start)
        at = dict(zip(VARIABLES, map(working.given, start), strict=False))
        terms = [_as_term(each, at, working) for each in self.derivatives]
        draw.needs(np.allclose([working.value(each) for each in terms], slopes, rtol=1e-9, atol=0))  # not at a kink
        gradient = [working.found(*pair) for pair in zip(terms, slopes, strict=True)]
        lr = round_significant(self.run.good_lr * draw.random.uniform(0.4, 1.2), 1)
        update = OneStep(
            draw, self.method, Slice(function, range(function.size), start), self.symbols, working, gradient, lr
        )
        draw.wants(working.most_digits <= MOST_DIGITS)

        lefts = [notation.partial("{L}", each) for each in ("{w}", "{b}")[: function.size]]
        own = {"w": self.symbols[0], "b": self.symbols[-1]}
        lone = "lone" if function.size == 1 else ""
        name = "{L}({w})" if lone else "{L}({w} comma {b})"
        in_symbols = (
            say.maths(f"{left} = {' '.join(typed_formula.terms(each))}", **own)
            for left, each in zip(lefts, self.derivatives, strict=True)
        )
        in_numbers = (say.line(left, working, each, **own) for left, each in zip(lefts, gradient, strict=True))
        has_angles = any(node.kind in ("sin", "cos", "tan", "atan") for node in function.tree.walk())
        blocks: list[Block] = [
            say("function", "angles" if has_angles else ""),
            Formulas((say.maths(f"{name} = {' '.join(typed_formula.terms(function.tree))}", **own),)),
            Task(say("differentiate", lone, **own)),
            Answer(tuple(in_symbols), room=1 + function.size),
            Task(say("evaluate", lone, point=say.point(self.symbols, start))),
            Answer(tuple(in_numbers), room=1 + function.size),
            *update.blocks(say, lone),
        ]
        draw.asked_at = set(enumerate(start.tolist()))
        return Question(say("step_title"), tuple(blocks))


def _giving_way(run: Run, variables: Sequence[Phrase]) -> dict[str, Phrase]:
    """Other letters for those of an optimiser's rule that the formula has as its variables."""
    taken, symbols = set(map(plain, variables)), notation.of(run.lesson).symbols
    return {
        f"{name}_symbol": notation.letter(next(each for each in notation.MINOR[quantity] if each not in taken))
        for name, quantity in notation.BARE.items()
        if symbols[quantity].text in taken
    }


def _as_term(node: Node, at: Mapping[str, Term], working: Working) -> Term:
    kind, parts = node.kind, [_as_term(child, at, working) for child in node.children]
    if kind in VARIABLES:
        return at[kind]
    if kind == "number":
        return working.given(node.number)
    if kind in CONSTANTS:
        return constant(CONSTANTS[kind], kind)
    if kind == "neg":
        return -parts[0]
    if kind in OPERATORS:
        return OPERATORS[kind](*parts)
    return parts[0].through(typed_formula.applied(kind, "%s"), FUNCTIONS[kind][0])
