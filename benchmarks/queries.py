"""Questioning vectors, beside gensim in the same run: `python -m benchmarks.queries`.

The scores are of the built-in vectors, or of --vectors FILE. With --glove DIR, a checkout of
stanfordnlp/GloVe, the count of right answers is set beside that of the authors' own script.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from gensim.models import KeyedVectors

from glovelab.datasets.evaluation_sets import PAIR_SETS, QUESTIONS_FILE, standard_pairs, standard_questions
from glovelab.evaluate.analogies import score_analogies
from glovelab.evaluate.similarity import score_pairs
from glovelab.formats.glove_text import write_glove
from glovelab.formats.vector_files import read_vectors
from glovelab.formats.word2vec_format import write_word2vec
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.storage.vector_sets import open_vectors

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def row(task: str, ours: float, theirs: float, unit: str = "s") -> None:
    print(f"| {task} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {theirs / ours:.2f} times as fast |")


def random_vectors(words: int, width: int) -> Vectors:
    matrix = np.random.default_rng(0).standard_normal((words, width), np.float32)
    return Vectors(tuple(f"word{number}" for number in range(words)), matrix)


def neighbours() -> None:
    vectors = random_vectors(400_000, 100)
    keyed = vectors.to_gensim()
    ours, theirs = [], []
    for word in vectors.words[::4000]:  # by turns, so that both meet the same machine
        ours.append(timed(partial(vectors.neighbours, word))[0])
        theirs.append(timed(partial(keyed.most_similar, word))[0])
    median = statistics.median
    row("Neighbours among 400,000 × 100, median of 100", 1000 * median(ours), 1000 * median(theirs), "ms")


def reading(folder: Path) -> None:
    path = folder / "random.txt"
    write_word2vec(path, random_vectors(100_000, 100))
    read_vectors(path, commonest=1)  # compiles
    ours, _ = timed(lambda: read_vectors(path))
    theirs, _ = timed(lambda: KeyedVectors.load_word2vec_format(path))
    row(f"Reading {path.stat().st_size / 1e6:.0f} MB of text vectors", ours, theirs)


def scores(vectors: Vectors) -> int:
    score_analogies(vectors.commonest(100), standard_questions())  # compiles
    keyed = vectors.to_gensim()
    ours, score = timed(lambda: score_analogies(vectors, standard_questions()).overall)
    theirs, (accuracy, _) = timed(lambda: keyed.evaluate_word_analogies(QUESTIONS_FILE))
    row(f"19,544 analogies, {score.asked:,} known, {len(vectors):,} × {vectors.width}", ours, theirs)
    print(f"| Analogy accuracy | {score.accuracy:.5f} | {accuracy:.5f} | |")
    for name in ("wordsim-353", "simlex-999"):
        spearman = keyed.evaluate_word_pairs(PAIR_SETS[name].file)[1].statistic
        own = score_pairs(vectors, standard_pairs(name)).spearman
        print(f"| Spearman on {name} | {own:.5f} | {spearman:.5f} | |")
    return score.right


def authors_count(vectors: Vectors, checkout: Path, folder: Path) -> int:
    write_glove(folder / "vectors.txt", vectors)
    vocab = "".join(f"{word} 1\n" for word in vectors.words if word != UNKNOWN_TOKEN)
    (folder / "vocab.txt").write_text(vocab, "utf-8")
    files = ["--vocab_file", str(folder / "vocab.txt"), "--vectors_file", str(folder / "vectors.txt")]
    printed = subprocess.check_output(
        [sys.executable, "eval/python/evaluate.py", *files], cwd=checkout, text=True
    )
    return int(re.findall(r"Total accuracy.*\((\d+)/", printed)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("--glove", type=Path)
    given = parser.parse_args()
    vectors = read_vectors(given.vectors) if given.vectors else open_vectors("english")
    print("| | GloveLab | gensim | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        neighbours()
        reading(Path(folder))
        right = scores(vectors)
        if given.glove:
            theirs = authors_count(vectors, given.glove, Path(folder))
            print(f"| Right answers | {right:,} | | the authors' script: {theirs:,} |")


if __name__ == "__main__":
    main()
