"""Sets of vectors by name: the built-in ones, and uploads by their id."""

import hashlib
import json
from pathlib import Path
from typing import Literal

import numpy as np

from glovelab.datasets.encyclopedia import encyclopedia_rows, encyclopedia_vectors
from glovelab.datasets.english import english_rows, english_vectors
from glovelab.errors import NotFoundError
from glovelab.glove.vectors import Vectors
from glovelab.storage import store
from glovelab.storage.store import Description

BUILT_IN = {
    "encyclopedia": Description(
        "Encyclopedia, 31,000 words",
        "Trained with GloveLab on English Wikipedia, by its contributors, under CC BY-SA 4.0, and on openly "
        "licensed dictionaries, books, reviews and speeches.",
    ),
    "english": Description(
        "English, 20,000 words",
        "Trained with GloveLab on openly licensed dictionaries, books, reviews and speeches.",
    ),
}
_BUILT_IN_VECTORS = {"encyclopedia": encyclopedia_vectors, "english": english_vectors}
BUILT_IN_ROWS = {"encyclopedia": encyclopedia_rows, "english": english_rows}
"""For each built-in set, the function that loads some co-occurrence counts of its text."""


class VectorsRecord(store.ItemRecord):
    """The `record.json` of uploaded vectors. Beside it are `words.json` and `matrix.npy` (float32)."""

    kind: Literal["vectors"] = "vectors"
    words: int
    width: int
    sample: dict[str, list[float]]
    """The first few numbers of the first few words."""
    notices: list[str]


def open_vectors(name: str) -> Vectors:
    """Return the vectors with this name or id."""
    if name in BUILT_IN:
        return _BUILT_IN_VECTORS[name]()
    vectors_record(name)
    folder = store.item_dir(name)
    words = json.loads((folder / "words.json").read_bytes())
    return Vectors(tuple(words), store.open_array(folder / "matrix.npy", "r"))


def describe_vectors(name: str) -> Description:
    """Return the title and credit of the vectors with this name or id."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    return Description(f"Uploaded vectors, {vectors_record(name).words:,} words")


def vectors_record(item: str) -> VectorsRecord:
    """Return the record of uploaded vectors, or raise NotFoundError."""
    missing = NotFoundError(
        f"There are no vectors “{item[:60]}”. If they were an upload, they may have been deleted. "
        f"Choose {' or '.join(BUILT_IN)}, or add a vector file of your own.",
        setting="vectors",
    )
    return store.read_record(item, VectorsRecord, missing=missing)


def write_vectors(folder: Path, vectors: Vectors, notices: list[str]) -> str:
    """Write vectors into the draft `folder`, and return their id.

    The same vectors have one id, whatever file they came in.
    """
    matrix = np.ascontiguousarray(vectors.matrix, "<f4")
    words = json.dumps(vectors.words).encode()
    store.ensure_space(matrix.nbytes + len(words), what="these vectors")
    np.save(folder / "matrix.npy", matrix)
    (folder / "words.json").write_bytes(words)
    sample = dict(zip(vectors.words[:5], matrix[:5, :4].tolist(), strict=True))
    store.write_record(
        folder, VectorsRecord(words=len(vectors), width=vectors.width, sample=sample, notices=notices)
    )
    return store.content_id("vectors", *(hashlib.sha256(part).hexdigest() for part in (words, matrix.data)))
