"""What points things out along a path on the surface: a label at the ball, the minimum, and the first step."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from gdcore import Trajectory, outcome_of
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Card, Dots, Lines, Mark, label, runs
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, shortened, text
from gdmanim.parts.placing import along, beside
from gdmanim.surface.path import SurfacePath, path_on
from gdmanim.surface.stage import Stage3D
from gdplan.language.phrases import Phrase, words
from gdplan.look import Role

WAYS = [
    np.array([np.cos(angle), -np.sin(angle)]) for angle in np.radians([145, 35, 170, 10, 110, 70, 200, -20, 235, -55])
]
REACH, USUAL_WIDTH = 84, 330  # from the ball to its label; of that label
LOW_GROUND = 0.45  # the share of the surface's height


class BallTag(Part):
    """A label that follows the ball and carries a number. Where the ball has gone, it reads `leaves`."""

    def __init__(self, path: SurfacePath, name: Phrase, value: Callable[[], str], leaves: Phrase) -> None:
        super().__init__(self._draw)
        self.path, self.value = path, value
        self.words, self.parting_words = (shortened(phrase, BODY, 340) for phrase in ((*name, *words(" =")), leaves))

    def layout(self) -> tuple[Array, Box] | None:
        """The ball's centre and the label's box."""
        path = self.path
        place = path.places[path.route.last_inside] if path.has_left else path.here()
        if place is None:
            return None
        width = self.parting_words.width if path.has_left else self.words.width + 14 + digits(self.value(), BODY).width
        return path.centre(place), self._box(path.centre(place), self._way, width + 36)

    def _box(self, centre: Array, way: Array, width: float) -> Box:
        half, room = np.array([width / 2, 31]), self.path.stage.room
        middle = centre + REACH * way + half * np.clip(1.5 * way, -1, 1)
        return Box.centred(np.clip(middle, room[:2] + half, room[2:] - half), *2 * half)

    @cached_property
    def _way(self) -> Array:
        """The side of the ball on which the label covers least, all the way down. It is kept, so the label is calm."""
        path, stage = self.path, self.path.stage
        pixels = stage.pixels(path.places[path.route.inside])
        busy, boxes = along([pixels], 12), stage.label_boxes()
        stops = [pixels[0], pixels[-1], *busy[:: len(busy) // 12 + 1]]
        # A path's own plane has its valley to one side of the last step, and that is what there is to see.
        valley = stage.pixels(stage.terrain.places[(stage.terrain.shares < LOW_GROUND) & path.hovers])

        def covered(way: Array) -> float:
            passing = [self._box(each, way, USUAL_WIDTH) for each in stops]
            clashes = np.mean([any(map(box.overlaps, boxes)) for box in passing])
            crossings = np.mean([min(box.padded(14).holds(busy).sum(), 4) for box in passing])
            # It stays longest at the end, where the camera may close in.
            at_end = sum(passing[1].padded(14).holds(pixels[-1] + zoom * (busy - pixels[-1])).any() for zoom in (1, 2))
            hidden = passing[1].holds(valley).sum() / max(len(valley), 1)
            return float(4 * clashes + crossings + 2 * at_end + 10 * hidden)

        return min(WAYS, key=covered)

    def _draw(self) -> Iterator[Mark]:
        if (layout := self.layout()) is None:
            return
        centre, box = layout
        nearest = np.clip(centre, box[:2], box[2:])
        gap = max(float(np.linalg.norm(nearest - centre)), 1.0)
        edge = centre + (nearest - centre) * min((self.path.radius() + 6) / gap, 1)
        yield Lines([np.array([edge, nearest])], Role.LOSS, 2.5)
        # Without an edge, the card would look like a bite out of the surface.
        yield Card(box, Role.BACKGROUND, Role.LOSS, edge_width=2, radius=12, opacity=0.92, tag="ball-tag")
        inner, name = box.padded(-18, 0), self.parting_words if self.path.has_left else self.words
        yield label(name, inner.at(0, 0.5), 0, ink=Role.LOSS, kind="moving")
        if not self.path.has_left:
            yield label(
                digits(self.value(), BODY), inner.at(1, 0.5), 1, ink=Role.LOSS, kind="moving", tag="readout-loss"
            )


class Minima(Part):
    """A ring on the ground at each lowest point, which a ball that arrives sits in."""

    def __init__(self, path: SurfacePath, run: Trajectory) -> None:
        super().__init__(self._draw)
        terrain, points = path.stage.terrain, run.objective.lowest_points
        # Ground that shifts holds the minimum only once the other parameters have arrived.
        self.since = terrain.keys[-1][0] if terrain.keys else 0
        points = points[terrain.window.holds(points) & (not terrain.keys or outcome_of(run.whole).arrived)]
        height = terrain.height(run.objective.optimum.loss - terrain.datum_at(self.since))
        self.path, self.places = path, terrain.place(points, height)
        #: The one that the path ends closest to, or none.
        self.nearest = self.places[np.argsort(np.linalg.norm(self.places - path.places[-1], axis=1))[:1]]

    def _draw(self) -> Iterator[Mark]:
        if self.since and self.path.step() < self.since:
            return
        yield from _rings(self.path, self.places)


class HollowRings(Part):
    """A ring on the ground at each of these points."""

    def __init__(self, stage: Stage3D, points: Array) -> None:
        super().__init__(lambda: _rings(path_on(stage), stage.ground.on_ground(points)))


def _rings(path: SurfacePath, places: Array) -> Iterator[Mark]:
    stage = path.stage
    for place in places:
        opacity = 0.5 if stage.hides(place[None])[0] else 1.0
        yield Lines([stage.disc(place, 1.45 * path.radius())], Role.INK, 3.5, halo=1, opacity=opacity, tag="minimum")
        yield Dots(stage.pixels(place), 3.5, Role.INK, opacity=opacity)


def minimum_name(stage: Stage3D, name: Phrase) -> Part:
    """For the minimum that the path ends nearest to; clear of the path and the ball's label."""
    path, written = path_on(stage), shortened(name, SMALL, 400)
    minima = next(part for part in stage.attached if isinstance(part, Minima))

    def draw() -> Iterator[Mark]:
        busy, taken = along(runs(stage.pixels(path.places), path.route.inside)), stage.label_boxes()
        for tag in stage.attached:
            if isinstance(tag, BallTag) and (layout := tag.layout()):
                taken += [layout[1].padded(8), Box.around(layout[0]).padded(path.radius())]
        for pixel in stage.pixels(minima.nearest):
            yield beside(written, pixel, stage.room, distance=70, prefer=(-1, 0.3), points=busy, boxes=taken)

    return Part(draw)


class FirstStep(Part):
    """An arrow from the ball to where it will land, which grows with `aimed`. With `asked`, a question mark follows."""

    def __init__(self, path: SurfacePath) -> None:
        super().__init__(self._draw)
        self.path, self.aimed, self.asked = path, Dial(), Dial()

    def _draw(self) -> Iterator[Mark]:
        path, stage = self.path, self.path.stage
        if not path.route.inside[0]:
            return
        tail, tip = path.centre(path.at(0)), stage.pixels(path.at(min(1.0, path.route.steps[-1])))
        if np.linalg.norm(tip - stage.pixels(path.at(0))) > path.radius():  # a shorter one lies under the ball
            yield Arrows(np.array([tail, tail + self.aimed() * (tip - tail)]), Role.INK, 9, tag="step-arrow")
        way = stage.pixels(path.at(0.99 * min(1.0, path.route.steps[-1])))
        way = (tip - way) / (np.linalg.norm(tip - way) or 1.0)
        inner = stage.room.padded(-50)
        place = np.clip(tip + 66 * way, inner[:2], inner[2:])
        yield Dots(place, 38, Role.BACKGROUND, opacity=0.8 * self.asked())
        yield label(text(words("?"), 58, bold=True), place, kind="moving", opacity=self.asked(), tag="question")
