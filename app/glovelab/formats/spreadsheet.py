"""The one place that writes CSV. The files open in Excel as they are, and no text runs as a formula."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from glovelab.formats.atomic import atomically

Rows = Iterable[Iterable[object]]

MEDIA_TYPE = "text/csv; charset=utf-8"

# Without this mark, Excel reads the file in the computer's own code page.
_BYTE_ORDER_MARK = "\ufeff".encode()
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_ROWS_A_CHUNK = 2000


def cell(value: object) -> str:
    """A value as a spreadsheet should get it. Numbers are unrounded, and an undefined one is left empty.

    >>> [cell(value) for value in ("=1+1", -2.5, None, True)]
    ["'=1+1", '-2.5', '', 'TRUE']
    """
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return repr(value)
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text


def csv_chunks(rows: Rows) -> Iterator[bytes]:
    """The file, a few rows at a time. The first row should be the headings."""
    yield _BYTE_ORDER_MARK
    remaining = iter(rows)
    while some := list(islice(remaining, _ROWS_A_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(map(cell, row) for row in some)
        yield text.getvalue().encode(errors="replace")


def csv_bytes(rows: Rows) -> bytes:
    return b"".join(csv_chunks(rows))


def write_csv(path: Path, rows: Rows) -> None:
    with atomically(path) as draft, draft.open("wb") as out:
        out.writelines(csv_chunks(rows))
