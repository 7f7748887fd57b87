"""The downloads: the plain GloVe with the reader's text and settings.

Each is a script or a notebook, and is either complete or left for the reader to finish as homework.
"""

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
from glovelab.jobs.admission import format_duration
from glovelab.pipeline import example_words, stages
from glovelab.pipeline.settings import Settings
from glovelab.storage.corpora import corpus_source, describe_corpus
from glovelab.teaching.material import Material, cells_as_dict
from glovelab.teaching.take_home import demo, homework_checks, loss_and_map, plain, reading

MAX_TEXT_BYTES = 5 * MB
_SECONDS_PER_UPDATE = 2e-5
_FIGURE = "loss-and-map.png"
_NOTEBOOK_RUN = "run(TEXTS, SHARED, SETTINGS, WORD)"
_SCRIPT_RUN = f"run(TEXTS, SHARED, SETTINGS, WORD, {_FIGURE!r})"
_NEEDS = (
    "It needs numpy. With matplotlib, it also draws the loss curve and a map of the words, which the script "
    f"saves as {_FIGURE}."
)
_READING = "Reading a text. Most of this is for alphabets and punctuation, and you can skip it."

_IMPORTS = """import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
"""

_TASK_DOCSTRINGS = {
    "count": """Return the filled cells as a dict {(i, j): X}. Each document is a list of word indices.

    Take each word of a document as the centre word, with index i. A context word, with index j, stands
    d places from it, for d from 1 to the window size `reach`. It adds to cell (i, j): 1/d if `distance`
    is "harmonic", and 1 if it is "uniform". If `side` is "both", the context word may come before or
    after the centre word. If it is "left", it must come before.
    """,
    "weight": "Return f(X): the count divided by x_max (`cap`), raised to alpha, but never more than 1.",
    "update": """Take one AdaGrad step, changing `values[at]` and `sums[at]` in place. Return nothing.

    AdaGrad is gradient descent in which each value's steps shrink as its squared gradients add up.
    `sums` holds those totals, and `rate` is the learning rate. `values[at]`, `sums[at]` and `gradient`
    are vectors, or single numbers for a bias term. You can ignore `rule`, and write just this variant:
    """,
}
_RULE_INSTRUCTIONS = {
    "accumulating": "Add gradient² to the sum. Then subtract rate·gradient / (√sum + 1e-10) from the value.",
    "released": "Subtract rate·gradient / (√sum + 1e-10) from the value. Then add gradient² to the sum.",
    "stanford": """Let t be gradient / 2.
    For a vector (values.ndim is 2), clip t to ±100 and multiply it by rate.
    Subtract t / √sum from the value. Then add t² to the sum.""",
}


class NotebookCell(NamedTuple):
    """Some code and the prose that introduces it.

    `only` is "script" or "notebook" for a cell that belongs in just that format.
    """

    introduction: str
    code: str
    only: str = ""


@cache
def plain_code() -> str:
    """Return the source code of `plain`."""
    return inspect.getsource(plain)


def complete_program(material: Material) -> list[NotebookCell]:
    """Return the cells of the complete program."""
    settings = material.reader_settings
    introduction = "GloVe in plain numpy, with your text and settings from GloveLab."
    if settings.order == "exact":
        introduction += " It prints the numbers that the page shows."
    else:
        introduction += (
            " Its counts are the page's. Its vectors are those that the page gives with order=exact."
        )
    if (seconds := stages.estimated_cells(settings) * settings.passes * _SECONDS_PER_UPDATE) > 30:
        introduction += (
            f" Expect it to take about {format_duration(seconds)}; `glovelab train` is the quick way."
        )
    return [
        NotebookCell(f"{introduction} {_NEEDS}", _preamble()),
        *(NotebookCell("", code) for code in _function_sources(plain).values()),
        *_supporting_cells(),
        _inputs_cell(settings, f"Your text and settings. {_credit(material)}"),
        NotebookCell("", f"if __name__ == '__main__':\n    {_SCRIPT_RUN}", "script"),
        NotebookCell("", f"final_loss = {_NOTEBOOK_RUN}", "notebook"),
    ]


def homework(material: Material) -> list[NotebookCell]:
    """Return the cells of the homework: the program with three functions to write, and their checks."""
    settings = material.settings.replace(order="exact")
    text = (
        f"a passage of {material.corpus.length:,} words from your corpus" if material.sampled else "your text"
    )
    introduction = (
        "Homework: finish GloVe. Write the three functions marked YOUR CODE: count, weight and update. "
        f"Run this file to check them. When all three are right, it trains on {text} and reaches the "
        f"final loss that GloveLab's engine does. {_NEEDS}"
    )
    cases = {"count": _count_cases(), "weight": _weight_cases(), "update": _update_cases(settings.rule)}
    cases_code = f"CASES = {pformat(cases, width=110, compact=True, sort_dicts=False)}"
    checks_cell = NotebookCell(
        "The checks. Leave them as they are.",
        "\n\n\n".join([*_function_sources(homework_checks).values(), cases_code]),
    )
    cells = [NotebookCell(introduction, _preamble()), checks_cell._replace(only="notebook")]
    for name in _TASK_DOCSTRINGS:
        cells.append(
            NotebookCell(f"Write `{name}`.", _stub(name, _function_sources(plain)[name], settings.rule))
        )
        cells.append(NotebookCell("", f"check_{name}(CASES[{name!r}])\nprint('{name}: right')", "notebook"))
    provided = [code for name, code in _function_sources(plain).items() if name not in _TASK_DOCSTRINGS]
    final_loss = material.fit(order="exact").final_loss
    final_check = f"check_loss({_SCRIPT_RUN}, {final_loss!r})"
    check_calls = "".join(
        f"        passes({name!r}, lambda: check_{name}(CASES[{name!r}])),\n" for name in _TASK_DOCSTRINGS
    )
    ending = (
        f"    if not (all(results) and passes('fit', lambda: {final_check})):\n        raise SystemExit(1)"
    )
    return [
        *cells,
        NotebookCell("The rest is written for you, and calls your three functions.", "\n\n\n".join(provided)),
        *_supporting_cells(),
        checks_cell._replace(only="script"),
        _inputs_cell(settings, f"The inputs: {text}, and your settings. {_credit(material)}"),
        NotebookCell(
            "", f"if __name__ == '__main__':\n    results = [\n{check_calls}    ]\n{ending}", "script"
        ),
        NotebookCell("", f"check_loss({_NOTEBOOK_RUN}, {final_loss!r})\nprint('fit: right')", "notebook"),
    ]


def script(cells: list[NotebookCell]) -> str:
    """Return the cells as a Python script, with their introductions as comments."""

    def comment(text: str) -> str:
        return "".join(f"# {line}\n" for line in textwrap.wrap(text, 100))

    return (
        "\n\n\n".join(comment(cell.introduction) + cell.code for cell in cells if cell.only != "notebook")
        + "\n"
    )


def notebook(cells: list[NotebookCell]) -> str:
    """Return the cells as the JSON of a Jupyter notebook."""
    entries: list[dict[str, Any]] = []
    for cell in (cell for cell in cells if cell.only != "script"):
        if cell.introduction:
            entries.append({"cell_type": "markdown", "source": cell.introduction})
        entries.append({"cell_type": "code", "source": cell.code, "outputs": [], "execution_count": None})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "cells": [{"id": f"cell-{number}", "metadata": {}, **entry} for number, entry in enumerate(entries)],
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


@cache
def _function_sources(module: ModuleType) -> dict[str, str]:
    """Return the source code of each top-level function of a module, by name."""
    source = inspect.getsource(module)
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {node.name: ast.get_source_segment(source, node) or "" for node in nodes}


@cache
def _constants(module: ModuleType) -> str:
    """Return the source code of a module's top-level assignments, with their comments."""
    lines = inspect.getsource(module).splitlines()
    nodes = [node for node in ast.parse("\n".join(lines)).body if isinstance(node, ast.Assign)]
    return "\n".join(line for node in nodes for line in lines[node.lineno - 1 : node.end_lineno])


def _preamble() -> str:
    """Return the imports that all the downloaded code needs, and the type aliases of `plain`."""
    return f"{_IMPORTS}\n{_constants(plain)}"


def _supporting_cells() -> list[NotebookCell]:
    """Return the cells that read a text, draw, and run the whole."""
    return [
        NotebookCell(_READING, "\n\n\n".join([_constants(reading), *_function_sources(reading).values()])),
        NotebookCell("Drawing the result.", "\n\n\n".join(_function_sources(loss_and_map).values())),
        NotebookCell("From a text to its vectors.", "\n\n\n".join(_function_sources(demo).values())),
    ]


def _stub(name: str, code: str, rule: str) -> str:
    """Return a function's source with the task as its docstring, and its body left to be written."""
    task = _TASK_DOCSTRINGS[name] + (f"{_RULE_INSTRUCTIONS[rule]}\n    " if name == "update" else "")
    signature = code.partition('"""')[0]
    return f'{signature}"""{task}"""\n    raise NotImplementedError  # YOUR CODE'


def _texts(settings: Settings) -> dict[str, str]:
    """Return the corpus's text by topic, or under "text" if it has no topics."""
    if settings.text is not None:
        return {"text": settings.text}
    source = corpus_source(settings.corpus)

    def bounded(chunks: Iterator[str]) -> Iterator[str]:
        for chunk in chunks:
            if source.unpacked > MAX_TEXT_BYTES:
                raise GloveLabError(
                    f"This corpus is over {MAX_TEXT_BYTES // MB} MB, too much for plain numpy. Use `glovelab "
                    "train`.",
                    setting="corpus",
                )
            yield chunk

    if not source.topics:
        return {"text": "".join(bounded(source.chunks()))}
    topics = zip(source.topics, source.files, strict=True)
    return {topic: "".join(bounded(source.chunks([file]))) for topic, file in topics}


def _credit(material: Material) -> str:
    """Return the corpus's credit, or nothing if a typed text has taken its place."""
    settings = material.reader_settings
    return describe_corpus(settings.corpus).credit if settings.text is None else ""


def _inputs_cell(settings: Settings, introduction: str) -> NotebookCell:
    """Return the cell that defines the reader's text and settings.

    The text goes in only as string literals, so that none of it can become code.
    """
    corpus = stages.corpus(settings)
    texts = "".join(
        f"    {name!r}: (\n{''.join(f'        {line!r}{chr(10)}' for line in text.splitlines(True))}    ),\n"
        for name, text in _texts(settings).items()
    )
    values = settings.model_dump(include=set(Settings.model_fields) - {"corpus", "text", "order"})
    word = corpus.words[example_words.example_word(corpus, ["moon"])]
    code = (
        f"TEXTS = {{\n{texts}}}\n"
        f"SHARED = {pformat(list(corpus.shared), compact=True)}  # words of no one topic\n"
        f"SETTINGS = {json.dumps(values, indent=4)}\n"
        f"WORD = {word!r}  # whose neighbours to list"
    )
    return NotebookCell(introduction, code)


def _count_cases() -> list[Any]:
    """Return (arguments, expected cells) pairs for checking the student's `count`."""
    lines = ["the chef stirs the soup", "soup soup stirs"]
    corpus = from_text("\n".join(lines))
    documents = [[corpus.index[word] for word in line.split()] for line in lines]
    windows: list[Any] = [(1, "harmonic", "both"), (2, "harmonic", "both"), (3, "uniform", "left")]
    return [
        (
            (documents, reach, distance, side),
            cells_as_dict(count(corpus, reach=reach, distance=distance, side=side)),
        )
        for reach, distance, side in windows
    ]


def _weight_cases() -> list[Any]:
    """Return (arguments, expected weight) pairs for checking the student's `weight`."""
    cases = [(16, 100, 0.75), (0.5, 10, 0.5), (100, 100, 0.75), (250, 100, 0.75), (3, 7.5, 0)]
    return [(case, float(weights(*case))) for case in cases]


def _update_cases(rule: Rule) -> list[Any]:
    """Return (inputs, expected values and sums) pairs for checking the student's `update`."""
    vectors = ([[0.1, 0.2], [0.3, -0.4]], [[1.0, 1.0], [1.5, 4.0]], [0.8, -300.0])
    biases = ([0.1, -0.2], [1.0, 2.0], 0.6)
    cases = []
    for values, sums, gradient in vectors, biases:
        new_values, new_sums = np.array(values), np.array(sums)
        scaled = gradient_scale(rule) * np.array(gradient)
        step, new_sums[1] = adagrad_step(scaled, new_sums[1], 0.05, rule, is_bias=new_values.ndim == 1)
        new_values[1] -= step
        cases.append(
            ((values, sums, gradient, 0.05, rule), (new_values.round(9).tolist(), new_sums.round(9).tolist()))
        )
    return cases
