"""Scales, which place values along one axis of an SVG drawing."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    """A map from the values `low`…`high` to the coordinates `start`…`end`.

    Scale(1, 100, 0, 360, log=True)(10) is 180. For a vertical axis, `start` is the larger coordinate.
    """

    low: float
    high: float
    start: float
    end: float
    log: bool = False

    def __call__(self, value: float) -> float:
        """Return a value's coordinate, to one decimal place. A value past an end is placed at that end."""
        low, high = self.low, self.high
        at = low if value < low else high if value > high else float(value)
        if self.log:
            low, high, at = math.log(low), math.log(high), math.log(at)
        share = float((at - low) / (high - low)) if high > low else 0.5
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, most: int = 6) -> list[float]:
        """Return about `most` round values or fewer: powers of ten, or multiples of 1, 2 or 5 times one."""
        low, high = map(math.log10 if self.log else float, (self.low, self.high))
        if high <= low:
            return [self.low]
        least_step = max((high - low) / most, 1 if self.log else 0)
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [10.0 ** (k * step) if self.log else round(k * step, 12) for k in multiples]
