"""Atomic writes: a file appears complete or not at all."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from glovelab.formats.open_files import retry_while_in_use


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, and move it into place only if the block raises no error."""
    draft = path.with_name(f".draft-{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        retry_while_in_use(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def write_chunks(path: Path, chunks: Iterable[bytes]) -> None:
    """Write chunks of bytes to a file, atomically."""
    with atomically(path) as draft, draft.open("wb") as out:
        out.writelines(chunks)
