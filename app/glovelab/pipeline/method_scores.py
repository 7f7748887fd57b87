"""A score and a list of neighbours for any method's vectors, so that methods can be compared."""

from pydantic import BaseModel, Field

from glovelab.glove.model import Floats
from glovelab.glove.vectors import Vectors
from glovelab.pipeline import metrics, stages
from glovelab.pipeline.settings import Settings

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
    """Return the score of the vectors `matrix` (words, width), and the neighbours of row `word`."""
    corpus, scorer = stages.corpus(settings), metrics.scorer_for(settings)
    neighbours = [
        MethodNeighbour(
            word=neighbour,
            cosine=cosine,
            topic=corpus.topic_of[corpus.index[neighbour]] if corpus.topics else None,
        )
        for neighbour, cosine in Vectors(corpus.words, matrix).neighbours(corpus.words[word], NEIGHBOURS)
    ]
    score, reason = scorer.evaluate(matrix).score, None
    if score is None:
        reason = "Every cosine is the same, so there is no score." if scorer.measure else scorer.reason
    return MethodScore(measure=scorer.name, score=score, reason=reason, neighbours=neighbours)
