"""The map of the tour's 72 words, after training and on the way there. It never looks at their groups."""

from dataclasses import astuple
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glovelab.analysis import geometry
from glovelab.analysis.neighbour_maps import neighbour_map
from glovelab.datasets.word_groups import MAX_REACH, WORDS
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.model import Floats
from glovelab.glove.optimizer import ExactOptimizer
from glovelab.glove.vectors import unit_rows
from glovelab.jobs import work
from glovelab.pipeline import group_fit
from glovelab.plotting.word_maps import MapSheet, Place, crowded_first

WIDE = MapSheet(1000, 400, font_size=18, line_height=24, gap=14, scale=(275, 85))
NARROW = MapSheet(360, 400, font_size=13, line_height=16, gap=6, scale=(78, 122))
"""clusters.css repeats their proportions and font sizes."""
EPOCHS = 5
"""The default. Over ten seeds it gives a purity of 97%, and 25 epochs give 94%."""
FRAME_EPOCHS = (0, 0.07, 0.16, 0.27, 0.4, 0.55, 0.75, 1, 2)
"""When the frames are taken. Most of the sorting happens in the first epoch."""
_HOME_STEPS = 200


Places = list[tuple[Place, Place]]
"""Each word's place on the wide sheet, and on the narrow one."""


class Frame(NamedTuple):
    """The map after some updates."""

    updates: int
    places: Places


def final_places(reach: int, settings: FitSettings, guest: str | None = None, beside: str = "") -> Places:
    """Return the places of the trained words. A guest comes last, `beside` one of them, and moves none."""

    def write() -> Places:
        points = _final_points(reach, settings)
        if guest is None:
            return _write(WORDS, points, crowded_first(points), _home()[1])
        point = points[WORDS.index(beside)]
        return _write(
            (*WORDS, guest), np.vstack([points, point]), [*crowded_first(points), len(WORDS)], _home()[1]
        )

    return work.cached(("places of the groups", reach, guest, *astuple(settings)), write)


def early_frames(reach: int, settings: FitSettings) -> list[Frame]:
    """Return the frames that come before the final map. Each is laid out from the next, so they join up."""

    def lay_out() -> list[Frame]:
        frames, points, places = [], _final_points(reach, settings), final_places(reach, settings)
        for updates, vectors in reversed(early_vectors(reach, settings).items()):
            points = neighbour_map(geometry.cosine_matrix(vectors), points)
            places = _write(WORDS, points, crowded_first(points), places)
            frames.append(Frame(updates, places))
        return frames[::-1]

    return work.cached(("frames of the groups", reach, *astuple(settings)), lay_out)


def early_vectors(reach: int, settings: FitSettings) -> dict[int, Floats]:
    """Return the vectors that training passes through at `FRAME_EPOCHS`, by the number of updates."""
    table = group_fit.table(reach)
    optimizer = ExactOptimizer(table, settings)
    stops = [round(epochs * table.filled) for epochs in FRAME_EPOCHS if epochs < settings.passes]
    cells = np.concatenate([optimizer.random.permutation(table.filled) for _ in range(int(FRAME_EPOCHS[-1]))])
    vectors = {}
    for start, stop in pairwise([0, *stops]):
        optimizer.run_updates(cells[start:stop])
        vectors[stop] = optimizer.parameters.vectors
    return vectors


def _final_points(reach: int, settings: FitSettings) -> Floats:
    return neighbour_map(
        geometry.cosine_matrix(group_fit.fit(reach, settings).parameters.vectors), _home()[0]
    )


def _home() -> tuple[Floats, Places]:
    """Return the points and places of one fixed fit. Every map starts from it, so that little moves."""

    def lay_out() -> tuple[Floats, Places]:
        unit = unit_rows(group_fit.fit(MAX_REACH, FitSettings(passes=EPOCHS)).parameters.vectors)
        points = neighbour_map(unit @ unit.T, unit @ geometry.principal_axes(unit), _HOME_STEPS)
        return points, _write(WORDS, points, crowded_first(points), [])

    return work.cached(("home of the groups",), lay_out)


def _write(words: tuple[str, ...], points: Floats, order: list[int], earlier: Places) -> Places:
    wide = WIDE.write(words, points, order, [place for place, _ in earlier])
    narrow = NARROW.write(words, points, order, [place for _, place in earlier])
    return list(zip(wide, narrow, strict=True))
