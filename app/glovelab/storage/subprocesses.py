"""Reading a big file in a process of its own.

Splitting text into words holds the GIL for seconds, which would stall every other reader's sliders,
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

# Reading less than this takes less time than starting a process.
MIN_SUBPROCESS_BYTES = 5 * MB


def run_in_subprocess(work: Callable[[], T], *, size: int) -> T:
    """Return `work()`, which reads `size` bytes, running it in a child process if `size` is large.

    Such processes run one at a time, so that their memory does not add up.
    """
    try:
        if size < MIN_SUBPROCESS_BYTES or multiprocessing.current_process().daemon:
            return work()
        spawn = multiprocessing.get_context("spawn")
        with store.locked("reading"), ProcessPoolExecutor(1, spawn, _exit_with_parent) as pool:
            return pool.submit(work).result()
    except (MemoryError, BrokenProcessPool):
        raise LimitError("The server ran out of memory while reading this. Try a smaller file.") from None


def _exit_with_parent() -> None:
    """Make this child process exit when its parent does.

    If the server were killed, the child would otherwise wait for more work for ever.
    """

    def wait_and_exit(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_and_exit, args=[multiprocessing.parent_process()], daemon=True).start()


def unpacked_nbytes(uploads: Iterable[store.Upload]) -> int:
    """Return the unpacked size of these files, counted only until it reaches `MIN_SUBPROCESS_BYTES`."""
    size = 0
    # A damaged file is reported later, by the function that reads it.
    with suppress(OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        for upload in uploads:
            for _, stream in unpack(*upload):
                size += len(stream.read(MIN_SUBPROCESS_BYTES))
                if size >= MIN_SUBPROCESS_BYTES:
                    return size
    return size
