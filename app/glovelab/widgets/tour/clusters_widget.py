"""The tour's opening: 72 words that sort themselves into clusters as GloVe trains."""

from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import geometry
from glovelab.datasets.word_groups import GROUP_OF, GROUPS, MAX_REACH, WORDS
from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.model import Floats
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import unit_rows
from glovelab.pipeline import group_fit, group_map
from glovelab.pipeline.controls import Control
from glovelab.pipeline.guest_words import guest_vector
from glovelab.pipeline.settings import CAP, REACH, WIDTH, WidgetSettings, Word
from glovelab.plotting.word_maps import Place
from glovelab.widgets import Result, widget

_HELP = {name: spec.help for name, spec in FitSettings.specs().items()}


class ClustersSettings(WidgetSettings):
    reach: Annotated[int, REACH] = Field(
        MAX_REACH, ge=1, le=MAX_REACH, description="How far apart two words may be, and still be counted."
    )
    cap: Annotated[float, replace(CAP, stops=(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000))] = Field(
        100, ge=1, le=1000, description=_HELP["cap"]
    )
    width: Annotated[int, replace(WIDTH, stops=(2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32))] = Field(
        8, ge=2, le=32, description=_HELP["width"]
    )
    guest: Annotated[Word, Control("Add a word")] = Field(
        None, description="One of the 20,000 commonest words, to place among the 72."
    )
    word: Annotated[Word, Control("Neighbours of")] = Field(
        None, description="The word whose nearest neighbours are drawn. It is one of the 72."
    )
    passes: Annotated[int, Control("Epochs", stops=(1, 2, 3, 5, 10, 25, 50, 100))] = Field(
        group_map.EPOCHS, ge=1, le=100, description="How many times training visits every count."
    )
    seed: Annotated[int, Control("Random seed", kind="number")] = Field(
        0, ge=0, le=2**32, description=_HELP["seed"]
    )
    replay: bool = Field(
        False, description="Whether a page plays the training. At the default settings it always does."
    )

    @property
    def fit_settings(self) -> FitSettings:
        return FitSettings(cap=self.cap, width=self.width, passes=self.passes, seed=self.seed)


class ClusteredWord(BaseModel):
    word: str
    group: str | None = Field(description="The group that it was chosen for. The guest has none.")
    neighbours: list[str] = Field(description="The five of the 72 with the largest cosine, nearest first.")


class MapWord(NamedTuple):
    """A word as the map draws it."""

    word: str
    topic: int | None
    neighbours: list[str]
    wide: Place
    narrow: Place


class ClustersResult(Result):
    words: list[ClusteredWord] = Field(description="The 72 words, and then the guest if there is one.")
    purity: float = Field(
        description="The share of the 72 words' neighbours that are in the word's own group."
    )
    updates: int = Field(
        description="How many updates training made: one for each filled cell in each epoch."
    )
    word: str | None = Field(description="The word that was picked.")
    guest: str | None = Field(description="The word that was added.")
    guest_count: float | None = Field(description="The sum of the guest's counts with the 72 words.")

    def on_map(self, settings: ClustersSettings) -> dict[str, MapWord]:
        """Return each word with its places on the two sheets."""
        guest = (self.guest, self.words[-1].neighbours[0]) if len(self.words) > len(WORDS) else (None, "")
        places = group_map.final_places(settings.reach, settings.fit_settings, *guest)
        return {
            each.word: MapWord(each.word, topic, each.neighbours, *place)
            for each, topic, place in zip(self.words, [*GROUP_OF.tolist(), None], places, strict=False)
        }

    def frames(self, settings: ClustersSettings) -> list[group_map.Frame]:
        """Return the maps that training passed through, if they are to be played. They take a while."""
        if not settings.replay and settings.model_dump() != ClustersSettings().model_dump():
            return []
        return group_map.early_frames(settings.reach, settings.fit_settings)


@widget(
    "clusters",
    "Words used alike end up together",
    controls="reach cap width guest",
    folded="word passes seed",
    picture_first=True,
)
def clusters(settings: ClustersSettings) -> ClustersResult:
    """GloVe trained on the counts of 72 words in six groups, and the nearest neighbours of each word.

    The groups were chosen because they sort well. Training never sees them.
    """
    word = fold(settings.word) if settings.word else None
    guest = group_fit.find_word(settings.guest, "guest") if settings.guest else None
    if word not in (None, *WORDS):
        raise GloveLabError("Choose one of the 72 words on the map, such as moon.", setting="word")
    fitted = group_fit.fit(settings.reach, settings.fit_settings).parameters
    cosines = geometry.cosine_matrix(fitted.vectors)
    names = list(GROUPS)
    words = [
        ClusteredWord(word=each, group=names[group], neighbours=neighbours)
        for each, group, neighbours in zip(
            WORDS, GROUP_OF, _nearest(cosines - 3 * np.eye(len(WORDS))), strict=True
        )
    ]
    if guest and guest not in WORDS:
        vector = guest_vector(guest, settings.reach, fitted, settings.fit_settings)
        (neighbours,) = _nearest(vector[None] @ unit_rows(fitted.vectors).T)
        words.append(ClusteredWord(word=guest, group=None, neighbours=neighbours))
    return ClustersResult(
        words=words,
        purity=geometry.purity(cosines, GROUP_OF),
        updates=settings.passes * group_fit.table(settings.reach).filled,
        word=word,
        guest=guest,
        guest_count=float(group_fit.rows((guest,), settings.reach).sum()) if guest else None,
    )


def _nearest(similarities: Floats) -> list[list[str]]:
    """Return the nearest of the 72 words for each row of (n, 72) similarities."""
    ranks = geometry.argsort_nearest(similarities)[:, : geometry.PURITY_NEIGHBOURS]
    return [[WORDS[rank] for rank in row] for row in ranks.tolist()]
