"""Reading a text file: decompress it, detect its encoding, and decode it a chunk at a time."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

import charset_normalizer

from glovelab.arguments import is_iterable, wrong_argument
from glovelab.errors import GloveLabError, LimitError
from glovelab.formats.archives import OnUnpack, is_tar, not_text_error, reading_errors, unpack
from glovelab.formats.system_files import is_system_file

OnRead = Callable[[str, str, str], None]
"""Is given the name, encoding and first chunk of a file, or of each in an archive, once it is read."""

_CHUNK_BYTES = 1 << 20
# charset-normalizer gives valid UTF-8 its precedence only after it has tried ASCII.
_DETECTED_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
_NOT_TEXT_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"II*\0": "a TIFF image",
    b"MM\0*": "a TIFF image",
    b"{\\rtf": "an RTF document",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    b"PK\x03\x04": "an Excel workbook or another zipped file",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
}
_NOT_TEXT_SIGNATURES_AT_OFFSET = {
    (8, b"WEBPVP8"): "a WebP image",
    (4, b"ftypheic"): "a HEIC image",
}


class TextFile:
    """The text of a file, plain or compressed (.gz, .bz2, .xz, .zip). Iterate over it for chunks of `str`.

    `encoding` names the encoding, or is None to have it detected; after reading, it holds the one used.
    `name` is what messages call the file. Reading stops with a LimitError past `limit` unpacked bytes.
    `skip` tells by its path which of an archive's files to pass over. A tar is refused unless there is an
    `on_tar`, as in `unpack`.
    """

    def __init__(
        self,
        source: Path | IO[bytes],
        *,
        encoding: str | None = None,
        name: str | None = None,
        limit: int | None = None,
        skip: Callable[[str], bool] = is_system_file,
        on_tar: OnUnpack | None = None,
    ) -> None:
        self.source, self.limit, self._skip, self.on_tar = source, limit, skip, on_tar
        self.name = name or (source.name if isinstance(source, Path) else "The file")
        self.encoding = self._named_encoding = checked_encoding(encoding)
        self.unpacked = 0
        """Bytes of text read so far."""
        self.on_read: OnRead = lambda name, encoding, opening: None

    def __iter__(self) -> Iterator[str]:
        self.unpacked = 0
        with reading_errors(self.name):
            files = unpack(self.source, self.name, self._skip, on_tar=self.on_tar)
            for number, (name, stream) in enumerate(files):
                if number:
                    yield "\n\n"
                yield from self._decode(name, stream)

    def read(self) -> str:
        """Return the whole text."""
        return "".join(self)

    def _blocks(self, name: str, stream: IO[bytes]) -> Iterator[bytes]:
        """Yield a stream's bytes within the limit, and an empty block to mark their end."""
        while block := stream.read(_CHUNK_BYTES):
            self.unpacked += len(block)
            if self.limit is not None and self.unpacked > self.limit:
                raise LimitError(f"{name} unpacks to more than the limit of {self.limit:,} bytes.")
            yield block
        yield b""

    def _decode(self, name: str, stream: IO[bytes]) -> Iterator[str]:
        """Yield a stream's text.

        A file may not fit in memory, so charset-normalizer sees one block: the first that is not plain ASCII.
        Those before it read the same in UTF-8 and Windows-1252.
        """
        encoding, line, opening = self._named_encoding, 1, ""
        decoder = codecs.getincrementaldecoder(encoding or "ascii")()
        self.encoding = self.encoding or "utf-8"
        for number, block in enumerate(self._blocks(name, stream)):
            if number == 0:
                _require_text(name, block)
            if encoding is None and (not block.isascii() or b"\0" in block):
                encoding = self.encoding = _detect_encoding(name, block)
                decoder = codecs.getincrementaldecoder(encoding)()
            try:
                chunk = decoder.decode(block, final=not block)
            except UnicodeError as error:
                line += block.count(b"\n", 0, getattr(error, "start", 0))
                raise GloveLabError(
                    f"{name} is not {encoding} text at line {line:,}. Name its encoding or save it as UTF-8.",
                    setting="encoding",
                ) from error
            if number == 0:
                if "\0" in chunk:
                    line += chunk.count("\n", 0, chunk.index("\0"))
                    raise not_text_error(name, f"binary data (line {line:,} holds a NUL character)")
                chunk = opening = chunk.removeprefix("\ufeff")
            yield chunk
            line += chunk.count("\n")
        self.on_read(name, encoding or "utf-8", opening)


def whole_files(read: Callable[[OnRead], Iterable[str]], on_read: OnRead | None = None) -> list[str]:
    """Return the text of each file, and of each in an archive.

    `read` yields the chunks of `TextFile`s, which must have the `on_read` that it is given.
    """
    texts, chunks = list[str](), list[str]()

    def end_file(name: str, encoding: str, opening: str) -> None:
        texts.append("".join(chunks))
        chunks.clear()
        if on_read:
            on_read(name, encoding, opening)

    for chunk in read(end_file):
        chunks.append(chunk)
    return texts


def checked_encoding(encoding: str | None) -> str | None:
    """Return Python's standard name for an encoding that a user named, or None if it is to be detected."""
    if is_iterable(encoding) or (encoding and not isinstance(encoding, str)):
        raise wrong_argument("encoding", encoding, "a name, such as utf-8")
    return _canonical_encoding(encoding) if encoding else None


def without_surrogates(text: str) -> str:
    """Return a text whose escapes were undone as one that can be encoded.

    A surrogate pair becomes its character. Half of one, which is left where an emoji was cut, becomes "?".
    """
    if text.isascii():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return paired.encode(errors="replace").decode()


def _detect_encoding(name: str, block: bytes) -> str:
    """Return the encoding of the text that this block is from: UTF-8, UTF-16 or Windows-1252."""
    end = len(block)
    if end == _CHUNK_BYTES:  # More follows, so step back to where a character begins.
        end = next((position for position in range(end - 2, 0, -2) if block[position] & 0xC0 != 0x80), end)
    match = charset_normalizer.from_bytes(block[:end], cp_isolation=_DETECTED_ENCODINGS).best()
    if match is None:
        raise GloveLabError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252. If it is text, name its encoding.",
            setting="encoding",
        )
    return "utf-8" if match.encoding == "ascii" else _canonical_encoding(match.encoding)


def _canonical_encoding(encoding: str) -> str:
    """Return Python's standard name for a text encoding, or raise an error if there is no such encoding."""
    try:
        "a".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise GloveLabError(
            f"encoding “{encoding[:60]}” is not known. Try utf-8, utf-16, cp1252 or latin-1.",
            setting="encoding",
        ) from None


def _require_text(name: str, head: bytes) -> None:
    """Raise an error if a file's first bytes are those of a known document, image or archive format."""
    for (offset, signature), kind in (
        {(0, key): kind for key, kind in _NOT_TEXT_SIGNATURES.items()} | _NOT_TEXT_SIGNATURES_AT_OFFSET
    ).items():
        if head.startswith(signature, offset):
            raise not_text_error(name, kind)
    if is_tar(head):
        raise not_text_error(name, "a tar archive")
