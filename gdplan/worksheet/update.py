"""The lesson's update rule, stated and then worked."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from gdcore.arrays import Array, round_significant
from gdcore.descent.method import Method
from gdcore.descent.schedules import CosineDecay, ExponentialDecay, Schedule, StepDecay
from gdcore.optimisers import Optimiser, State
from gdplan.language.notation import update_rule
from gdplan.language.phrases import Formula, Phrase
from gdplan.working.update_rules import RULES, RuleLine, target
from gdplan.worksheet.draw import Draw
from gdplan.worksheet.ground import Slice
from gdplan.worksheet.sheet import Answer, Block, Formulas, Task
from gdplan.worksheet.terms import Term, Working, constant
from gdplan.worksheet.wording import Wording, figure

WARMUP, COSINE_STEPS = 5, 10


class Walk:
    """Steps from gradients that are handed to it. With lasso, those leave its penalty out."""

    def __init__(
        self, loss: Slice, optimiser: Optimiser, symbols: Sequence[Phrase], working: Working, start: Array, state: State
    ) -> None:
        self.loss, self.optimiser, self.symbols, self.working = loss, optimiser, symbols, working
        self.point, self.state = start, state
        self.strengths = np.zeros(loss.size) if loss.shrinkage is None else loss.shrinkage
        self.rule = RULES[optimiser.name if loss.shrinkage is None else "lasso"]
        self._held = [
            {"w": working.given(w), "v": working.given(v), "s": working.given(s)}
            for w, v, s in zip(start, state.velocity, state.squares, strict=True)
        ]
        self._lines: list[tuple[str, Phrase, Term] | None] = []

    @property
    def position(self) -> list[Term]:
        return [each["w"] for each in self._held]

    @property
    def remembered(self) -> list[str]:
        return [line.result for line in self.rule if line.result in "vs"]

    def step(self, lr: Term, gradient: Sequence[Term]) -> None:
        working, rate = self.working, self.working.value(lr)
        slopes = np.array([working.value(each) for each in gradient])
        direction, _, self.state = self.optimiser.update(self.state, slopes + self.strengths * np.sign(self.point))
        self.point = self.point - self.loss.step(self.point, rate, direction)
        true = {"v": self.state.velocity, "s": self.state.squares}
        if not self.optimiser.adaptive:  # whose rule is printed without the tiny number that guards its division
            true["w"] = self.point
        shared, columns = self._settings() | {"lr": lr}, []
        for axis, held in enumerate(self._held):
            known = shared | {f"old_{name}": term for name, term in held.items()}
            known |= {"g": gradient[axis], "lasso": working.given(self.strengths[axis])}
            rule = self.rule if self.strengths[axis] else RULES[self.optimiser.name]
            for line in rule:
                value = true[line.result][axis] if line.result in true else None
                known[line.result] = held[line.result] = working.found(_as_term(line, known), value)
            columns.append([(line.result, self.symbols[axis], held[line.result]) for line in rule])
        self.point = np.array([working.value(each) for each in self.position])
        self._lines += chain.from_iterable(zip_longest(*columns))

    def worked(self, say: Wording, room: float) -> Answer:
        """With a column for each parameter, where they fit."""

        def written(name: str, symbol: Phrase, term: Term) -> Formula:
            return say.maths(f"{_left(name)} <- {self.working.steps(term)}", w=symbol, **self.working.numbers)

        if self.loss.size > 2:
            return Answer(tuple(written(*line) for line in self._lines if line), room, columns=0)
        return Answer(tuple(written(*line) if line else () for line in self._lines), room, self.loss.size)

    def stated(self, say: Wording) -> list[Block]:
        """The rule, written for a parameter that it applies to in full."""
        symbol = self.symbols[int(self.strengths.argmax())]
        if self.rule is RULES["gd"]:
            return [Formulas(tuple(say.maths(update_rule("{w}"), w=each) for each in self.symbols))]
        settings = {name: figure(getattr(self.optimiser, name, 0.0)) for name in ("momentum", "beta2")}
        templates = [f"{target(line)} <- {line.symbols}" for line in self.rule]
        if self.optimiser.name == "adam":
            (beta,) = say.script.values["beta_symbol"]
            for index, lowered in enumerate("₁₂", 1):
                settings[f"beta_{index}"] = (replace(beta, text=beta.text + lowered, maths=f"{beta.maths}_{index}"),)
            templates[-1:-1] = ["hat(v) = v slash (1 - beta_1^({t_}))", "hat(s) = s slash (1 - beta_2^({t_}))"]
        if self.rule is RULES["lasso"]:
            templates.append('op("shrink")(u comma {c_}) = op("sign")(u) max(abs(u) - {c_} comma 0)')
        variant = "lasso" if self.rule is RULES["lasso"] else self.optimiser.name
        return [
            say("rule", variant, w=symbol, strength=figure(self.strengths.max()), **settings),
            Formulas(tuple(say.maths(each, w=symbol) for each in templates)),
        ]

    def _settings(self) -> dict[str, Term]:
        terms: dict[str, Term] = {}
        for name, memory in (("momentum", "v"), ("beta2", "s")):
            if (kept := getattr(self.optimiser, name, None)) is not None:
                terms |= {name: self.working.given(kept), f"rest_{name}": self.working.given(1 - kept)}
                warm = constant(1) - terms[name] ** constant(self.state.steps)
                terms[f"warm_{memory}"] = warm.through("(%s)", float)
        return terms


def _left(name: str) -> str:
    return "{w}" if name == "w" else f"attach({name}, br: {{w}})"


def _as_term(line: RuleLine, known: dict[str, Term]) -> Term:
    template = re.sub(r"\{(\w+)!?\}", lambda slot: known[slot[1]].template, line.numbers)
    inputs = tuple(dict.fromkeys(name for each in line.inputs for name in known[each].inputs))
    return Term(template, inputs, lambda values: line.compute(*(known[each].compute(values) for each in line.inputs)))


class OneStep:
    """The task that ends the first question. Where the rule has a memory or a schedule, the step is a later one."""

    def __init__(
        self,
        draw: Draw,
        method: Method,
        loss: Slice,
        symbols: Sequence[Phrase],
        working: Working,
        gradient: Sequence[Term],
        lr: float,
    ) -> None:
        optimiser, start = method.optimiser, loss.through[loss.axes]
        self.schedule, self.lr, self.working = _brief(method.schedule), lr, working
        self.before = draw.one_of((2, 3)) if self.schedule.varies else 1
        slopes = np.array([working.value(each) for each in gradient])
        self.state = _after_steps(draw, optimiser, slopes, self.before)
        self.rate = working.given(lr)
        if self.schedule.varies:
            share = self.schedule.shares(COSINE_STEPS)[self.before]
            self.decay, term = self._scheduled()
            self.rate = working.found(term, lr * share)
        self.walk = Walk(loss, optimiser, symbols, working, start, self.state)
        self.walk.step(self.rate, gradient)
        draw.needs(np.isfinite(self.walk.point).all())
        if not optimiser.adaptive:
            draw.wants(loss.value(self.walk.point) < loss.value(start))

    def blocks(self, say: Wording, variant: str = "") -> list[Block]:
        walk, varies = self.walk, self.schedule.varies
        own = {"rate": figure(self.lr), "k": figure(self.before), "t": figure(self.before + 1)}
        rate = say("rate", "scheduled" if varies else "", **own)
        blocks: list[Block] = [Task(say("update", variant, w=walk.symbols[0], b=walk.symbols[-1], at_rate=rate))]
        if varies:
            factor = figure(getattr(self.schedule, "factor", 1.0))
            blocks.append(Formulas((say.maths(f"{{eta}} = {{rate}} {self.decay}", factor=factor, **own),)))
            blocks.append(Answer((say.line("{eta}", self.working, self.rate),)))
        blocks += walk.stated(say)
        if walk.remembered:
            memory = {"v": self.state.velocity, "s": self.state.squares}
            blocks.append(say("memory", walk.optimiser.name, **own))
            values = (
                say.maths(f"{_left(name)} = {{value}}", w=symbol, value=figure(memory[name][axis]))
                for name in walk.remembered
                for axis, symbol in enumerate(walk.symbols)
            )
            blocks.append(Formulas(tuple(values)))
        return [*blocks, walk.worked(say, room=1 + len(walk.symbols) * len(walk.rule) / 2)]

    def _scheduled(self) -> tuple[str, Term]:
        """What multiplies the full rate, in symbols; and the rate in numbers."""
        schedule, k, symbols, term = self.schedule, constant(self.before), "", self.working.given(self.lr)
        if schedule.warmup > 1:
            symbols += f" times frac({{k_}} + 1, {WARMUP})"
            term *= (k + constant(1)) / constant(WARMUP)
        if isinstance(schedule, StepDecay) and schedule.decays:
            symbols += f" times {{factor}}^(floor({{k_}} slash {schedule.every}))"
            term *= self.working.given(schedule.factor) ** constant(self.before // schedule.every)
        elif isinstance(schedule, ExponentialDecay) and schedule.decays:
            symbols += " times {factor}^({k_})"
            term *= self.working.given(schedule.factor) ** k
        elif isinstance(schedule, CosineDecay):
            symbols += f" times frac(1 + cos(180 degree times {{k_}} slash {COSINE_STEPS}), 2)"
            angle = constant(180 * self.before / COSINE_STEPS)
            term *= (constant(1) + angle.through("cos(%s degree)", lambda a: np.cos(np.radians(a)))) / constant(2)
        return symbols, term


def _brief(schedule: Schedule) -> Schedule:
    """Of the same kind, but one that shows within a few steps."""
    warmup = WARMUP if schedule.warmup > 1 else 0
    if isinstance(schedule, StepDecay):
        return StepDecay(warmup, 2, schedule.factor)
    if isinstance(schedule, ExponentialDecay):
        return ExponentialDecay(warmup, 0.9 if schedule.decays else 1.0)
    return type(schedule)(warmup)


def _after_steps(draw: Draw, optimiser: Optimiser, slopes: Array, count: int) -> State:
    """In round numbers, what it would remember of gradients somewhat like these."""
    state = optimiser.init(slopes)
    for _ in range(count):
        earlier = np.where(slopes, slopes, 1.0) * draw.random.uniform(0.5, 1.5, len(slopes))
        state = optimiser.update(state, earlier).state
    velocity, squares = (np.array([round_significant(each, 1) for each in part]) for part in state[1:])
    return State(count, velocity, squares)
