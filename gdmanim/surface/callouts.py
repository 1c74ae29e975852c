"""What points things out along a path on the surface: a label at the ball, the minimum, and a step on the floor."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from gdcore import Trajectory, outcome_of
from gdcore.arrays import Array
from gdmanim.engine.box import Box
from gdmanim.engine.dial import Dial, phase
from gdmanim.engine.layout import BODY, SMALL
from gdmanim.engine.marks import Arrows, Card, Dots, Lines, Mark, label, runs
from gdmanim.engine.part import Part
from gdmanim.engine.typeset import digits, shortened
from gdmanim.parts.placing import along, beside
from gdmanim.surface.path import SurfacePath, path_on
from gdmanim.surface.stage import Stage3D
from gdplan.language.phrases import Phrase
from gdplan.look import Role

WAYS = [
    np.array([np.cos(angle), -np.sin(angle)]) for angle in np.radians([145, 35, 170, 10, 110, 70, 200, -20, 235, -55])
]
REACH, USUAL_WIDTH = 84, 300  # from the ball to its label; of that label


class BallTag(Part):
    """A label that follows the ball and carries a number. Where the ball has gone, it reads `leaves`."""

    def __init__(self, path: SurfacePath, name: Phrase, value: Callable[[], str], leaves: Phrase) -> None:
        super().__init__(self._draw)
        self.path, self.value = path, value
        self.words, self.parting_words = (shortened(phrase, BODY, 300) for phrase in (name, leaves))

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

        def covered(way: Array) -> float:
            passing = [self._box(each, way, USUAL_WIDTH) for each in stops]
            clashes = np.mean([any(map(box.overlaps, boxes)) for box in passing])
            crossings = np.mean([min(box.padded(14).holds(busy).sum(), 4) for box in passing])
            # It stays longest at the end, where the camera may close in.
            at_end = sum(passing[1].padded(14).holds(pixels[-1] + zoom * (busy - pixels[-1])).any() for zoom in (1, 2))
            return float(4 * clashes + crossings + 2 * at_end)

        return min(WAYS, key=covered)

    def _draw(self) -> Iterator[Mark]:
        if (layout := self.layout()) is None:
            return
        centre, box = layout
        nearest = np.clip(centre, box[:2], box[2:])
        gap = max(float(np.linalg.norm(nearest - centre)), 1.0)
        edge = centre + (nearest - centre) * min((self.path.radius() + 6) / gap, 1)
        yield Lines([np.array([edge, nearest])], Role.LOSS, 2.5)
        yield Card(box, Role.BACKGROUND, radius=12, opacity=0.92, tag="ball-tag")
        inner, words = box.padded(-18, 0), self.parting_words if self.path.has_left else self.words
        yield label(words, inner.at(0, 0.5), 0, ink=Role.LOSS, kind="moving")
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
        stage = self.path.stage
        for place in self.places:
            opacity = 0.5 if stage.hides(place[None])[0] else 1.0
            ring = stage.disc(place, 1.6 * self.path.radius())
            yield Lines([ring], Role.INK, 3.5, halo=1, opacity=opacity, tag="minimum")
            yield Dots(stage.pixels(place), 3.5, Role.INK, opacity=opacity)


def minimum_name(stage: Stage3D, name: Phrase) -> Part:
    """For the minimum that the path ends nearest to; clear of the path and the ball's label."""
    path, words = path_on(stage), shortened(name, SMALL, 400)
    minima = next(part for part in stage.attached if isinstance(part, Minima))

    def draw() -> Iterator[Mark]:
        busy, taken = along(runs(stage.pixels(path.places), path.route.inside)), stage.label_boxes()
        for tag in stage.attached:
            if isinstance(tag, BallTag) and (layout := tag.layout()):
                taken += [layout[1].padded(8), Box.around(layout[0]).padded(path.radius())]
        for pixel in stage.pixels(minima.nearest):
            yield beside(words, pixel, stage.room, distance=70, prefer=(-1, 0.3), points=busy, boxes=taken)

    return Part(draw)


class FloorStep(Part):
    """The first step as an arrow on the floor, tied to its two ends on the surface. It grows with `aimed`."""

    def __init__(self, path: SurfacePath) -> None:
        super().__init__(self._draw)
        self.path, self.aimed = path, Dial()

    def _draw(self) -> Iterator[Mark]:
        path, lens = self.path, self.path.stage.lens
        reached = min(1.0, path.route.steps[-1]) * self.aimed()
        places = np.array([path.at(0), path.at(reached)])
        feet = lens(places * (1, 1, 0))
        yield Lines(np.stack([lens(places), feet], axis=1), Role.INK, 3, dash=(1, 10), opacity=0.8, tag="drop")
        yield Lines(
            [lens(np.array([path.at(step) for step in np.linspace(0, reached, 20)]))], Role.INK, 3.5, opacity=0.8
        )
        yield Dots(lens(places[1]), 6, Role.INK)
        yield Dots(feet[0], 8, Role.LOSS, Role.BACKGROUND)
        yield Arrows(
            feet, Role.INK, 9, opacity=phase(float(np.linalg.norm(feet[1] - feet[0])), 6, 14), tag="step-arrow"
        )
