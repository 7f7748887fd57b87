"""Part 3: the word vectors, the context vectors and their sum, compared."""

from pydantic import BaseModel, Field

from glovelab.glove.model import Floats, Parameters
from glovelab.glove.vectors import Vectors
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.settings import Word
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.essay.fit_summary import TopicNeighbour, nearest
from glovelab.widgets.essay.metrics import Measure, scorer_for
from glovelab.widgets.essay.seeds import Spread, StartsSettings, over_starts, seconds_a_start, spread


class SumSettings(StartsSettings):
    word: Word = Field(None, description="The word whose neighbours are listed.")


class Choice(BaseModel):
    neighbours: list[TopicNeighbour] = Field(description="From the first start.")
    scores: Spread | None = Field(description="Null if the corpus cannot be scored.")


class SumResult(Result):
    word: str
    starts: int
    measure: Measure | None
    choices: dict[str, Choice] = Field(description="word, context and sum.")
    sum_wins: int = Field(description="The starts at which the sum scores above both of its parts.")


def three(parameters: Parameters) -> dict[str, Floats]:
    return {"word": parameters.word, "context": parameters.context, "sum": parameters.vectors}


@widget("sum", "One vector, the other, or their sum", controls="word side reach width")
def summed(settings: SumSettings) -> SumResult:
    """Neighbours and scores from w alone, from w̃ alone and from w + w̃, over many starts."""
    words, judged, count = (
        pipeline.corpus(settings).words,
        scorer_for(settings),
        settings.how_many(seconds_a_start(settings)),
    )
    word = words[pipeline.chosen_word(settings, "word", "comet", "music")]
    scores = over_starts(
        pipeline.fit_key("sum", settings),
        settings,
        count,
        lambda fit: [judged.of(v).score for v in three(fit.parameters).values()],
    )
    choices = {
        name: Choice(neighbours=nearest(settings, Vectors(words, matrix), word, 5), scores=spread(scored))
        for (name, matrix), scored in zip(
            three(pipeline.fit(settings).parameters).items(), scores.T, strict=True
        )
    }
    wins = (scores[:, 2] > scores[:, :2].max(axis=1)).sum()
    return SumResult(word=word, starts=count, measure=judged.measure, choices=choices, sum_wins=wins)
