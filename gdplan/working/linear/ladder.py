"""The chain for one row, written out: its quantities, their nudges, and the links between them."""

from dataclasses import dataclass, replace
from itertools import pairwise

from gdcore.arrays import Array
from gdplan.explainers.chain import LinearChain
from gdplan.language.notation import partial
from gdplan.language.numerals import exact
from gdplan.language.phrases import Formula, Phrase, number
from gdplan.look import Role
from gdplan.plan import Planner
from gdplan.working.arithmetic import is_padded
from gdplan.working.linear.nudges import LEVELS, Nudges


@dataclass(frozen=True)
class Rung:
    name: Phrase
    definition: Formula
    role: Role
    value: Formula
    changes: tuple[Formula, ...]  # by level
    bare_changes: tuple[Formula, ...]  # without the quantity's symbol, for a short line
    unknown: Formula


@dataclass(frozen=True)
class Link:
    ratios: tuple[Formula, ...]  # by level
    evaluated: Formula  # the derivative, with its value for the row
    derivative: Formula
    zoom: Phrase  # empty where its two number lines have one scale


@dataclass(frozen=True, eq=False)
class Ladder:
    rungs: tuple[Rung, ...]
    links: tuple[Link, ...]
    trails: tuple[Formula, ...]  # the last link's ratios, up to each level
    nudges: Nudges

    @classmethod
    def of(cls, planner: Planner, chain: LinearChain, params: Array, row: int, levels: int = LEVELS) -> "Ladder":
        nudges, quantities, script = Nudges.of(chain, params, row, levels), chain.quantities(row), planner.script
        symbols, roles = (
            [chain.symbol, *(each.symbol for each in quantities)],
            [Role.SLOPE, *(q.role for q in quantities)],
        )
        names = [script.values["slope"], *(script(f"word.{each.word}") for each in quantities)]
        definitions = [chain.symbol, *(each.definition for each in quantities)]

        def rung(place: int) -> Rung:
            role, symbol, value = roles[place], f"«symbol:Delta {symbols[place]}»", nudges.shown_values[place]
            signs = [
                "approx" if is_padded(shown[place], true[place]) else "="
                for shown, true in zip(nudges.shown_changes, nudges.changes, strict=True)
            ]
            amounts = [number(_signed(level[place]), role) for level in nudges.shown_changes]
            return Rung(
                tuple(replace(span, role=role) for span in names[place]),
                planner.formula(definitions[place]),
                role,
                planner.formula(
                    "approx {value}" if is_padded(value, nudges.values[place]) else "{value}", value=number(value)
                ),
                tuple(
                    planner.formula(f"{symbol} «is:{sign}» «amount:{{amount}}»", amount=each)
                    for sign, each in zip(signs, amounts, strict=True)
                ),
                tuple(planner.formula("«symbol:Delta» thin «amount:{amount}»", amount=each) for each in amounts),
                planner.formula(f'{symbol} «is:=» «amount:class("normal", "?")»'),
            )

        def link(place: int, before: str, after: str) -> Link:
            ratio = (
                f"«link{place}:frac(Delta {after}, Delta {before})» «is:=» «bar:frac(«rise:{{rise}}», «run:{{run}}»)» "
                "«gives:=» «value:{value}»"
            )
            ratios = tuple(
                planner.formula(
                    ratio,
                    rise=number(changes[place + 1], roles[place + 1]),
                    run=number(changes[place], roles[place]),
                    value=number(found[place]),
                )
                for changes, found in zip(nudges.shown_changes, nudges.ratios, strict=True)
            )
            derivative = f"«link{place}:{partial(after, before)}» «is:=» {quantities[place].derivative}"
            value = "" if quantities[place].derivative.endswith(":1»") else "«gives:=» «value:{value}»"
            zoom = nudges.zooms[place]
            words = script(
                "chain-rule.label_zoomed", "out" if zoom > 1 else "in", times=number(exact(max(zoom, 1 / zoom)))
            )
            return Link(
                ratios,
                planner.formula(f"{derivative} {value}", value=number(nudges.derivatives[place])),
                planner.formula(derivative),
                () if zoom == 1 else words,
            )

        links = tuple(link(place, *pair) for place, pair in enumerate(pairwise(symbols)))
        last = {f"r{level}": number(found[-1]) for level, found in enumerate(nudges.ratios)}
        steps = [f"{{{name}}}" for name in last]
        trails = tuple(planner.formula(" -> ".join(steps[: level + 1]), **last) for level in range(levels))
        return cls(tuple(map(rung, range(len(symbols)))), links, trails, nudges)


def _signed(text: str) -> str:
    return text if text.startswith("−") or text == "0" else f"+{text}"
