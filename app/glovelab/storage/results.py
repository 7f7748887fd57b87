"""The results of jobs, kept on disk so that they outlive a restart and every worker can read them.

A result is one `.npz` file: a JSON header, which holds the format version and everything that is not an
array, and the arrays that the header refers to by number. Results can always be computed again, so one that
cannot be read counts as absent, and the least recently used are deleted when the folder is full.
"""

import json
import os
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import Field, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter
from pydantic_core import to_jsonable_python

from glovelab import config
from glovelab.formats.atomic import atomically
from glovelab.formats.open_files import retry_while_in_use
from glovelab.storage import store

T = TypeVar("T")
FORMAT = 1
# Words are split at white space, so no word of a reader's can be mistaken for this key.
_ARRAY_KEY = "array number"


def write_result(path: Path, value: object) -> None:
    """Write a pydantic model or a dataclass, which may hold arrays, scalars and more of the same."""
    arrays: dict[str, Any] = {}

    def to_json(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            arrays[number := str(len(arrays))] = part
            return {_ARRAY_KEY: number}
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, BaseModel):
            return {name: getattr(part, name) for name in type(part).model_fields}
        if is_dataclass(part):
            return {_stored_name(field): getattr(part, field.name) for field in fields(part) if field.init}
        return to_jsonable_python(part)

    header = json.dumps({"format": FORMAT, "value": value}, default=to_json).encode()
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez(file, header=np.frombuffer(header, np.uint8), **arrays)


def read_result(path: Path, kind: type[T]) -> T | None:
    """Return the result in this file, or None if it is absent, damaged, or of another format or kind."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            header = json.loads(
                stored["header"].tobytes(),
                object_hook=lambda part: stored[part[_ARRAY_KEY]] if _ARRAY_KEY in part else part,
            )
        if header["format"] != FORMAT:
            return None
        return _adapter(cast(Hashable, kind)).validate_python([header["value"]])[0]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None


def result_name(key: tuple[Hashable, ...]) -> str:
    """Return the file name, without its suffix, of the result with this cache key."""
    return store.derived_name(_normalise_key(key))


def load(key: tuple[Hashable, ...], kind: type[T]) -> T | None:
    """Return the result stored under `key`, or None, and mark it as recently used."""
    path = _result_path(key)
    value = read_result(path, kind)
    if value is not None:
        with suppress(OSError):
            os.utime(path)
    return value


def save(key: tuple[Hashable, ...], value: object, size: int) -> None:
    """Store a result of about `size` bytes."""
    store.ensure_space(size, what="this result")
    # The store later deletes any draft that a killed job leaves behind.
    with store.draft() as draft:
        write_result(draft / "result", value)
        target = store.ensure_folder("results") / _result_path(key).name
        retry_while_in_use(lambda: (draft / "result").replace(target))


def _stored_name(field: Field[Any]) -> str:
    """Return a field's name in the file. A renamed field keeps its stored name as `metadata["alias"]`.

    pydantic reads the same key when it loads a dataclass.
    """
    return field.metadata.get("alias", field.name)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Inside a list, a plain dataclass takes on the configuration that lets it hold arrays.
    return TypeAdapter(list[kind], config=ConfigDict(arbitrary_types_allowed=True))


def _normalise_key(part: Any) -> Any:
    """Return a key in a standard form, so that equal keys, such as 100 and 100.0, name the same file."""
    if isinstance(part, tuple):
        return [_normalise_key(item) for item in part]
    if isinstance(part, float | np.number):
        return int(part) if float(part).is_integer() else float(part)
    return str(part) if isinstance(part, str) else part


def _result_path(key: tuple[Hashable, ...]) -> Path:
    return config.data_dir() / "results" / f"{result_name(key)}.npz"
