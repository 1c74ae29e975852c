"""Formulas as they read, for comparing with what is expected."""

import re


def bare(formula):
    """The Typst maths without its colouring or spaces."""
    source = formula.source
    while match := re.search(r"tint\(#\d+, #\d+, ", source):
        depth, end = 1, match.end()
        while depth:
            depth += {"(": 1, ")": -1}.get(source[end], 0)
            end += 1
        source = source[: match.start()] + source[match.end() : end - 1] + source[end:]
    return re.sub(r"\s|thin", "", source)
