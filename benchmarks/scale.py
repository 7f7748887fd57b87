"""Time and memory of `glovelab train --plain` as the text and the vectors grow.

python -m benchmarks.scale TEXT [--passes 15]

The small text is the first tenth of TEXT's lines. The large one is TEXT and nine copies of it, each with its
vocabulary respelt: a word trades places with one of about its own rank. The words stay as common as real
ones, and each copy brings new pairs, which plain repetition would not.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.processes import glovelab, print_table, warm_up
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import from_text


def write_texts(text: Path, small: Path, large: Path) -> None:
    corpus, random = from_text(TextFile(text)), np.random.default_rng(0)
    spellings, ranks = (
        np.array([f"{word} " for word in corpus.words] + ["\n"], object),
        np.arange(len(corpus.words)),
    )
    small.write_text("".join(spellings[corpus.tokens[: len(corpus.tokens) // 10]].tolist()), "utf-8")
    with large.open("w", encoding="utf-8") as out:
        for copy in range(10):
            traded = np.argsort(ranks * random.uniform(1, 1.1 if copy else 1, len(ranks)), kind="stable")
            out.write("".join(spellings[np.append(traded, -1)][corpus.tokens].tolist()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--passes", type=int, default=15)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small, large = folder / "small.txt", folder / "large.txt"
        # A child's peak memory starts at its parent's, so the parent must stay small.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_texts, given.text, small, large).result()
        warm_up(folder, "--plain")
        rows: list[tuple[object, ...]] = [
            (
                "Words",
                "Width",
                "`--memory`",
                "Filled cells",
                "Counted after",
                "One pass",
                f"In all, {given.passes} passes",
                "Processor time",
                "Peak memory",
                "Its estimate",
            )
        ]
        for text, width, memory in [
            (small, 50, ""), (given.text, 50, ""), (given.text, 300, ""), (large, 50, ""), (large, 50, "1GB"),
        ]:  # fmt: skip
            flags = (
                "--plain",
                "--width",
                width,
                "--passes",
                given.passes,
                *(("--memory", memory) if memory else ()),
            )
            done = glovelab("train", text, *flags, "--threads", 2, "--out", folder / "out", "--overwrite")
            counted = next(second for second, line in done.lines if "Cells: " in line)
            estimate = next(
                " ".join(line.split()[4:6]).rstrip(",") for _, line in done.lines if "Memory: " in line
            )
            times = (
                f"{counted:.1f} s",
                f"{done.seconds_a_pass('Epoch '):.2f} s",
                f"{done.seconds:.1f} s",
                f"{done.processor_seconds:.0f} s",
            )
            rows.append(
                (
                    done.last("Text: "),
                    width,
                    memory,
                    done.last("Cells: "),
                    *times,
                    f"{done.peak_mb:,.0f} MB",
                    estimate,
                )
            )
        print_table(*rows)


if __name__ == "__main__":
    main()
