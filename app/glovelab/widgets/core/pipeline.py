"""Text → corpus → table → fit → vectors. Each step is cached under just the settings that it depends on."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from glovelab.config import require_within_limit
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove import fit as fitting
from glovelab.glove.cooccurrence import CooccurrenceMatrix, count, estimate_cells
from glovelab.glove.corpus import Corpus, from_text
from glovelab.glove.loss import Parameters
from glovelab.glove.vectors import Vectors, fold
from glovelab.jobs import work
from glovelab.jobs.cache import CacheKey, mapped_array
from glovelab.storage.corpora import describe_corpus, open_corpus
from glovelab.storage.vector_sets import describe_vectors, open_vectors
from glovelab.widgets.core import example_words
from glovelab.widgets.core.settings import LARGE_CORPUS, LARGE_DEFAULTS, Settings, VectorSettings

S = TypeVar("S", bound=Settings)

OWN_FIT = "fit"
"""The value of `vectors` that means the fit of the current corpus."""

_SECONDS_A_READING = 12e-9


def corpus_key(step: str, s: Settings) -> CacheKey:
    return (step, s.corpus if s.text is None else None, s.text, s.split, s.min_count)


def table_key(step: str, s: Settings) -> CacheKey:
    return (*corpus_key(step, s), s.reach, s.distance, s.side)


def fit_key(step: str, s: Settings) -> CacheKey:
    return (*table_key(step, s), s.cap, s.alpha, s.width, s.passes, s.rate, s.seed, s.rule, s.order)


def with_defaults(s: S) -> S:
    """The settings, with a large corpus's defaults for those that were not given."""
    if s.text is not None or whole_corpus(s).length < LARGE_CORPUS:
        return s
    return s.replace(
        **{name: value for name, value in LARGE_DEFAULTS.items() if name not in s.model_fields_set}
    )


def whole_corpus(s: Settings) -> Corpus:
    """The corpus before `min_count` drops any word."""
    if (text := s.text) is not None:
        return work.cached(("whole", None, text, s.split), lambda: from_text(text, split=s.split))
    describe_corpus(s.corpus)  # a deleted corpus must not live on in the cache
    return work.cached(("whole", s.corpus, None, s.split), lambda: open_corpus(s.corpus, s.split))


def corpus(s: Settings) -> Corpus:
    def trim() -> Corpus:
        whole = whole_corpus(s)
        if not whole.words:
            raise GloveLabError(
                "There are no words in this text. Type at least two on a line.", setting="text"
            )
        return whole.trimmed(s.min_count)

    return work.cached(corpus_key("corpus", s), trim)


def cells(s: Settings) -> int:
    """About how many cells the table fills, known before it is counted."""
    return work.cached(table_key("cells", s), lambda: estimate_cells(corpus(s), s.reach, s.side))


def table_seconds(s: Settings) -> float:
    return _SECONDS_A_READING * (corpus(s).length * s.reach + 2 * cells(s))


def fit_seconds(s: Settings) -> float:
    """The estimate for one fit, not counting its table."""
    return fitting.estimate_fit_seconds(cells(s), s.fit_settings)


def any_table(s: Settings) -> CooccurrenceMatrix:
    """The table, even if it holds nothing to fit."""
    size = cells(s)
    problem = f"At reach {s.reach} the table would fill about {size:,} cells. Lower reach or raise min_count."
    require_within_limit("cells", size, problem, setting="reach")
    return work.heavy(
        table_key("table", s),
        CooccurrenceMatrix,
        lambda: count(corpus(s), reach=s.reach, distance=s.distance, side=s.side, threads=work.threads()),
        seconds=table_seconds(s),
        what="counting the table",
    )


def table(s: Settings) -> CooccurrenceMatrix:
    """The table, or a message if it has no pair of different words."""
    counted = any_table(s)
    fitting.require_pairs(counted.size, counted.filled)
    return counted


@dataclass(frozen=True, eq=False)
class FitWithTrajectory:
    fit: fitting.Fit
    trajectory: NDArray[np.float64] = field(metadata={"alias": "trail"})
    """(passes, mapped words, width) the vectors of `picks.mapped` after each pass, for playback."""


def fit_with_trajectory(s: Settings) -> FitWithTrajectory:
    def train() -> FitWithTrajectory:
        mapped = example_words.map_words(corpus(s))
        trajectory = mapped_array(s.passes, len(mapped), s.width)

        def on_pass(number: int, loss: float, parameters: Parameters) -> None:
            trajectory[number - 1] = parameters.word[mapped] + parameters.context[mapped]
            work.report(number / s.passes, loss)

        return FitWithTrajectory(
            fitting.fit(table(s), s.fit_settings, threads=work.threads(), on_pass=on_pass), trajectory
        )

    seconds = table_seconds(s) + fit_seconds(s)
    return work.heavy(
        fit_key("fit", s), FitWithTrajectory, train, seconds=seconds, what="fitting the vectors"
    )


def fit(s: Settings) -> fitting.Fit:
    return fit_with_trajectory(s).fit


def uncached_fit(s: Settings, *, biases: bool = True) -> fitting.Fit:
    """A fit that is not kept: one of many, inside a `work.heavy` that keeps their summary."""
    return fitting.fit(table(s), replace(s.fit_settings, biases=biases), threads=work.threads())


def fit_vectors(s: Settings) -> Vectors:
    """w + w̃ for the corpus and settings."""
    parameters = fit(s).parameters
    return work.cached(fit_key("vectors", s), lambda: Vectors(corpus(s).words, parameters.vectors))


def vectors(s: VectorSettings) -> Vectors:
    """Whichever vectors the `vectors` setting names."""
    if s.vectors == OWN_FIT:
        return fit_vectors(s)
    describe_vectors(s.vectors)
    return work.cached(("vector set", s.vectors), lambda: open_vectors(s.vectors))


def vectors_key(step: str, s: VectorSettings) -> CacheKey:
    return fit_key(step, s) if s.vectors == OWN_FIT else (step, s.vectors)


def find(s: Settings, word: str, setting: str) -> int:
    """The rank of a word that the reader typed, forgiving its case and the spaces around it."""
    kept, whole, word = corpus(s), whole_corpus(s), fold(word)
    if word in kept.index:
        return kept.index[word]
    if word in whole.index:
        raise GloveLabError(
            f"“{word}” has a count of {whole.counts[whole.index[word]]}, so min_count {s.min_count} "
            "drops it. Lower min_count or choose another word.",
            setting=setting,
        )
    raise UnknownWordError(word, kept.words, setting=setting)


def chosen_word(s: Settings, setting: str, *favourites: str, place: int = 0) -> int:
    """The rank of the word in a setting. If none is given: a favourite, or else a telling word."""
    if (word := getattr(s, setting)) is not None:
        return find(s, word, setting)
    return example_words.example(corpus(s), favourites, place)
