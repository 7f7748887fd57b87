"""The plain GloVe with the reader's text and settings: a script or a notebook, whole or as homework."""

import ast
import inspect
import json
import textwrap
from collections.abc import Iterator
from functools import cache
from pprint import pformat
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from glovelab.config import MB
from glovelab.errors import GloveLabError
from glovelab.glove.adagrad import adagrad_step, gradient_scale
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.glove.hyperparameters import Rule
from glovelab.glove.weighting import weights
from glovelab.jobs import work
from glovelab.storage.corpora import corpus_source, describe_corpus
from glovelab.teaching.material import Material, cells_of
from glovelab.teaching.take_home import demo, homework_checks, plain
from glovelab.widgets.core import example_words, pipeline
from glovelab.widgets.core.settings import Settings

MOST_TEXT = 5 * MB
_SECONDS_A_VISIT = 2e-5

_TASKS = {
    "count": """Return the filled cells as a dict {(i, j): X}. Each document is a list of word numbers.

    A word j that stands d places from a word i in one document, for d up to `reach`, adds to cell (i, j):
    1/d if `distance` is "harmonic", and 1 if it is "uniform". If `side` is "left", j must come before i.
    """,
    "weight": "Return f(X): the count over the cap, raised to alpha, but never more than 1.",
    "update": """Take one AdaGrad step, changing `values[at]` and `sums[at]` in place. Return nothing.

    They and `slope` are vectors, or single numbers for a bias. You need write only one rule:
    """,
}
_RULES = {
    "accumulating": "Add slope² to the sum. Then take rate·slope / (√sum + 1e-10) from the value.",
    "released": "Take rate·slope / (√sum + 1e-10) from the value. Then add slope² to the sum.",
    "stanford": """Let t be slope / 2.
    For a vector (values.ndim is 2), clip t to ±100 and multiply it by rate.
    Take t / √sum from the value. Then add t² to the sum.""",
}


class NotebookCell(NamedTuple):
    """Some code and the words that introduce it. A cell with `only` is left out of the other form."""

    about: str
    code: str
    only: str = ""


@cache
def plain_code() -> str:
    return inspect.getsource(plain)


def whole(material: Material) -> list[NotebookCell]:
    settings = material.given
    about = "GloVe in plain numpy, with your text and settings from GloveLab. It needs only numpy."
    if settings.order == "exact":
        about += " It prints the numbers that the page shows."
    else:
        about += " Its table is the page's. Its fit is the one that the page gives with order=exact."
    if (seconds := pipeline.cells(settings) * settings.passes * _SECONDS_A_VISIT) > 30:
        about += (
            f" Expect it to take about {work.format_duration(seconds)}; `glovelab train` is the quick way."
        )
    return [
        NotebookCell(about, _preamble()),
        *(NotebookCell("", code) for code in (_functions(plain) | _functions(demo)).values()),
        _given(settings),
        NotebookCell("", f"if __name__ == '__main__':\n    {_RUN}", "script"),
        NotebookCell("", f"at_rest = {_RUN}", "notebook"),
    ]


def homework(material: Material) -> list[NotebookCell]:
    settings = material.settings.replace(order="exact")
    about = (
        "Homework: finish GloVe. Write the three functions marked YOUR CODE: count, weight and update. "
        "Run this file to check them. When all three are right, it fits your text and reaches the objective "
        "that GloveLab's engine does. It needs only numpy."
    )
    cases = {"count": _count_cases(), "weight": _weight_cases(), "update": _update_cases(settings.rule)}
    listed = f"CASES = {pformat(cases, width=110, compact=True, sort_dicts=False)}"
    checking = NotebookCell(
        "The checks. Leave them as they are.", "\n\n\n".join([*_functions(homework_checks).values(), listed])
    )
    cells = [NotebookCell(about, _preamble()), checking._replace(only="notebook")]
    for name in _TASKS:
        cells.append(NotebookCell(f"Write `{name}`.", _blank(name, _functions(plain)[name], settings.rule)))
        cells.append(NotebookCell("", f"check_{name}(CASES[{name!r}])\nprint('{name}: right')", "notebook"))
    rest = [code for name, code in (_functions(plain) | _functions(demo)).items() if name not in _TASKS]
    last = f"check_objective({_RUN}, {material.fit(order='exact').final_loss!r})"
    each = "".join(f"        passes({name!r}, lambda: check_{name}(CASES[{name!r}])),\n" for name in _TASKS)
    ending = f"    if not (all(results) and passes('fit', lambda: {last})):\n        raise SystemExit(1)"
    return [
        *cells,
        NotebookCell("The rest is written for you, and calls your three functions.", "\n\n\n".join(rest)),
        checking._replace(only="script"),
        _given(settings),
        NotebookCell("", f"if __name__ == '__main__':\n    results = [\n{each}    ]\n{ending}", "script"),
        NotebookCell("", f"{last}\nprint('fit: right')", "notebook"),
    ]


def script(cells: list[NotebookCell]) -> str:
    def comment(text: str) -> str:
        return "".join(f"# {line}\n" for line in textwrap.wrap(text, 100))

    return "\n\n\n".join(comment(cell.about) + cell.code for cell in cells if cell.only != "notebook") + "\n"


def notebook(cells: list[NotebookCell]) -> str:
    entries: list[dict[str, Any]] = []
    for cell in (cell for cell in cells if cell.only != "script"):
        if cell.about:
            entries.append({"cell_type": "markdown", "source": cell.about})
        entries.append({"cell_type": "code", "source": cell.code, "outputs": [], "execution_count": None})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "cells": [{"id": f"cell-{number}", "metadata": {}, **entry} for number, entry in enumerate(entries)],
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


_RUN = "run(TEXTS, SHARED, SETTINGS, WORD)"


@cache
def _functions(module: ModuleType) -> dict[str, str]:
    source = inspect.getsource(module)
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {node.name: ast.get_source_segment(source, node) or "" for node in nodes}


def _preamble() -> str:
    """The plain version's imports and constants, and the imports of the code that is added to it."""
    opening = plain_code().split('"""', 2)[2].partition("\ndef ")[0].strip()
    extra = "\nfrom collections.abc import Callable\nfrom typing import Any\n\nimport numpy"
    return opening.replace("\n\nimport numpy", extra)


def _blank(name: str, code: str, rule: str) -> str:
    task = _TASKS[name] + (f"{rule}. {_RULES[rule]}\n    " if name == "update" else "")
    signature = code.partition('"""')[0]
    return f'{signature}"""{task}"""\n    raise NotImplementedError  # YOUR CODE'


def _texts(settings: Settings) -> dict[str, str]:
    if settings.text is not None:
        return {"text": settings.text}
    source = corpus_source(settings.corpus)

    def bounded(chunks: Iterator[str]) -> Iterator[str]:
        for chunk in chunks:
            if source.unpacked > MOST_TEXT:
                raise GloveLabError(
                    f"This corpus is over {MOST_TEXT // MB} MB, too much for plain numpy. Use `glovelab "
                    "train`.",
                    setting="corpus",
                )
            yield chunk

    if not source.topics:
        return {"text": "".join(bounded(source.chunks()))}
    topics = zip(source.topics, source.files, strict=True)
    return {topic: "".join(bounded(source.chunks([file]))) for topic, file in topics}


def _given(s: Settings) -> NotebookCell:
    """The reader's text goes in only as string literals, so that none of it can become code."""
    corpus = pipeline.corpus(s)
    texts = "".join(
        f"    {name!r}: (\n{''.join(f'        {line!r}{chr(10)}' for line in text.splitlines(True))}    ),\n"
        for name, text in _texts(s).items()
    )
    settings = s.model_dump(include=set(Settings.model_fields) - {"corpus", "text", "order"})
    word = corpus.words[example_words.example(corpus, ["moon"])]
    code = (
        f"TEXTS = {{\n{texts}}}\n"
        f"SHARED = {pformat(list(corpus.shared), compact=True)}  # words of no one topic\n"
        f"SETTINGS = {json.dumps(settings, indent=4)}\n"
        f"WORD = {word!r}  # whose neighbours to list"
    )
    return NotebookCell(f"Your text and settings. {describe_corpus(s.corpus).credit}", code)


def _count_cases() -> list[Any]:
    lines = ["the chef stirs the soup", "soup soup stirs"]
    corpus = from_text("\n".join(lines))
    documents = [[corpus.index[word] for word in line.split()] for line in lines]
    windows: list[Any] = [(1, "harmonic", "both"), (2, "harmonic", "both"), (3, "uniform", "left")]
    return [
        (
            (documents, reach, distance, side),
            cells_of(count(corpus, reach=reach, distance=distance, side=side)),
        )
        for reach, distance, side in windows
    ]


def _weight_cases() -> list[Any]:
    cases = [(16, 100, 0.75), (0.5, 10, 0.5), (100, 100, 0.75), (250, 100, 0.75), (3, 7.5, 0)]
    return [(case, float(weights(*case))) for case in cases]


def _update_cases(rule: Rule) -> list[Any]:
    vectors = ([[0.1, 0.2], [0.3, -0.4]], [[1.0, 1.0], [1.5, 4.0]], [0.8, -300.0])
    biases = ([0.1, -0.2], [1.0, 2.0], 0.6)
    cases = []
    for values, sums, slope in vectors, biases:
        after, totals = np.array(values), np.array(sums)
        scaled = gradient_scale(rule) * np.array(slope)
        moves, totals[1] = adagrad_step(scaled, totals[1], 0.05, rule, is_bias=after.ndim == 1)
        after[1] -= moves
        cases.append(((values, sums, slope, 0.05, rule), (after.round(9).tolist(), totals.round(9).tolist())))
    return cases
