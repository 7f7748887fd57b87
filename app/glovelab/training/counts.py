"""The start of every run: a vocabulary and the rows of its table, from text or from a counted folder."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.formats import cooccurrence_binary, vocab_text
from glovelab.glove.complexity import expected_cells
from glovelab.glove.corpus import vocabulary_size
from glovelab.glove.fit import require_pairs
from glovelab.glove.kernels.counting import CountingMemory
from glovelab.glove.kernels.token_ids import TokenEncoder
from glovelab.glove.sparse import LazyRows, SparseRows
from glovelab.glove.tokenize import Tokens, needs_segmenting
from glovelab.training import sources
from glovelab.training.checkpoints import Workspace
from glovelab.training.in_memory import count_with_recipe
from glovelab.training.memory_plan import MemoryPlan
from glovelab.training.recipe import COUNTING_SETTINGS, SMALL_TEXT, Recipe
from glovelab.training.request import COUNTED_RECORD, TrainingRequest
from glovelab.training.subsampling import keep_probabilities

_READING = ("split", "tokens")
"""These are needed before the text's length can decide the other defaults."""
_TOKENS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class CountSource:
    """A vocabulary, what it will take to count it, and the means to do so."""

    recipe: Recipe
    words: tuple[str, ...]
    counts: NDArray[np.int64]
    length: int
    """Running words, rare ones included."""
    tokens: int
    """How many will be counted."""
    cells: int
    """An estimate, on the high side."""
    rows: Callable[[Sequence[range], MemoryPlan], list[LazyRows]]
    unknown: tuple[str, ...] = ()
    """Settings of a table that someone else counted."""


def read_counts(request: TrainingRequest, workspace: Workspace) -> CountSource:
    cells = request.cells_file
    return _from_table(cells, request, workspace) if cells else _from_text(request, workspace)


def _from_text(request: TrainingRequest, workspace: Workspace) -> CountSource:
    listener, files = request.listener, request.files(workspace.out)
    reading = request.recipe({name: value for name, value in request.settings.items() if name in _READING})
    listener.begin("Reading", sources.total_bytes(files) or None)
    text = request.text or sources.read_all(files, request.encoding, listener.advance, listener.notice)
    numbering, spool = TokenEncoder(reading.tokens), workspace.folder / "tokens"
    with spool.open("wb") as out:
        out.writelines(chunk.data for chunk in numbering.encode(text, reading.split))
    length = int(numbering.counts.sum())
    documents = spool.stat().st_size // 4 - length

    recipe = request.recipe(request.settings, length)
    words, counts, ranks = numbering.ranked(min(recipe.min_count, numbering.counts.max(initial=1)))
    size = vocabulary_size(words, counts, recipe.min_count, recipe.max_vocab)
    words, counts = words[:size], counts[:size]
    listener.report(
        f"Text: {length:,} words in {documents:,} documents; "
        f"{size:,} of {numbering.size:,} distinct words kept."
    )
    if 0 < length < SMALL_TEXT:
        listener.report(f"It is under {SMALL_TEXT:,} words, so it takes the essay's defaults.")
    if needs_segmenting(words):
        listener.notice(
            "This text seems to have no spaces between its words. "
            "Segment it first, or phrases will count as words."
        )
    require_pairs(size, filled=1)
    counted = counts * keep_probabilities(counts, recipe.thin)

    def chunks() -> Iterator[Tokens]:
        with spool.open("rb") as source:
            while block := source.read(4 * _TOKENS_AT_ONCE):
                tokens = ranks[np.frombuffer(block, np.int32)]
                yield tokens[tokens < size]
                listener.advance(len(block))

    def rows(groups: Sequence[range], budget: MemoryPlan) -> list[LazyRows]:
        numbers = count()

        def to_disk(part: SparseRows) -> LazyRows:
            bring_back = workspace.set_aside(f"counts-{next(numbers)}", part)
            return lambda: SparseRows(*bring_back())

        listener.begin("Indexing", spool.stat().st_size)
        room = CountingMemory(budget.longest_segment, to_disk) if budget.on_disk else CountingMemory()
        counters = count_with_recipe(recipe, chunks(), counts, groups, threads=request.threads, room=room)
        spool.unlink()
        return counters

    cells = expected_cells(counted, documents, recipe.window)
    return CountSource(recipe, words, counts, length, int(counted.sum()) + documents, cells, rows)


def _from_table(path: Path, request: TrainingRequest, workspace: Workspace) -> CountSource:
    if not (vocab := path.with_name(vocab_text.VOCAB)).is_file():
        raise GloveLabError(
            f"{path} holds no words. It needs the {vocab_text.VOCAB} of the same count beside it."
        )
    words, counts = vocab_text.read_vocab(vocab, request.encoding)
    cells = path.stat().st_size // cooccurrence_binary.RECORD.itemsize
    require_pairs(len(words), filled=1)
    recorded = _counted_with(path.with_name(COUNTED_RECORD), cells)
    for name in COUNTING_SETTINGS:
        if name in request.settings and name not in recorded:
            request.listener.notice(f"{name} has no effect on a table that is already counted.")
        elif request.settings.get(name, recorded.get(name)) != recorded.get(name):
            raise GloveLabError(
                f"This table was counted with {name} {recorded[name]}. To change that, start from the text.",
                setting=name,
            )
    walking = {name: value for name, value in request.settings.items() if name not in COUNTING_SETTINGS}
    length = recorded.pop("length", int(counts.sum()))
    recipe = replace(replace(request.recipe(walking, length), thin=0.0, side="both"), **recorded)
    request.listener.report(f"Table: {len(words):,} words.")

    def rows(groups: Sequence[range], _: MemoryPlan) -> list[LazyRows]:
        request.listener.begin("Reading", path.stat().st_size)
        how: dict[str, Any] = {"transposed": recipe.side == "left", "on_bytes": request.listener.advance}
        return cooccurrence_binary.read_cells(path, len(words), len(groups), workspace.folder, **how)

    return CountSource(
        recipe, words, counts, length, 0, cells, rows, unknown=() if recorded else COUNTING_SETTINGS
    )


def _counted_with(record: Path, cells: int) -> dict[str, Any]:
    """The settings that `count` recorded for this very table, and its text's length."""
    try:
        stored = json.loads(record.read_bytes())
        settings = {name: stored["settings"][name] for name in COUNTING_SETTINGS}
        return settings | {"length": stored["length"]} if stored["cells"] == cells else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
