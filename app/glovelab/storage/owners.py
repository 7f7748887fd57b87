"""Each browser's library of uploads and fits. An item is stored once, and is deleted with its last entry.

An owner is a secret that the browser keeps. Only its hash reaches the disk.
"""

import hashlib
import re
import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from glovelab import config
from glovelab.config import require_within_limit, require_writable
from glovelab.errors import GloveLabError, NotFoundError
from glovelab.formats.atomic import atomically
from glovelab.formats.open_files import retry_while_in_use
from glovelab.storage import store
from glovelab.storage.vector_sets import FitOrigin

MAX_NAME_LENGTH = 80
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class AwaitedFit(BaseModel):
    """A fit that was put in a library before it was trained, and the id of the job that was to train it."""

    job: str
    origin: FitOrigin


class LibraryItem(store.ItemRecord):
    """An entry in an owner's library: a stored item's id, the owner's name for it, and when it was added."""

    id: str
    name: str
    added: float
    awaited: AwaitedFit | None = None

    @property
    def is_missing(self) -> bool:
        """Whether it is a fit that has not been trained."""
        return self.awaited is not None and not store.item_dir(self.id).exists()


def list_items(owner: str | None, kind: store.ItemKind | None = None) -> list[LibraryItem]:
    """Return the entries in an owner's library, newest first, of one `kind` or of all."""
    found = []
    for path in _owner_dir(owner).glob("[!.]*.json") if owner else ():
        with suppress(FileNotFoundError):
            found.append(LibraryItem.model_validate_json(path.read_bytes()))
    return sorted((entry for entry in found if kind in (None, entry.kind)), key=lambda entry: -entry.added)


def add(owner: str, item: str, name: str, *, draft: Path | None = None) -> LibraryItem:
    """Put a stored item in an owner's library, publishing it from `draft` first if there is one.

    The item and its entry are written under one lock, so another owner's deletion cannot come between them.
    """
    require_writable()
    with store.locked():
        require_room(owner, item)
        if draft:
            store.publish(draft, store.item_dir(item))
        missing = NotFoundError(f"Nothing is stored as “{item[:60]}”. It may have been deleted.")
        kind = store.read_record(item, store.ItemRecord, missing=missing).kind
        return _add_entry(owner, kind, item, name)


def add_awaited(owner: str, item: str, name: str, awaited: AwaitedFit) -> LibraryItem:
    """Put a fit in an owner's library while its job runs. The job ends with `publish_if_listed`."""
    require_writable()
    with store.locked():
        require_room(owner, item)
        return _add_entry(owner, "vectors", item, name, awaited)


def publish_if_listed(item: str, draft: Path) -> None:
    """Publish an item from `draft`, unless no library has an entry for it."""
    with store.locked():
        if is_listed(item):
            store.publish(draft, store.item_dir(item))


def is_listed(item: str) -> bool:
    """Return whether any library has an entry for an item."""
    return any(config.data_dir().glob(f"owners/*/{item}.json"))


def require_room(owner: str, item: str) -> None:
    """Raise ServerLimitError if an owner's library cannot take this item."""
    others = sum(entry.id != item for entry in list_items(owner))
    require_within_limit("library_items", others + 1, "Your library is full. Delete something from it.")


def find(owner: str | None, item: str) -> LibraryItem:
    """Return an owner's entry for an item, or raise NotFoundError."""
    for entry in list_items(owner):
        if entry.id == item:
            return entry
    raise NotFoundError("That is not in this browser's library.")


def rename(owner: str, item: str, name: str) -> LibraryItem:
    require_writable()
    if not tidy_name(name):
        raise GloveLabError("A name needs at least one character.", setting="name")
    with store.locked():
        return _write_entry(owner, find(owner, item).model_copy(update={"name": tidy_name(name)}))


def delete(owner: str, item: str) -> None:
    """Remove an item from an owner's library, and from the store if no other library has it."""
    require_writable()
    with store.locked():
        retry_while_in_use((_owner_dir(owner) / f"{find(owner, item).id}.json").unlink)
        with suppress(OSError):
            _owner_dir(owner).rmdir()
        if not is_listed(item):
            store.remove(item)


def tidy_name(name: str) -> str:
    """Return a name on one line, without control characters, and short enough for a menu."""
    return " ".join(_UNPRINTABLE.sub(" ", name).split())[:MAX_NAME_LENGTH]


def _owner_dir(owner: str) -> Path:
    return config.data_dir() / "owners" / hashlib.sha256(owner.encode()).hexdigest()


def _add_entry(
    owner: str, kind: store.ItemKind, item: str, name: str, awaited: AwaitedFit | None = None
) -> LibraryItem:
    """Write an entry. Adding the same thing again keeps the name that its owner may have given it."""
    name = next((entry.name for entry in list_items(owner) if entry.id == item), tidy_name(name) or item)
    return _write_entry(owner, LibraryItem(kind=kind, id=item, name=name, added=time.time(), awaited=awaited))


def _write_entry(owner: str, entry: LibraryItem) -> LibraryItem:
    _owner_dir(owner).mkdir(parents=True, exist_ok=True)
    with atomically(_owner_dir(owner) / f"{entry.id}.json") as path:
        path.write_text(entry.model_dump_json(), encoding="utf-8")
    return entry
