"""Where the parts of a drawing of two vectors go: their angle, and the projection of one on the other."""

import math
from dataclasses import dataclass

from glovelab.plotting.plane import Plane, Point, towards
from glovelab.plotting.scales import Scale

PLANE = Plane(Scale(-5, 5, 15, 345), Scale(-4, 4, 279, 15))
_ARC_RADIUS = 26


@dataclass(frozen=True)
class AngleDrawing:
    """The vectors a and b on `PLANE`. `static/js/widgets/dot.js` draws the same paths during a drag."""

    a: list[float]
    b: list[float]
    projection: float
    """The signed length of b's projection on the line of a."""
    plane = PLANE

    @property
    def _heading(self) -> float:
        return math.atan2(self.a[1], self.a[0])

    @property
    def _turn(self) -> float:
        """The angle from a to b, from −π to π."""
        return math.remainder(math.atan2(self.b[1], self.b[0]) - self._heading, math.tau)

    def along_a(self, length: float) -> Point:
        """Return the point at this signed distance from the origin, on the line of a."""
        return PLANE(length * math.cos(self._heading), length * math.sin(self._heading))

    def wedge(self) -> str:
        """Return the path of the sector between the two vectors."""
        x, y = origin = PLANE(0, 0)
        (x1, y1), (x2, y2) = (towards(self._heading + turn, _ARC_RADIUS, origin) for turn in (0, self._turn))
        return f"M{x} {y}L{x1} {y1}A{_ARC_RADIUS} {_ARC_RADIUS} 0 0 {int(self._turn < 0)} {x2} {y2}Z"

    def angle_label(self) -> Point:
        """Return where the angle is written: inside it or, if it is too narrow, beside b."""
        turn = self._turn / 2 if abs(self._turn) > 0.6 else self._turn + math.copysign(0.5, self._turn)
        return towards(self._heading + turn, _ARC_RADIUS + 17, PLANE(0, 0))

    def projection_label(self) -> str:
        """Return the transform that lays a label along the projection, upright, on the side away from b."""
        away = self._heading - math.copysign(math.pi / 2, self._turn)
        x, y = towards(away, 17, self.along_a(self.projection / 2))
        return f"translate({x} {y}) rotate({-math.degrees(math.remainder(self._heading, math.pi)):.0f})"

    def name_offsets(self) -> tuple[Point, Point]:
        """Return where each vector's name goes, from its tip: on the side away from the other vector."""
        aside = math.copysign(0.9, self._turn)
        return towards(self._heading - aside, 20), towards(self._heading + self._turn + aside, 20)
