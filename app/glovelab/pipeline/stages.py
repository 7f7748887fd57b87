"""The cached pipeline: text → corpus → table → fit → vectors.

Each step is cached under just the settings that it depends on.
"""

from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from glovelab.config import require_within_limit
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove import complexity, kernels
from glovelab.glove import fit as fitting
from glovelab.glove.complexity import estimate_cells
from glovelab.glove.cooccurrence import CooccurrenceMatrix, count
from glovelab.glove.corpus import Corpus, from_text
from glovelab.glove.model import Parameters
from glovelab.glove.spelling import folded_otherwise_before, spelling_in
from glovelab.glove.vectors import Vectors
from glovelab.jobs import work
from glovelab.jobs.admission import NeedsJobError
from glovelab.jobs.cache import CacheKey, mapped_array
from glovelab.pipeline import example_words
from glovelab.pipeline.settings import PRESET_DEFAULTS, Settings, VectorSettings, recipe_preset
from glovelab.setting_spec import Preset
from glovelab.storage import token_cache
from glovelab.storage.corpora import BUILT_IN, CorpusRecord, describe_corpus, open_corpus
from glovelab.storage.corpus_records import current_record, unchanged_since
from glovelab.storage.subprocesses import MIN_SUBPROCESS_BYTES
from glovelab.storage.vector_sets import describe_vectors, open_vectors
from glovelab.training.postprocessing import postprocess
from glovelab.training.recipe import ESSAY, EXTENSIONS, Recipe

S = TypeVar("S", bound=Settings)

OWN_FIT = "fit"
"""The value of `vectors` that means the fit of the current corpus."""

_SECONDS_PER_PAIR = 12e-9
_SECONDS_PER_BYTE = 1e-7
_SMALLER_TUNED_FIT = (
    "Lower reach, choose the paper’s recipe, or use `glovelab train`, which can work on disk."
)


def corpus_key(step: str, settings: Settings) -> CacheKey:
    """Return the cache key for a step that depends only on the corpus.

    It names the word rule if that gave the corpus new tokens, so that outdated results are not found.
    """
    name = settings.corpus
    rule = 1 if settings.text is not None else work.cached(("word rule", name), lambda: unchanged_since(name))
    return (
        step,
        settings.corpus if settings.text is None else None,
        settings.text,
        settings.split,
        settings.min_count,
        *([f"word rule {rule}"] if rule > 1 else []),
    )


def table_key(step: str, settings: Settings) -> CacheKey:
    """Return the cache key for a step that depends on the corpus and the window."""
    return (*corpus_key(step, settings), settings.reach, settings.distance, settings.side)


def fit_key(step: str, settings: Settings) -> CacheKey:
    """Return the cache key for a step that depends on the table and the training settings."""
    steps = recipe(settings) if is_tuned(settings) else None
    return (
        *table_key(step, settings),
        settings.cap,
        settings.alpha,
        settings.width,
        settings.passes,
        settings.rate,
        settings.seed,
        settings.rule,
        settings.order,
        *(getattr(steps, name) for name in EXTENSIONS if steps),
    )


def with_defaults(settings: S) -> S:
    """Return the settings, with their recipe's defaults for those not given."""
    return with_preset(settings, preset(settings))


def with_preset(settings: S, name: Preset) -> S:
    """Return the settings, with a preset's defaults for those not given.

    Without numba the order stays exact, whatever the length of the text.
    """
    defaults = PRESET_DEFAULTS[name]
    given = settings.model_fields_set | (set() if kernels.available() else {"order"})
    return settings.replace(**{name: value for name, value in defaults.items() if name not in given})


def preset(settings: Settings) -> Preset:
    """Return the defaults that the settings' recipe takes for their text."""
    return recipe_preset(settings.recipe_name, 0 if settings.text is not None else corpus_length(settings))


def is_small(settings: Settings) -> bool:
    """Return whether the text is so short that every recipe takes the essay's defaults."""
    return preset(settings) == "essay"


def is_tuned(settings: Settings) -> bool:
    """Return whether the fit takes those steps of `glovelab train` that are not in the paper."""
    tuned = settings.recipe_name == "best" and _cached_preset(settings) != "essay"
    if tuned and not kernels.available():
        message = "That recipe needs numba, which this copy of GloveLab lacks. Choose the paper’s."
        raise GloveLabError(message, setting="recipe")
    return tuned


def _cached_preset(settings: Settings) -> Preset:
    return work.cached((*corpus_key("preset", settings), settings.recipe_name), lambda: preset(settings))


def recipe(settings: Settings) -> Recipe:
    """Return every setting of the fit, as `glovelab train` would record them."""
    given = {name: getattr(settings, name) for name in Settings.model_fields if name in Recipe.specs()}
    return replace(Recipe.preset(_cached_preset(settings)) if is_tuned(settings) else ESSAY, **given)


def corpus_length(settings: Settings) -> int:
    """Return the corpus's number of running words. That of an upload is known without splitting it."""
    if (name := settings.corpus) in BUILT_IN:
        return whole_corpus(settings).length
    describe_corpus(name)
    return upload_record(name).length


def upload_record(item: str) -> CorpusRecord:
    """Return the cached record of an uploaded corpus, under the present word rule."""
    return work.cached(("record", item), lambda: current_record(item))


def whole_corpus(settings: Settings) -> Corpus:
    """Return the corpus before `min_count` drops any word."""
    if (text := settings.text) is not None:
        return work.cached(
            ("whole", None, text, settings.split), lambda: from_text(text, split=settings.split)
        )
    describe_corpus(settings.corpus)  # a deleted corpus must not live on in the cache
    name, key = settings.corpus, ("whole", settings.corpus, None, settings.split)

    def read() -> Corpus:
        size = 0 if name in BUILT_IN else upload_record(name).unpacked
        if size >= MIN_SUBPROCESS_BYTES and not token_cache.location(name, settings.split).exists():
            work.begin(key, _SECONDS_PER_BYTE * size, "splitting the text into words")
        return open_corpus(name, settings.split)

    return work.cached(key, read)


def corpus(settings: Settings) -> Corpus:
    """Return the corpus without the words that `min_count` drops."""

    def trim() -> Corpus:
        whole = whole_corpus(settings)
        if not whole.words:
            raise GloveLabError(
                "There are no words in this text. Type at least two on a line.", setting="text"
            )
        return whole.trimmed(settings.min_count)

    return work.cached(corpus_key("corpus", settings), trim)


def dropped_words(settings: Settings) -> int:
    """Return how many running words `min_count` leaves out."""
    return whole_corpus(settings).length - corpus(settings).length


def estimated_cells(settings: Settings) -> int:
    """Estimate the number of filled cells, without counting the table."""
    return work.cached(
        table_key("cells", settings), lambda: estimate_cells(corpus(settings), settings.reach, settings.side)
    )


def table_seconds(settings: Settings) -> float:
    """Estimate the seconds needed to count the table."""
    return _SECONDS_PER_PAIR * (corpus(settings).length * settings.reach + 2 * estimated_cells(settings))


def fit_seconds(settings: Settings) -> float:
    """Estimate the seconds needed for one fit, apart from counting its table."""
    # Every word has parameters to draw, and to copy after each pass, even if it is in no cell.
    per_word = 4e-9 * settings.width * (5 + settings.passes)
    if is_tuned(settings):
        from glovelab.training import in_memory  # It needs numba, which browsers lack.

        cells = work.cached(
            fit_key("fitted cells", settings),
            lambda: in_memory.estimate_fitted_cells(corpus(settings), recipe(settings)),
        )
    else:
        cells = estimated_cells(settings)
    updates = complexity.estimate_fit_seconds(cells, settings.fit_settings)
    return updates + per_word * len(corpus(settings).words)


def _require_cells_within_limit(settings: Settings) -> None:
    size = estimated_cells(settings)
    message = (
        f"At reach {settings.reach} the co-occurrence matrix would fill about {size:,} cells. "
        "Lower reach or raise min_count."
    )
    require_within_limit("cells", size, message, setting="reach")


def unchecked_table(settings: Settings) -> CooccurrenceMatrix:
    """Return the co-occurrence matrix, even if it holds nothing to fit."""
    _require_cells_within_limit(settings)
    return work.heavy(
        table_key("table", settings),
        CooccurrenceMatrix,
        lambda: count(
            corpus(settings),
            reach=settings.reach,
            distance=settings.distance,
            side=settings.side,
            threads=work.threads(),
        ),
        seconds=table_seconds(settings),
        what="counting the co-occurrences",
    )


def table(settings: Settings) -> CooccurrenceMatrix:
    """Return the co-occurrence matrix, or raise GloveLabError if it holds nothing to fit."""
    matrix = unchecked_table(settings)
    fitting.require_pairs(matrix.size, matrix.filled)
    return matrix


@dataclass(frozen=True, eq=False)
class FitWithTrajectory:
    """A fit, and the vectors of the words on the map after each of its passes."""

    fit: fitting.Fit
    trajectory: NDArray[np.float64] = field(metadata={"alias": "trail"})
    """(passes, map words, width) the vectors of `example_words.map_words` after each pass, for playback."""


def fit_with_trajectory(settings: Settings) -> FitWithTrajectory:
    """Return the cached fit for these settings, with its trajectory."""

    def train() -> FitWithTrajectory:
        map_ranks, steps = example_words.map_words(corpus(settings)), recipe(settings)
        trajectory = mapped_array(settings.passes, len(map_ranks), settings.width)

        def on_pass(number: int, loss: float, parameters: Parameters) -> None:
            if tuned:
                trajectory[number - 1] = postprocess(parameters.vectors, steps)[map_ranks]
            else:
                trajectory[number - 1] = parameters.word[map_ranks] + parameters.context[map_ranks]
            work.report(number / settings.passes, loss)

        if not tuned:
            return FitWithTrajectory(uncached_fit(settings, on_pass=on_pass), trajectory)
        from glovelab.training import in_memory

        work.require_memory(_tuned_fit_bytes(settings), _SMALLER_TUNED_FIT)
        trained = in_memory.fit_in_memory(corpus(settings), steps, threads=work.threads(), on_pass=on_pass)
        return FitWithTrajectory(trained, trajectory)

    tuned, seconds = is_tuned(settings), table_seconds(settings) + fit_seconds(settings)
    try:
        return work.heavy(
            fit_key("fit", settings), FitWithTrajectory, train, seconds=seconds, what="training the vectors"
        )
    except NeedsJobError:  # A job that would only be refused is not offered.
        _require_cells_within_limit(settings)
        if tuned:
            work.require_job_memory(_tuned_fit_bytes(settings), _SMALLER_TUNED_FIT)
        raise


def _tuned_fit_bytes(settings: Settings) -> float:
    from glovelab.training import in_memory

    return in_memory.estimate_peak_bytes(corpus(settings), recipe(settings))


def fit(settings: Settings) -> fitting.Fit:
    """Return the cached fit for these settings."""
    return fit_with_trajectory(settings).fit


def uncached_fit(
    settings: Settings,
    *,
    biases: bool = True,
    on_pass: fitting.OnPass | None = None,
) -> fitting.Fit:
    """Train and return a fit without caching it.

    This is for one fit of many, inside a `work.heavy` that caches their summary.
    """
    matrix, fit_settings = table(settings), replace(settings.fit_settings, biases=biases)
    work.require_memory(
        complexity.estimate_fit_bytes(matrix.size, matrix.filled, fit_settings),
        "Try a smaller width or a higher min_count.",
    )
    return fitting.fit(matrix, fit_settings, threads=work.threads(), on_pass=on_pass)


def fit_vectors(settings: Settings) -> Vectors:
    """Return the embedding of the cached fit: w + w̃, after any post-processing in its recipe."""
    parameters = fit(settings).parameters
    return work.cached(
        fit_key("vectors", settings),
        lambda: Vectors(corpus(settings).words, postprocess(parameters.vectors, recipe(settings))),
    )


def vectors(settings: VectorSettings) -> Vectors:
    """Return the vectors that the `vectors` setting names: the corpus's own fit, or a stored set."""
    if settings.vectors == OWN_FIT:
        return fit_vectors(settings)
    describe_vectors(settings.vectors)
    return work.cached(("vector set", settings.vectors), lambda: open_vectors(settings.vectors))


def vectors_key(step: str, settings: VectorSettings) -> CacheKey:
    """Return the cache key for a step that depends on the vectors that `vectors` names."""
    if settings.vectors == OWN_FIT:
        return fit_key(step, settings)
    name = settings.vectors
    respelt = work.cached(("respelt", name), lambda: folded_otherwise_before(vectors(settings).words))
    return (step, name, "word rule 2") if respelt else (step, name)


def find_word(settings: Settings, word: str, setting: str) -> int:
    """Return the rank of a word that the reader typed, ignoring its case and the spaces around it.

    If the word is not in the vocabulary, raise an error that names `setting`.
    """
    kept, whole = corpus(settings), whole_corpus(settings)
    word = spelling_in(whole.index, word)
    if word in kept.index:
        return kept.index[word]
    if word in whole.index:
        raise GloveLabError(
            f"“{word}” has a count of {whole.counts[whole.index[word]]}, so min_count {settings.min_count} "
            "drops it. Lower min_count or choose another word.",
            setting=setting,
        )
    raise UnknownWordError(word, kept.words, setting=setting)


def chosen_word(settings: Settings, setting: str, *favourites: str, position: int = 0) -> int:
    """Return the rank of the word that a setting holds.

    If it holds none, use the first favourite in the corpus, or else the content word at `position`.
    """
    if (word := getattr(settings, setting)) is not None:
        return find_word(settings, word, setting)
    return example_words.example_word(corpus(settings), favourites, position)
