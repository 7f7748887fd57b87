"""The vectors of `glovelab train` beside gensim's skip-gram: the same text, width 100, two threads.

python -m benchmarks.skip_gram TEXT [--rare-words FILE] [--tuned]

Scores are over the commonest 20,000 words. `train`'s defaults were chosen on WordSim-353 and the choosing
half of the analogies, so the other three columns are the fair ones.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from gensim.models import Word2Vec

import glovelab as api
from benchmarks.processes import glovelab, print_table, warm_up
from glovelab.analysis.word2vec import Sentences
from glovelab.datasets.evaluation_sets import has_pairs
from glovelab.evaluate.analogies import split_half
from glovelab.evaluate.verdicts import of_accuracy
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import from_text
from glovelab.pipeline.contest_runs import format_with_interval
from glovelab.training.recipe import SHORTER_TEXT_DEFAULTS

COMMONEST = 20_000
TRAIN_FLAGS = {
    "`glovelab train`": [],
    "With its defaults for a shorter text": [
        f"--{name}={value}" for name, value in SHORTER_TEXT_DEFAULTS.items()
    ],
    "`glovelab train --plain`": ["--plain"],
}
SKIP_GRAMS: dict[str, dict[str, float]] = {
    "gensim's defaults": {},
    "tuned (window 10, sample 1e-4, alpha 0.05)": {"window": 10, "sample": 1e-4, "alpha": 0.05},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--rare-words", type=Path, help="its file, unless `glovelab fetch rw` has got it")
    parser.add_argument("--tuned", action="store_true", help="also run a tuned skip-gram")
    given = parser.parse_args()
    pairs = {"WordSim-353": api.standard_pairs("wordsim-353"), "SimLex-999": api.standard_pairs("simlex-999")}
    if given.rare_words or has_pairs("rw"):
        pairs["Rare Words"] = (
            api.read_pairs(given.rare_words) if given.rare_words else api.standard_pairs("rw")
        )
    questions = api.standard_questions()

    def row(name: str, times: tuple[float, float], vectors: api.Vectors) -> tuple[object, ...]:
        vectors = vectors.commonest(COMMONEST)
        halves = [
            api.score_analogies(vectors, split_half(questions, which)).overall
            for which in ("choosing", "held-out")
        ]
        similarity = [api.score_pairs(vectors, each) for each in pairs.values()]
        return (
            name,
            *(f"{seconds:.1f} s" for seconds in times),
            *(format_with_interval("analogies", of_accuracy(each)) for each in halves),
            *(f"{each.spearman:.3f}" for each in similarity),
        )

    rows: list[tuple[object, ...]] = [
        ("", "Time", "Processor time", "Analogies, choosing half", "Analogies, held out", *pairs)
    ]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        warm_up(folder)
        for name, flags in TRAIN_FLAGS.items():
            done = glovelab(
                "train", given.text, *flags, "--threads", 2, "--out", folder / "out", "--overwrite"
            )
            rows.append(
                row(
                    name,
                    (done.seconds, done.processor_seconds),
                    api.read_vectors(folder / "out"),
                )
            )

    # gensim is handed our words ready split, so only our times include reading and writing files.
    corpus = from_text(TextFile(given.text))
    sentences, words = list(Sentences(corpus)), corpus.trimmed(5).words
    for name, settings in list(SKIP_GRAMS.items())[: 1 + given.tuned]:
        began, worked = time.perf_counter(), time.process_time()
        model = Word2Vec(sentences, sg=1, vector_size=100, workers=2, **settings)
        rows.append(
            row(
                f"Skip-gram, {name}",
                (time.perf_counter() - began, time.process_time() - worked),
                api.Vectors(words, model.wv[words]),
            )
        )
    print_table(*rows)


if __name__ == "__main__":
    main()
