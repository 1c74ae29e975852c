"""Dividing a sentence into subtitles, and those into lines, where a reader would pause."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import pairwise

LINE = 42  # characters
#: What breaking costs: least after a sentence, and most within a formula.
SENTENCE, CLAUSE, PHRASE, WORD, TIED, INSIDE_WORD = 0, 1.5, 3, 5, 9, 14
ANOTHER_CUE, UNEVEN = 3, 8
OPENS_PHRASE = re.compile(r"(and|but|or|so|because|where|when|which|while|that|until|if|with|by|to|from|in|at|for) ")
LEANS_FORWARD = re.compile(r"(\b(an?|the|its|each|every|of|this)|[=≈+−×·/<>→])$", re.IGNORECASE)
OPERATOR = re.compile(r"[=≈+−×·/<>→] ")


def subtitle_blocks(sentence: str, most: int = 2 * LINE) -> list[list[str]]:
    """Blocks of one or two lines. A block has at most `most` characters, unless it is a single word."""
    text = re.sub(r"[^\S\xa0\u202f]+", " ", sentence).strip()
    costs = _break_costs(text)
    places = sorted(costs)

    def lines(first: int, last: int) -> tuple[float, list[str]] | None:
        start, end = places[first], places[last]
        whole = text[start:end].strip()
        if len(whole) <= LINE:
            return 0, [whole]
        cuts = places[bisect_left(places, end - LINE - 1) : bisect_right(places, start + LINE + 1)]
        halves = ((costs[cut], text[start:cut].strip(), text[cut:end].strip()) for cut in cuts)
        fitting = [
            (cost / 2 + abs(len(top) - len(bottom)) / LINE * 2, [top, bottom])
            for cost, top, bottom in halves
            if max(len(top), len(bottom)) <= LINE
        ]
        return min(fitting, default=None)

    @cache
    def best_from(first: int) -> tuple[float, list[list[str]]]:
        options: list[tuple[float, list[list[str]]]] = []
        for last in range(first + 1, len(places)):
            length = len(text[places[first] : places[last]].strip())
            if (length > most and options) or not (block := lines(first, last)):
                break
            cost, rest = best_from(last)
            shortness = UNEVEN * (1 - length / (2 * LINE)) ** 4
            options.append((cost + block[0] + 2 * costs[places[last]] + ANOTHER_CUE + shortness, [block[1], *rest]))
        return min(options, default=(0, []))

    for first in reversed(range(len(places))):  # from the end, so that it never recurses deeply
        best_from(first)
    return best_from(0)[1]


def _break_costs(text: str) -> dict[int, float]:
    """By the position at which the next line would start."""
    costs: dict[int, float] = {0: 0, len(text): 0}
    for space in re.finditer(" ", text):
        costs[space.end()] = _cost(text[max(0, space.start() - LINE) : space.start()], text[space.end() :][:LINE])
    # A word longer than a line, or a script without spaces.
    for start, end in pairwise(sorted(costs)):
        if len(word := text[start:end].rstrip(" ")) > LINE:
            for place in range(start + 1, start + len(word)):
                if unicodedata.category(text[place])[0] not in "MPZC" or (place - start) % (LINE // 2) == 0:
                    costs[place] = CLAUSE if text[place - 1] in "。，、！？" else INSIDE_WORD
    return costs


def _cost(before: str, after: str) -> float:
    if before.endswith((".", "?", "!")):
        return SENTENCE
    if before.endswith((",", ":", ";")):
        return CLAUSE
    if LEANS_FORWARD.search(before) or OPERATOR.match(after):
        return TIED
    return PHRASE if OPENS_PHRASE.match(after) else WORD
