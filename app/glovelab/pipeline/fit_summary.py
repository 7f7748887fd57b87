"""What the essay's widgets report of a fit: its losses, its scores and a word's neighbours."""

import numpy as np
from pydantic import BaseModel, Field

from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.fit import Fit
from glovelab.glove.model import Parameters
from glovelab.glove.vectors import Vectors
from glovelab.glove.weighting import weights
from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.pipeline.metrics import Quality, scorer_for
from glovelab.pipeline.settings import Settings
from glovelab.training.postprocessing import postprocess

MAX_SAMPLED_CELLS = 30_000


class FitSummary(Quality):
    """A fit's scores, its losses, and statistics of its parameters."""

    losses: list[float] = Field(description="Each epoch's running loss: Σ f·e², summed during the epoch.")
    first_pass: float = Field(description="The running loss of the first epoch.")
    last_pass: float = Field(description="The running loss of the last epoch.")
    at_rest: float = Field(description="The final loss, measured after the last epoch.")
    smallest_divisor: float = Field(description="AdaGrad's √sum, among the coordinates of the word vectors.")
    largest_divisor: float
    mean_word_bias: float
    mean_dot_product: float = Field(description="Over the filled cells.")


class TopicNeighbour(BaseModel):
    word: str
    cosine: float
    topic: str | None = Field(description="Null for a shared word, or if the corpus has no topics.")


def summarise_fit(settings: Settings, fit: Fit) -> FitSummary:
    """Return the summary of any fit of the table that `settings` describes."""
    table, parameters = stages.table(settings), fit.parameters
    return FitSummary(
        **dict(scorer_for(settings).evaluate(postprocess(parameters.vectors, stages.recipe(settings)))),
        losses=fit.losses.tolist(),
        first_pass=fit.losses[0],
        last_pass=fit.losses[-1],
        at_rest=fit.final_loss,
        smallest_divisor=np.sqrt(fit.sums.word.min()),
        largest_divisor=np.sqrt(fit.sums.word.max()),
        mean_word_bias=parameters.word_bias.mean(),
        mean_dot_product=_mean_dot_product(table, parameters),
    )


def _mean_dot_product(table: CooccurrenceMatrix, parameters: Parameters) -> float:
    """Return the mean of w·w̃ over the filled cells. Each word meets the sum of its row's context vectors."""
    context = parameters.context.astype(np.float64)
    sums = [context.take(table.row(i)[0], axis=0).sum(axis=0) for i in range(table.size)]
    return float(np.sum(parameters.word * sums)) / table.filled


def fit_summary(settings: Settings) -> FitSummary:
    """Return the cached summary of the fit for these settings."""
    fit = stages.fit(settings)
    return work.cached_or_stored(
        stages.fit_key("outcome", settings), FitSummary, lambda: summarise_fit(settings, fit)
    )


def topic_neighbour(settings: Settings, word: str, cosine: float) -> TopicNeighbour:
    """Return a word as a neighbour, with its cosine and the name of its topic."""
    corpus = stages.corpus(settings)
    topic = corpus.topic_of[corpus.index[word]]
    return TopicNeighbour(word=word, cosine=cosine, topic=corpus.topics[topic].name if topic >= 0 else None)


def topic_neighbours(settings: Settings, vectors: Vectors, word: str, count: int) -> list[TopicNeighbour]:
    """Return a word's `count` nearest neighbours by cosine, each with its topic."""
    return [topic_neighbour(settings, *neighbour) for neighbour in vectors.neighbours(word, count)]


def sample_cells(table: CooccurrenceMatrix, max_cells: int = MAX_SAMPLED_CELLS) -> slice:
    """Return a slice of at most `max_cells` evenly spaced filled cells: all of them, in a small table."""
    return slice(None, None, -(-table.filled // max_cells))


def sampled_loss(settings: Settings, parameters: Parameters) -> float:
    """Return the loss summed over `sample_cells`, which is quick enough to follow a slider on any table."""
    table = stages.table(settings)
    cells = sample_cells(table)
    errors = parameters.predict(table.rows[cells], table.columns[cells]) - np.log(table.counts[cells])
    return float(weights(table.counts[cells], settings.cap, settings.alpha) @ errors**2)
