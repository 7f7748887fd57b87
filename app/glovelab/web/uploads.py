"""Reading a request's body in bounded memory. Uploaded files are streamed to the data folder."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO
from urllib.parse import parse_qsl

from fastapi import Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from glovelab.config import MB, LimitName, require_within_limit, require_writable
from glovelab.errors import GloveLabError
from glovelab.storage import store
from glovelab.storage.store import Upload

TOO_BIG_MESSAGE = "The upload is too big."

_MAX_FIELDS = 1000
_BYTES_BETWEEN_QUOTA_CHECKS = 32 * MB
_TOO_MUCH_PASTED_MESSAGE = "That is too much to paste. Upload it as a file."


@dataclass
class ParsedForm:
    """A form's (name, value) fields in order, and its uploaded files."""

    fields: list[tuple[str, str]] = field(default_factory=list)
    files: list[Upload] = field(default_factory=list)

    def all(self, name: str) -> list[str]:
        """Return every value of a field."""
        return [value for key, value in self.fields if key == name]

    def get(self, name: str) -> str:
        """Return the first value of a field, or the empty string."""
        return next(iter(self.all(name)), "")


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


async def read_body(request: Request) -> bytes:
    """Return a whole body, up to the `paste_mb` limit. This is for JSON, or a form without files."""
    return b"".join([chunk async for chunk in _bounded_chunks(request, "paste_mb", _TOO_MUCH_PASTED_MESSAGE)])


async def read_fields(request: Request) -> ParsedForm:
    """Parse a URL-encoded form, which is what a browser sends by default."""
    body = (await read_body(request)).decode(errors="replace")
    if body.count("&") > _MAX_FIELDS:
        raise GloveLabError("The form has too many fields.")
    return ParsedForm(parse_qsl(body, keep_blank_values=True))


@asynccontextmanager
async def receive_upload(request: Request, limit: LimitName = "upload_mb") -> AsyncIterator[ParsedForm]:
    """Parse a multipart form and yield it. Its files are deleted when the block ends."""
    require_writable()
    boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary")
    if not (is_multipart(request) and boundary):
        raise GloveLabError("Send the file as multipart/form-data.", setting="files")
    with store.draft() as folder:
        reader = _MultipartReader(folder)
        try:
            await reader.read(request, boundary, limit)
        except FormParserError as error:
            raise GloveLabError(f"The upload is not well-formed multipart: {error}") from None
        finally:
            reader.sink.close()
        yield reader.form


async def _bounded_chunks(request: Request, limit: LimitName, message: str) -> AsyncIterator[bytes]:
    """Yield the body's chunks. Raise an error with `message` if its declared or real size passes `limit`."""
    require_within_limit(limit, _declared_size(request) / MB, message)
    size = 0
    try:
        async for chunk in request.stream():
            size += len(chunk)
            require_within_limit(limit, size / MB, message)
            yield chunk
    except ClientDisconnect:
        raise GloveLabError("The connection closed before everything had arrived.") from None


def _declared_size(request: Request) -> int:
    declared = request.headers.get("content-length", "")
    return int(declared) if declared.isdecimal() else 0


class _MultipartReader:
    """A reader that writes each part of a multipart body to a file, or to memory if it is a plain field."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.form = ParsedForm()
        self.sink: IO[bytes] = BytesIO()
        self.headers = b""
        self.name = ""
        self.field_bytes = 0
        self.ended = False

    async def read(self, request: Request, boundary: bytes, limit: LimitName) -> None:
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._header_text,
                "on_header_value": self._header_value,
                "on_header_end": lambda: self._header_text(b"\n", 0, 1),
                "on_headers_finished": self._begin_part,
                "on_part_data": self._write_part,
                "on_part_end": self._end_part,
                "on_end": lambda: setattr(self, "ended", True),
            },
        )
        size = next_check = 0
        async for chunk in _bounded_chunks(request, limit, TOO_BIG_MESSAGE):
            # Disk space is checked again at intervals, since other uploads may be filling the disk as well.
            if size >= next_check:
                remaining = max(_declared_size(request) - size, len(chunk))
                await run_in_threadpool(store.ensure_space, remaining, what="this upload")
                next_check = size + _BYTES_BETWEEN_QUOTA_CHECKS
            size += len(chunk)
            await run_in_threadpool(parser.write, chunk)
        if not self.ended:
            raise GloveLabError("The upload stopped short. Send it again.", setting="files")

    def _header_text(self, data: bytes, start: int, end: int) -> None:
        self.headers += data[start:end]
        if len(self.headers) > 8192:
            raise GloveLabError("A part of the upload has headers that are too long.")

    def _header_value(self, data: bytes, start: int, end: int) -> None:
        if b":" not in self.headers.rpartition(b"\n")[2]:
            self.headers += b":"
        self._header_text(data, start, end)

    def _begin_part(self) -> None:
        lines = (line.partition(b":") for line in self.headers.split(b"\n"))
        disposition = next((value for key, _, value in lines if key.lower() == b"content-disposition"), b"")
        options = parse_options_header(disposition)[1]
        self.headers = b""
        self.name = options.get(b"name", b"").decode(errors="replace")
        # A file input left empty sends a part with an empty file name.
        if filename := options.get(b"filename", b"").decode(errors="replace"):
            require_within_limit(
                "files", len(self.form.files) + 1, "There are too many files.", setting="files"
            )
            upload = Upload(self.folder / str(len(self.form.files)), filename.rpartition("/")[2])
            self.form.files.append(upload)
            self.sink = upload.path.open("wb")
        else:
            self.sink = BytesIO()

    def _write_part(self, data: bytes, start: int, end: int) -> None:
        if isinstance(self.sink, BytesIO):
            self.field_bytes += end - start
            require_within_limit("paste_mb", self.field_bytes / MB, _TOO_MUCH_PASTED_MESSAGE)
        self.sink.write(data[start:end])

    def _end_part(self) -> None:
        if isinstance(self.sink, BytesIO):
            if len(self.form.fields) >= _MAX_FIELDS:
                raise GloveLabError("The form has too many fields.")
            self.form.fields.append((self.name, self.sink.getvalue().decode(errors="replace")))
        self.sink.close()
