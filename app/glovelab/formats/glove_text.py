"""Vectors as text: on each line a word, then its numbers, split by spaces or tabs.

A compiled loop reads the ordinary lines. Any other (a word with a space in it, a short row, `nan`) is left to
plain Python, which reads it or says what is wrong with it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.formats.atomic import write_chunks
from glovelab.formats.decimals import text_lines
from glovelab.formats.delimited import MAX_LINE_LENGTH
from glovelab.formats.text_file import TextFile
from glovelab.formats.vector_batches import Batch, Notify
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors

VECTORS_FILE = "vectors.txt"

_SAMPLE_LINES = 20
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE)
_HEADER = re.compile(rb"\s*(\d{1,10})[ \t]+(\d{1,10})\s*")
_WEB_PAGE = re.compile(rb"\s*<(!doctype|html|head|body|\?xml)", re.IGNORECASE)
_MAX_FLOAT32 = float(np.finfo(np.float32).max)
_UNKNOWN_MEAN_WORDS = 100  # the C program's <unk> row is the mean of this many rarest words


def glove_batches(blocks: Iterator[bytes], name: str, notify: Notify, *, skip: int = 0) -> Iterator[Batch]:
    """Yield the words and vectors in a file's `line_blocks`, after its first `skip` lines.

    The file may begin with word2vec's header: a line with the number of words and the width.
    """
    first = next(blocks, b"")
    if not first.strip():
        raise GloveLabError(f"{name} holds no vectors.")
    lines = [b""] * skip + first.split(b"\n")[skip:]
    start, width, declared_rows = _detect_layout(lines, name, notify, titled=not skip)
    line, rows, last_word = start + 1, 0, ""
    for block in chain([b"\n".join(lines[start:])], blocks):
        words, matrix = _read_block(block, width, name, line)
        yield words, matrix
        line, rows, last_word = line + block.count(b"\n"), rows + len(words), (words or [last_word])[-1]
    # The C program leaves its <unk> row out of the count.
    if declared_rows is not None and declared_rows not in (rows, rows - (last_word == UNKNOWN_TOKEN)):
        cause = " It may have been cut short." if rows < declared_rows else ""
        notify(f"{name} says that it has {declared_rows:,} words, and has {rows:,}.{cause}")


def line_blocks(text: TextFile) -> Iterator[bytes]:
    """Yield the text as UTF-8, in blocks that end with a newline. U+0085 and its like do not end a line."""
    pending = b""
    for chunk in text:
        pending += chunk.encode(errors="replace")
        if b"\r" in pending:  # a last CR waits, since its LF may come with the next chunk
            pending = pending.replace(b"\r\n", b"\n")
            pending = pending[:-1].replace(b"\r", b"\n") + pending[-1:]
        end = pending.rfind(b"\n") + 1
        if len(pending) - end > MAX_LINE_LENGTH:
            raise GloveLabError(f"{text.name} has a line of over a megabyte, so it is not a vector file.")
        if len(pending) > MAX_LINE_LENGTH // 2 and end:
            yield pending[:end]
            pending = pending[end:]
    if pending:
        yield pending.rstrip(b"\r\n") + b"\n"


def _detect_layout(
    lines: list[bytes], name: str, notify: Notify, *, titled: bool
) -> tuple[int, int, int | None]:
    """Return the index of the first row's line, the width, and the number of rows if a header gives it.

    If the lines may be `titled`, opening ones without numbers are left out.
    """
    sample = [(number, line) for number, line in enumerate(lines) if line.strip()][:_SAMPLE_LINES]
    if _WEB_PAGE.match(sample[0][1]):
        raise GloveLabError(f"{name} is a web page, not vectors. The download probably failed: get it again.")
    widths = [_count_trailing_numbers(line) for _, line in sample]
    [(width, _)] = Counter(
        widths[1:] + widths[:1] if _HEADER.fullmatch(sample[0][1]) else widths
    ).most_common(1)
    if width == 0:
        number, line = sample[widths.index(0)]
        raise GloveLabError(
            f"{name}, line {number + 1}: “{_excerpt(line)}” is not a word and then its numbers, each in a "
            "column of its own."
        )
    title_lines = len(list(takewhile(lambda count: count == 0, widths))) if titled else 0
    if title_lines:
        notify(f"{name} begins with “{_excerpt(sample[0][1])}”, which has no numbers and was left out.")
    start, line = sample[title_lines]
    header = _HEADER.fullmatch(line)
    if header and (width > 1 or int(header[2]) == 1 or len(sample) == 1):
        return start + 1, max(1, min(int(header[2]), MAX_LINE_LENGTH)), int(header[1])
    if width == 1 and all(line.split()[-1].isdigit() for _, line in sample):
        raise GloveLabError(f"{name} is a list of words and their counts, like vocab.txt. Use vectors.txt.")
    return start, width, None


def _count_trailing_numbers(line: bytes) -> int:
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))


def _read_block(block: bytes, width: int, name: str, first_line: int) -> Batch:
    """Return the words and vectors of a block of whole lines, skipping blank ones."""
    from glovelab.formats.glove_text_kernel import read_ordinary_lines

    text = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(text == ord("\n"))
    starts = np.concatenate([[0], ends + 1])[:-1]
    # A line too short for a row is not given one, so a file of blank lines cannot fill the memory.
    long_enough = ends - starts > 2 * width
    matrix = np.empty((long_enough.sum(), width), np.float32)
    word_ends = np.full(len(ends), -1)
    word_ends[long_enough] = read_ordinary_lines(text, starts[long_enough], matrix)
    rows, kept, words = np.cumsum(long_enough) - 1, [], []
    for line, (start, word_end) in enumerate(zip(starts.tolist(), word_ends.tolist(), strict=True)):
        if word_end >= 0:
            words.append(block[start:word_end].decode())
        elif (unusual := block[start : ends[line]]).strip():
            word, numbers = _read_unusual_line(unusual, width, f"{name}, line {first_line + line}")
            words.append(word)
            matrix[rows[line]] = numbers
        else:
            continue
        kept.append(line)
    return words, matrix[rows[kept]]


def _read_unusual_line(line: bytes, width: int, location: str) -> tuple[str, list[float]]:
    """Return the word and the numbers of a line that the compiled loop did not read.

    The last `width` fields are the numbers, and all before them is the word, which may be a space.
    """
    fields = line.rsplit(None, width)
    if len(fields) == width and line.startswith(b"  "):
        fields.insert(0, b" ")
    word, *numbers = fields
    if len(numbers) < width:
        raise GloveLabError(
            f"{location}: “{_excerpt(word)}” has {len(numbers)} numbers, and should have {width}."
        )
    *earlier, last = word.split() or [word]
    if b"\t" in word.strip() or (earlier and not last.isdigit() and _NUMBER.fullmatch(last)):
        raise GloveLabError(
            f"{location}: “{_excerpt(earlier[0])}” has more than the {width} numbers it should."
        )
    for number in numbers:
        if not (_NUMBER.fullmatch(number) and abs(float(number)) <= _MAX_FLOAT32):
            raise GloveLabError(
                f"{location}: “{_excerpt(word)}” needs {width} finite numbers, but has “{_excerpt(number)}”."
            )
    return (word.strip() or word).decode(), [float(number) for number in numbers]


def _excerpt(text: bytes) -> str:
    return text.decode(errors="replace").strip()[:40]


def write_glove(path: Path, vectors: Vectors) -> None:
    """Write vectors as the C program's vectors.txt."""
    write_chunks(path, glove_chunks(vectors))


def glove_chunks(vectors: Vectors) -> Iterator[bytes]:
    """Yield vectors.txt: a word and its numbers on each line, then an <unk> row unless it has one."""
    words = tuple(word.replace("\n", " ").replace("\r", " ") for word in vectors.words)
    yield from text_lines(words, vectors.matrix)
    if UNKNOWN_TOKEN not in vectors.words:
        unknown_row = vectors.matrix[-_UNKNOWN_MEAN_WORDS:].mean(axis=0, dtype=np.float64, keepdims=True)
        yield from text_lines((UNKNOWN_TOKEN,), unknown_row)
