"""The folder that a site is written to, and the record of which files in it GloveLab wrote.

A file that the record does not list, or that has changed since, is someone else's and is never touched.
"""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from glovelab.errors import GloveLabError
from glovelab.formats.atomic import write_chunks
from glovelab.training.own_files import foreign_file_error

RECORD = "glovelab-site.json"


class SiteRecord(BaseModel):
    format: Literal[1]
    files: dict[str, str]
    """The checksum of each file, by its path in the folder."""


def require_room(folder: Path, *, overwrite: bool) -> None:
    """Raise an error if `folder` is a file or, unless overwriting, already holds a site."""
    if folder.exists() and not folder.is_dir():
        raise GloveLabError(f"{folder} is a file. Name a folder.")
    if _read_record(folder) and not overwrite:
        raise GloveLabError(f"{folder} already holds a site. Choose another folder, or add --overwrite.")


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, and delete what is left of an earlier site. If one is in the way, change nothing.

    Old files go before the record changes and new ones come after it, so an interrupted run can be repeated.
    """
    record = _read_record(folder)
    own = {
        name: checksum
        for name, checksum in (record.files if record else {}).items()
        if (folder / name).resolve().is_relative_to(folder.resolve()) and _holds(folder / name, checksum)
    }
    wanted = {name: _checksum(content) for name, content in files.items()}
    ours = {name: each for name, each in wanted.items() if name in own or not _holds(folder / name, each)}
    for name in sorted(ours.keys() - own.keys()):
        _require_free(folder, name)

    for name in own:
        if own[name] != ours.get(name):
            _delete(folder, name)
    folder.mkdir(parents=True, exist_ok=True)
    write_chunks(folder / RECORD, [SiteRecord(format=1, files=ours).model_dump_json(indent=1).encode()])
    for name in ours:
        if own.get(name) != ours[name]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_chunks(folder / name, [files[name]])


def _read_record(folder: Path) -> SiteRecord | None:
    if not os.path.lexists(path := folder / RECORD):
        return None
    try:
        return SiteRecord.model_validate_json(path.read_bytes())
    except ValidationError:
        raise GloveLabError(
            f"{path} is not a record that this version of GloveLab wrote. Choose another folder."
        ) from None


def _require_free(folder: Path, name: str) -> None:
    """Raise an error if something stands where a file, or one of its folders, must go."""
    blocking = [folder / parent for parent in Path(name).parents if not (folder / parent).is_dir()]
    for path in filter(os.path.lexists, [folder / name, *blocking]):
        raise foreign_file_error(path)


def _delete(folder: Path, name: str) -> None:
    """Delete a file, and the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _holds(path: Path, checksum: str) -> bool:
    return path.is_file() and not path.is_symlink() and _checksum(path.read_bytes()) == checksum


def _checksum(content: bytes) -> str:
    """Return a checksum that is the same after git on Windows has changed the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
