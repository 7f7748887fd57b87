"""A browser's library of uploads and fits, in the form that the lab's templates show."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from fastapi import Request

from glovelab.config import LimitName, limit_error
from glovelab.errors import GloveLabError
from glovelab.jobs import queue
from glovelab.jobs.job_records import JobRecord
from glovelab.pipeline import kept_fits
from glovelab.pipeline.settings import DEFAULT_VECTORS, Value
from glovelab.storage import owners, store
from glovelab.storage.corpora import CorpusRecord, corpus_record
from glovelab.storage.corpus_records import current_record
from glovelab.storage.owners import LibraryItem
from glovelab.storage.vector_sets import FitOrigin, VectorsRecord, vectors_record
from glovelab.web.library import COOKIE
from glovelab.web.uploads import TOO_BIG_MESSAGE

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "mac-roman": "Mac Roman",
    "gb18030": "GB 18030 (Chinese)",
    "shift_jis": "Shift JIS (Japanese)",
    "euc_kr": "EUC-KR (Korean)",
}
"""The encodings that the page suggests, with their labels. Any other that Python knows can be typed."""


@dataclass(frozen=True)
class LibraryEntry:
    """An upload or a fit as one browser sees it. `name` is None if it is not in that browser's library."""

    id: str
    kind: store.ItemKind
    name: str | None
    record: CorpusRecord | VectorsRecord | None
    """None unless the upload is a corpus or a set of vectors that can still be opened."""
    origin: FitOrigin | None = None
    """None unless it is a fit."""
    job: JobRecord | None = None
    """The job that is training the fit, or that failed to."""

    @property
    def is_training(self) -> bool:
        return self.job is not None and self.job.active

    @property
    def lab_query(self) -> dict[str, Value] | None:
        """The query with which the lab shows this fit again, or None if its text is gone."""
        if self.origin is None or not kept_fits.has_text(self.origin):
            return None
        return {"corpus": self.origin.corpus, "fit.recipe": self.origin.recipe} | kept_fits.changes(
            self.origin
        )

    def rival(self, entries: Sequence["LibraryEntry"]) -> str:
        """Return the vectors to compare a fit with at first: the newest other fit, of its text if any is."""
        text = self.origin and self.origin.corpus
        others = {
            each.id: each.origin.corpus
            for each in entries
            if each.origin and each.record and each is not self
        }
        return min(others, key=lambda item: others[item] != text, default=DEFAULT_VECTORS)


def entries(request: Request) -> list[LibraryEntry]:
    """Return every upload and fit in this browser's library."""
    return list(map(_with_job, _library_items(request)))


def entry(request: Request, item: str, kind: store.ItemKind) -> LibraryEntry | None:
    """Return the upload with this id and kind, whoever added it, or None if it has no record to show."""
    if store.kind_of(item) != kind:
        return None
    found = _entry(item, kind, next((each.name for each in _library_items(request) if each.id == item), None))
    return found if found.record else None


def too_big_message(limit: LimitName) -> str:
    """Return the message that the page's script shows, before uploading, for a file past this limit."""
    return str(limit_error(limit, TOO_BIG_MESSAGE))


def _library_items(request: Request) -> list[LibraryItem]:
    return owners.list_items(request.cookies.get(COOKIE))


def _with_job(item: LibraryItem) -> LibraryEntry:
    found, job = _entry(item.id, item.kind, item.name), None
    if item.awaited is None or not item.is_missing:
        return found
    with suppress(GloveLabError):
        job = queue.status(item.awaited.job)
    return replace(found, origin=item.awaited.origin, job=job)


def _entry(item: str, kind: store.ItemKind, name: str | None) -> LibraryEntry:
    record: CorpusRecord | VectorsRecord | None = None
    with suppress(GloveLabError):
        if kind == "vectors":
            record = vectors_record(item)
        elif kind == "corpus":
            record = corpus_record(item)  # which stands if a limit keeps the text from being read again
            record = current_record(item)
    return LibraryEntry(
        item, kind, name, record, record.origin if isinstance(record, VectorsRecord) else None
    )
