"""Figures that several of these widgets draw."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from glovelab.evaluate.scoring import Score
from glovelab.widgets.core import figures
from glovelab.widgets.core.figures import Figure, Spec


def logarithmic(values: ArrayLike) -> Spec:
    """An axis for these values, marked at powers of ten, and at 2 and 5 times them if there is room."""
    if np.ptp(np.log10(values)) > 3:
        return {"type": "log", "dtick": 1}
    return {
        "type": "log",
        "tickvals": np.outer(10.0 ** np.arange(-3, 10), [1, 2, 5]).ravel().tolist(),
        "tickformat": "~s" if np.max(values) > 10_000 else ",~f",
    }


def labelled_bars(
    title: str,
    axis: str,
    values: Mapping[str, float],
    pattern: str,
    colour: str | list[str],
    height: int = 230,
) -> Figure:
    """A bar a name, with its value written at its end as `pattern` formats it."""
    texts = [pattern.format(value).replace("-", "−") for value in values.values()]
    trace = figures.bars(
        axis,
        list(values),
        list(values.values()),
        colour,
        text=texts,
        textposition="outside",
        cliponaxis=False,
    )
    low, high = min(0, *values.values(), 0), max(0, *values.values(), 0)
    room = 0.2 * (high - low) or 1
    layout = figures.bar_axes(axis)
    ends = [low - room if low else 0, high + room]
    layout["xaxis"] |= {"showticklabels": False, "showgrid": False, "zeroline": True, "range": ends}
    summary = "; ".join(f"{name} {text}" for name, text in zip(values, texts, strict=True))
    return Figure(title, f"{summary[:1].upper()}{summary[1:]}.", [trace], layout, height)


def error_bars(marks: Sequence[Score], scale: float) -> Spec:
    """The marks' intervals, for a trace's `error_x` or `error_y`."""
    above = [scale * (mark.interval.high - mark.value) if mark.interval else 0 for mark in marks]
    below = [scale * (mark.value - mark.interval.low) if mark.interval else 0 for mark in marks]
    return {
        "array": figures.numbers(above),
        "arrayminus": figures.numbers(below),
        "width": 0,
        "thickness": 1.2,
    }
