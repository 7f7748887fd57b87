"""Reading a big file in a process of its own.

Splitting text into words holds the GIL for seconds, which would stall every other reader's sliders,
and the memory that it takes is only given back when the process ends.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from glovelab.child_process import ChildProcess, ProcessKilledError, Send, in_child_process
from glovelab.config import MB
from glovelab.errors import LimitError
from glovelab.formats.archives import READING_ERRORS, ZIP_SIGNATURES, unpack
from glovelab.formats.workbook import workbook_bytes
from glovelab.storage import store

T = TypeVar("T")

# Reading less than this takes less time than starting a process.
MIN_SUBPROCESS_BYTES = 5 * MB
_WORKBOOK_COST = 5
"""How many bytes of text a byte of a workbook counts as, since it is slower to read."""


def run_in_subprocess(work: Callable[[], T], *, size: int) -> T:
    """Return `work()`, which reads `size` bytes, running it in a child process if `size` is large.

    Such processes run one at a time, so that their memory does not add up.
    """
    try:
        if size < MIN_SUBPROCESS_BYTES or in_child_process():
            return work()
        with store.locked("reading"), ChildProcess(partial(_without_messages, work)) as child:
            return child.result()
    except (MemoryError, ProcessKilledError):
        raise LimitError("The server ran out of memory while reading this. Try a smaller file.") from None


def _without_messages(work: Callable[[], T], send: Send) -> T:
    return work()


def unpacked_nbytes(uploads: Iterable[store.Upload]) -> int:
    """Return the unpacked size of these files, counted only until it reaches `MIN_SUBPROCESS_BYTES`."""
    size = 0
    # A damaged file is reported later, by the function that reads it.
    with suppress(*READING_ERRORS):
        for upload in uploads:
            if workbook := workbook_bytes(upload.path):
                size += _WORKBOOK_COST * workbook
                continue
            for _, stream in unpack(*upload):
                head = stream.read(MIN_SUBPROCESS_BYTES)
                # A workbook inside an archive may unpack to any size.
                size += MIN_SUBPROCESS_BYTES if head.startswith(ZIP_SIGNATURES) else len(head)
                if size >= MIN_SUBPROCESS_BYTES:
                    return size
    return size
