"""The steps of HAL and LSA, each cached, so that moving the rank only slices what is already there."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.sparse import csr_array

from glovelab.analysis import svd
from glovelab.analysis.normalisations import Normalisation, normalise
from glovelab.jobs.cache import CacheKey
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.settings import Settings, Word

NAMES: dict[Normalisation, str] = {
    "raw": "raw counts",
    "sqrt": "square root",
    "log": "ln(1 + X)",
    "entropy": "entropy weighting",
    "coals": "COALS",
    "ppmi": "PPMI",
}
_SECONDS_A_CELL = 1e-7  # to normalise it


class CountingSettings(Settings):
    method: Annotated[
        Literal["hal", "lsa"],
        Control("Count", names={"hal": "HAL: word by word", "lsa": "LSA: word by document"}),
    ] = Field("hal", description="Whether a column is a neighbouring word or a document.")
    word: Annotated[Word, Control("Word")] = Field(None, description="Whose neighbours to list.")


def key(step: str, settings: CountingSettings) -> CacheKey:
    return (
        *(pipeline.table_key if settings.method == "hal" else pipeline.corpus_key)(step, settings),
        settings.method,
    )


def normalised(settings: CountingSettings, normalisation: Normalisation) -> csr_array:
    """A row for each word, and a column for each word or each document."""
    if settings.method == "hal":
        return normalise(pipeline.table(settings).to_scipy(), normalisation)
    return csr_array(normalise(svd.document_term_matrix(pipeline.corpus(settings)), normalisation).T)


def kept_columns(table: csr_array, keep: int) -> NDArray[np.intp]:
    """The most varied `keep` per cent of the columns, and at least one."""
    return svd.highest_variance_columns(table, max(1, round(table.shape[1] * keep / 100)))


def seconds(settings: CountingSettings, rank: int) -> float:
    """The estimate for counting, normalising and factorising once."""
    corpus = pipeline.corpus(settings)
    cells, counting = (
        (pipeline.cells(settings), pipeline.table_seconds(settings))
        if settings.method == "hal"
        else (corpus.length, 0)
    )
    return counting + _SECONDS_A_CELL * cells + svd.estimate_seconds(cells, len(corpus.words), rank)
