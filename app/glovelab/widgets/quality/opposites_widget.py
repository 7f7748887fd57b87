"""Opposites occur in the same contexts, so their vectors are close."""

from typing import Annotated

from pydantic import BaseModel, Field

from glovelab.errors import GloveLabError
from glovelab.glove.spelling import spelling_in
from glovelab.glove.vectors import Vectors
from glovelab.pipeline import stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import VectorSettings
from glovelab.widgets import Result, widget

MAX_PAIRS, NEIGHBOURS = 20, 5


class OppositesSettings(VectorSettings):
    words: Annotated[str, Control("Pairs of opposites, with commas between", kind="line")] = Field(
        "hot cold, good bad, north south, buy sell, increase decrease, win lose, love hate, true false",
        max_length=500,
        description=f"Up to {MAX_PAIRS} pairs of words.",
    )


class OppositePair(BaseModel):
    word: str
    opposite: str
    cosine: float
    place: int = Field(description="The opposite's rank among the word's neighbours: 1 is nearest.")
    nearest: list[str]


class OppositesResult(Result):
    vocabulary: int
    pairs: list[OppositePair]
    among_nearest: int = Field(description=f"How many opposites are among their word's {NEIGHBOURS} nearest.")
    unknown: list[str] = Field(description="Words that have no vector. Their pairs are left out.")


@widget(
    "opposites", "Is the opposite a near neighbour?", controls="words", folded="vectors", picture_first=True
)
def opposites(settings: OppositesSettings) -> OppositesResult:
    """For each pair, the cosine, and the rank of the second word among the neighbours of the first."""
    vectors = stages.vectors(settings)
    typed = [
        _two_words(vectors, pair) for pair in settings.words.replace(";", ",").split(",") if pair.strip()
    ]
    if len(typed) > MAX_PAIRS:
        raise GloveLabError(f"words has {len(typed)} pairs. Give at most {MAX_PAIRS}.", setting="words")
    pairs = []
    for pair in typed:
        if len(pair) != 2 or len({spelling_in(vectors.folded_index, each) for each in pair}) != 2:
            problem = f"“{' '.join(pair)[:60]}” is not two different words. Write: hot cold, good bad"
            raise GloveLabError(problem, setting="words")
        if all(each in vectors for each in pair):
            word, opposite = (vectors.words[vectors.find(each)] for each in pair)
            nearest = [each.word for each in vectors.neighbours(word, NEIGHBOURS)]
            cosine, rank = vectors.cosine(word, opposite), vectors.place(opposite, around=word)
            pairs.append(
                OppositePair(word=word, opposite=opposite, cosine=cosine, place=rank, nearest=nearest)
            )
    return OppositesResult(
        vocabulary=len(vectors),
        pairs=pairs,
        among_nearest=sum(each.place <= NEIGHBOURS for each in pairs),
        unknown=list(dict.fromkeys(word for pair in typed for word in pair if word not in vectors)),
    )


def _two_words(vectors: Vectors, typed: str) -> list[str]:
    """Split a pair at its spaces, or at one of them if just that one gives two known words or phrases."""
    words = typed.split()
    cuts = ([" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, len(words)))
    known = [halves for halves in cuts if all(half in vectors for half in halves)]
    return known[0] if len(known) == 1 else words
