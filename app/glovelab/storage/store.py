"""The data folder: items named by a hash of their content, and what was worked out from them.

    items/<id>/          an upload: `record.json` and its files; never changed once it is there
    owners/<browser>/    one reference a file, see `references`
    built-in/            built-in corpora that are prepared on first use
    tokens/, results/    worked out from items; the oldest go when room is needed
    drafts/              uploads on their way in

Everything appears by a rename, so any number of processes can share the folder.
"""

import errno
import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from glovelab.config import MB, data_dir, limit_error, limits
from glovelab.errors import GloveLabError, LimitError, NotFoundError

FORMAT = 1
ItemKind = Literal["corpus", "vectors", "pairs", "questions", "entities"]

_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{20}(?![0-9a-f])")
_DISPOSABLE = ("tokens", "results")
# A draft untouched for this long was left by a process that died.
_ABANDONED_SECONDS = 3600


class ItemRecord(BaseModel):
    """What every `record.json` starts with."""

    format: int = FORMAT
    kind: ItemKind


R = TypeVar("R", bound=ItemRecord)


class Upload(NamedTuple):
    """A file on the store's disk that may be moved into an item, and what its sender called it."""

    path: Path
    name: str


class Description(NamedTuple):
    """What a page says about a corpus or a set of vectors."""

    title: str
    credit: str = ""


def folder(name: str) -> Path:
    """A folder inside the data folder, made if need be."""
    path = data_dir() / name
    with disk_errors():
        path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def disk_errors() -> Iterator[None]:
    """Turn a full or unwritable data folder into a message."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise LimitError("The server's disk is full. Delete something from your library.") from error
        if error.errno in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
            raise GloveLabError(
                "The data folder cannot be written to. Name another with --data-dir."
            ) from error
        raise


@contextmanager
def locked(name: str = "store") -> Iterator[None]:
    """Hold a lock that all threads and processes on this data folder respect. It is not re-entrant."""
    with disk_errors(), FileLock(folder("locks") / f"{name}.lock"):
        yield


def is_id(name: str) -> bool:
    return _ID.fullmatch(name) is not None


def content_id(*parts: object) -> str:
    """The id of whatever these JSON values describe."""
    return hashlib.sha256(json.dumps([FORMAT, *parts]).encode()).hexdigest()[:20]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def item_dir(item: str) -> Path:
    if not is_id(item):
        raise NotFoundError(f"“{item[:60]}” is not the id of an upload.")
    return data_dir() / "items" / item


def read_record(item: str, model: type[R], *, missing: NotFoundError) -> R:
    """An item's record. Raises `missing` if there is no such item, or it is of another kind."""
    try:
        fields = json.loads((item_dir(item) / "record.json").read_bytes())
        if fields["format"] > FORMAT:
            raise GloveLabError(
                f"{item} was stored by a later GloveLab (format {fields['format']}). Upgrade to open it.",
                setting=missing.setting,
            )
        return model.model_validate(fields)
    except (OSError, NotFoundError, ValidationError, json.JSONDecodeError):
        raise missing from None


def kind_of(name: str) -> ItemKind | None:
    """What is stored under this name, if anything that we can open."""
    with suppress(GloveLabError):
        return read_record(name, ItemRecord, missing=NotFoundError(name)).kind
    return None


def write_record(draft: Path, record: ItemRecord) -> None:
    (draft / "record.json").write_text(record.model_dump_json(indent=1), encoding="utf-8")


@contextmanager
def draft() -> Iterator[Path]:
    """An empty folder on the store's disk, which is removed at the end unless it was published."""
    with disk_errors():
        path = Path(tempfile.mkdtemp(dir=folder("drafts")))
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def publish(source: Path, target: Path) -> None:
    """Move a finished draft into place. If the same content got there first, that stays."""
    for path in source.iterdir():
        with path.open("rb+") as written:
            os.fsync(written.fileno())
    target.parent.mkdir(parents=True, exist_ok=True)
    source.chmod(target.parent.stat().st_mode)
    try:
        source.rename(target)
    except OSError:
        if not target.is_dir():
            raise


def derived_name(key: object) -> str:
    """A file name for what is worked out from `key`. It holds each id that the key's `repr` mentions.

    Whatever has an item's id in its name, in any folder of the data folder, is deleted with that item.
    """
    text = repr(key)
    return "-".join([hashlib.sha256(text.encode()).hexdigest()[:32], *sorted(set(_ID.findall(text)))[:8]])


def remove(item: str) -> None:
    """Delete an item and all that was worked out from it."""
    for path in [item_dir(item), *data_dir().glob(f"*/*{item}*")]:
        _discard(path)


def used_bytes() -> int:
    """What counts against the quota: all but the data sets that whoever runs the server has fetched."""
    return sum(_measure(path)[0] for path in data_dir().glob("*") if path.name != "fetched")


def make_room(size: int, *, what: str = "this") -> None:
    """Make sure that `size` more bytes fit in the quota, dropping the oldest results if that is enough."""
    _sweep_drafts()
    excess = used_bytes() + size - limits().disk_mb * MB
    if excess <= 0:
        return
    spare = [(path, *_measure(path)) for name in _DISPOSABLE for path in data_dir().glob(f"{name}/[!.]*")]
    if excess > sum(held for _, held, _ in spare):
        raise limit_error("disk_mb", f"There is no room to store {what}. Delete something from your library.")
    for path, held, _ in sorted(spare, key=lambda entry: entry[2]):
        if excess <= 0:
            break
        _discard(path)
        excess -= held


def _sweep_drafts() -> None:
    for path in data_dir().glob("drafts/*"):
        if 0 < _measure(path)[1] < time.time() - _ABANDONED_SECONDS:
            shutil.rmtree(path, ignore_errors=True)


def _measure(path: Path) -> tuple[int, float]:
    """The bytes in a file or folder, and when it last changed. Others may be deleting as we look."""
    size, changed = 0, 0.0
    with suppress(OSError):
        status = path.stat()
        if not path.is_dir():
            return status.st_size, status.st_mtime
        changed = status.st_mtime
        for inner_size, inner_changed in map(_measure, path.iterdir()):
            size, changed = size + inner_size, max(changed, inner_changed)
    return size, changed


def _discard(path: Path) -> None:
    """Move a file or folder out of sight first, so that nobody opens half of it."""
    with suppress(FileNotFoundError), draft() as away:
        path.rename(away / "deleted")
