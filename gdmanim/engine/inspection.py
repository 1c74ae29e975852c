"""Finds text that a student could not read: overlapping, cut off, too small or without glyphs."""

from itertools import combinations

from gdmanim.engine.box import Box
from gdmanim.engine.marks import Label
from gdmanim.engine.renderer import LectureCamera

SMALLEST = {"text": 32, "tick": 24}
EDGE, GAP = 12, 3  # design pixels kept from the frame's edge, and between two labels


def layout_problems(camera: LectureCamera) -> list[str]:
    labels = [
        (mark, layer, Box(*(side / camera.scale for side in layer.matrix.around(mark.box))))
        for layer in camera.layers
        for mark in layer.marks
        if isinstance(mark, Label) and mark.kind != "moving" and mark.text.glyphs and layer.opacity * mark.opacity > 0.6
    ]
    problems = []
    for mark, layer, box in labels:
        if not camera.frame_box.padded(-EDGE).contains(box):
            problems.append(f"{_named(mark)} leaves the frame")
        elif layer.clip and not layer.clip.contains(mark.box):
            problems.append(f"{_named(mark)} is cut off")
        if mark.text.cut:
            problems.append(f"{_named(mark)} is cut short")
        if mark.text.lacks_glyphs:
            problems.append(f"no installed font has all the characters of {_named(mark)}; install one that has")
        size = round(mark.text.size * mark.scale * layer.matrix.magnification / camera.scale, 2)
        if size < SMALLEST[mark.kind]:
            problems.append(f"{_named(mark)} is too small ({size:.0f} px at 1080p)")
    boxes = [(mark, box.padded(GAP / 2)) for mark, _, box in labels]
    problems += [
        f"{_named(first)} overlaps {_named(second)}"
        for (first, one), (second, other) in combinations(boxes, 2)
        if one.overlaps(other)
    ]
    return problems


def _named(mark: Label) -> str:
    content = mark.text.content
    return f"“{content[:40]}…”" if len(content) > 41 else f"“{content}”"
