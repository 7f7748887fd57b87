"""Make corpus/english/ from a text file. corpus/README.md says which text the shipped files came from.

python scripts/make_english.py TEXT [FOLDER]
"""

import argparse
from pathlib import Path

import glovelab
from glovelab.datasets import english, packing
from glovelab.formats.text_file import TextFile
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.glove.kernels.threads import cpu_count
from glovelab.training.recipe import SHORTER_TEXT_DEFAULTS

COMMONEST = 20_000
SETTINGS = SHORTER_TEXT_DEFAULTS | {"width": 200, "max_vocab": 30_000}
MIN_COUNT, REACH = 5, 15
"""The rows are plain counts, made as the C program's demo makes them."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=english.FOLDER)
    given = parser.parse_args()

    vectors = glovelab.train(given.text, **SETTINGS).commonest(COMMONEST)
    packing.save_vectors(given.folder / "vectors.npz", vectors, max_level=127)
    packing.save_word_counts(given.folder, vectors)

    corpus = from_text(TextFile(given.text))
    kept = corpus.trimmed(MIN_COUNT)
    words = [word for word in (english.FOLDER / "row-words.txt").read_text().split() if word in kept.index]
    table = count(kept, reach=REACH, threads=cpu_count())
    english.save_rows(given.folder / "rows.npz", corpus, words, table, reach=REACH)


if __name__ == "__main__":
    main()
