"""Reading a big file in a process of its own.

Splitting text into words holds Python's lock for seconds, which would stall every other reader's sliders,
and the memory that it takes is only given back when the process ends.
"""

import lzma
import multiprocessing
import os
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import TypeVar

from glovelab.config import MB
from glovelab.errors import LimitError
from glovelab.formats.text_file import unpack
from glovelab.storage import store

T = TypeVar("T")

# Less than this is read sooner than a process starts.
MIN_SUBPROCESS_BYTES = 5 * MB


def run_in_subprocess(work: Callable[[], T], *, size: int) -> T:
    """Do `work` on `size` bytes. Big pieces of work take turns, so that their memory does not add up."""
    try:
        if size < MIN_SUBPROCESS_BYTES or multiprocessing.current_process().daemon:
            return work()
        spawn = multiprocessing.get_context("spawn")
        with store.locked("reading"), ProcessPoolExecutor(1, spawn, _watch_parent) as process:
            return process.submit(work).result()
    except (MemoryError, BrokenProcessPool):
        raise LimitError("The server ran out of memory while reading this. Try a smaller file.") from None


def _watch_parent() -> None:
    """A reading process whose server was killed would otherwise wait for more work for ever."""

    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def unpacked_nbytes(uploads: Iterable[store.Upload]) -> int:
    """The unpacked size of these files, counted only as far as `run_in_subprocess` needs."""
    size = 0
    # Damage is for the reader to find and describe.
    with suppress(OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        for upload in uploads:
            for _, stream in unpack(*upload):
                size += len(stream.read(MIN_SUBPROCESS_BYTES))
                if size >= MIN_SUBPROCESS_BYTES:
                    return size
    return size
