"""tf-idf on a term–document matrix of four real articles."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from glovelab.analysis.term_weights import TermWeights, weigh_terms
from glovelab.datasets.articles import ARTICLES, ArticleName, count_articles
from glovelab.errors import UnknownWordError
from glovelab.glove.spelling import fold
from glovelab.jobs import work
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings
from glovelab.widgets import Result, widget

_ROWS = (
    "the",
    "of",
    "and",
    "president",
    "water",
    "moon",
    "theory",
    "lunar",
    "relativity",
    "slavery",
    "frogs",
)
"""Chosen to have words that are in four, three, two and one of the articles."""
_TITLES = {str(name): article.title for name, article in ARTICLES.items()}
_TOP_WORDS = 4


class TfidfSettings(WidgetSettings):
    word: Annotated[str, Control("Word")] = Field(
        "the", max_length=200, description="The word of the chosen cell: any word of the four articles."
    )
    article: Annotated[ArticleName, Control("Article", names=_TITLES)] = Field(
        "apollo", description="The Wikipedia article of the chosen cell."
    )
    cells: Annotated[Literal["counts", "tf-idf"], Control("Cells")] = Field(
        "counts", description="What the picture shows in each cell."
    )


class TermRow(BaseModel):
    word: str = Field(description="The term.")
    counts: dict[ArticleName, int] = Field(description="How often it occurs in each article.")
    weights: dict[ArticleName, float] = Field(description="Its tf × idf in each article.")


class TfidfResult(Result):
    word: str = Field(description="The word of the chosen cell.")
    count: int = Field(description="How often it occurs in the chosen article.")
    tf: float = Field(description="Its term frequency there: 1 + log10(count), or 0 for a count of 0.")
    df: int = Field(description="Its document frequency: how many of the four articles contain it.")
    idf: float = Field(description="Its inverse document frequency: log10(4 / df).")
    weight: float = Field(description="tf × idf.")
    rows: list[TermRow] = Field(description="Some rows of the term–document matrix, with the chosen word's.")
    top_by_count: list[str] = Field(description="The article's commonest words.")
    top_by_weight: list[str] = Field(description="The article's words with the highest tf-idf.")

    def titles(self) -> dict[str, str]:
        return _TITLES

    def vocabulary(self) -> int:
        return len(_matrix().words)

    def order(self, settings: TfidfSettings) -> list[str]:
        """Return the rows' words, by what the picture shows in the chosen article's column, largest first."""

        def size(row: TermRow) -> tuple[float, float]:
            cells = row.counts if settings.cells == "counts" else row.weights
            return cells[settings.article], max(cells.values())

        return [row.word for row in sorted(self.rows, key=size, reverse=True)]


def _matrix() -> TermWeights:
    return work.cached(("tf-idf of the articles",), lambda: weigh_terms(list(count_articles().values())))


def _top_words(values: NDArray[np.float64] | NDArray[np.int64]) -> list[str]:
    return [_matrix().words[row] for row in np.argsort(-values, kind="stable")[:_TOP_WORDS]]


@widget("tfidf", "Counts and tf-idf in four articles", controls="word article", picture_first=True)
def tfidf(settings: TfidfSettings) -> TfidfResult:
    """Word counts in four Wikipedia articles, and their tf-idf weights, with one cell worked out."""
    matrix, word = _matrix(), fold(settings.word)
    if word not in matrix.words:
        raise UnknownWordError(word, matrix.words, setting="word")
    shown = {each: matrix.words.index(each) for each in (_ROWS if word in _ROWS else (*_ROWS, word))}
    i, j = shown[word], list(ARTICLES).index(settings.article)
    return TfidfResult(
        word=word,
        count=matrix.counts[i, j],
        tf=matrix.tf[i, j],
        df=int(np.count_nonzero(matrix.counts[i])),
        idf=matrix.idf[i],
        weight=matrix.weights[i, j],
        rows=[
            TermRow(
                word=each,
                counts=dict(zip(ARTICLES, matrix.counts[row].tolist(), strict=True)),
                weights=dict(zip(ARTICLES, matrix.weights[row].tolist(), strict=True)),
            )
            for each, row in shown.items()
        ],
        top_by_count=_top_words(matrix.counts[:, j]),
        top_by_weight=_top_words(matrix.weights[:, j]),
    )
