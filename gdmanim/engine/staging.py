"""Who stands where: one hero, with at most one picture and a few numbers to support it."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from manim import Animation, Scene

from gdmanim.engine.box import Box
from gdmanim.engine.dial import in_turn, pause, together
from gdmanim.engine.layout import GUTTER, LINE, Layout
from gdmanim.engine.view import View

LEAVE, GLIDE, ARRIVE = 0.35, 0.95, 0.5  # seconds
NUMBER_GAP = 44
TALLEST_ASIDE = 1.0  # of its width


class Support(TypedDict, total=False):
    """What stands with the hero, which has `share` of the room: by default two thirds, and 0.5 for an equal.

    `width`, in place of `share`, is that of a column on the left or the right. `corner` lies over the hero,
    at `at`: (0, 0) is top left and (1, 1) bottom right.
    `numbers` stand in a row over it all. `rooms` places further views by hand.
    """

    left: View | None
    right: View | None
    above: View | None
    below: View | None
    corner: View | None
    at: tuple[float, float]
    share: float
    width: float
    numbers: Sequence[View]
    rooms: Mapping[View, Box]


def rooms_for(layout: Layout, hero: View | None, support: Support) -> dict[View, Box]:
    rooms, body = _number_rooms(layout, support.get("numbers", ()))
    share, own = support.get("share", 2 / 3), body
    for side, view in (("left", support.get("left")), ("right", support.get("right"))):
        if view is not None:
            if "width" in support:
                share = 1 - support["width"] / (own.width - GUTTER - 16)
            halves = own.columns(*((1 - share, share) if side == "left" else (share, 1 - share)), gap=GUTTER + 16)
            aside, own = halves if side == "left" else halves[::-1]
            rooms[view] = (
                aside
                if share <= 0.6 or "width" in support
                else aside.padded(0, min(0, TALLEST_ASIDE * aside.width - aside.height) / 2)
            )
    for side, view in (("above", support.get("above")), ("below", support.get("below"))):
        if view is not None:
            halves = own.rows(*((1 - share, share) if side == "above" else (share, 1 - share)), gap=24)
            rooms[view], own = halves if side == "above" else halves[::-1]
    if (corner := support.get("corner")) is not None:
        size = min(0.3 * body.width, 500), 0.42 * body.height
        inner = own.padded(-size[0] / 2, -size[1] / 2)
        rooms[corner] = Box.centred(inner.at(*support.get("at", (1, 1))), *size)
    whole = {} if hero is None else {hero: own}
    return {view: Box(*map(round, room)) for view, room in (whole | rooms | dict(support.get("rooms", {}))).items()}


def _number_rooms(layout: Layout, numbers: Sequence[View]) -> tuple[dict[View, Box], Box]:
    """Beside the title where they fit, or else in lines of their own. Also the room that is left under them."""
    body, rooms = layout.body, {}
    widths = [getattr(each, "wanted_width", 0.0) for each in numbers]
    lines: list[list[int]] = [[]]
    for index in range(len(numbers)):
        if sum(widths[each] + NUMBER_GAP for each in lines[-1]) + widths[index] > body.width:
            lines.append([])
        lines[-1].append(index)
    beside = len(lines) == 1 and sum(widths) + NUMBER_GAP * len(widths) <= layout.beside_title.width
    for line in lines if numbers else ():
        row = layout.beside_title if beside else body._replace(top=body.top - 14, bottom=body.top - 14 + LINE)
        right = row.right
        for index in reversed(line):
            rooms[numbers[index]] = row._replace(left=right - widths[index], right=right)
            right -= widths[index] + NUMBER_GAP
        body = body if beside else body.inset(top=LINE)
    return rooms, body


class Stage:
    """Remembers which views are on, and where."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.rooms: dict[View, Box] = {}

    def set(self, rooms: Mapping[View, Box]) -> None:
        """At once."""
        for view in self.rooms.keys() - rooms.keys():
            view.set_opacity(0)
        for view, room in rooms.items():
            self._bring_on(view, room).set_opacity(1)
        self.rooms = dict(rooms)

    def change(self, rooms: Mapping[View, Box]) -> Animation:
        """Those that leave go first, and those that come arrive last, so that none crosses another."""
        before, self.rooms = self.rooms, dict(rooms)
        leaving = [view.fade_to_opacity(0, LEAVE) for view in before if view not in rooms]
        gliding = [view.glide(room, GLIDE) for view, room in rooms.items() if before.get(view, room) != room]
        coming = [
            self._bring_on(view, room).set_opacity(0).fade_to_opacity(1, ARRIVE)
            for view, room in rooms.items()
            if view not in before
        ]
        cleared = 0.7 * LEAVE if leaving else 0.0
        settled = cleared + 0.85 * GLIDE if gliding else cleared
        return together(
            pause(0),
            *leaving,
            *(in_turn(pause(cleared), move) for move in gliding),
            *(in_turn(pause(settled), move) for move in coming),
        )

    def _bring_on(self, view: View, room: Box) -> View:
        if view not in self.scene.mobjects:
            self.scene.add(view)
        return view if view.room == room else view.place(room)
