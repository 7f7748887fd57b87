"""Scene 2: a word to guess from its contexts, beside the one-hot and the dense vectors of the choices."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.datasets.puzzles import PuzzlePassage, puzzles
from glovelab.datasets.word_groups import GROUP_BY_WORD, MAX_REACH, WORDS
from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import unit_rows
from glovelab.pipeline import group_fit
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings, Word
from glovelab.plotting.heat_map import HeatMap, heat_map
from glovelab.widgets import Result, widget

_FULL_SHADE = 1.25
"""More than any number of a vector of length 1, so that digits can be read on every shade."""


class ClozeSettings(WidgetSettings):
    puzzle: Annotated[int, Control("Puzzle")] = Field(
        1, ge=1, le=len(puzzles()), description="Which word is missing."
    )
    guess: Annotated[Word, Control("Guess")] = Field(
        None, description="One of the puzzle's choices. With a guess, the page shows the answer."
    )


class ClozeChoice(BaseModel):
    word: str = Field(description="A word that the reader may guess.")
    one_hot: int = Field(description="Where its one-hot vector has the 1: its alphabetical place, from 0.")
    dense: list[float] = Field(description="Its GloVe vector, scaled to length 1.")

    def group(self) -> int:
        return GROUP_BY_WORD[self.word]

    def shaded(self) -> HeatMap:
        return heat_map(self.dense, _FULL_SHADE)


class ClozeResult(Result):
    passages: list[str] = Field(description="Sentences from Wikipedia, with ___ for the missing word.")
    answer: str = Field(description="The missing word.")
    is_right: bool | None = Field(description="Whether the guess is the answer. Null without a guess.")
    choices: list[ClozeChoice] = Field(description="Two words of one group, and then two of another.")

    def choice(self, word: str) -> ClozeChoice:
        return next(choice for choice in self.choices if choice.word == fold(word))

    def marked_passages(self) -> list[PuzzlePassage]:
        return next(puzzle.passages for puzzle in puzzles() if puzzle.answer == self.answer)

    def dense_distances(self) -> list[float]:
        """Return the distance from each choice's dense vector to the next one's."""
        steps = np.diff([choice.dense for choice in self.choices], axis=0)
        return [float(distance) for distance in np.linalg.norm(steps, axis=1)]

    def vocabulary_size(self) -> int:
        return len(WORDS)


@widget("cloze", "Guess the missing word", picture_first=True)
def cloze(settings: ClozeSettings) -> ClozeResult:
    """One word is missing from three sentences of Wikipedia. Each choice has a one-hot and a dense vector.

    The dense vectors are GloVe's for the tour's 72 words, at reach 10 and width 8.
    """
    answer, choices, passages = puzzles()[settings.puzzle - 1]
    guess = None if settings.guess is None else fold(settings.guess)
    if guess is not None and guess not in choices:
        raise GloveLabError(f"Guess one of these words: {', '.join(choices)}.", setting="guess")
    vectors = unit_rows(group_fit.fit(MAX_REACH, FitSettings()).parameters.vectors)
    return ClozeResult(
        passages=[
            "".join("___" if kind == "blank" else text for kind, text in passage.pieces())
            for passage in passages
        ],
        answer=answer,
        is_right=None if guess is None else guess == answer,
        choices=[
            ClozeChoice(
                word=word, one_hot=sorted(WORDS).index(word), dense=vectors[WORDS.index(word)].tolist()
            )
            for word in choices
        ],
    )
