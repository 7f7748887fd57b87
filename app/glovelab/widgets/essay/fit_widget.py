"""The playground: one fit, its loss curve, and its words on a map, pass by pass."""

from typing import Annotated

import numpy as np
from pydantic import Field

from glovelab.glove.vectors import Vectors
from glovelab.pipeline import example_words, playback, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.fit_summary import (
    FitSummary,
    TopicNeighbour,
    fit_summary,
    loss_axes,
    topic_neighbours,
)
from glovelab.pipeline.metrics import Quality, scorer_for
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure, short_number
from glovelab.widgets import Result, widget

NEIGHBOURS = 5


class FitWidgetSettings(Settings):
    word: Word = Field(None, description="The word whose neighbours are listed.")
    at: Annotated[int | None, Control("Pass shown", max_from="passes", play=True)] = Field(
        None, ge=1, le=1000, description="The pass that the map shows. The findings are those of the last."
    )


class FitResult(FitSummary, Result):
    words: int = Field(description="Distinct words.")
    pairs: int = Field(description="Filled cells, and so equations.")
    unknowns: int = Field(description="Two vectors and two biases for each word.")
    word: str
    neighbours: list[TopicNeighbour]
    at: int

    @property
    def passes(self) -> int:
        return len(self.losses)

    def at_shown_pass(self, settings: Settings) -> tuple[int, Quality, list[TopicNeighbour]]:
        """Return the pass to show, with the scores and the neighbours after that pass.

        Earlier passes are kept only for the words on the map, so a larger vocabulary always gets the last.
        """
        if self.at == self.passes or self.words > example_words.MAP_SIZE:
            return self.passes, self, self.neighbours
        vectors = Vectors(
            stages.corpus(settings).words, stages.fit_with_trajectory(settings).trajectory[self.at - 1]
        )
        return (
            self.at,
            scorer_for(settings).evaluate(vectors.matrix),
            topic_neighbours(settings, vectors, self.word, NEIGHBOURS),
        )

    def curve(self, height: int = 190) -> Figure:
        """Return the loss curve, with marks for the final loss and for the pass shown."""
        traces = [
            figures.line("during each pass", np.arange(self.passes) + 1, self.losses, figures.ACCENT),
            figures.dots("at rest", [self.passes], [self.at_rest], figures.INK, 9, symbol="diamond-open"),
            figures.dots("shown", [self.at], [self.losses[self.at - 1]], showlegend=False, hoverinfo="skip"),
        ]
        summary = (
            f"The loss starts at {short_number(self.first_pass)} and ends at {short_number(self.last_pass)}."
        )
        return Figure("The loss", summary, traces, loss_axes(self.losses, [self.at_rest]), height)

    def map(self, settings: Settings) -> Figure:
        """Return the map of the words after the pass shown."""
        corpus, frames = stages.corpus(settings), playback.frames(settings)
        ranks, points = example_words.map_words(corpus), frames[self.at - 1]
        traces = playback.topic_traces(settings, ranks, points)
        traces += [playback.ring(self.word, point) for point in points[ranks == corpus.index[self.word]]]
        subject = "Each word" if len(ranks) == self.words else f"{len(ranks)} common words, each"
        placement = (
            "at its own coordinates, with the whole map turned to hold it steady"
            if settings.width <= 2
            else f"by its direction, flattened from {settings.width} dimensions"
        )
        layout = figures.map_layout(1.08 * float(np.abs(frames).max()), showlegend=bool(corpus.topics))
        summary = f"{subject} placed {placement}. Choose one to list its neighbours."
        return Figure(f"The words after pass {self.at}", summary, traces, layout, 440, picks=["word"])


@widget("fit", "Fit the vectors", controls="corpus rule seed word reach width cap alpha passes rate at")
def fit(settings: FitWidgetSettings) -> FitResult:
    """Fits vectors to the corpus, and gives the loss of each pass, the objective and a word's neighbours."""
    word = stages.corpus(settings).words[stages.chosen_word(settings, "word", "moon")]
    summary, table = fit_summary(settings), stages.table(settings)
    return FitResult(
        **dict(summary),
        words=table.size,
        pairs=table.filled,
        unknowns=2 * table.size * (settings.width + 1),
        word=word,
        neighbours=topic_neighbours(settings, stages.fit_vectors(settings), word, NEIGHBOURS),
        at=min(settings.at or settings.passes, settings.passes),
    )
