"""`glovelab train` beside the authors' C program: the same text, the same settings, one after the other.

python -m benchmarks.c_program TEXT FOLDER_OF_ITS_BINARIES

TEXT is plain, and already in lower case without punctuation, since the C program does not tokenise.
"""

import argparse
import filecmp
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import glovelab as api
from benchmarks.processes import Run, glovelab, print_table, run, warm_up
from glovelab.formats import cooccurrence_binary, vocab_text
from glovelab.formats.cooccurrence_binary import COOCCURRENCE_FILE
from glovelab.formats.glove_binary import write_glove_binary
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.glove.cooccurrence import count
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels.exact import run_passes
from glovelab.glove.optimizer import ExactOptimizer
from glovelab.storage.corpora import corpus_source

COUNTING = ("--min-count", 5, "--reach", 15)
FITTING = ("--width", 50, "--cap", 10, "--passes", 15, "--rule", "stanford", "--plain")


def run_c_program(text: Path, build: Path, folder: Path) -> list[Run]:
    """Run the four steps of the C program's demo.sh."""
    vocab, cells, shuffled = (folder / name for name in (VOCAB_FILE, COOCCURRENCE_FILE, "shuffled.bin"))
    cooccur = "-memory", 4, "-vocab-file", vocab, "-window-size", 15
    glove = "-input-file", shuffled, "-vocab-file", vocab, "-x-max", 10, "-iter", 15, "-vector-size", 50
    return [
        run(build / "vocab_count", "-min-count", 5, "-verbose", 0, reads=text, writes=vocab),
        run(build / "cooccur", *cooccur, "-verbose", 0, reads=text, writes=cells, folder=folder),
        run(build / "shuffle", "-memory", 4, "-verbose", 0, reads=cells, writes=shuffled, folder=folder),
        run(build / "glove", *glove, "-threads", 2, "-save-file", folder / "vectors"),
    ]


def parameter_difference(build: Path, folder: Path) -> float:
    """Return the largest difference from the C program after 25 passes from the same initial parameters."""
    corpus, settings = corpus_source("two-topics").corpus("line"), FitSettings(rule="stanford", cap=10)
    table = count(corpus, reach=2)
    optimizer = ExactOptimizer(table, settings)
    vocab_text.write_vocab(folder / "toy.txt", corpus.words, corpus.counts)
    cooccurrence_binary.write_cells(folder / "toy.bin", [table.take(range(table.size))], transposed=False)
    write_glove_binary(folder / "start.bin", optimizer.parameters)
    run(
        *(
            build / "glove",
            "-input-file",
            "toy.bin",
            "-vocab-file",
            "toy.txt",
            "-save-file",
            "end",
            "-binary",
            1,
        ),
        *("-load-init-param", 1, "-init-param-file", "start.bin", "-threads", 1),
        *("-iter", settings.passes, "-x-max", settings.cap, "-vector-size", settings.width),
        folder=folder,
    )
    in_order = np.tile(np.arange(table.filled), (settings.passes, 1))
    run_passes(in_order, optimizer.examples, optimizer.parameters, optimizer.sums, settings)
    write_glove_binary(folder / "ours.bin", optimizer.parameters)
    return float(np.abs(np.fromfile(folder / "end.bin") - np.fromfile(folder / "ours.bin")).max())


def count_difference(ours: Path, theirs: Path) -> str:
    a, b = (np.fromfile(folder / COOCCURRENCE_FILE, cooccurrence_binary.RECORD) for folder in (ours, theirs))
    if len(a) != len(b) or not all(np.array_equal(a[ids], b[ids]) for ids in ("first", "second")):
        return "different cells"
    return f"the same cells; counts within {np.abs(b['count'] / a['count'] - 1).max():.0e}"


def scores(folder: Path) -> str:
    vectors = api.read_vectors(folder / "vectors.txt")
    analogies = api.score_analogies(vectors, api.standard_questions()).overall.accuracy
    return f"{analogies:.1%}; {api.score_pairs(vectors, api.standard_pairs('wordsim-353')).spearman:.3f}"


def sizes(folder: Path) -> str:
    words, _ = vocab_text.read_vocab(folder / VOCAB_FILE)
    cells = (folder / COOCCURRENCE_FILE).stat().st_size // cooccurrence_binary.RECORD.itemsize
    return f"{len(words):,}; {cells:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("build", type=Path)
    given = parser.parse_args()
    text, build = given.text.resolve(), given.build.resolve()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        warm_up(folder, "--plain")
        steps = run_c_program(text, build, folder)
        ours = {
            threads: glovelab(
                "train", text, *COUNTING, *FITTING, "--threads", threads, "--out", folder / str(threads)
            )
            for threads in (2, 1, 4)
        }
        glovelab("count", text, *COUNTING, "--out", folder / "2", "--overwrite")
        same = all(filecmp.cmp(folder / "2/vectors.txt", folder / f"{n}/vectors.txt", False) for n in ours)
        whole, a_pass = sum(step.seconds for step in steps), steps[-1].seconds_a_pass("iter: ")
        peak, our_pass = max(step.peak_mb for step in steps), ours[2].seconds_a_pass("Epoch ")
        cost, our_cost = float(steps[-1].last("cost: ")), float(ours[2].last("cost "))
        work, our_work = sum(step.processor_seconds for step in steps), ours[2].processor_seconds
        print_table(
            ("", "The C program", "GloveLab", "Compared"),
            (
                "Words; filled cells",
                sizes(folder),
                sizes(folder / "2"),
                count_difference(folder / "2", folder),
            ),
            (
                "Text to vectors",
                f"{whole:.0f} s",
                f"{ours[2].seconds:.1f} s",
                f"{whole / ours[2].seconds:.1f} times faster",
            ),
            ("One epoch", f"{a_pass:.1f} s", f"{our_pass:.2f} s", f"{a_pass / our_pass:.1f} times faster"),
            (
                "Outside the epochs",
                f"{whole - 15 * a_pass:.0f} s",
                f"{ours[2].seconds - 15 * our_pass:.1f} s",
                "",
            ),
            (
                "Processor time in all",
                f"{work:.0f} s",
                f"{our_work:.1f} s",
                f"{work / our_work:.1f} times less",
            ),
            ("Peak memory", f"{peak:,.0f} MB", f"{ours[2].peak_mb:,.0f} MB", f"{ours[2].peak_mb / peak:.0%}"),
            ("Cost after 15 epochs", f"{cost:.5f}", f"{our_cost:.5f}", f"{our_cost / cost - 1:+.1%}"),
            ("Analogies; WordSim-353", scores(folder), scores(folder / "2"), ""),
            (
                "With 1, 2 and 4 threads",
                "",
                "; ".join(f"{ours[n].seconds:.1f} s" for n in sorted(ours)),
                "the same bytes" if same else "different bytes",
            ),
            (
                "From one start, in one order",
                "",
                "",
                f"parameters within {parameter_difference(build, folder):.0e}",
            ),
        )


if __name__ == "__main__":
    main()
