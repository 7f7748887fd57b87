"""What the essay reports of any fit."""

import numpy as np
from pydantic import BaseModel, Field

from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.fit import Fit
from glovelab.glove.model import Floats, Parameters
from glovelab.glove.vectors import Vectors
from glovelab.glove.weighting import weights
from glovelab.jobs import work
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.essay.metrics import Quality, scorer_for

SAMPLED_CELLS = 30_000


class FitSummary(Quality):
    losses: list[float] = Field(description="Each pass's Σ f·e², added up while the parameters moved.")
    first_pass: float
    last_pass: float
    at_rest: float = Field(description="The objective after the last pass.")
    smallest_divisor: float = Field(description="AdaGrad's √sum, among the coordinates of the word vectors.")
    largest_divisor: float
    mean_word_bias: float
    mean_dot_product: float = Field(description="Over the filled cells.")


class TopicNeighbour(BaseModel):
    word: str
    cosine: float
    topic: str | None = Field(description="Null for a shared word, or if the corpus has no topics.")


def summarise_fit(settings: Settings, fit: Fit) -> FitSummary:
    table, parameters = pipeline.table(settings), fit.parameters
    filled = table.to_scipy()
    filled.data[:] = 1
    return FitSummary(
        **dict(scorer_for(settings).of(parameters.vectors)),
        losses=fit.losses.tolist(),
        first_pass=fit.losses[0],
        last_pass=fit.losses[-1],
        at_rest=fit.final_loss,
        smallest_divisor=np.sqrt(fit.sums.word.min()),
        largest_divisor=np.sqrt(fit.sums.word.max()),
        mean_word_bias=parameters.word_bias.mean(),
        mean_dot_product=np.sum(parameters.word * (filled @ parameters.context)) / table.filled,
    )


def fit_summary(settings: Settings) -> FitSummary:
    fit = pipeline.fit(settings)
    return work.cached(pipeline.fit_key("outcome", settings), lambda: summarise_fit(settings, fit))


def near(settings: Settings, word: str, cosine: float) -> TopicNeighbour:
    corpus = pipeline.corpus(settings)
    topic = corpus.topic_of[corpus.index[word]]
    return TopicNeighbour(word=word, cosine=cosine, topic=corpus.topics[topic].name if topic >= 0 else None)


def nearest(settings: Settings, vectors: Vectors, word: str, count: int) -> list[TopicNeighbour]:
    return [near(settings, *found) for found in vectors.neighbours(word, count)]


def sample(table: CooccurrenceMatrix, most: int = SAMPLED_CELLS) -> slice:
    """All the cells of a small table, or evenly spaced ones of a large one."""
    return slice(None, None, -(-table.filled // most))


def sampled_objective(settings: Settings, parameters: Parameters) -> float:
    """The objective, summed over `sample` so that a slider can follow it on any table."""
    table = pipeline.table(settings)
    cells = sample(table)
    errors = parameters.predict(table.rows[cells], table.columns[cells]) - np.log(table.counts[cells])
    return float(weights(table.counts[cells], settings.cap, settings.alpha) @ errors**2)


def loss_axes(*curves: Floats | list[float]) -> figures.Spec:
    """Passes against loss, on a log scale if the loss falls far enough to need one."""
    values = np.concatenate(curves)
    fall = values.max() / values.min() if values.min() > 0 else 0
    scale = {"type": "log", "dtick": "D2" if fall < 300 else None} if fall > 10 else {"rangemode": "tozero"}
    whole = {"dtick": 1} if len(curves[0]) < 7 else {}
    title = "loss (log scale)" if fall > 10 else "loss"
    return figures.axes("pass", title, xaxis=whole, yaxis=scale)
