"""One word in a dozen sentences: a single vector in GloVe, and one for each sentence in a transformer."""

import re
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from glovelab.datasets.encyclopedia import encyclopedia_vectors
from glovelab.datasets.word_senses import word_senses
from glovelab.jobs import work
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings
from glovelab.widgets import Result, widget

LAYERS = 6
NEIGHBOURS = 4
_MARGIN = 16


class ContextSettings(WidgetSettings):
    word: Annotated[Literal["bank", "mouse", "spring", "bat"], Control("Word")] = Field(
        "bank", description="A word of two senses."
    )
    layer: Annotated[int, Control("Layer", usual_name="0 is the embedding table")] = Field(
        LAYERS, ge=0, le=LAYERS, description="How many of the transformer's layers the word has been through."
    )


class SentencePoint(BaseModel):
    sentence: str
    sense: str = Field(description="What the word means here. The transformer is not told.")
    x: float = Field(description="With y, the word's place on the layer's first two principal components.")
    y: float

    def around(self, word: str) -> list[str]:
        """Return what comes before the word, the word as it is written, and what comes after."""
        return re.split(rf"\b({word})\b", self.sentence, maxsplit=1, flags=re.IGNORECASE)


class ContextResult(Result):
    model: str = Field(description="The transformer, which was run ahead of time.")
    uses: list[SentencePoint]
    matched: int | None = Field(
        description="How many of the vectors have a nearest one of the same sense. Null at layer 0."
    )
    glove_neighbours: list[str] = Field(description="The nearest words to its one encyclopedia vector.")

    def places(self, word: str, width: float, height: float) -> list[tuple[float, float]]:
        """Return each use's place in a drawing that holds every layer of this word, all at one scale."""
        every = np.vstack([layer.points for layer in word_senses().words[word].layers])
        low, high, size = every.min(axis=0), every.max(axis=0), np.array([width, height])
        zoom = np.min((size - 2 * _MARGIN) / (high - low))
        points = np.array([(use.x, use.y) for use in self.uses])
        return [(x, y) for x, y in (size / 2 + zoom * (points - (low + high) / 2)).round(1).tolist()]


@widget("context", "One word, many sentences", controls="layer", folded="word", picture_first=True)
def context(settings: ContextSettings) -> ContextResult:
    """Where a layer of a transformer puts one word in each of twelve sentences. GloVe gives it one vector."""
    word, stored = settings.word, word_senses().words[settings.word]
    layer = stored.layers[settings.layer]
    senses = np.array(stored.senses)
    nearest = np.where(np.eye(len(senses)), -1, layer.cosines).argmax(axis=1)
    neighbours = work.cached(("context", word), lambda: encyclopedia_vectors().neighbours(word, NEIGHBOURS))
    return ContextResult(
        model=word_senses().model,
        uses=[
            SentencePoint(sentence=sentence, sense=sense, x=x, y=y)
            for sentence, sense, (x, y) in zip(stored.sentences, stored.senses, layer.points, strict=True)
        ],
        matched=int(np.sum(senses[nearest] == senses)) if settings.layer else None,
        glove_neighbours=[each.word for each in neighbours],
    )
