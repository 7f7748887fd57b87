"""`--start-from`: reading earlier vectors, matching them to a text's words, and merging the results."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from glovelab.datasets.built_in_vectors import built_in_vectors
from glovelab.errors import GloveLabError, join_names, with_noun
from glovelab.formats.vector_files import read_vectors
from glovelab.glove import mittens
from glovelab.glove.model import Floats
from glovelab.glove.optimizer import Optimizer
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors, unit_rows
from glovelab.training.memory_plan import plan_memory
from glovelab.training.progress import ProgressListener
from glovelab.training.request import TrainingRequest

TRAINING_LENGTH = 3.0
"""The root mean square length to which the shared words' vectors are scaled while they are trained."""


def read_start(request: TrainingRequest) -> Vectors | None:
    """Return the vectors that the request starts from, in float32, or None if it names none."""
    start = request.start_from
    if start is None:
        return None
    if not isinstance(start, Vectors):
        start = built_in_vectors(start) or _read_file(start, request.listener)
    with np.errstate(over="ignore"):
        matrix = np.ascontiguousarray(start.matrix, np.float32)
    if not np.isfinite(matrix).all():
        raise GloveLabError(
            "The vectors to start from hold a number that is not finite.", setting="start_from"
        )
    return Vectors(tuple(start.words), matrix)


def _read_file(path: Path, listener: ProgressListener) -> Vectors:
    """Return a file's vectors. A request's encoding and columns describe its text, so they are not used."""
    listener.begin("Loading", None)
    try:
        return read_vectors(path, on_notice=listener.notice)
    except GloveLabError as error:
        message = str(error)
        if error.setting in ("encoding", "columns"):
            message = (
                f"{message.removesuffix('.')}. For a start, do that in Python: start_from=read_vectors(…)."
            )
        raise GloveLabError(message, setting="start_from") from None


def adapted_to(start: Vectors, request: TrainingRequest, allowed: float) -> TrainingRequest:
    """Return the request with the start's width.

    Raise an error if it asks for another width, or if the start alone needs more than `allowed` bytes.
    """
    if (width := request.settings.get("width", start.width)) != start.width:
        raise GloveLabError(
            f"width is {width}, but the vectors to start from have {start.width} dimensions. Leave it out.",
            setting="width",
        )
    request = replace(request, settings=request.settings | {"width": start.width})
    recipe = request.recipe(request.settings)
    plan_memory(recipe, allowed, words=0, tokens=0, cells=0, training=True, start_words=len(start))
    return request


class WarmStart:
    """Earlier `vectors`, matched to the `words` of a text. `stay_weight` is Mittens' μ, or 0 for no penalty.

    `name` is their path or built-in name, or None for vectors given in Python.
    """

    def __init__(self, vectors: Vectors, words: Sequence[str], name: str | None, stay_weight: float) -> None:
        self.vectors, self.words, self.name, self.stay_weight = vectors, words, name, stay_weight
        shared = [(row, vectors.find(word)) for row, word in enumerate(words) if word in vectors]
        if not shared:
            raise GloveLabError(
                f"The text shares no word with the vectors to start from. It has {_first_few(words)}, "
                f"and they have {_first_few(vectors.words)}.",
                setting="start_from",
            )
        self._rows, start_rows = np.array(shared, np.intp).T
        """The shared words' rows in the text's vocabulary."""
        self._targets = vectors.matrix[start_rows]
        """(shared, width) their earlier vectors, at the scale of training."""
        squares = np.einsum("ij,ij", self._targets, self._targets, dtype=np.float64)
        self._length = np.sqrt(squares / len(shared))
        if not self._length:
            raise GloveLabError(
                "The vectors to start from are zero for every word of the text.", setting="start_from"
            )
        self._targets *= TRAINING_LENGTH / self._length
        # The unknown token's row is left out, because writing vectors.txt makes a new one.
        used = [*start_rows, vectors.index.get(UNKNOWN_TOKEN, -1)]
        self._unchanged = np.setdiff1d(np.arange(len(vectors)), used)
        """The rows of the earlier vectors whose words are not trained."""

    def begin(self, optimizer: Optimizer) -> None:
        """Put a new optimizer's shared words at their earlier vectors."""
        mittens.begin_at(optimizer, self._rows, self._targets)

    def after_pass(self, optimizer: Optimizer) -> None:
        """Pull the shared words towards their earlier vectors, if they are to stay."""
        if self.stay_weight:
            mittens.penalty_step(optimizer, self._rows, self._targets, self.stay_weight)

    def merged(self, trained: Floats) -> Vectors:
        """Return the text's words with their `trained` vectors at the start's scale, then its other words."""
        matrix = np.empty((len(trained) + len(self._unchanged), self.vectors.width), trained.dtype)
        np.multiply(trained, self._length / TRAINING_LENGTH, out=matrix[: len(trained)])
        matrix[len(trained) :] = self.vectors.matrix[self._unchanged]
        return Vectors((*self.words, *(self.vectors.words[row] for row in self._unchanged)), matrix)

    def report_words(self, listener: ProgressListener) -> None:
        shared = len(self._rows)
        listener.report(
            f"Start: {with_noun(shared, 'word')} shared, {len(self.words) - shared:,} new, "
            f"and {len(self._unchanged):,} carried over unchanged."
        )

    def record(self, trained: Floats) -> dict[str, Any]:
        """Return what settings.json says of the start, given the text's `trained` vectors."""
        cosines = np.einsum("ij,ij->i", unit_rows(trained[self._rows]), unit_rows(self._targets))
        return {
            "from": self.name,
            "stay_weight": self.stay_weight,
            "shared": len(self._rows),
            "new": len(self.words) - len(self._rows),
            "unchanged": len(self._unchanged),
            "mean_cosine": float(cosines.mean(dtype=np.float64)),
        }


def _first_few(words: Sequence[str]) -> str:
    return join_names([f"“{word[:30]}”" for word in words[:3]], more=len(words) - 3) or "none"
