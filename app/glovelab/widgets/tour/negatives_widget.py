"""Scene 10: steps of skip-gram in the plane, and GloVe's fit of a guest word with and without empty cells."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis.skip_gram_step import context_moves
from glovelab.datasets.word_groups import GROUPS, MAX_REACH, WORDS
from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.vectors import unit_rows
from glovelab.jobs import work
from glovelab.pipeline import group_fit
from glovelab.pipeline.controls import Control
from glovelab.pipeline.guest_words import guest_vector
from glovelab.pipeline.settings import WidgetSettings
from glovelab.widgets import Result, widget

CENTRE = "moon"
PASSAGES = (
    ("the Moon pulls on the Earth", "earth"),
    ("the Moon settled in orbit", "orbit"),
    ("the Moon is between the Sun", "sun"),
    ("the Moon recedes from Earth", "earth"),
    ("the Moon into a higher orbit", "orbit"),
    ("the Moon and the Sun acting", "sun"),
    ("the Moon is orbiting the Earth", "earth"),
    ("the orbit of the Moon", "orbit"),
    ("the Sun and the Moon", "sun"),
)
"""Phrases from Wikipedia (CC BY-SA 4.0), each with the context word that its step learns from."""
CENTRE_VECTOR = (1.5, 0.0)
"""It is held still, so that the other moves are easy to follow."""
STARTS = {
    "earth": (-0.7, 1.0),
    "orbit": (-0.5, -0.68),
    "sun": (-0.8, 0.36),
    "cheese": (0.7, 1.32),
    "guitar": (0.9, 0.68),
    "senate": (0.8, -1.0),
    "coach": (0.5, -1.32),
    "liver": (0.6, -0.36),
}
"""The context vectors before the first step, each placed on the wrong side."""
RATE = 0.8
TRIAL_GUESTS = {
    "food": "soup potato honey beef flour",
    "sky": "venus asteroid saturn eclipse astronomer",
    "sport": "tennis hockey goalkeeper stadium referee",
    "music": "violin drums melody choir composer",
    "government": "senator democracy ballot legislature governor",
    "body": "lung kidney artery spine infection",
}
"""Five guests for each group, chosen before any was fitted."""
_UNRELATED = tuple(word for word in STARTS if word not in GROUPS["sky"].split())


class NegativesSettings(WidgetSettings):
    step: Annotated[int, Control("Step", play=True)] = Field(
        1, ge=1, le=len(PASSAGES), description="Which step of skip-gram to show."
    )
    negatives: Annotated[int, Control("Negative samples")] = Field(
        2, ge=0, le=len(_UNRELATED), description="How many words are drawn at random for each true pair."
    )
    guest: Annotated[str, Control("New word")] = Field(
        "eclipse", max_length=200, description="A word to fit among the 72: any of the 20,000 commonest."
    )


class MovingWord(BaseModel):
    word: str
    before: tuple[float, float] = Field(description="Its vector before the step.")
    after: tuple[float, float] = Field(description="Its vector after the step.")


class NegativesResult(Result):
    passage: str = Field(description="The phrase that the step's true pair comes from.")
    context: str = Field(description="The true context word.")
    sampled: list[str] = Field(description="The negative samples.")
    centre: str = Field(description="The centre word.")
    centre_vector: tuple[float, float] = Field(description="Its word vector, which is held still.")
    contexts: list[MovingWord] = Field(description="The other words, with their context vectors.")
    loss: float = Field(description="The step's negative-sampling loss, before the vectors move.")
    guest: str = Field(description="The guest word, as the counts spell it.")
    counts: dict[str, float] = Field(description="The guest's filled cells: its counts with the 72 words.")
    nearest_plain: list[str] = Field(description="Its nearest words, when only filled cells are fitted.")
    nearest_with_empties: list[str] = Field(description="The same when all are fitted, as ln(X + 0.15).")
    trial_guests: int = Field(description="How many guests of known group were fitted both ways.")
    right_plain: int = Field(description="For how many the nearest word is in that group, from filled cells.")
    right_with_empties: int = Field(description="The same when the empty cells are fitted too.")

    def cells(self) -> dict[str, list[float]]:
        """Return, for each group, the shade of the guest's cell with each of its words: 0 if it is empty."""
        darkest = np.log1p(max(self.counts.values()))
        shades = {word: round(0.3 + 0.7 * np.log1p(x) / darkest, 2) for word, x in self.counts.items()}
        return {group: [shades.get(word, 0) for word in words.split()] for group, words in GROUPS.items()}


@widget("negatives", "Negative samples and empty cells", controls="step negatives guest", picture_first=True)
def negatives(settings: NegativesSettings) -> NegativesResult:
    """A step of skip-gram with negative sampling, and a word fitted by GloVe with and without empty cells."""
    guest = group_fit.find_word(settings.guest, "guest")
    counts = group_fit.rows((guest,), MAX_REACH)[0].tolist()
    if sum(count > 0 for count in counts) < 2:
        raise GloveLabError(
            f"“{guest}” has fewer than two filled cells, too few for GloVe to place it. Try a commoner word.",
            setting="guest",
        )
    moving, sampled, loss = _skip_gram(settings.step, settings.negatives)
    passage, context = PASSAGES[settings.step - 1]
    plain, with_empties = work.cached(("trial of the guests",), lambda: (_trial(False), _trial(True)))
    return NegativesResult(
        passage=passage,
        context=context,
        sampled=sampled,
        centre=CENTRE,
        centre_vector=CENTRE_VECTOR,
        contexts=moving,
        loss=loss,
        guest=guest,
        counts={word: count for word, count in zip(WORDS, counts, strict=True) if count},
        nearest_plain=_nearest(guest, empties=False),
        nearest_with_empties=_nearest(guest, empties=True),
        trial_guests=len(plain),
        right_plain=sum(plain),
        right_with_empties=sum(with_empties),
    )


def _skip_gram(steps: int, samples: int) -> tuple[list[MovingWord], list[str], float]:
    """Take some steps from `STARTS`. Return every word's move, the samples and the loss of the last."""
    words, after = list(STARTS), np.array(list(STARTS.values()))
    random = np.random.default_rng(1)
    for _, context in PASSAGES[:steps]:
        before, sampled = after.copy(), random.permutation(_UNRELATED)[:samples].tolist()
        rows = [words.index(word) for word in (context, *sampled)]
        moves, loss = context_moves(np.array(CENTRE_VECTOR), before[rows], RATE)
        after[rows] += moves
    places = zip(words, before.tolist(), after.tolist(), strict=True)
    return [MovingWord(word=word, before=old, after=new) for word, old, new in places], sampled, loss


def _nearest(guest: str, *, empties: bool) -> list[str]:
    """Return the four of the 72 words, itself aside, with the largest cosine to a guest."""
    settings = FitSettings()
    fitted = group_fit.fit(MAX_REACH, settings).parameters
    scores = unit_rows(fitted.vectors) @ guest_vector(guest, MAX_REACH, fitted, settings, empties=empties)
    return [WORDS[row] for row in np.argsort(-scores) if WORDS[row] != guest][:4]


def _trial(empties: bool) -> list[bool]:
    """Return, for each of `TRIAL_GUESTS`, whether its nearest word is in its own group."""
    return [
        _nearest(guest, empties=empties)[0] in GROUPS[group].split()
        for group, guests in TRIAL_GUESTS.items()
        for guest in guests.split()
    ]
