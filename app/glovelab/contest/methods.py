"""One interface to every method of making vectors from a corpus: GloVe, SVD, skip-gram and CBOW."""

from dataclasses import asdict, dataclass

from glovelab.analysis import svd, word2vec
from glovelab.analysis.normalisations import Normalisation, normalise
from glovelab.analysis.word2vec import Word2VecSettings
from glovelab.glove import complexity, fit
from glovelab.glove.complexity import estimate_cells
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import FitSettings, TextSettings, Window
from glovelab.glove.vectors import Vectors
from glovelab.training import in_memory
from glovelab.training.recipe import PhraseSettings, Recipe

# A stored report knows a run of plain GloVe by these, so the contest may vary no others.
_REPORTED_SETTINGS = ("reach", "side", "cap", "alpha", "width", "passes", "rate", "rule", "seed")


@dataclass(frozen=True)
class GloveSettings(FitSettings, Window):
    """The settings of plain GloVe."""


@dataclass(frozen=True)
class SvdSettings:
    """The settings of an SVD of the co-occurrence matrix, normalised and cut to its commonest `columns`.

    The method is deterministic, so it has no seed.
    """

    normalisation: Normalisation
    power: float = 1.0  # of the singular values
    reach: int = 10
    columns: int = 10_000
    width: int = 100


Method = GloveSettings | Recipe | SvdSettings | Word2VecSettings
MethodSettings = dict[str, bool | int | float | str | None]


def settings_of(method: Method) -> MethodSettings:
    """Return the settings that decide the vectors of a given corpus, so not those that make the corpus."""
    if isinstance(method, GloveSettings):
        return {name: getattr(method, name) for name in _REPORTED_SETTINGS}
    if isinstance(method, Recipe):
        of_corpus = TextSettings.specs() | PhraseSettings.specs()
        return {name: value for name, value in method.as_dict().items() if name not in of_corpus}
    return asdict(method)


def make_vectors(corpus: Corpus, method: Method, *, threads: int = 1) -> Vectors:
    """Return the vectors that a method makes from a corpus, counting it first if the method needs that."""
    if isinstance(method, Recipe):
        return in_memory.train_in_memory(corpus, method, threads=threads)
    if isinstance(method, Word2VecSettings):
        return Vectors(corpus.words, word2vec.train_word2vec(corpus, method, threads=threads))
    if isinstance(method, SvdSettings):
        counts = count(corpus, reach=method.reach, threads=threads).to_scipy()
        table = normalise(counts, method.normalisation)[:, : method.columns]
        return Vectors(corpus.words, svd.truncated_svd(table, method.width).vectors(method.power))
    table = count(corpus, reach=method.reach, side=method.side, threads=threads)
    return Vectors(corpus.words, fit.fit(table, method, threads=threads).parameters.vectors)


def estimate_seconds(corpus: Corpus, method: Method) -> float:
    """Return roughly how long `make_vectors` takes on one core."""
    if isinstance(method, Word2VecSettings):
        return word2vec.estimate_seconds(corpus, method)
    if isinstance(method, SvdSettings):
        cells = estimate_cells(corpus, method.reach)
        return svd.estimate_seconds(cells, len(corpus.words), method.width)
    cells = estimate_cells(corpus, method.reach, method.side)
    if isinstance(method, Recipe):
        cells = round(cells * (1 + method.empties))
    return complexity.estimate_fit_seconds(cells, method)
