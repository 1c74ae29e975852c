"""A worksheet's charts: their lines as SVG, and their words as Typst."""

from collections.abc import Iterable

import numpy as np

from gdcore.arrays import Array
from gdlecture.paper.document import Document, array
from gdplan.language.phrases import number
from gdplan.worksheet.sheet import Chart

PEN, HEAD = "#12358F", 2.4  # the key's ink, and the length of an arrow's head in millimetres


def chart_source(document: Document, chart: Chart, size: tuple[float, float], *, answered: bool) -> str:
    """`size` is the plot's, in millimetres."""
    window, content = chart.window, document.content
    marks = [
        {(value - window.low[axis]) / window.size[axis]: name for value, name in chart.ticks[axis].items()}
        for axis in (0, 1)
    ]
    notes = [(window.share(point), content(label)) for point, label in chart.labels]
    if chart.start and not answered:  # its name would hide the first step
        point = window.share(chart.start[0])
        aside = np.array([0, 3.2] if point[1] < 0.9 else [6.5 if point[0] < 0.15 or 0.5 < point[0] < 0.85 else -6.5, 0])
        notes.append((np.clip(point + aside / size, 0.05, 0.97), f"strong({content(chart.start[1])})"))
    parts = (
        f"{size[0]}mm, {size[1]}mm",
        f'"{_picture(chart, np.array(size), marks, answered=answered)}"',
        array(map(content, chart.names)),
        *(array(f"({at:.4f}, {content(number(name))})" for at, name in each.items()) for each in marks),
        array(f"({x:.4f}, {y:.4f}, {note})" for (x, y), note in notes),
    )
    return f"chart({', '.join(parts)})"


def _picture(chart: Chart, size: Array, marks: list[dict[float, str]], *, answered: bool) -> str:
    def on_paper(points: Array) -> Array:
        return (chart.window.share(points) * (1, -1) + (0, 1)) * size

    width, height = size
    shapes = []
    if chart.start:  # something is to be plotted by hand
        shapes.append(_stroked(_grid([_halved(list(each)) for each in marks], size), "#b4b4b4", 0.1))
    shapes.append(_stroked(_grid([list(each) for each in marks], size), "#8c8c8c" if chart.start else "#c0c0c0", 0.12))
    shapes.append(_stroked(map(on_paper, chart.lines), "#000", 0.22 if chart.is_map else 0.42))
    shapes.append(f"<rect width='{width}' height='{height}' fill='none' stroke='#000' stroke-width='0.5'/>")
    if answered and chart.answer is not None:
        path = on_paper(chart.answer)
        shapes += [_stroked([path], PEN, 0.5), *map(_arrow_head, path, path[1:])]
    if chart.start:
        x, y = on_paper(chart.start[0])
        shapes.append(f"<circle cx='{x:.2f}' cy='{y:.2f}' r='0.9'/>")
    return f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}'>{''.join(shapes)}</svg>"


def _halved(marks: list[float]) -> list[float]:
    gap = marks[1] - marks[0] if len(marks) > 1 else 1.0
    return [marks[0] - gap / 2, *(each + gap / 2 for each in marks)] if marks else []


def _grid(marks: list[list[float]], size: Array) -> list[Array]:
    upright = [np.array([[at, 0], [at, 1]]) * size for at in marks[0]]
    return upright + [np.array([[0, 1 - at], [1, 1 - at]]) * size for at in marks[1]]


def _stroked(lines: Iterable[Array], colour: str, width: float) -> str:
    """A line breaks where it is undefined."""
    pieces = []
    for line in lines:
        defined = np.isfinite(line.sum(axis=1))
        for run in np.split(np.arange(len(line)), np.flatnonzero(np.diff(defined)) + 1):
            if len(run) > 1 and defined[run[0]]:
                pieces.append("M" + " ".join(map(str, line[run].round(2).ravel().tolist())))
    return f"<path d='{''.join(pieces)}' fill='none' stroke='{colour}' stroke-width='{width}' stroke-linejoin='round'/>"


def _arrow_head(tail: Array, tip: Array) -> str:
    length = float(np.linalg.norm(tip - tail)) or 1.0
    back = (tail - tip) / length * min(HEAD, 0.7 * length)
    side = 0.38 * np.array([-back[1], back[0]])
    corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in (tip, tip + back + side, tip + back - side))
    return f"<polygon points='{corners}' fill='{PEN}'/>"
