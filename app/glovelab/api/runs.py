"""`train`, `count` and `compare`."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from glovelab.api.documents import GivenText, read_documents
from glovelab.arguments import (
    StrPath,
    checked_path,
    checked_strings,
    checks_call,
    is_iterable,
    wrong_argument,
)
from glovelab.errors import ArgumentError, GloveLabError
from glovelab.formats.text_column import as_chunks
from glovelab.glove.vectors import Vectors
from glovelab.setting_spec import checked_boolean, resolve_aliases
from glovelab.training import trainer
from glovelab.training.progress import ProgressListener
from glovelab.training.recipe import ALIASES
from glovelab.training.request import TrainingRequest

if TYPE_CHECKING:
    from glovelab.usage.compare_request import Source
    from glovelab.usage.usage_report import UsageReport
    from glovelab.usage.vector_report import VectorReport

OnPass = Callable[[int, float], object]

_GENSIM_NAMES = {"sentences": "text", "workers": "threads"}
"""gensim's keywords that are spelt otherwise here, and are not among the settings that an error lists."""


@checks_call
def train(
    *sources: StrPath,
    text: GivenText | None = None,
    out: StrPath | None = None,
    also: Iterable[str] = (),
    resume: bool = False,
    on_pass: OnPass | None = None,
    start_from: StrPath | Vectors | None = None,
    stay: bool = False,
    stay_weight: float | None = None,
    **options: Any,
) -> Vectors:
    """Train on files, folders or a counted folder, or else on `text`: a string, or any iterable of documents.

    A document is a string, or a list of tokens that are kept as they are.
    With `out`, the results are also written there and the run can be resumed. `on_pass` is given each
    epoch's number and loss. `options` are the flags of `glovelab train`, such as `width=50` or `epochs=5`.
    For a table, `column` names its text and `group_by` its topics.

    `start_from` is earlier vectors, or their path. Shared words begin there, and `stay` holds them near.
    """
    if not isinstance(start_from, str | os.PathLike | Vectors | None):
        raise wrong_argument("start_from", start_from, "Vectors or their path")
    if isinstance(start_from, str | os.PathLike):
        start_from = Path(checked_path("start_from", start_from))
    also = checked_strings("also", also) if is_iterable(also) or also else []
    resume = checked_boolean("resume", resume)
    request = replace(
        _make_request(sources, text, options, _CallbackListener(on_pass)),
        start_from=start_from,
        stay=stay,
        stay_weight=stay_weight,
    )
    if out is not None:
        return trainer.train(request, _out_folder(out), also=also, resume=resume)[0]
    if also or resume:
        raise ArgumentError("also and resume need out, the folder of the results.", setting="out")
    with TemporaryDirectory(prefix="glovelab-") as scratch:
        return trainer.train(request, Path(scratch), write=False)[0]


@checks_call
def count(*sources: StrPath, text: GivenText | None = None, out: StrPath, **options: Any) -> Path:
    """Count the co-occurrences into the folder `out`, and return its path, ready for `train`.

    `text` is as in `train`, and `options` are the flags of `glovelab count`.
    """
    folder = _out_folder(out)
    trainer.count(_make_request(sources, text, options, _CallbackListener(None)), folder)
    return folder


@checks_call
def compare(
    first: StrPath | GivenText | Vectors,
    second: StrPath | GivenText | Vectors | None = None,
    *,
    words: str | Iterable[str] = (),
    groups: str | Iterable[object] = (),
    out: StrPath | None = None,
    **options: Any,
) -> "UsageReport | VectorReport":
    """Find the words that two texts use differently, beyond noise, and show the neighbours of `words`.

    Each text is a path, or an iterable of documents. One table with `column` and `group_by` gives two of its
    `groups`, one text alone the stability of its neighbours, and two sets of vectors their agreement.
    With `out`, the tables are also written there as CSV. `options` are the flags of `glovelab compare`.
    """
    # These are slow to import, and `train` does not need them.
    from glovelab.render.sheet_files import require_new_folder, write_sheets
    from glovelab.usage.compare_request import CompareRequest, run_comparison

    if out is not None:
        require_new_folder(_out_folder(out))
    given = {"first": first} | ({} if second is None else {"second": second})
    sources = [_compared(name, source) for name, source in given.items()]
    names = [str(each) if isinstance(each, Path) else name for name, each in zip(given, sources, strict=True)]
    settings = {name: options.pop(name) for name in ("plain", "overwrite") if name in options}
    reading = _make_request((), None, options, _CallbackListener(None))
    report = run_comparison(
        CompareRequest(
            sources,
            names,
            checked_strings("words", words),
            list(map(str, groups if is_iterable(groups) else [groups])),
            settings | reading.settings,
            reading,
        )
    )
    if out is not None:
        write_sheets(report, Path(out))
    return report


class _CallbackListener(ProgressListener):
    """A listener that turns notices into Python warnings, and calls `on_pass` after each pass."""

    def __init__(self, on_pass: OnPass | None) -> None:
        self.on_pass = on_pass
        if (is_iterable(on_pass) or on_pass) and not _takes_number_and_loss(on_pass):
            raise wrong_argument("on_pass", on_pass, "a function of an epoch's number and its loss")

    def notice(self, message: str) -> None:
        warnings.warn(message, stacklevel=1)

    def pass_finished(self, number: int, loss: float, cells: int, seconds: float) -> None:
        if self.on_pass:
            self.on_pass(number, loss)


def _takes_number_and_loss(function: Any) -> bool:
    try:
        with suppress(ValueError):  # Some built-in functions have no signature.
            inspect.signature(function, follow_wrapped=False).bind(1, 0.0)
    except TypeError:
        return False
    return True


def _out_folder(out: StrPath) -> Path:
    folder = Path(checked_path("out", out))
    for parent in filter(os.path.isfile, folder.parents):
        raise GloveLabError(f"{parent} is a file, so it cannot hold the folder {folder.name}.", setting="out")
    return folder


def _compared(name: str, source: StrPath | GivenText | Vectors) -> "Source":
    if isinstance(source, str | os.PathLike):
        return Path(checked_path(name, source, advice="Give a text as a list of documents."))
    if isinstance(source, Vectors):
        return source
    if not is_iterable(source):
        raise wrong_argument(name, source, "a path, a list of documents, or Vectors")
    return list(read_documents(name, source).strings)


def _make_request(
    sources: Iterable[StrPath], text: GivenText | None, options: dict[str, Any], listener: ProgressListener
) -> TrainingRequest:
    for name in options.keys() & _GENSIM_NAMES:
        raise GloveLabError(f"{name} is gensim's name. Here it is {_GENSIM_NAMES[name]}.", setting=name)
    run_options: dict[str, Any] = {
        name: options.pop(name)
        for name in ("plain", "threads", "memory", "encoding", "overwrite", "column", "group_by")
        if name in options
    }
    for name in ("column", "group_by"):
        if type(run_options.get(name)) is int:
            run_options[name] = str(run_options[name])
    advice = "Give a text or its documents as text=…, and a list of paths as *paths."
    paths = [Path(checked_path("source", source, advice=advice)) for source in sources]
    settings = resolve_aliases(options, ALIASES)
    if text is None:
        return TrainingRequest(paths, None, settings, listener=listener, **run_options)
    documents, tokenised = read_documents("text", text)
    if tokenised:
        settings.setdefault("tokens", "whitespace")
    chunks = [text] if isinstance(text, str) else as_chunks(documents)
    return TrainingRequest(paths, chunks, settings, tokenised=tokenised, listener=listener, **run_options)
