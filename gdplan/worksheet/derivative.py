"""A formula's derivative as another formula, tidied as a student would tidy it."""

from gdcore.models.expression import VARIABLES, Node


def derivative(node: Node, variable: str) -> Node:
    if not any(each.kind == variable for each in node.walk()):
        return ZERO
    if node.kind in VARIABLES:
        return ONE
    u, du = node.children[0], derivative(node.children[0], variable)
    if node.kind == "neg":
        return _times(_number(-1), du)
    if len(node.children) == 1:
        return _chained(node, u, du)
    v, dv = node.children[1], derivative(node.children[1], variable)
    if node.kind in "+-":
        return _plus(du, dv if node.kind == "+" else _times(_number(-1), dv))
    if node.kind == "*":
        return _plus(_times(du, v), _times(u, dv))
    if node.kind == "/":
        if dv == ZERO:
            return _over(du, v)
        return _over(_plus(_times(du, v), _times(_number(-1), _times(u, dv))), _power(v, _number(2)))
    logarithm = ONE if u.kind == "e" else Node("log", (u,))
    by_base = _times(_times(v, _power(u, _plus(v, _number(-1)))), du)
    return _plus(by_base, _times(_times(dv, logarithm), node))


def _chained(node: Node, u: Node, du: Node) -> Node:
    kind, two = node.kind, _number(2)
    if kind in ("sin", "cos", "sinh", "cosh", "exp"):
        outer = Node({"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh", "exp": "exp"}[kind], (u,))
        return _times(_times(_number(-1 if kind == "cos" else 1), du), outer)
    if kind == "abs":
        return _over(_times(u, du), node)
    divisors = {
        "tan": _power(Node("cos", (u,)), two),
        "tanh": _power(Node("cosh", (u,)), two),
        "atan": _plus(ONE, _power(u, two)),
        "log": u,
        "sqrt": _times(two, node),
    }
    return _over(du, divisors[kind])


def _number(value: float) -> Node:
    size = Node("number", number=float(f"{abs(value):.12g}"))
    return Node("neg", (size,)) if value < 0 else size


def _split(node: Node) -> tuple[float, Node]:
    """Into its number, with its sign, and what that multiplies."""
    if node.kind == "number":
        return node.number, ONE
    if node.kind == "neg":
        factor, rest = _split(node.children[0])
        return -factor, rest
    if node.kind == "*":
        (first, left), (second, right) = map(_split, node.children)
        return first * second, _joined(left, right)
    if node.kind == "/" and (factor := _split(node.children[0])[0]) < 0:
        return -1.0, Node("/", (_scaled(-factor, _split(node.children[0])[1]), node.children[1]))
    return 1.0, node


def _joined(left: Node, right: Node) -> Node:
    """Their product, read from left to right."""
    if ONE in (left, right):
        return left if right == ONE else right
    if right.kind == "*":
        return _joined(_joined(left, right.children[0]), right.children[1])
    return Node("*", (left, right))


def _scaled(factor: float, rest: Node) -> Node:
    if not factor:
        return ZERO
    product = _joined(_number(abs(factor)), rest)
    return Node("neg", (product,)) if factor < 0 else product


def _times(left: Node, right: Node) -> Node:
    (first, a), (second, b) = _split(left), _split(right)
    if b.kind in VARIABLES or (a.kind in "+-" and b.kind == "^"):
        a, b = b, a
    return _scaled(first * second, _joined(a, b))


def _plus(left: Node, right: Node) -> Node:
    (first, a), (second, b) = _split(left), _split(right)
    if a == b:
        return _scaled(first + second, a)
    if not (first and second):
        return left if first else right
    return Node("+" if second > 0 else "-", (left, _scaled(abs(second), b)))


def _over(top: Node, bottom: Node) -> Node:
    (first, a), (second, b) = _split(top), _split(bottom)
    if not first:
        return ZERO
    if second and round(first / second, 4) == first / second:
        first, second = first / second, 1.0
    quotient = _scaled(abs(first), a)
    if (second, b) != (1.0, ONE):
        quotient = Node("/", (quotient, _scaled(second, b)))
    return Node("neg", (quotient,)) if first < 0 else quotient


def _power(base: Node, exponent: Node) -> Node:
    return ONE if exponent == ZERO else base if exponent == ONE else Node("^", (base, exponent))


ZERO, ONE = _number(0), _number(1)
