"""Unpacking a file: .gz, .bz2 and .xz, and the members of a zip or a tar. The content tells which it is."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from glovelab.errors import GloveLabError
from glovelab.formats.system_files import is_system_file

_CHUNK_BYTES = 1 << 20
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
WORKBOOK_MEMBER = "xl/workbook.xml"

READING_ERRORS = (
    OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError,
    zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError,  # a zip's version or names may be damaged
)  # fmt: skip
"""What a missing or damaged file raises."""

OnUnpack = Callable[[int], None]
"""Is told how many bytes of a file have been unpacked so far. It may raise an error to stop there."""

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\0": lzma.open,
}
_TAR_SIGNATURES, _TAR_SIGNATURE_OFFSET = (b"ustar\0", b"ustar  \0"), 257
_ZIPPED_DOCUMENTS = {
    "word/document.xml": "a Word document (DOCX)",
    WORKBOOK_MEMBER: "an Excel workbook (XLSX)",
    "ppt/presentation.xml": "a PowerPoint file (PPTX)",
    "META-INF/container.xml": "an EPUB book",
    "META-INF/manifest.xml": "an OpenDocument file",
}


def unpack(
    source: Path | IO[bytes],
    name: str,
    skip: Callable[[str], bool] = is_system_file,
    *,
    on_tar: OnUnpack | None = None,
) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and the decompressed stream of a file, or of each in an archive that is not to `skip`.

    An archive's files come in the order of their names. For that a tar must first be unpacked into a
    temporary file, so it counts as an archive only if the caller gives `on_tar`, to follow or limit that.
    """
    with ExitStack() as stack:
        stream: Any = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        head = first_bytes(stream)
        if head.startswith(ZIP_SIGNATURES):
            if not stream.seekable():
                raise GloveLabError(f"{name} is a zip, which cannot be read from a pipe. Give its path.")
            yield from _zip_members(stack.enter_context(zipfile.ZipFile(stream)), name, skip)
            return
        for signature, opener in _DECOMPRESSORS.items():
            if head.startswith(signature):
                stream = stack.enter_context(opener(stream))
        if on_tar and is_tar(first_bytes(stream)):
            yield from _tar_members(stack.enter_context(temporary_copy(stream, on_tar)), name, skip)
        else:
            yield name, stream


def first_bytes(stream: Any) -> bytes:
    """Return the next bytes of a stream, enough to tell its format, and leave them to be read."""
    if hasattr(stream, "peek"):
        return stream.peek(tarfile.BLOCKSIZE)
    head = stream.read(tarfile.BLOCKSIZE)
    stream.seek(-len(head), io.SEEK_CUR)
    return head


def is_tar(head: bytes) -> bool:
    return head.startswith(_TAR_SIGNATURES, _TAR_SIGNATURE_OFFSET)


@contextmanager
def temporary_copy(stream: IO[bytes], on_unpack: OnUnpack) -> Iterator[IO[bytes]]:
    """Yield the rest of a stream as a temporary file, in which seeking is quick."""
    with TemporaryFile(prefix="glovelab-") as copy:
        while block := stream.read(_CHUNK_BYTES):
            copy.write(block)
            on_unpack(copy.tell())
        copy.seek(0)
        yield copy


@contextmanager
def reading_errors(name: str) -> Iterator[None]:
    """Turn the error of a missing or damaged file into a GloveLabError."""
    try:
        yield
    except READING_ERRORS as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise GloveLabError(f"{name} cannot be read: {reason}.") from error


def not_text_error(name: str, kind: str) -> GloveLabError:
    """Return the error for a file that is of another `kind` than text, such as "a PDF"."""
    advice = "Save its words as a .txt file and use that"
    if kind.endswith("archive"):
        advice = "Unpack it first"
    elif "Excel" in kind or "OpenDocument" in kind:
        advice = "Save it as a .txt or a .csv file and use that"
    return GloveLabError(f"{name} is {kind}, not plain text. {advice}.")


def _wanted(files: Collection[str], skip: Callable[[str], bool]) -> list[str]:
    """Return the names to read, sorted. If nothing else is there, a hidden folder is what was packed."""
    wanted = [file for file in files if not skip(file)]
    return sorted(wanted or [file for file in files if not skip(Path(file).name)])


def _zip_members(
    archive: zipfile.ZipFile, name: str, skip: Callable[[str], bool]
) -> Iterator[tuple[str, IO[bytes]]]:
    files = [member for member in archive.namelist() if not member.endswith(("/", "\\"))]
    for member, kind in _ZIPPED_DOCUMENTS.items():
        if member in files:
            raise not_text_error(name, kind)
    for member in _wanted(files, skip):
        try:
            stream = archive.open(member)
        except RuntimeError as error:
            raise GloveLabError(
                f"{member} in {name} has a password or an unusual packing. Unpack it first."
            ) from error
        with stream:
            yield f"{member} in {name}", stream


def _tar_members(tar: IO[bytes], name: str, skip: Callable[[str], bool]) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield a tar's files. A hard link is the file that it names, and a symbolic link is passed over."""
    with tarfile.open(fileobj=tar, mode="r:", encoding="utf-8", errors="replace") as archive:
        files: dict[str, tarfile.TarInfo] = {}
        for entry in archive:
            target = files.get(entry.linkname.removeprefix("./")) if entry.islnk() else entry
            if target and target.isfile():
                files[entry.name.removeprefix("./")] = target
        for member in _wanted(files, skip):
            stream = archive.extractfile(files[member])
            assert stream is not None
            with stream:
                yield f"{member} in {name}", stream
