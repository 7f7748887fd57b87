"""One interface to every method of making vectors from a corpus: GloVe, SVD, skip-gram and CBOW."""

from dataclasses import asdict, dataclass

from glovelab.analysis import svd, word2vec
from glovelab.analysis.normalisations import Normalisation, normalise
from glovelab.analysis.word2vec import Word2VecSettings
from glovelab.glove import complexity, fit, hyperparameters
from glovelab.glove.complexity import estimate_cells
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import Side
from glovelab.glove.vectors import Vectors
from glovelab.training import in_memory
from glovelab.training.recipe import Recipe

_CORPUS_SETTINGS = ("split", "tokens", "min_count", "max_vocab")


@dataclass(frozen=True)
class GloveSettings:
    """The settings of plain GloVe. The defaults are the paper's for vectors of this width."""

    reach: int = 10
    side: Side = "both"
    cap: float = 100
    alpha: float = 0.75
    width: int = 100
    passes: int = 50
    rate: float = 0.05
    rule: hyperparameters.Rule = "stanford"
    seed: int = 0

    @property
    def fit_settings(self) -> hyperparameters.FitSettings:
        return hyperparameters.FitSettings(
            self.cap, self.alpha, self.width, self.passes, self.rate, self.seed, self.rule, order="blocked"
        )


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
    return {name: value for name, value in asdict(method).items() if name not in _CORPUS_SETTINGS}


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
    return Vectors(corpus.words, fit.fit(table, method.fit_settings, threads=threads).parameters.vectors)


def estimate_seconds(corpus: Corpus, method: Method) -> float:
    """Return roughly how long `make_vectors` takes on one core."""
    if isinstance(method, Word2VecSettings):
        return word2vec.estimate_seconds(corpus.length, method)
    if isinstance(method, SvdSettings):
        cells = estimate_cells(corpus, method.reach)
        return svd.estimate_seconds(cells, len(corpus.words), method.width)
    cells = estimate_cells(corpus, method.reach, method.side)
    if isinstance(method, Recipe):
        cells = round(cells * (1 + method.empties))
    return complexity.estimate_fit_seconds(cells, method.fit_settings)
