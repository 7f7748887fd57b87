"""A file of word pairs that people have scored: two words and a number on each line.

Other columns may come too, as in the original files of SimLex-999, Rare Words and SCWS.
"""

import re
from collections import Counter
from math import isfinite
from pathlib import Path

from glovelab.errors import GloveLabError
from glovelab.evaluate.similarity import Pair
from glovelab.formats.spreadsheet import Row, read_rows

Columns = tuple[int, int, int]
"""The columns of the first word, the second word and the score."""

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MEANT_AS_SCORE = re.compile(r"\W*(|n/?a|nan|null|none|inf|[-+#\d].*|.*\d[.,]\d.*)\W*", re.IGNORECASE)
_SCORE_HEADING = re.compile(r"score|sim|mean|average|human", re.IGNORECASE)
# SCWS: id, word, its part of speech, word, its part of speech, two passages, the mean score, each score.
_SCWS_COLUMNS: Columns = (1, 3, 7)


def read_pairs(
    path: Path, *, name: str | None = None, encoding: str | None = None, limit: int | None = None
) -> tuple[Pair, ...]:
    """Return the pairs of a file, which may begin with a title and a header and have # comments."""
    rows = read_rows(path, columns=3, name=name, encoding=encoding, limit=limit)
    rows = [row for row in rows if row.cells and not row.is_comment]
    if not rows:
        raise GloveLabError(f"{name or path.name} holds no pairs. Each line needs two words and a score.")
    columns = _detect_columns(rows)
    start = next((index for index, row in enumerate(rows) if not _is_heading(row, columns)), 0)
    header = rows[start - 1].cells if start else ()
    numeric_columns = [
        index for index, cell in enumerate(rows[start].cells[: len(header)]) if _NUMBER.fullmatch(cell)
    ]
    if score_columns := [index for index in numeric_columns if _SCORE_HEADING.search(header[index])]:
        columns = (columns[0], columns[1], score_columns[0])
    return tuple(_parse_pair(row, columns, len(header)) for row in rows[start:])


def _detect_columns(rows: list[Row]) -> Columns:
    """Return the columns in which most rows have their first two words, and the first number after those."""
    votes: Counter[Columns] = Counter()
    for row in rows:
        numbers = [index for index, cell in enumerate(row.cells) if _NUMBER.fullmatch(cell)]
        words = [index for index, cell in enumerate(row.cells) if cell and not _NUMBER.fullmatch(cell)]
        if len(row.cells) > _SCWS_COLUMNS[2] and "<b>" in row.cells[5]:
            votes[_SCWS_COLUMNS] += 1
        elif len(words) >= 2 and numbers:
            votes[
                words[0], words[1], next((index for index in numbers if index > words[1]), numbers[-1])
            ] += 1
    return votes.most_common(1)[0][0] if votes else (0, 1, 2)


def _is_heading(row: Row, columns: Columns) -> bool:
    """Return whether an opening row is a title or a header, and not a pair with a missing or bad score."""
    if len(row.cells) <= columns[2]:
        return len(row.cells) == 1
    return not (_NUMBER.fullmatch(row.cells[columns[2]]) or _MEANT_AS_SCORE.fullmatch(row.cells[columns[2]]))


def _parse_pair(row: Row, columns: Columns, header_length: int) -> Pair:
    first, second, score = (row.cells[index] if index < len(row.cells) else "" for index in columns)
    if not (first and second and score):
        raise row.error(f"“{' '.join(row.cells)[:60]}” is not two words and a score.")
    if not _NUMBER.fullmatch(score) or not isfinite(value := float(score.replace(",", "."))):
        raise row.error(f"the score “{score[:30]}” is not a number.")
    rest = row.cells[columns[2] + 1 :]
    if (
        row.separator == ","
        and score.isdigit()
        and rest
        and rest[0].isdigit()
        and len(row.cells) > header_length
    ):
        raise row.error(f"“{score},{rest[0]}” could be one score or two. Write decimals with a point.")
    return Pair(first, second, value)
