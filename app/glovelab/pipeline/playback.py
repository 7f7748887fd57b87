"""The two-dimensional map of the trained words, epoch by epoch.

The map is rotated to match a fixed layout, so that it does not flip when the settings change.
"""

from typing import NamedTuple

import numpy as np

from glovelab.analysis import geometry
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.glove.model import Floats
from glovelab.glove.vectors import row_norms, unit_rows
from glovelab.jobs import work
from glovelab.pipeline import cells, example_words, stages
from glovelab.pipeline.drawn_words import topic_colour
from glovelab.pipeline.settings import Settings
from glovelab.plotting.word_maps import MapSheet, Place, crowded_first
from glovelab.plotting.word_styles import shortened

_SHEETS = (
    MapSheet(540, 300, font_size=15, line_height=18, gap=9, scale=(238, 138)),
    MapSheet(360, 300, font_size=13, line_height=16, gap=6, scale=(152, 138)),
)
"""For a wide card and a narrow one. fit.css repeats their proportions and font sizes."""
_MAX_LETTERS = 13


class WrittenWord(NamedTuple):
    """A word on the map: its label, which may be cut short, and its place on each sheet."""

    label: str
    rank: int
    colour: str
    wide: Place
    narrow: Place


def frames(settings: Settings) -> Floats:
    """Return the map's points after each epoch, with shape (epochs, map words, 2).

    Every epoch uses the projection that was chosen for the last one.
    """
    trajectory = stages.fit_with_trajectory(settings).trajectory

    def project() -> Floats:
        if settings.width <= 2:
            projected = np.pad(trajectory, [(0, 0), (0, 0), (0, 2 - settings.width)])
        else:
            # The second and third axes often swap, so the projection is chosen among the first three.
            axes = geometry.principal_axes(unit_rows(trajectory[-1]), 3)
            # Normalising after projecting gives the same points, and avoids copying the whole trajectory.
            projected = (
                trajectory
                @ axes
                / row_norms(trajectory.reshape(-1, settings.width)).reshape(len(trajectory), -1, 1)
            )
        return projected @ geometry.procrustes_rotation(projected[-1], _reference_layout(settings))

    return work.cached(stages.fit_key("frames", settings), project)


def written_words(settings: Settings, epoch: int) -> dict[str, WrittenWord]:
    """Return the map's words after an epoch, placed so that none covers another.

    The map is stretched so that the words of all epochs just fit. A word with no room is left out.
    """
    corpus, points = stages.corpus(settings), frames(settings)
    ranks = example_words.map_words(corpus).tolist()
    words = [corpus.words[rank] for rank in ranks]
    labels = [shortened(word, _MAX_LETTERS) for word in words]
    colours = [topic_colour(corpus, rank) if corpus.topics else "" for rank in ranks]
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    stretched = (2 * points[epoch - 1] - low - high) / np.maximum(high - low, 1e-9) * (1, -1)
    order = crowded_first(points[-1])  # the same in every epoch, so that words seldom swap places
    places = (sheet.write(labels, stretched, order) for sheet in _SHEETS)
    written = zip(words, map(WrittenWord, labels, ranks, colours, *places), strict=True)
    return {word: each for word, each in written if each.wide[0] and each.narrow[0]}


def _reference_layout(settings: Settings) -> Floats:
    """Return points (map words, 2) that do not depend on the training settings.

    They come from the default fit if the corpus is small enough to fit quickly, or else from the counts.
    """
    corpus = stages.corpus(settings)
    if corpus.length >= SMALL_TEXT_WORDS:
        return _flattened(np.sqrt(cells.dense_block(stages.table(settings), example_words.map_words(corpus))))

    def from_default_fit() -> Floats:
        defaults = Settings(
            corpus=settings.corpus, text=settings.text, split=settings.split, min_count=settings.min_count
        )
        return _flattened(stages.fit_with_trajectory(defaults).trajectory[-1])

    return work.cached(stages.corpus_key("reference layout", settings), from_default_fit)


def _flattened(vectors: Floats) -> Floats:
    """Return the first two principal components (n, 2) of the directions of vectors (n, width)."""
    unit = unit_rows(vectors)
    return (unit - unit.mean(axis=0)) @ geometry.principal_axes(unit)
