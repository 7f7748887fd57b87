"""What `compare` was asked to do, and the doing of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from glovelab.errors import GloveLabError, LimitError
from glovelab.formats.text_survey import word_notices
from glovelab.formats.vector_files import read_vectors, vector_files_in
from glovelab.glove.vectors import Vectors
from glovelab.training.memory_plan import allowed_bytes, format_bytes
from glovelab.training.recipe import make_recipe
from glovelab.training.request import TrainingRequest
from glovelab.usage.pooled_text import Side, pool
from glovelab.usage.side_counts import count_sides
from glovelab.usage.side_files import SideReader
from glovelab.usage.study import estimate_study_bytes, run_study, usage_settings
from glovelab.usage.usage_report import UsageReport, usage_report
from glovelab.usage.usage_settings import MIN_DOCUMENTS, RECIPE_SETTINGS, UsageSettings
from glovelab.usage.vector_report import VectorReport, vector_report

Source = Path | Vectors | list[str]
"""A file or folder of text or of vectors, a set of vectors, or a list of documents."""

WORDS_IF_NONE_NAMED = 3
_ROWS_TO_RECOGNISE = 20
_MAX_WORDS_IN_A_LABEL = 5


@dataclass(frozen=True)
class CompareRequest:
    """The arguments of `compare`. `reading` holds those that it shares with `train`, apart from sources."""

    sources: Sequence[Source]
    names: Sequence[str]
    words: Sequence[str] = ()
    groups: Sequence[str] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    """Those of `UsageSettings` and `RECIPE_SETTINGS` that were given."""
    reading: TrainingRequest = field(default_factory=TrainingRequest)

    @property
    def own_settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name in UsageSettings.specs()}

    @property
    def recipe_settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name in RECIPE_SETTINGS}


def run_comparison(request: CompareRequest) -> UsageReport | VectorReport:
    """Compare two texts or two sets of vectors, or resample one text. Refuse what it can before training."""
    _check(request)
    are_vectors = [_is_vectors(source, request.reading) for source in request.sources]
    if any(are_vectors):
        return _compare_vectors(request, are_vectors)
    reading, listener = request.reading, request.reading.listener
    if len(request.groups if reading.group_by else request.sources) == 1 and not request.words:
        raise GloveLabError(
            "One text has nothing to be compared with. Name a second text, a column to group by, or a word "
            "whose neighbours you want to check.",
            setting="word",
        )
    sides = _read_sides(request)
    listener.begin("Splitting", None)
    text = pool(sides, request.recipe_settings, reading.threads)
    if text.unit == text.recipe.split and any(len(side.texts) > 1 for side in sides):
        listener.notice(
            f"A side has fewer than {MIN_DOCUMENTS} {sides[0].unit}s of text, so each {text.unit} counts as "
            f"a document. The {text.unit}s of one work resemble each other, so this understates the noise."
        )
    del sides
    for notice in word_notices(text.corpus.words):
        listener.notice(notice)
    settings = usage_settings(request.own_settings, int(text.line_lengths.sum()))
    counts = count_sides(text, settings.min_uses)
    for word in request.words:
        counts.find(word)
    needed, allowed = (
        estimate_study_bytes([text.corpus], text.recipe, settings),
        allowed_bytes(reading.memory),
    )
    if needed > allowed:
        raise LimitError(
            f"This comparison needs about {format_bytes(needed)}, and memory allows {format_bytes(allowed)}. "
            "Lower reach, width or runs, or allow more memory.",
            setting="memory",
        )
    listener.report(
        f"Training on all the text, then {settings.runs} times on resampled {text.unit}s"
        f"{' of each side' * (len(text.names) == 2)}."
    )
    listener.begin("Comparing", 1)
    study = run_study(text, counts, settings.runs, threads=reading.threads, on_progress=listener.advance)
    return usage_report(study, request.words, WORDS_IF_NONE_NAMED)


def _check(request: CompareRequest) -> None:
    """Refuse wrong settings before anything is read."""
    known, reading = [*UsageSettings.specs(), *RECIPE_SETTINGS], request.reading
    for name in request.settings.keys() - known:
        raise GloveLabError(f"{name} is not a setting of compare. They are {', '.join(known)}.", setting=name)
    UsageSettings(**request.own_settings)
    make_recipe(request.recipe_settings, plain=False)
    if request.groups and not reading.group_by:
        raise GloveLabError(
            "A group is a value of the column to group by, so name that too.", setting="group_by"
        )
    if len(request.groups) > 2:
        raise GloveLabError(f"Name two groups to compare, not {len(request.groups)}.", setting="groups")
    if reading.group_by and len(request.sources) > 1:
        raise GloveLabError(
            "Give either two texts, or one table and a column to group by.", setting="group_by"
        )
    if reading.column and not all(isinstance(source, Path) for source in request.sources):
        raise GloveLabError("column is for files that are tables.", setting="column")


def _is_vectors(source: Source, reading: TrainingRequest) -> bool:
    """Return whether a source is a set of vectors: a folder from `train`, or a file that begins as one."""
    if not isinstance(source, Path) or reading.column:
        return isinstance(source, Vectors)
    if source.is_dir():
        return bool(vector_files_in(source))
    with suppress(GloveLabError):
        if source.is_file():  # A pipe can be read only once.
            opening = read_vectors(source, commonest=_ROWS_TO_RECOGNISE, encoding=reading.encoding)
            # A table of texts with a year and an id also reads as vectors, whose "words" are the texts.
            return len(opening) > 1 and all(len(w.split()) <= _MAX_WORDS_IN_A_LABEL for w in opening.words)
    return False


def _compare_vectors(request: CompareRequest, are_vectors: list[bool]) -> VectorReport:
    name, listener = request.names[are_vectors.index(True)], request.reading.listener
    if len(are_vectors) == 1:
        raise GloveLabError(f"{name} is a set of vectors. Name a second set, or the text that it came from.")
    if not all(are_vectors):
        other = request.names[are_vectors.index(False)]
        raise GloveLabError(f"{name} is a set of vectors, and {other} is not. Give two texts, or two sets.")
    for setting in request.settings:
        raise GloveLabError(f"{setting} is for texts, and these are vectors.", setting=setting)
    listener.begin("Reading", None)
    first, second = (
        read_vectors(source, encoding=request.reading.encoding, on_notice=listener.notice)
        if isinstance(source, Path)
        else source
        for source in request.sources
    )
    assert isinstance(first, Vectors) and isinstance(second, Vectors)
    return vector_report(first, second, request.names, request.words)


def _read_sides(request: CompareRequest) -> list[Side]:
    reader = SideReader(request.reading)
    files = [
        _files(source, request.reading) if isinstance(source, Path) else [] for source in request.sources
    ]
    reader.begin([path for each in files for path in each])
    if request.reading.group_by:
        sides = reader.read_groups(files[0], request.groups)
    else:
        sides = [
            Side(name, source, "text") if isinstance(source, list) else reader.read(name, paths)
            for name, source, paths in zip(request.names, request.sources, files, strict=True)
        ]
    for notice in reader.notices():
        request.reading.listener.notice(notice)
    return sides


def _files(source: Path, reading: TrainingRequest) -> list[Path]:
    alone = replace(reading, sources=[source])
    if alone.cells_file:
        raise GloveLabError(f"{source} is a counted matrix, which has no documents. Name its text instead.")
    return alone.files(source)
