"""The `wikipedia` corpus from text to vectors, beside gensim's skip-gram at its defaults and the same width.

python -m benchmarks.wikipedia_fit
"""

import time
from collections.abc import Callable
from statistics import median

from gensim.models import Word2Vec

from glovelab.analysis.word2vec import Sentences
from glovelab.glove.cooccurrence import count
from glovelab.glove.fit import fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels.threads import cpu_count
from glovelab.pipeline.settings import PRESET_DEFAULTS
from glovelab.storage.corpora import corpus_source

WIDTH, PASSES = 50, 15
REACH, MIN_COUNT = (int(PRESET_DEFAULTS["large"][name] or 0) for name in ("reach", "min_count"))
RUNS = 3


def glove(threads: int) -> None:
    corpus = corpus_source("wikipedia").corpus("line").trimmed(MIN_COUNT)
    table = count(corpus, reach=REACH, distance="harmonic", side="both", threads=threads)
    fit(table, FitSettings(width=WIDTH, passes=PASSES, order="blocked"), threads=threads)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> None:
    # gensim is handed our words ready split, so only our time includes reading the text.
    sentences = list(Sentences(corpus_source("wikipedia").corpus("line")))
    contenders: dict[str, Callable[[], object]] = {
        "gensim's skip-gram (5 passes, 3 workers)": lambda: Word2Vec(sentences, sg=1, vector_size=WIDTH),
        f"GloVe, reach {REACH}, {PASSES} passes, {cpu_count()} threads": lambda: glove(cpu_count()),
        "The same on one thread": lambda: glove(1),
    }
    glove(cpu_count())
    runs = [[seconds(work) for work in contenders.values()] for _ in range(RUNS)]
    medians = [median(times) for times in zip(*runs, strict=True)]
    print(f"| {sum(map(len, sentences)):,} words, width {WIDTH} | Median seconds | Against skip-gram |")
    print("|---|---|---|")
    for name, taken in zip(contenders, medians, strict=True):
        print(f"| {name} | {taken:.2f} | {taken / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
