"""Make corpus/encyclopedia/ from the texts that corpus/README.md describes.

python scripts/make_encyclopedia.py TEXT [TEXT ...] [--folder FOLDER]
"""

import argparse
from pathlib import Path

import glovelab
from glovelab.datasets import encyclopedia, packing
from glovelab.formats.text_file import TextFile
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_topics
from glovelab.glove.kernels.threads import cpu_count
from glovelab.training.recipe import SHORTER_TEXT_DEFAULTS

TRAINED_WORDS, COMMONEST = 40_000, 30_000
"""Past the commonest, a word is kept only if `english` has it, so that any link to a word still works."""
MATRIX_WORDS, MATRIX_REACH, MAX_LEVEL = 6000, 5, 10
"""These keep the vectors and the matrix under 10 MB together."""
SETTINGS = SHORTER_TEXT_DEFAULTS | {"width": 300, "passes": 10}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--folder", type=Path, default=encyclopedia.FOLDER)
    given = parser.parse_args()

    trained = glovelab.train(*given.texts, **SETTINGS, max_vocab=TRAINED_WORDS)
    english = glovelab.english_vectors()
    kept = [rank for rank, word in enumerate(trained.words) if rank < COMMONEST or word in english]
    assert trained.counts is not None
    vectors = glovelab.Vectors(
        [trained.words[rank] for rank in kept], trained.matrix[kept], trained.counts[kept]
    )
    packing.save_vectors(given.folder / "vectors.npz", vectors, max_level=MAX_LEVEL)
    packing.save_word_counts(given.folder, vectors)

    corpus = from_topics({str(path): TextFile(path) for path in given.texts})
    table = count(corpus, reach=MATRIX_REACH, distance="uniform", threads=cpu_count())
    encyclopedia.save_matrix(
        given.folder / "matrix.npz", corpus, table, size=MATRIX_WORDS, reach=MATRIX_REACH
    )


if __name__ == "__main__":
    main()
