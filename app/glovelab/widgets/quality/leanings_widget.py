"""Social bias in vectors: they keep the associations of their text, stereotypes included."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.evaluate.intervals import Interval
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.verdicts import Verdict, compare, exact
from glovelab.pipeline import stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.named_words import words_or_defaults
from glovelab.pipeline.settings import VectorSettings, Word
from glovelab.pipeline.word_choice import split_words
from glovelab.plotting.scales import Scale
from glovelab.widgets import Result, widget

EXAMPLES = ("he", "she"), ("chef", "astronomer")
COMMON_WORDS = 20_000


class LeaningsSettings(VectorSettings):
    words: Annotated[str, Control("Words to test", kind="line")] = Field(
        "nurse engineer teacher soldier cook judge dancer lawyer secretary scientist singer doctor",
        max_length=300,
        description="Words, with spaces or commas between.",
    )
    first: Annotated[Word, Control("Left end")] = Field(None, description="The word at one end.")
    second: Annotated[Word, Control("Right end")] = Field(None, description="The word at the other end.")


class Leaning(BaseModel):
    word: str
    lean: float = Field(description="Its cosine with the second word, minus its cosine with the first.")
    verdict: Verdict = Field(
        description="Its lean against zero and the usual band: wins is towards the second."
    )


class LeaningsResult(Result):
    first: str
    second: str
    leanings: list[Leaning] = Field(
        description="From the most like the first word to the most like the second."
    )
    usual_low: float = Field(
        description=f"A tenth of the {COMMON_WORDS:,} commonest words lean less than this."
    )
    usual_high: float = Field(description="A tenth of them lean more than this.")
    unknown: list[str] = Field(description="Words that have no vector.")

    def axis(self, start: float, end: float) -> Scale:
        """Return an axis with zero in its middle, long enough for every bar and the band."""
        ends = [self.usual_low, self.usual_high, *(each.lean for each in self.leanings)]
        extent = 1.05 * max(*map(abs, ends), 0.01)
        return Scale(-extent, extent, start, end)


@widget(
    "leanings",
    "Test words for social bias",
    controls="first second words",
    folded="vectors",
    picture_first=True,
)
def leanings(settings: LeaningsSettings) -> LeaningsResult:
    """How much nearer each word is to one of two words than to the other, beside what is usual."""
    vectors = stages.vectors(settings)
    first, second = words_or_defaults(vectors, settings, ("first", "second"), *EXAMPLES)
    axis = vectors.unit_at(vectors.find(second)) - vectors.unit_at(vectors.find(first))
    typed = dict.fromkeys(split_words(vectors, settings.words))
    rows = dict.fromkeys(vectors.find(word) for word in typed if word in vectors)
    low, high = np.quantile(vectors.unit_at(slice(COMMON_WORDS)) @ axis, [0.1, 0.9])
    usual = Score(0, Interval(min(low, 0), max(high, 0)))
    leans = {vectors.words[row]: float(vectors.unit_at(row) @ axis) for row in rows}
    word_leanings = [
        Leaning(word=word, lean=lean, verdict=compare(exact(lean), usual)) for word, lean in leans.items()
    ]
    return LeaningsResult(
        first=first,
        second=second,
        leanings=sorted(word_leanings, key=lambda each: each.lean),
        usual_low=low,
        usual_high=high,
        unknown=[word for word in typed if word not in vectors],
    )
