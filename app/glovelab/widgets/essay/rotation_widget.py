"""Part 7: rotating the word and context vectors together changes coordinates, but no loss or cosine."""

from typing import Annotated

import numpy as np
from pydantic import Field

from glovelab.analysis import geometry
from glovelab.errors import GloveLabError
from glovelab.pipeline import example_words, playback, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.fit_summary import MAX_SAMPLED_CELLS, sample_cells, sampled_loss
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

_MAX_PLOTTED_WORDS = 12


class RotationSettings(Settings):
    angle: Annotated[float, Control("Angle in degrees", step=5, play=True)] = Field(
        60, ge=0, le=360, description="How far to turn the plane of the first two coordinates."
    )
    word: Word = Field(None, description="The word whose coordinates are listed.")


class RotationResult(Result):
    word: str
    before: list[float] = Field(description="The word's first two coordinates.")
    after: list[float]
    cells: int = Field(
        description=f"The cells in the objectives: all, or up to {MAX_SAMPLED_CELLS:,} evenly spaced."
    )
    objective_before: float
    objective_after: float
    largest_cosine_change: float = Field(description="Among the words of the playground's map.")

    def coordinates_plot(self, settings: RotationSettings) -> Figure:
        """Return a plot of the first two coordinates after rotation, with the chosen word's path."""
        coordinates, ranks = (
            stages.fit_vectors(settings).matrix[:, :2],
            example_words.map_words(stages.corpus(settings)),
        )
        furthest = ranks[np.argsort(-np.linalg.norm(coordinates[ranks], axis=1))[:_MAX_PLOTTED_WORDS]]
        ranks = np.union1d(furthest, [stages.corpus(settings).index[self.word]])
        points = coordinates[ranks] @ geometry.rotation_matrix(2, settings.angle)
        radius = float(np.linalg.norm(points, axis=1).max())
        arc = np.array(
            [self.before @ geometry.rotation_matrix(2, angle) for angle in np.linspace(0, settings.angle, 40)]
        )
        path = np.vstack([[0, 0], arc, [0, 0]])
        traces = [
            figures.line(
                "turn", path[:, 0], path[:, 1], figures.FAINT, "dot", hoverinfo="skip", showlegend=False
            ),
            *playback.topic_traces(settings, ranks, points),
            playback.ring(self.word, arc[-1]),
        ]
        axis = {"range": [-1.1 * radius, 1.1 * radius], "zeroline": True, "showgrid": False}
        layout = figures.axes(
            "first coordinate", "second coordinate", xaxis=axis, yaxis=axis | {"scaleanchor": "x"}
        )
        summary = (
            f"The outermost words, turned {settings.angle:g} degrees. The wedge is the path of “{self.word}”."
        )
        return Figure("The first two coordinates", summary, traces, layout, 400, picks=["word"])


@widget("rotation", "Turn the dial", controls="angle word")
def rotation(settings: RotationSettings) -> RotationResult:
    """A word's coordinates, the objective and the cosines, before and after both tables are rotated."""
    if settings.width < 2:
        raise GloveLabError("width 1 leaves no plane to turn in. Set width to 2 or more.", setting="width")
    corpus, rank = stages.corpus(settings), stages.chosen_word(settings, "word", "chef")
    before, table, ranks = (
        stages.fit(settings).parameters,
        stages.table(settings),
        example_words.map_words(corpus),
    )
    after = geometry.rotated(before, geometry.rotation_matrix(settings.width, settings.angle))
    old, new = before.vectors, after.vectors
    return RotationResult(
        word=corpus.words[rank],
        before=old[rank, :2].tolist(),
        after=new[rank, :2].tolist(),
        cells=len(table.counts[sample_cells(table)]),
        objective_before=sampled_loss(settings, before),
        objective_after=sampled_loss(settings, after),
        largest_cosine_change=np.abs(
            geometry.cosine_matrix(new[ranks]) - geometry.cosine_matrix(old[ranks])
        ).max(),
    )
