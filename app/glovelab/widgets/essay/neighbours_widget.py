"""Part 5: a word's nearest neighbours, beside the cosines of all the topic words."""

from typing import Annotated

import numpy as np
from pydantic import Field

from glovelab.analysis import geometry
from glovelab.pipeline import stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.fit_summary import TopicNeighbour, fit_summary, topic_neighbours
from glovelab.pipeline.metrics import Quality, scorer_for
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget


class NeighboursSettings(Settings):
    word: Word = Field(None, description="The word whose neighbours are listed.")
    count: Annotated[int, Control("How many")] = Field(5, ge=1, le=30, description="How many to list.")


class NeighboursResult(Quality, Result):
    word: str
    topic: str | None
    neighbours: list[TopicNeighbour]

    def examples(self, settings: Settings) -> list[str]:
        """Return up to three words of the corpus for the reader to try."""
        favourites = (("moon",), ("chef", "king"), ("onion", "music"))
        without_word = settings.replace(word=None)
        ranks = [
            stages.chosen_word(without_word, "word", *each, position=position)
            for position, each in enumerate(favourites)
        ]
        return [stages.corpus(settings).words[rank] for rank in dict.fromkeys(ranks)]

    def histogram(self, settings: Settings) -> Figure:
        """Return histograms of the cosines within topics and across topics."""
        scorer = scorer_for(settings)
        cosines = scorer.cosines(stages.fit_vectors(settings).matrix)
        edges = np.linspace(-1, 1, 21)
        traces, means = [], []
        groups = geometry.split_by_topic(cosines, scorer.targets.astype(np.int64))
        for name, group, number in zip(("within a topic", "across topics"), groups, (0, 2), strict=True):
            shares = np.histogram(np.clip(group, -1, 1), edges)[0] / len(group)
            traces.append(
                figures.line(
                    name, edges[1:] - 0.05, shares, figures.SERIES[number], figures.DASHES[number // 2]
                )
            )
            traces[-1]["line"]["shape"] = "hvh"
            means.append(figures.reference_line(x=float(group.mean()), colour=figures.SERIES[number]))
        layout = figures.axes(
            "cosine", "share of pairs", yaxis={"tickformat": ".0%", "rangemode": "tozero"}, shapes=means
        )
        summary = f"The dotted lines are the means: {self.within:.3f} within and {self.across:.3f} across."
        return Figure("Every pair of topic words", summary, traces, layout, 240)


@widget("neighbours", "Meet the neighbours", controls="word seed count reach")
def neighbours(settings: NeighboursSettings) -> NeighboursResult:
    """The words with the largest cosine to one word, and the fit's purity and separation."""
    corpus, rank = stages.corpus(settings), stages.chosen_word(settings, "word", "moon")
    word, topic = corpus.words[rank], corpus.topic_of[rank]
    return NeighboursResult(
        **fit_summary(settings).model_dump(include=set(Quality.model_fields)),
        word=word,
        topic=corpus.topics[topic].name if topic >= 0 else None,
        neighbours=topic_neighbours(settings, stages.fit_vectors(settings), word, settings.count),
    )
