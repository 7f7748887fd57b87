"""A strip of dots, which shows many values along one axis as a single SVG path."""

from collections.abc import Iterable

_GOLDEN_SHARE = (5**0.5 - 1) / 2


def strip_path(places: Iterable[float], top: float, bottom: float) -> str:
    """Return a path with a dot at each x of `places`. It shows only when stroked with round caps.

    The heights mean nothing: they spread neighbours evenly between `top` and `bottom`.
    """
    return "".join(
        f"M{x:.0f} {top + (bottom - top) * (n * _GOLDEN_SHARE % 1):.0f}h0"
        for n, x in enumerate(sorted(places))
    )
