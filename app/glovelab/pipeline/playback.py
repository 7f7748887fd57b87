"""The two-dimensional map of a fit's words, pass by pass.

The map is rotated to match a fixed layout, so that it does not flip when the settings change.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis import geometry
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.glove.model import Floats
from glovelab.glove.vectors import row_norms, unit_rows
from glovelab.jobs import work
from glovelab.pipeline import cells, example_words, stages
from glovelab.pipeline.settings import Settings
from glovelab.plotting import figures

_SHAPES = ("circle", "diamond", "square", "triangle-up", "circle")


def frames(settings: Settings) -> Floats:
    """Return the map's points after each pass, with shape (passes, map words, 2).

    Every pass uses the projection that was chosen for the last one.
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


def _reference_layout(settings: Settings) -> Floats:
    """Return points (map words, 2) that do not depend on the training settings.

    They come from the default fit if the corpus is small enough to fit quickly, or else from the counts.
    """
    corpus = stages.corpus(settings)
    if corpus.length < SMALL_TEXT_WORDS:
        defaults = Settings(
            corpus=settings.corpus, text=settings.text, split=settings.split, min_count=settings.min_count
        )
        unit = unit_rows(stages.fit_with_trajectory(defaults).trajectory[-1])
    else:
        unit = unit_rows(np.sqrt(cells.dense_block(stages.table(settings), example_words.map_words(corpus))))
    return (unit - unit.mean(axis=0)) @ geometry.principal_axes(unit)


def topic_traces(
    settings: Settings, ranks: NDArray[np.int64], points: Floats, **style: Any
) -> list[figures.Spec]:
    """Return labelled points (n, 2) as traces: one for each topic, and one for the shared words."""
    corpus = stages.corpus(settings)
    names = [*(topic.name for topic in corpus.topics), "shared" if corpus.topics else "words"]
    traces = []
    for topic in [*range(len(corpus.topics)), -1]:
        in_topic = corpus.topic_of[ranks] == topic
        if in_topic.any():
            colour = figures.topic_colour(topic) if corpus.topics else figures.ACCENT
            words = [corpus.words[rank] for rank in ranks[in_topic]]
            shape = "circle-open" if topic < 0 and corpus.topics else _SHAPES[topic % len(_SHAPES)]
            traces.append(
                figures.words(
                    figures.label(names[topic]), points[in_topic], words, colour, symbol=shape, **style
                )
            )
    return traces


def ring(name: str, point: Floats) -> figures.Spec:
    """Return a trace that circles the chosen word's point (2,)."""
    style = {"symbol": "circle-open", "showlegend": False, "hoverinfo": "skip"}
    return figures.dots(figures.label(name), point[:1], point[1:], figures.INK, 17, **style)
