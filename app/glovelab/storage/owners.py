"""Each browser's own list of what it added. An item is stored once, and goes with its last reference.

An owner is a secret that the browser keeps. Only its hash reaches the disk.
"""

import hashlib
import re
import time
from contextlib import suppress
from pathlib import Path

from glovelab import config
from glovelab.config import require_within_limit, require_writable
from glovelab.errors import GloveLabError, NotFoundError
from glovelab.formats.atomic import atomically
from glovelab.storage import store

LONGEST_NAME = 80
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class LibraryItem(store.ItemRecord):
    id: str
    name: str
    added: float


def list_items(owner: str | None, kind: store.ItemKind | None = None) -> list[LibraryItem]:
    """What this owner added, newest first."""
    found = []
    for path in _shelf(owner).glob("[!.]*.json") if owner else ():
        with suppress(FileNotFoundError):
            found.append(LibraryItem.model_validate_json(path.read_bytes()))
    return sorted((each for each in found if kind in (None, each.kind)), key=lambda each: -each.added)


def add(owner: str, item: str, name: str, *, draft: Path | None = None) -> LibraryItem:
    """Put a stored item in an owner's library, publishing it from `draft` first if there is one.

    Publishing and referring happen under one lock, so another owner's deletion cannot come between them.
    """
    require_writable()
    with store.locked():
        mine = list_items(owner)
        others = sum(each.id != item for each in mine)
        require_within_limit("library_items", others + 1, "Your library is full. Delete something from it.")
        if draft:
            store.publish(draft, store.item_dir(item))
        missing = NotFoundError(f"Nothing is stored as “{item[:60]}”. It may have been deleted.")
        kind = store.read_record(item, store.ItemRecord, missing=missing).kind
        # Adding the same thing again keeps the name that its owner may have given it.
        name = next((each.name for each in mine if each.id == item), tidy_name(name) or item)
        return _write(owner, LibraryItem(kind=kind, id=item, name=name, added=time.time()))


def find(owner: str | None, item: str) -> LibraryItem:
    for reference in list_items(owner):
        if reference.id == item:
            return reference
    raise NotFoundError("That is not in this browser's library.")


def rename(owner: str, item: str, name: str) -> LibraryItem:
    require_writable()
    if not tidy_name(name):
        raise GloveLabError("A name needs at least one character.", setting="name")
    with store.locked():
        return _write(owner, find(owner, item).model_copy(update={"name": tidy_name(name)}))


def delete(owner: str, item: str) -> None:
    require_writable()
    with store.locked():
        (_shelf(owner) / f"{find(owner, item).id}.json").unlink()
        with suppress(OSError):
            _shelf(owner).rmdir()
        if not any(config.data_dir().glob(f"owners/*/{item}.json")):
            store.remove(item)


def tidy_name(name: str) -> str:
    """A name on one line, without control characters, and short enough for a menu."""
    return " ".join(_UNPRINTABLE.sub(" ", name).split())[:LONGEST_NAME]


def _shelf(owner: str) -> Path:
    return config.data_dir() / "owners" / hashlib.sha256(owner.encode()).hexdigest()


def _write(owner: str, reference: LibraryItem) -> LibraryItem:
    _shelf(owner).mkdir(parents=True, exist_ok=True)
    with atomically(_shelf(owner) / f"{reference.id}.json") as path:
        path.write_text(reference.model_dump_json(), encoding="utf-8")
    return reference
