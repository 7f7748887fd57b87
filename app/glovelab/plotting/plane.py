"""A drawing of the plane, in which a vector of width 2 is an arrow from the origin."""

import math
from dataclasses import dataclass

from glovelab.plotting.scales import Scale

Point = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    """Two scales with the same unit, so that angles are drawn true."""

    x: Scale
    y: Scale

    def __call__(self, x: float, y: float) -> Point:
        """Return where a vector's tip is drawn. Unlike a scale, it may be past the edge."""
        unit = (self.x.end - self.x.start) / (self.x.high - self.x.low)
        return round(self.x(0) + unit * x, 1), round(self.y(0) - unit * y, 1)

    def grid(self) -> str:
        """Return the path of a line at each whole number."""
        x, y = self.x, self.y
        upright = (f"M{x(at)} {y.start}V{y.end}" for at in range(math.ceil(x.low), math.floor(x.high) + 1))
        level = (f"M{x.start} {y(at)}H{x.end}" for at in range(math.ceil(y.low), math.floor(y.high) + 1))
        return "".join((*upright, *level))

    def axes(self) -> str:
        """Return the path of the two lines through the origin."""
        x, y = self.x, self.y
        return f"M{x(0)} {y.start}V{y.end}M{x.start} {y(0)}H{x.end}"


def towards(angle: float, distance: float, start: Point = (0, 0)) -> Point:
    """Return the point of a drawing that lies this far from `start`, at an angle in radians anticlockwise."""
    return round(start[0] + distance * math.cos(angle), 1), round(start[1] - distance * math.sin(angle), 1)
