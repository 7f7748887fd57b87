"""A walk at its start, with its table saved so that the run can be resumed without the text."""

import operator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix, from_bands
from glovelab.glove.fit import require_pairs
from glovelab.glove.kernels.blocked import BlockedOptimizer
from glovelab.glove.kernels.blocks import BlockedMatrix, CellSource, Stripe, cut_into_blocks
from glovelab.glove.optimizer import ExactOptimizer, Optimizer
from glovelab.training.checkpoints import MappedCells, Workspace
from glovelab.training.counts import read_counts
from glovelab.training.in_memory import row_groups
from glovelab.training.memory_plan import plan_memory
from glovelab.training.negatives import add_negatives
from glovelab.training.recipe import EXTENSIONS, Recipe
from glovelab.training.request import TrainingRequest

_TABLE = {"starts": np.int64, "columns": np.int32, "counts": np.float64}


@dataclass(frozen=True)
class RunPlan:
    """All that a run needs besides its table and its latest pass."""

    recipe: Recipe
    words: tuple[str, ...]
    counts: NDArray[np.int64]
    length: int
    cells: int
    sources: list[str]
    files: list[list[Any]]
    """Each file that was read, with its size and when it was last changed."""
    unknown: list[str]
    also: list[str]
    in_place: bool
    """Whether the output folder is the counted folder that the run started from."""


def prepare(
    request: TrainingRequest, workspace: Workspace, allowed: float, *, also: list[str]
) -> tuple[RunPlan, Optimizer]:
    """Read and count."""
    listener, files = request.listener, _fingerprints(request, workspace.out)
    tallied = read_counts(request, workspace)
    recipe, size = tallied.recipe, len(tallied.words)
    most_cells = min(size**2, round(tallied.cells * (1 + recipe.empties)))
    room = plan_memory(recipe, allowed, words=size, tokens=tallied.tokens, cells=most_cells, walking=True)
    listener.report(str(room))
    counters = add_negatives(tallied.rows(row_groups(size, recipe), room), tallied.counts, recipe)
    listener.begin("Counting", len(counters))

    table: CooccurrenceMatrix | BlockedMatrix
    if recipe.order == "exact":
        table, edges = from_bands(map(operator.call, counters)), []
        checksums = {name: workspace.save(name, getattr(table, name)) for name in _TABLE}
    else:
        stripes, checksums = list[Stripe](), {}
        for cells, block_edges in cut_into_blocks(counters, seed=recipe.seed, threads=request.threads):
            name = f"stripe-{len(stripes)}"
            checksums[name] = workspace.save(name, cells[:])
            stripes.append(
                Stripe(MappedCells(workspace.folder / name) if room.on_disk else cells, block_edges)
            )
            listener.advance(1)
        table, edges = BlockedMatrix(size, stripes), [stripe.edges.tolist() for stripe in stripes]
    require_pairs(size, table.filled)
    listener.report(f"Cells: {table.filled:,}.")

    source = request.cells_file
    plan = RunPlan(
        recipe,
        tallied.words,
        tallied.counts,
        tallied.length,
        table.filled,
        sources=list(map(str, request.sources)),
        files=files,
        unknown=list(tallied.unknown),
        also=also,
        in_place=source is not None and source.parent.resolve() == workspace.out.resolve(),
    )
    stored = vars(plan) | {"recipe": asdict(recipe), "counts": plan.counts.tolist()}
    workspace.save_plan(stored | {"checksums": checksums, "edges": edges})
    return plan, _make_optimizer(table, recipe, request.threads)


def restore(request: TrainingRequest, workspace: Workspace, allowed: float) -> tuple[RunPlan, Optimizer]:
    """What `prepare` gave the unfinished run. Whatever the request repeats must be as it was."""
    stored = workspace.plan()
    checksums, edges = stored.pop("checksums"), stored.pop("edges")
    recipe, words = Recipe(**stored.pop("recipe")), tuple(stored.pop("words"))
    plan = RunPlan(recipe, words, np.array(stored.pop("counts")), **stored)
    asked = (dict.fromkeys(EXTENSIONS, 0) if request.plain else {}) | request.settings
    for name, value in asked.items():
        if name not in plan.unknown and value != getattr(recipe, name, None):
            raise GloveLabError(
                f"The unfinished run has {name} {getattr(recipe, name, None)}, not {value}. "
                "Leave the setting out to resume, or start again with --overwrite.",
                setting=name,
            )
    if request.sources and _fingerprints(request, workspace.out) != plan.files:
        raise GloveLabError(
            "These are not the files that the unfinished run read, or they have changed. "
            "Leave them out to resume, or start again with --overwrite."
        )
    for name, checksum in checksums.items():
        workspace.verify(name, checksum)

    room = plan_memory(recipe, allowed, words=len(words), tokens=0, cells=plan.cells, walking=True)
    request.listener.report(str(room))

    def cells(name: str) -> CellSource:
        return MappedCells(workspace.folder / name) if room.on_disk else workspace.load(name, np.uint64)

    table: CooccurrenceMatrix | BlockedMatrix
    if recipe.order == "exact":
        table = CooccurrenceMatrix(len(words), *(workspace.load(name, kind) for name, kind in _TABLE.items()))
    else:
        table = BlockedMatrix(len(words), list(map(Stripe, map(cells, checksums), map(np.array, edges))))
    return plan, _make_optimizer(table, recipe, request.threads)


def _make_optimizer(table: CooccurrenceMatrix | BlockedMatrix, recipe: Recipe, threads: int) -> Optimizer:
    if isinstance(table, CooccurrenceMatrix):
        return ExactOptimizer(table, recipe.fit_settings)
    return BlockedOptimizer(table, recipe.fit_settings, threads)


def _fingerprints(request: TrainingRequest, out: Path) -> list[list[Any]]:
    files = filter(Path.is_file, request.files(out))
    return [[path.name, path.stat().st_size, path.stat().st_mtime_ns] for path in files]
