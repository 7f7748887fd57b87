"""A reader's own word pairs, analogy questions and tagged sentences, kept as they were sent."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from glovelab.config import MB, require_within_limit, require_writable
from glovelab.errors import NotFoundError
from glovelab.formats.analogy_questions import read_questions
from glovelab.formats.conll import read_conll
from glovelab.formats.text_file import TextFile
from glovelab.formats.word_pairs import read_pairs
from glovelab.storage import owners, store
from glovelab.storage.owners import LibraryItem
from glovelab.storage.store import Upload

FileKind = Literal["pairs", "questions", "entities"]

_READERS: dict[FileKind, Callable[..., object]] = {
    "pairs": read_pairs,
    "questions": read_questions,
    "entities": read_conll,
}


def uploaded_file_path(item: str, kind: FileKind) -> Path:
    """Return the path of an uploaded file. It has already passed the reader for its kind."""
    missing = NotFoundError(
        f"There is no file of {kind} “{item[:60]}”. If it was an upload, it may have been deleted.",
        setting=kind,
    )
    if store.read_record(item, store.ItemRecord, missing=missing).kind != kind:
        raise missing
    return store.item_dir(item) / "file"


def add_file(owner: str, upload: Upload, kind: FileKind) -> LibraryItem:
    """Check an upload with the reader for its kind, and add it to an owner's library."""
    require_writable()
    text = TextFile(upload.path, name=upload.name)
    for _ in text:
        require_within_limit(
            "small_file_mb", text.unpacked / MB, f"{upload.name} unpacks to too much.", setting="files"
        )
    _READERS[kind](upload.path, name=upload.name)
    item = store.content_id(kind, store.file_digest(upload.path))
    with store.draft() as folder:
        upload.path.rename(folder / "file")
        store.write_record(folder, store.ItemRecord(kind=kind))
        return owners.add(owner, item, upload.name, draft=folder)
