"""Reading a formula as a person types it."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np

from gdcore.errors import InputError
from gdcore.models.expression import CONSTANTS, FUNCTIONS, VARIABLES, Node
from gdcore.models.variables import ALIASES, NAME, variables_in, with_products_split

MOST_CHARACTERS, MOST_NODES = 400, 150
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_SIGNS = str.maketrans("−–×·÷[]{}", "--**/()()") | str.maketrans({"π": " pi ", "√": " sqrt "})
_TOKEN = re.compile(rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|{NAME}|\*\*|\S")
_HEADING = re.compile(rf"^\s*\w+\s*(?:\(\s*({NAME})\s*(?:,\s*({NAME})\s*)?\))?\s*=")


def parse(typed: str, at_least: int = 1) -> tuple[Node, tuple[str, ...]]:
    """The tree, and the names of its variables. A formula in x or y alone can be asked to have both."""
    if len(typed) > MOST_CHARACTERS:
        raise InputError(f"The formula has {len(typed):,} characters, and the limit is {MOST_CHARACTERS}.")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0]})", typed)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).lower()
    text = re.sub(r"\b(?:np|numpy|math)\.|(?<=\w)_(?=\d)", "", text)
    heading = _HEADING.match(text)
    declared = list(dict.fromkeys(filter(None, heading.groups()))) if heading else []
    tokens = with_products_split(_TOKEN.findall(text[heading.end() :] if heading else text), declared)
    names = variables_in(typed, tokens, declared)
    if at_least == 2 and names in (("x",), ("y",)):
        names = ("x", "y")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _node(ast.parse(" ".join(_in_python(typed, tokens, names)), mode="eval").body)
    except (SyntaxError, MemoryError, RecursionError, UnicodeError):
        raise InputError(f"Cannot read the formula {typed!r}. Write it like x^2 + 3*sin(y).") from None
    if len(tree.walk()) > MOST_NODES:
        raise InputError(f"The formula has more than {MOST_NODES} terms and operations.")
    with np.errstate(all="ignore"):
        if not all(node.varies or abs(node.evaluate(np.zeros(()), np.zeros(()))[0]) < 1e100 for node in tree.walk()):
            raise InputError(f"A number in the formula {typed!r} is too large, or undefined.")
    if not tree.varies:
        raise InputError(f"The formula {typed!r} has no variable in it, so there is nothing to descend.")
    return tree, names


def _in_python(typed: str, tokens: list[str], names: Sequence[str]) -> list[str]:
    """With a * wherever a product is meant, and abs() for bars."""
    spelling = ALIASES | {"^": "**"} | dict(zip(names, VARIABLES, strict=False))
    python: list[str] = []
    open_bars = 0
    for token in tokens:
        follows_value = bool(python) and (
            python[-1] in (*VARIABLES, *CONSTANTS, ")") or python[-1][-1] in "0123456789."
        )
        if token == "|":
            closes = follows_value and open_bars > 0
            open_bars += -1 if closes else 1
            pieces = [")"] if closes else ["abs", "("]
        elif token in ("#", "\\", "\0"):  # Python would read on past these, or not at all
            raise SyntaxError
        else:
            pieces = [spelling.get(token, token)]
        if follows_value and re.match(r"[a-z(]", pieces[0]) and python[-1] != ".":
            if len(python) > 1 and python[-2] == "/" and python[-1] != ")":
                raise InputError(f"In {typed!r}, it is unclear what the / divides by. Add brackets or a *.")
            python.append("*")
        python += pieces
    return python


def _node(tree: ast.expr) -> Node:
    match tree:
        case ast.Constant(value=int() | float() as value):
            return Node("number", number=float(min(value, 1e300)))
        case ast.Name(id=name) if name in (*VARIABLES, *CONSTANTS):
            return Node(name, number=CONSTANTS.get(name, 0.0))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Node("neg", (_node(operand),))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _node(operand)
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return Node(_OPERATORS[type(operator)], (_node(left), _node(right)))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
            return Node(name, (_node(argument),))
    raise SyntaxError
