"""One score and one list of neighbours for any method's vectors, so that rivals can stand side by side."""

from pydantic import BaseModel, Field

from glovelab.glove.model import Floats
from glovelab.glove.vectors import Vectors
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.essay import metrics

NEIGHBOURS = 5


class MethodNeighbour(BaseModel):
    word: str
    cosine: float
    topic: int | None = Field(description="Its topic's number, −1 if it is shared, or null with no topics.")


class MethodScore(BaseModel):
    measure: str = Field(description="Separation if the corpus has topics, or else word similarity.")
    score: float | None
    reason: str | None = Field(description="Why there is no score, if there is none.")
    neighbours: list[MethodNeighbour]


def score_method(settings: Settings, matrix: Floats, word: int) -> MethodScore:
    corpus, judging = pipeline.corpus(settings), metrics.scorer_for(settings)
    neighbours = [
        MethodNeighbour(
            word=near, cosine=cosine, topic=corpus.topic_of[corpus.index[near]] if corpus.topics else None
        )
        for near, cosine in Vectors(corpus.words, matrix).neighbours(corpus.words[word], NEIGHBOURS)
    ]
    score, reason = judging.of(matrix).score, None
    if score is None:
        reason = "Every cosine is the same, so there is no score." if judging.measure else judging.reason
    return MethodScore(measure=judging.name, score=score, reason=reason, neighbours=neighbours)
