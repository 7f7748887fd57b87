"""The flat map of a fit's words, turned so that it moves with the settings and does not flip."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis import geometry
from glovelab.glove.model import Floats
from glovelab.glove.vectors import row_norms, unit_rows
from glovelab.jobs import work
from glovelab.widgets.core import example_words, figures, pipeline
from glovelab.widgets.core.settings import LARGE_CORPUS, Settings
from glovelab.widgets.essay import cells


def frames(settings: Settings) -> Floats:
    """(passes, mapped words, 2). Every pass is seen from the viewpoint that suits the last one."""
    trajectory = pipeline.fit_with_trajectory(settings).trajectory

    def project() -> Floats:
        if settings.width <= 2:
            flat = np.pad(trajectory, [(0, 0), (0, 0), (0, 2 - settings.width)])
        else:
            # The second and third axes often trade places, so the view is chosen among the first three.
            axes = geometry.principal_axes(unit_rows(trajectory[-1]), 3)
            # Scaling after flattening gives the same as before it, without a copy of the whole trajectory.
            flat = (
                trajectory
                @ axes
                / row_norms(trajectory.reshape(-1, settings.width)).reshape(len(trajectory), -1, 1)
            )
        return flat @ geometry.procrustes_rotation(flat[-1], _reference(settings))

    return work.cached(pipeline.fit_key("frames", settings), project)


def _reference(settings: Settings) -> Floats:
    """A layout that does not change as the walk's settings do: the default fit's, if that is quick."""
    corpus = pipeline.corpus(settings)
    if corpus.length < LARGE_CORPUS:
        usual = Settings(
            corpus=settings.corpus, text=settings.text, split=settings.split, min_count=settings.min_count
        )
        unit = unit_rows(pipeline.fit_with_trajectory(usual).trajectory[-1])
    else:
        unit = unit_rows(np.sqrt(cells.block(pipeline.table(settings), example_words.map_words(corpus))))
    return (unit - unit.mean(axis=0)) @ geometry.principal_axes(unit)


def topic_traces(
    settings: Settings, ranks: NDArray[np.int64], points: Floats, **style: Any
) -> list[figures.Spec]:
    """Labelled points, a trace for each topic and one for the shared words."""
    corpus = pipeline.corpus(settings)
    names = [*(topic.name for topic in corpus.topics), "shared" if corpus.topics else "words"]
    traces = []
    for topic in [*range(len(corpus.topics)), -1]:
        own = corpus.topic_of[ranks] == topic
        if own.any():
            colour = figures.topic_colour(topic) if corpus.topics else figures.ACCENT
            words = [corpus.words[rank] for rank in ranks[own]]
            shape = "circle-open" if topic < 0 and corpus.topics else _SHAPES[topic % len(_SHAPES)]
            traces.append(
                figures.words(figures.label(names[topic]), points[own], words, colour, symbol=shape, **style)
            )
    return traces


_SHAPES = ("circle", "diamond", "square", "triangle-up", "circle")


def ring(name: str, point: Floats) -> figures.Spec:
    """Marks the chosen word."""
    style = {"symbol": "circle-open", "showlegend": False, "hoverinfo": "skip"}
    return figures.dots(figures.label(name), point[:1], point[1:], figures.INK, 17, **style)
