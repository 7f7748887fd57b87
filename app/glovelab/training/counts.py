"""The first step of a run: the vocabulary and the rows of the table, from text or from a counted folder."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.formats import cooccurrence_binary, vocab_text
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.glove.complexity import expected_cells
from glovelab.glove.corpus import vocabulary_size
from glovelab.glove.fit import require_pairs
from glovelab.glove.hyperparameters import LONG_TEXT_WORDS, SMALL_TEXT_WORDS
from glovelab.glove.sparse import LazyRows
from glovelab.glove.tokenize import Tokens
from glovelab.setting_spec import format_settings
from glovelab.training.checkpoints import Workspace
from glovelab.training.in_memory import count_with_recipe
from glovelab.training.memory_plan import MemoryPlan
from glovelab.training.outputs import COUNTED_RECORD
from glovelab.training.phrases import join_phrases, report_phrases
from glovelab.training.recipe import (
    COUNTING_SETTINGS,
    ESSAY,
    LONG,
    LONG_DEFAULTS,
    TUNED,
    PhraseSettings,
    Recipe,
)
from glovelab.training.request import TrainingRequest
from glovelab.training.subsampling import keep_probabilities
from glovelab.training.token_file import read_token_ids, write_token_ids


@dataclass(frozen=True)
class CountSource:
    """A vocabulary, the size of its table, and a function that counts or loads the table's rows."""

    recipe: Recipe
    words: tuple[str, ...]
    counts: NDArray[np.int64]
    """(words,) how often each word occurs."""
    length: int
    """The number of running words, rare ones included."""
    tokens: int
    """The expected number of tokens to count, or 0 for a table that is already counted."""
    cells: int
    """An estimate of the filled cells, on the high side."""
    rows: Callable[[Sequence[range], MemoryPlan], list[LazyRows]]
    """Takes groups of rows and a memory plan, and returns the lazy rows of each group."""
    unknown: tuple[str, ...] = ()
    """The settings whose values are not known, because the table came without a matching record."""
    spreadsheet: dict[str, Any] | None = None
    """If the text is a column of tables, the record of its columns, rows and topics."""
    phrases: dict[str, Any] | None = None
    """If phrases were joined in reading the text, the record of them."""


def read_counts(request: TrainingRequest, workspace: Workspace) -> CountSource:
    """Read the vocabulary of the request's text or counted table. The rows are left until asked for."""
    cells = request.cells_file
    return _from_table(cells, request, workspace) if cells else _from_text(request, workspace)


def _from_text(request: TrainingRequest, workspace: Workspace) -> CountSource:
    """Tokenise the text into a file of token ids in the workspace, and choose the vocabulary."""
    listener, token_file = request.listener, workspace.folder / "tokens"
    encoder, spreadsheet = write_token_ids(request, workspace, token_file)
    length = int(encoder.counts.sum())
    documents = token_file.stat().st_size // 4 - length

    recipe = request.recipe(request.settings, length)
    npmi = join_phrases(request, recipe, workspace, encoder, token_file) if recipe.phrases else {}
    words, counts, ranks = encoder.ranked(min(recipe.min_count, encoder.counts.max(initial=1)))
    size = vocabulary_size(words, counts, recipe.min_count, recipe.max_vocab)
    words, counts = words[:size], counts[:size]
    listener.report(
        f"Text: {length:,} words in {documents:,} documents; "
        f"{size:,} of {np.count_nonzero(encoder.counts):,} distinct words kept."
    )
    if length and request.recipe({}, length) == ESSAY:
        listener.report(f"It is under {SMALL_TEXT_WORDS:,} words, so it takes the essay's defaults.")
    changed = {name: value for name, value in LONG_DEFAULTS.items() if name not in request.settings}
    if changed and request.recipe({}, length) == LONG:
        listener.report(f"It has {LONG_TEXT_WORDS:,} words or more, so it takes {format_settings(changed)}.")
    require_pairs(size, filled=1)
    phrases = None
    if recipe.phrases:
        phrases = report_phrases(listener, recipe, npmi, zip(words, counts.tolist(), strict=True))
    subsampled_counts = counts * keep_probabilities(counts, recipe.thin)

    def chunks() -> Iterator[Tokens]:
        for chunk in read_token_ids(token_file, listener):
            tokens = ranks[chunk]
            yield tokens[tokens < size]

    def rows(groups: Sequence[range], memory_plan: MemoryPlan) -> list[LazyRows]:
        listener.begin("Indexing", token_file.stat().st_size)
        memory = memory_plan.counting_memory(workspace)
        lazy_rows = count_with_recipe(
            recipe, chunks(), counts, groups, threads=request.threads, memory=memory
        )
        token_file.unlink()
        return lazy_rows

    cells = expected_cells(subsampled_counts, documents, recipe)
    tokens = int(subsampled_counts.sum()) + documents
    return CountSource(
        recipe, words, counts, length, tokens, cells, rows, spreadsheet=spreadsheet, phrases=phrases
    )


def _from_table(path: Path, request: TrainingRequest, workspace: Workspace) -> CountSource:
    """Read a counted table's vocabulary, and check the request against the settings it was counted with."""
    if not (vocab := path.with_name(VOCAB_FILE)).is_file():
        raise GloveLabError(f"{path} holds no words. It needs the {VOCAB_FILE} of the same count beside it.")
    words, counts = vocab_text.read_vocab(vocab, request.encoding)
    cells = path.stat().st_size // cooccurrence_binary.RECORD.itemsize
    require_pairs(len(words), filled=1)
    recorded = _recorded_settings(path.with_name(COUNTED_RECORD), cells)
    for name in COUNTING_SETTINGS:
        if name in request.settings and name not in recorded:
            request.listener.notice(f"{name} has no effect on a matrix that is already counted.")
        elif request.settings.get(name, recorded.get(name)) != recorded.get(name):
            raise GloveLabError(
                f"This matrix was counted with {name} {recorded[name]}. To change that, start from the text.",
                setting=name,
            )
    fit_options = {name: value for name, value in request.settings.items() if name not in COUNTING_SETTINGS}
    length = recorded.pop("length", int(counts.sum()))
    # The defaults for a long text suit only the matrix that they would count.
    recipe = replace(request, defaults=TUNED).recipe(fit_options, length)
    recipe = replace(replace(recipe, thin=0.0, side="both"), **recorded)
    request.listener.report(f"Matrix: {len(words):,} words.")

    def rows(groups: Sequence[range], _: MemoryPlan) -> list[LazyRows]:
        request.listener.begin("Reading", path.stat().st_size)
        options: dict[str, Any] = {"transposed": recipe.side == "left", "on_bytes": request.listener.advance}
        return cooccurrence_binary.read_cells(path, len(words), len(groups), workspace.folder, **options)

    return CountSource(
        recipe, words, counts, length, 0, cells, rows, unknown=() if recorded else COUNTING_SETTINGS
    )


def _recorded_settings(record: Path, cells: int) -> dict[str, Any]:
    """Return the settings and the text's length that `count` recorded, or {} if not for this table."""
    try:
        stored = json.loads(record.read_bytes())
        given = PhraseSettings().as_dict() | stored["settings"]  # Early records have no phrase settings.
        settings = {name: given[name] for name in COUNTING_SETTINGS}
        return settings | {"length": stored["length"]} if stored["cells"] == cells else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
