"""A typed formula in x and y, as a tree. It is parsed and walked, never executed."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError, unknown

MOST_CHARACTERS, MOST_NODES = 400, 150

#: Each function beside its derivative.
FUNCTIONS: dict[str, tuple[Callable, Callable]] = {
    "sin": (np.sin, np.cos),
    "cos": (np.cos, lambda u: -np.sin(u)),
    "tan": (np.tan, lambda u: 1 / np.cos(u) ** 2),
    "atan": (np.arctan, lambda u: 1 / (1 + u * u)),
    "sinh": (np.sinh, np.cosh),
    "cosh": (np.cosh, np.sinh),
    "tanh": (np.tanh, lambda u: 1 - np.tanh(u) ** 2),
    "exp": (np.exp, np.exp),
    "log": (np.log, lambda u: 1 / u),
    "sqrt": (np.sqrt, lambda u: 0.5 / np.sqrt(u)),
    "abs": (np.abs, np.sign),
}
CONSTANTS = {"pi": np.pi, "e": np.e}
_ALIASES = {"ln": "log", "arctan": "atan"}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_SIGNS = str.maketrans(
    {
        "−": "-",
        "–": "-",
        "×": "*",
        "·": "*",
        "÷": "/",
        "π": " pi ",
        "√": " sqrt ",
        **dict(zip("[]{}", "()()", strict=True)),
    }
)
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z_]\w*|\*\*|\S")


@dataclass(frozen=True)
class Node:
    """`kind` is "number", x, y, a constant, a function, an operator, or "neg"."""

    kind: str
    children: tuple["Node", ...] = ()
    number: float = 0.0

    def walk(self) -> list["Node"]:
        return [self, *(node for child in self.children for node in child.walk())]

    def evaluate(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """The value, and its exact derivatives by x and by y. NaN where it is undefined."""
        if self.kind in ("x", "y"):
            return (x, _ONE, _ZERO) if self.kind == "x" else (y, _ZERO, _ONE)
        if not self.children:
            return self.number * _ONE, _ZERO, _ZERO
        u, ux, uy = self.children[0].evaluate(x, y)
        if self.kind == "neg":
            return -u, -ux, -uy
        if self.kind in FUNCTIONS:
            function, derivative = FUNCTIONS[self.kind]
            return _chained(function(u), derivative(u), ux, uy)
        v, vx, vy = self.children[1].evaluate(x, y)
        if self.kind == "+":
            return u + v, ux + vx, uy + vy
        if self.kind == "-":
            return u - v, ux - vx, uy - vy
        if self.kind == "*":
            return u * v, ux * v + u * vx, uy * v + u * vy
        if self.kind == "/":
            return u / v, (ux - u / v * vx) / v, (uy - u / v * vy) / v
        power, px, py = _chained(u**v, v * u ** (v - 1) if np.ndim(v) or v else _ZERO, ux, uy)
        if np.ndim(vx) or np.ndim(vy) or vx or vy:
            return power, px + power * np.log(u) * vx, py + power * np.log(u) * vy
        return power, px, py


# Scalars are several times quicker than arrays of no dimensions.
_ZERO, _ONE = cast(Array, np.float64(0)), cast(Array, np.float64(1))


def _chained(value: Array, outer: Array, inner_x: Array, inner_y: Array) -> tuple[Array, Array, Array]:
    """The chain rule. At the tip of a cone the inner derivative is zero and the outer infinite: that is 0."""
    if outer.ndim or not abs(outer) < np.inf:
        return value, np.where(inner_x == 0, 0, outer * inner_x), np.where(inner_y == 0, 0, outer * inner_y)
    return value, outer * inner_x, outer * inner_y


def parse(typed: str) -> Node:
    if len(typed) > MOST_CHARACTERS:
        raise InputError(f"The formula has {len(typed):,} characters, and the limit is {MOST_CHARACTERS}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _node(ast.parse(" ".join(_tokens(typed)), mode="eval").body)
    except (SyntaxError, MemoryError, RecursionError):
        raise InputError(f"Cannot read the formula {typed!r}. Write it like x^2 + 3*sin(y).") from None
    if len(tree.walk()) > MOST_NODES:
        raise InputError(f"The formula has more than {MOST_NODES} terms and operations.")
    for node in tree.walk():
        if not any(part.kind in ("x", "y") for part in node.walk()):
            with np.errstate(all="ignore"):
                if not abs(node.evaluate(np.zeros(()), np.zeros(()))[0]) < 1e100:
                    raise InputError(f"A number in the formula {typed!r} is too large, or undefined.")
    if not any(node.kind in ("x", "y") for node in tree.walk()):
        raise InputError(f"The formula {typed!r} has no x or y in it, so there is nothing to descend.")
    return tree


def _tokens(typed: str) -> list[str]:
    """Python's spelling of what a person types: x², 3xy, |x| and f(x, y) = …"""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0]})", typed)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).lower()
    text = re.sub(r"^\s*\w+\s*(\(\s*x\s*,\s*y\s*\))?\s*=|\b(?:np|numpy|math)\.", "", text)
    tokens: list[str] = []
    open_bars = 0
    for token in _TOKEN.findall(text):
        follows_value = bool(tokens) and bool(re.fullmatch(r"[\d.].*|x|y|pi|e|\)", tokens[-1]))
        if token == "|":
            closes = follows_value and open_bars > 0
            open_bars += -1 if closes else 1
            pieces = [")"] if closes else ["abs", "("]
        elif re.fullmatch("[xy]+", token):
            pieces = list("*".join(token))
        else:
            pieces = ["**" if token == "^" else _ALIASES.get(token, token)]
        if follows_value and re.match(r"[a-z_(]", pieces[0]):
            if len(tokens) > 1 and tokens[-2] == "/" and tokens[-1] != ")":
                raise InputError(f"In {typed!r}, it is unclear what the / divides by. Add brackets or a *.")
            tokens.append("*")
        tokens += pieces
    return tokens


def _node(tree: ast.expr) -> Node:
    match tree:
        case ast.Constant(value=int() | float() as value):
            return Node("number", number=float(min(value, 1e300)))
        case ast.Name(id=name) if name in ("x", "y", *CONSTANTS):
            return Node(name, number=CONSTANTS.get(name, 0.0))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Node("neg", (_node(operand),))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _node(operand)
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return Node(_OPERATORS[type(operator)], (_node(left), _node(right)))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
            return Node(name, (_node(argument),))
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)) if name not in FUNCTIONS:
            raise unknown("name in the formula:", name, ("x", "y", *CONSTANTS, *FUNCTIONS))
    raise SyntaxError
