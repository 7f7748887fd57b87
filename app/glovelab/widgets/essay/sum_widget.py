"""Part 3: the word vectors, the context vectors and their sum, compared."""

from pydantic import BaseModel, Field

from glovelab.glove.model import Floats, Parameters
from glovelab.glove.vectors import Vectors
from glovelab.pipeline import stages
from glovelab.pipeline.fit_summary import TopicNeighbour, topic_neighbours
from glovelab.pipeline.metrics import Measure, scorer_for
from glovelab.pipeline.seeds import SeedsSettings, Spread, measure_seeds, seconds_per_seed, spread
from glovelab.pipeline.settings import Word
from glovelab.widgets import Result, widget


class SumSettings(SeedsSettings):
    word: Word = Field(None, description="The word whose neighbours are listed.")


class VectorChoice(BaseModel):
    neighbours: list[TopicNeighbour] = Field(description="From the first start.")
    scores: Spread | None = Field(description="Null if the corpus cannot be scored.")


class SumResult(Result):
    word: str
    starts: int
    measure: Measure | None
    choices: dict[str, VectorChoice] = Field(description="word, context and sum.")
    sum_wins: int = Field(description="The starts at which the sum scores above both of its parts.")


def vector_choices(parameters: Parameters) -> dict[str, Floats]:
    """Return w, w̃ and w + w̃ by name, each with shape (V, width)."""
    return {"word": parameters.word, "context": parameters.context, "sum": parameters.vectors}


@widget("sum", "One vector, the other, or their sum", controls="word side reach width")
def summed(settings: SumSettings) -> SumResult:
    """Neighbours and scores from w alone, from w̃ alone and from w + w̃, over many starts."""
    words, scorer, seed_count = (
        stages.corpus(settings).words,
        scorer_for(settings),
        settings.seed_count(seconds_per_seed(settings)),
    )
    word = words[stages.chosen_word(settings, "word", "comet", "music")]
    scores = measure_seeds(
        stages.fit_key("sum", settings),
        settings,
        seed_count,
        lambda fit: [scorer.evaluate(matrix).score for matrix in vector_choices(fit.parameters).values()],
    )
    choices = {
        name: VectorChoice(
            neighbours=topic_neighbours(settings, Vectors(words, matrix), word, 5), scores=spread(seed_scores)
        )
        for (name, matrix), seed_scores in zip(
            vector_choices(stages.fit(settings).parameters).items(), scores.T, strict=True
        )
    }
    wins = (scores[:, 2] > scores[:, :2].max(axis=1)).sum()
    return SumResult(word=word, starts=seed_count, measure=scorer.measure, choices=choices, sum_wins=wins)
