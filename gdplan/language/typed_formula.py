"""A lecturer's formula as Typst maths, in the order that they wrote it."""

from gdcore.models.expression import Node
from gdplan.language.numerals import exact
from gdplan.language.phrases import number_as_maths

_STRENGTH = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 3, "^": 4}
_LEAVES = {"first": "{w}", "second": "{b}", "pi": "pi", "e": "e"}


def terms(tree: Node) -> list[str]:
    """The terms of the outermost sum, each with its sign: a line may break between them."""
    if tree.kind in ("+", "-"):
        left, right = tree.children
        return [*terms(left), f'class("binary", {tree.kind}) med {_bracketed(right, 2)}']
    return [_maths(tree)]


def applied(function: str, argument: str) -> str:
    name = function if function in ("sqrt", "abs") else f'op("{"ln" if function == "log" else function}")'
    return f"{name}({argument})"


def _maths(node: Node) -> str:
    kind, parts = node.kind, node.children
    if kind == "number":
        return number_as_maths(exact(node.number).replace(",", ""))
    if kind in _LEAVES:
        return _LEAVES[kind]
    if kind in ("+", "-"):
        return f"{_maths(parts[0])} {kind} {_bracketed(parts[1], 2)}"
    if kind == "neg":
        return f"- {_bracketed(parts[0], 2)}"
    if kind == "*":
        left, right = _bracketed(parts[0], 1 if parts[0].kind == "neg" else 2), _bracketed(parts[1], 2)
        return f"{left} {'dot' if _starts_with_number(parts[1]) else 'thin'} {right}"
    if kind == "/":
        return f"frac({_maths(parts[0])}, {_maths(parts[1])})"
    if kind == "^":
        return f"attach({_bracketed(parts[0], 5)}, tr: {_maths(parts[1])})"
    return applied(kind, _maths(parts[0]))


def _bracketed(node: Node, strength: int) -> str:
    return f"({_maths(node)})" if _STRENGTH.get(node.kind, 9) < strength else _maths(node)


def _starts_with_number(node: Node) -> bool:
    return node.kind in ("number", "/") or (node.kind in ("*", "^") and _starts_with_number(node.children[0]))
