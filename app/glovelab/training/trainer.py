"""`count` and `train`: from sources to a folder of results."""

import filecmp
import json
import operator
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.formats import cooccurrence_binary, glove_text, vocab_text
from glovelab.formats.cooccurrence_binary import COOCCURRENCE_FILE
from glovelab.formats.glove_text import VECTORS_FILE
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.glove.fit import DivergedError, optimize, require_pairs
from glovelab.glove.kernels.counting import row_bands
from glovelab.glove.kernels.threads import thread_map
from glovelab.glove.model import Floats
from glovelab.glove.optimizer import Optimizer
from glovelab.glove.sparse import SparseRows
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.training.checkpoints import FOLDER, Workspace
from glovelab.training.counts import CountSource, read_counts
from glovelab.training.memory_plan import allowed_bytes, plan_memory
from glovelab.training.outputs import COUNTED_RECORD, EXTRA_FILES, EXTRA_FORMATS, OUTPUT_FILES, TRAINED_RECORD
from glovelab.training.own_files import OwnFiles, fingerprint, require_inputs_elsewhere
from glovelab.training.plan import RunPlan, prepare, restore
from glovelab.training.postprocessing import postprocess
from glovelab.training.progress import ProgressListener
from glovelab.training.recipe import COUNTING_SETTINGS, PLAIN
from glovelab.training.request import TrainingRequest
from glovelab.training.warm_start import adapted_to, read_start

FORMAT = 1
"""The format version of counted.json and settings.json."""


@dataclass(frozen=True)
class RunOutput:
    """The record that was written, and the names of all the files."""

    record: dict[str, Any]
    files: list[str]


def count(request: TrainingRequest, out: Path) -> RunOutput:
    """Count the co-occurrences, and write vocab.txt, cooccurrence.bin and counted.json in `out`."""
    for name in request.settings:
        if name not in (*COUNTING_SETTINGS, "seed"):
            raise GloveLabError(
                f"{name} is not a setting of counting. They are {', '.join(COUNTING_SETTINGS)}.", setting=name
            )
    if request.cells_file:
        raise GloveLabError(f"{request.cells_file} is already counted. Give it to train.")
    request = replace(request, defaults=PLAIN)
    allowed, names = _check_request(request, out), [VOCAB_FILE, COOCCURRENCE_FILE, COUNTED_RECORD]
    with Workspace(out) as workspace:
        own = OwnFiles(out)
        _require_room(request, workspace, own, names)
        workspace.clear()
        count_source = read_counts(request, workspace)
        recipe, size = count_source.recipe, len(count_source.words)
        memory_plan = plan_memory(
            recipe, allowed, words=size, tokens=count_source.tokens, cells=count_source.cells, training=False
        )
        request.listener.report(str(memory_plan))
        lazy_rows = count_source.rows(row_bands(count_source.counts, recipe.reach), memory_plan)
        request.listener.begin("Counting", len(lazy_rows))

        def counted_bands() -> Iterator[SparseRows]:
            with thread_map(request.threads) as parallel_map:
                for band in parallel_map(operator.call, lazy_rows):
                    yield band
                    request.listener.advance(1)

        cells = cooccurrence_binary.write_cells(
            workspace.folder / COOCCURRENCE_FILE,
            counted_bands(),
            transposed=recipe.side == "left",
        )
        require_pairs(size, cells)
        if UNKNOWN_TOKEN in count_source.words:
            request.listener.notice(
                f"The C program refuses a vocabulary that holds {UNKNOWN_TOKEN}. train does not."
            )
        vocab_text.write_vocab(workspace.folder / VOCAB_FILE, count_source.words, count_source.counts)
        record = {
            **_sources_record(list(map(str, request.sources)), count_source),
            "settings": {name: getattr(recipe, name) for name in (*COUNTING_SETTINGS, "seed")},
            "length": count_source.length,
            "words": size,
            "cells": cells,
        }
        return _publish(workspace, own, names, record, request.listener)


def train(
    request: TrainingRequest,
    out: Path,
    *,
    also: Collection[str] = (),
    resume: bool = False,
    write: bool = True,
) -> tuple[Vectors, RunOutput]:
    """Train vectors, and return them with a description of the output.

    Write vocab.txt, vectors.txt, settings.json and the `EXTRA_FORMATS` named by `also` in `out`. If `write`
    is false, save no checkpoints and keep no files.
    """
    for name in set(also) - set(EXTRA_FORMATS):
        raise GloveLabError(f"also is {name!r}, but must be {' or '.join(EXTRA_FORMATS)}.", setting="also")
    allowed, listener = _check_request(request, out, resume=resume), request.listener
    with Workspace(out) as workspace:
        own = OwnFiles(out)
        if resume and workspace.resumable:
            plan, optimizer = restore(request, workspace, allowed)
            also = {*also, *plan.also}
            own.require_replaceable(names := _trained_files(also, in_place=plan.in_place))
        else:
            if resume:
                _require_restartable(request, workspace)
            in_place = (cells := request.cells_file) is not None and cells.parent.resolve() == out.resolve()
            names = _trained_files(also, in_place=in_place)
            _require_room(request, workspace, own, names, in_place=in_place)
            if (earlier := read_start(request)) is not None:
                request = adapted_to(earlier, request, allowed)
            workspace.clear()
            plan, optimizer = prepare(request, workspace, allowed, also=list(also), earlier=earlier)
        losses, loss = _fit(optimizer, plan, workspace, listener, resume=resume, checkpoint=write)
        listener.begin("Finishing", None)
        parameters = optimizer.parameters
        del optimizer
        vectors, start_record = _finished_vectors(parameters.vectors, plan, listener)
        record = _run_record(plan) | start_record | {"losses": losses, "at_rest": loss}
        if not write:
            workspace.clear()
            return vectors, RunOutput(record, [])

        folder = workspace.folder
        vocab_text.write_vocab(folder / VOCAB_FILE, plan.words, plan.counts)
        glove_text.write_glove(folder / VECTORS_FILE, vectors)
        for extra in (EXTRA_FORMATS[name] for name in set(also)):
            extra.write(folder / extra.file, vectors, parameters)
        return vectors, _publish(workspace, own, names, record, listener)


def _finished_vectors(
    trained: Floats, plan: RunPlan, listener: ProgressListener
) -> tuple[Vectors, dict[str, Any]]:
    """Return the vectors, merged with any earlier ones and post-processed, and the record of that start."""
    if not plan.start:
        return Vectors(plan.words, postprocess(trained, plan.recipe), plan.counts), {}
    merged, record = plan.start.merged(trained), plan.start.record(trained)
    listener.report(f"The shared words end at a mean cosine of {record['mean_cosine']:.2f} to their start.")
    counts = np.pad(plan.counts, (0, len(merged) - len(plan.words)))
    return Vectors(merged.words, postprocess(merged.matrix, plan.recipe), counts), {"start": record}


def _trained_files(also: Collection[str], *, in_place: bool) -> list[str]:
    """Return the names of the files that `train` writes, with the record last."""
    extras = [extra.file for name, extra in EXTRA_FORMATS.items() if name in also]
    return [*([] if in_place else [VOCAB_FILE]), VECTORS_FILE, *extras, TRAINED_RECORD]


def _fit(
    optimizer: Optimizer,
    plan: RunPlan,
    workspace: Workspace,
    listener: ProgressListener,
    *,
    resume: bool,
    checkpoint: bool,
) -> tuple[list[float], float]:
    """Run `optimize` from the latest checkpoint. After each pass, save a `checkpoint` and report."""
    if plan.start:
        plan.start.begin(optimizer)
    earlier_losses = workspace.load_pass(optimizer.state_arrays)
    if resume:
        listener.report(f"Resuming after epoch {len(earlier_losses)}.")
    listener.begin("Training", plan.recipe.passes, len(earlier_losses))
    optimizer.on_progress, pass_start = listener.advance, time.perf_counter()

    def on_pass(losses: list[float]) -> None:
        nonlocal pass_start
        if plan.start:
            plan.start.after_pass(optimizer)
        if checkpoint:
            workspace.save_pass(optimizer.state_arrays, losses)
        listener.pass_finished(len(losses), losses[-1], plan.cells, time.perf_counter() - pass_start)
        pass_start = time.perf_counter()

    try:
        return optimize(optimizer, earlier_losses=earlier_losses, on_pass=on_pass)
    except DivergedError:
        workspace.clear()  # Resuming would only diverge again.
        raise


def _check_request(request: TrainingRequest, out: Path, *, resume: bool = False) -> float:
    """Refuse wrong settings before any work, and return the bytes of memory allowed."""
    if request.sources and request.text is not None:
        raise GloveLabError("Give either paths to read or text, not both.")
    for source in request.sources:
        if source.resolve().is_relative_to((out / FOLDER).resolve()):
            raise GloveLabError(f"The input {source} is in a run's working folder. Move it.", setting="out")
    if not resume:
        if not request.sources and request.text is None:
            raise GloveLabError("Name the files or folders to read, or - for standard input.")
        request.recipe(request.settings)
    return allowed_bytes(request.memory)


def _require_restartable(request: TrainingRequest, workspace: Workspace) -> None:
    """Raise an error unless a run with nothing to resume can start again instead.

    A run that stopped before its table was ready left nothing, so resuming it is starting again.
    """
    if (workspace.out / TRAINED_RECORD).exists() and not request.overwrite:
        raise GloveLabError(f"The run in {workspace.out} has finished, so there is nothing to resume.")
    if not request.sources and request.text is None:
        raise GloveLabError(f"{workspace.out} holds no unfinished run. Name the text to start one.")


def _require_room(
    request: TrainingRequest, workspace: Workspace, own: OwnFiles, names: list[str], *, in_place: bool = False
) -> None:
    """Raise an error unless a new run may write files of these `names`.

    An input or someone else's file may be in the way or, unless overwriting, an earlier run.
    """
    table_files = (VOCAB_FILE, COOCCURRENCE_FILE, COUNTED_RECORD) if in_place else ()
    results = [workspace.out / name for name in OUTPUT_FILES if name not in table_files]
    inputs = [*request.files(workspace.out), *request.start_files]  # A misspelt source fails here.
    require_inputs_elsewhere(inputs, results)
    own.require_replaceable(names)
    if not request.overwrite:
        if workspace.resumable:
            raise GloveLabError(
                f"{workspace.out} holds an unfinished run. "
                "Continue it with `glovelab train --resume`, or start again with --overwrite.",
                setting="out",
            )
        for path in results:
            if path.name in own:
                raise GloveLabError(
                    f"{path} already exists. Choose another folder, or replace it with --overwrite.",
                    setting="out",
                )


def _run_record(plan: RunPlan) -> dict[str, Any]:
    """Return the sources, settings and sizes that go in settings.json."""
    settings = plan.recipe.as_dict() | dict.fromkeys(plan.unknown)
    sizes = {"length": plan.length, "words": len(plan.words), "cells": plan.cells}
    return {**_sources_record(plan.sources, plan), "settings": settings, **sizes}


def _sources_record(sources: list[str], read: CountSource | RunPlan) -> dict[str, Any]:
    """Return the sources, with the record of any table that was read and any phrases that were joined."""
    optional = {"table": read.spreadsheet, "phrases": read.phrases}
    return {"sources": sources} | {name: record for name, record in optional.items() if record}


def _publish(
    workspace: Workspace, own: OwnFiles, names: list[str], record: dict[str, Any], listener: ProgressListener
) -> RunOutput:
    """Write the record as the last of `names`, and move them all into the output folder.

    Earlier runs' results that no longer match are deleted: other vector files after training, and all of
    them if the vocabulary has changed.
    """
    files = {name: fingerprint(workspace.folder / name) for name in names[:-1]}
    record = {"format": FORMAT, **record, "files": files}
    own.require_replaceable(names)  # again, because a run can take hours
    (workspace.folder / names[-1]).write_text(json.dumps(record, indent=2) + "\n", "utf-8")
    old, new = workspace.out / VOCAB_FILE, workspace.folder / VOCAB_FILE
    same_words = VOCAB_FILE not in names or (old.exists() and filecmp.cmp(old, new, shallow=False))
    outdated = OUTPUT_FILES if not same_words else EXTRA_FILES if TRAINED_RECORD in names else ()
    stale = [name for name in outdated if name not in names]
    workspace.publish(names, stale=[name for name in stale if name in own])
    for path in own.foreign(stale):
        listener.notice(f"{path} was left as it is. It is not one of these results.")
    return RunOutput(record, names)
