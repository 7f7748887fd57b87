"""`count` and `train`: from sources to a folder of results."""

import filecmp
import json
import operator
import time
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from glovelab.errors import GloveLabError
from glovelab.formats import (
    cooccurrence_binary,
    glove_binary,
    glove_text,
    vocab_text,
    word2vec_format,
)
from glovelab.glove.fit import DivergedError, final_loss, iterate_passes, require_pairs
from glovelab.glove.kernels.counting import row_bands
from glovelab.glove.kernels.threads import thread_map
from glovelab.glove.sparse import SparseRows
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.training.checkpoints import Workspace
from glovelab.training.counts import read_counts
from glovelab.training.memory_plan import allowed_bytes, plan_memory
from glovelab.training.plan import RunPlan, prepare, restore
from glovelab.training.postprocessing import postprocess
from glovelab.training.recipe import COUNTING_SETTINGS, PLAIN
from glovelab.training.request import COUNTED_RECORD, OUTPUT_FILES, TRAINED_RECORD, TrainingRequest

FORMAT = 1
"""Of the two records."""
EXTRAS = {"glove-binary": "vectors.bin", "word2vec": "word2vec.txt", "word2vec-binary": "word2vec.bin"}


@dataclass(frozen=True)
class RunOutput:
    """The record that was written, and the names of all the files."""

    record: dict[str, Any]
    files: list[str]


def count(request: TrainingRequest, out: Path) -> RunOutput:
    """Write vocab.txt, cooccurrence.bin and counted.json."""
    for name in request.settings:
        if name not in (*COUNTING_SETTINGS, "seed"):
            raise GloveLabError(
                f"{name} is not a setting of counting. They are {', '.join(COUNTING_SETTINGS)}.", setting=name
            )
    if request.cells_file:
        raise GloveLabError(f"{request.cells_file} is already counted. Give it to train.")
    request = replace(request, defaults=PLAIN)
    allowed = _check(request)
    with Workspace(out) as workspace:
        _require_vacant(request, workspace, OUTPUT_FILES)
        tallied = read_counts(request, workspace)
        recipe, size = tallied.recipe, len(tallied.words)
        room = plan_memory(
            recipe, allowed, words=size, tokens=tallied.tokens, cells=tallied.cells, walking=False
        )
        request.listener.report(str(room))
        counters = tallied.rows(row_bands(tallied.counts, recipe.reach), room)
        request.listener.begin("Counting", len(counters))

        def counted() -> Iterator[SparseRows]:
            with thread_map(request.threads) as each:
                for band in each(operator.call, counters):
                    yield band
                    request.listener.advance(1)

        cells = cooccurrence_binary.write_cells(
            workspace.folder / cooccurrence_binary.CELLS, counted(), transposed=recipe.side == "left"
        )
        require_pairs(size, cells)
        if UNKNOWN_TOKEN in tallied.words:
            request.listener.notice(
                f"The C program refuses a vocabulary that holds {UNKNOWN_TOKEN}. train does not."
            )
        vocab_text.write_vocab(workspace.folder / vocab_text.VOCAB, tallied.words, tallied.counts)
        record = {
            "sources": list(map(str, request.sources)),
            "settings": {name: getattr(recipe, name) for name in (*COUNTING_SETTINGS, "seed")},
            "length": tallied.length,
            "words": size,
            "cells": cells,
        }
        return _publish(workspace, [vocab_text.VOCAB, cooccurrence_binary.CELLS, COUNTED_RECORD], record)


def train(
    request: TrainingRequest,
    out: Path,
    *,
    also: Collection[str] = (),
    resume: bool = False,
    write: bool = True,
) -> tuple[Vectors, RunOutput]:
    """Write vocab.txt, vectors.txt, settings.json and any of `EXTRAS`. Unless `write`, keep nothing."""
    for extra in set(also) - set(EXTRAS):
        raise GloveLabError(f"also is {extra!r}, but must be {' or '.join(EXTRAS)}.", setting="also")
    allowed, listener = _check(request, resume=resume), request.listener
    with Workspace(out) as workspace:
        if resume and workspace.resumable:
            plan, optimizer = restore(request, workspace, allowed)
        else:
            if resume:
                _require_restartable(request, workspace)
            in_place = (cells := request.cells_file) and cells.parent.resolve() == out.resolve()
            theirs = (vocab_text.VOCAB, cooccurrence_binary.CELLS, COUNTED_RECORD) if in_place else ()
            _require_vacant(request, workspace, [name for name in OUTPUT_FILES if name not in theirs])
            plan, optimizer = prepare(request, workspace, allowed, also=list(also))
        losses = workspace.load_pass(optimizer.state_arrays)
        optimizer.skip_passes(len(losses))
        if resume:
            listener.report(f"Resuming after pass {len(losses)}.")
        listener.begin("Fitting", plan.recipe.passes, len(losses))
        optimizer.on_progress, began = listener.advance, time.perf_counter()
        try:
            for _ in iterate_passes(optimizer, losses):
                if write:
                    workspace.save_pass(optimizer.state_arrays, losses)
                listener.passed(len(losses), losses[-1], plan.cells, time.perf_counter() - began)
                began = time.perf_counter()
            listener.begin("Finishing", None)
            at_rest = final_loss(optimizer)
        except DivergedError:
            workspace.clear()  # Resuming would only diverge again.
            raise
        parameters = optimizer.parameters
        del optimizer
        vectors = Vectors(plan.words, postprocess(parameters.vectors, plan.recipe))
        record = _record(plan) | {"losses": losses, "at_rest": at_rest}
        if not write:
            workspace.clear()
            return vectors, RunOutput(record, [])

        folder, extras = (
            workspace.folder,
            [name for extra, name in EXTRAS.items() if extra in {*also, *plan.also}],
        )
        vocab_text.write_vocab(folder / vocab_text.VOCAB, plan.words, plan.counts)
        glove_text.write_glove(folder / "vectors.txt", vectors)
        for name in extras:
            if name == "vectors.bin":
                glove_binary.write_glove_binary(folder / name, parameters)
            else:
                word2vec_format.write_word2vec(folder / name, vectors, binary=name.endswith(".bin"))
        own_vocab = [] if plan.in_place else [vocab_text.VOCAB]
        return vectors, _publish(workspace, [*own_vocab, "vectors.txt", *extras, TRAINED_RECORD], record)


def _check(request: TrainingRequest, *, resume: bool = False) -> float:
    """Refuse wrong settings before any work, and return the memory allowed."""
    if request.threads < 1:
        raise GloveLabError(f"threads is {request.threads}, but must be at least 1.", setting="threads")
    if request.sources and request.text is not None:
        raise GloveLabError("Give either paths to read or text, not both.")
    if not resume:
        if not request.sources and request.text is None:
            raise GloveLabError("Name the files or folders to read, or - for standard input.")
        request.recipe(request.settings)
    return allowed_bytes(request.memory)


def _require_restartable(request: TrainingRequest, workspace: Workspace) -> None:
    """A run that stopped before its table was ready left nothing, so resuming it is starting again."""
    if (workspace.out / TRAINED_RECORD).exists() and not request.overwrite:
        raise GloveLabError(f"The run in {workspace.out} has finished, so there is nothing to resume.")
    if not request.sources and request.text is None:
        raise GloveLabError(f"{workspace.out} holds no unfinished run. Name the text to start one.")


def _require_vacant(request: TrainingRequest, workspace: Workspace, names: Collection[str]) -> None:
    request.files(workspace.out)  # A misspelt source must not cost an unfinished run.
    if not request.overwrite:
        if workspace.resumable:
            raise GloveLabError(
                f"{workspace.out} holds an unfinished run. "
                "Continue it with --resume, or start again with --overwrite.",
                setting="out",
            )
        for name in names:
            if (workspace.out / name).exists():
                raise GloveLabError(
                    f"{workspace.out / name} already exists. "
                    "Choose another folder, or replace it with --overwrite.",
                    setting="out",
                )
    workspace.clear()


def _record(plan: RunPlan) -> dict[str, Any]:
    settings = asdict(plan.recipe) | dict.fromkeys(plan.unknown)
    sizes = {"length": plan.length, "words": len(plan.words), "cells": plan.cells}
    return {"sources": plan.sources, "settings": settings, **sizes}


def _publish(workspace: Workspace, names: list[str], record: dict[str, Any]) -> RunOutput:
    """Earlier results go if they no longer match: other vectors, or all that had another vocabulary."""
    record = {"format": FORMAT, **record}
    (workspace.folder / names[-1]).write_text(json.dumps(record, indent=2) + "\n", "utf-8")
    old, new = workspace.out / vocab_text.VOCAB, workspace.folder / vocab_text.VOCAB
    same_words = vocab_text.VOCAB not in names or (old.exists() and filecmp.cmp(old, new, shallow=False))
    outdated = OUTPUT_FILES if not same_words else EXTRAS.values() if TRAINED_RECORD in names else ()
    workspace.publish(names, stale=[name for name in outdated if name not in names])
    return RunOutput(record, names)
