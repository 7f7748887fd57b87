"""The six normalisations side by side, with GloVe at the same width."""

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis.normalisations import Normalisation
from glovelab.analysis.svd import SvdFactors, truncated_svd
from glovelab.jobs import work
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives import svd_steps
from glovelab.widgets.relatives.drawing import labelled_bars
from glovelab.widgets.relatives.method_scores import MethodScore, score_method
from glovelab.widgets.relatives.svd_steps import CountingSettings

COMMON = 3


class Normalised(BaseModel):
    title: str
    common_share: float = Field(
        description="The share of the sum of squares in cells of the commonest words."
    )
    vectors: MethodScore


class NormalisationsResult(Result):
    common: list[str] = Field(description="The commonest words.")
    word: str
    methods: dict[Normalisation, Normalised] = Field(description="Any that empties the table is left out.")
    glove: MethodScore

    def ranked(self) -> list[Normalised]:
        """Those with a score, best first."""
        scored = [each for each in self.methods.values() if each.vectors.score is not None]
        return sorted(scored, key=lambda each: -(each.vectors.score or 0))

    def shares(self) -> Figure:
        shares = {each.title: 100 * each.common_share for each in self.methods.values()}
        title = "What the three commonest words hold"
        return labelled_bars(title, "per cent of the sum of squares", shares, "{:.1f}%", figures.COUNT)

    def scores(self) -> Figure:
        judged = {each.title: each.vectors for each in self.methods.values()} | {"GloVe": self.glove}
        scores = {title: each.score for title, each in judged.items() if each.score is not None}
        colours = [figures.ACCENT if title == "GloVe" else figures.FAINT for title in scores]
        return labelled_bars("How good the vectors are", self.glove.measure, scores, "{:z.2f}", colours)


class Factorings(BaseModel, arbitrary_types_allowed=True):
    factors: dict[Normalisation, SvdFactors]
    common_shares: dict[Normalisation, float]


def factorings(settings: CountingSettings) -> Factorings:
    def compute() -> Factorings:
        found = Factorings(factors={}, common_shares={})
        for done, name in enumerate(svd_steps.NAMES, 1):
            if (table := svd_steps.normalised(settings, name)).nnz:
                cells = table.tocoo()
                common = (cells.row < COMMON) | ((cells.col < COMMON) & (settings.method == "hal"))
                found.common_shares[name] = float(np.sum(cells.data[common] ** 2) / np.sum(cells.data**2))
                found.factors[name] = truncated_svd(table, settings.width)
            work.report(done / len(svd_steps.NAMES))
        return found

    seconds = len(svd_steps.NAMES) * svd_steps.seconds(settings, settings.width)
    key = (*svd_steps.key("factorings", settings), settings.width)
    return work.heavy(key, Factorings, compute, seconds=seconds, what="factorising the table in six ways")


@widget("normalisations", "Six ways to quieten the common words", controls="width method word corpus")
def normalisations(settings: CountingSettings) -> NormalisationsResult:
    """What each normalisation leaves to the commonest words, and how good its SVD is at rank `width`."""
    word, found, corpus = (
        pipeline.chosen_word(settings, "word", "moon", "music"),
        factorings(settings),
        pipeline.corpus(settings),
    )
    methods = {
        name: Normalised(
            title=svd_steps.NAMES[name],
            common_share=found.common_shares[name],
            vectors=score_method(settings, factors.vectors(), word),
        )
        for name, factors in found.factors.items()
    }
    glove = score_method(settings, pipeline.fit_vectors(settings).matrix, word)
    return NormalisationsResult(
        common=list(corpus.words[:COMMON]), word=corpus.words[word], methods=methods, glove=glove
    )
