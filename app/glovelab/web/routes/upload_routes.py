"""The API for adding a corpus or a set of vectors.

Uploads are processed on asyncio's threads and not on the framework's, so a queue of them stalls no slider.
"""

from asyncio import to_thread
from typing import Any, Self

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from glovelab.errors import GloveLabError
from glovelab.storage import corpus_uploads, vector_uploads
from glovelab.storage.column_uploads import ColumnChoice, are_tables
from glovelab.storage.owners import LibraryItem
from glovelab.web.error_responses import Problem
from glovelab.web.library import owner_of, set_owner_cookie
from glovelab.web.routing import BudgetedRoute
from glovelab.web.uploads import ParsedForm, is_multipart, read_body, receive_upload

router = APIRouter(
    route_class=BudgetedRoute,
    tags=["Uploads"],
    responses={
        403: {"model": Problem, "description": "The server is read-only, or another site sent this."},
        413: {"model": Problem, "description": "Past a limit, which the message names."},
        422: {"model": Problem, "description": "The body or a file cannot be read, or holds no words."},
        503: {"model": Problem, "description": "The server is busy. Retry-After says when to try again."},
    },
)

_BODY_HINT = (
    'Send {"text": "…"} or {"topics": {"name": "…", …}, "shared": […]} as JSON, or files as multipart.'
)


class Pasted(BaseModel):
    """One text, or two or more named topics."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    topics: dict[str, str] | None = None
    shared: list[str] = Field(default_factory=list, description="Words that belong to no one topic.")

    @model_validator(mode="after")
    def _require_text_or_topics(self) -> Self:
        if (self.text is None) == (self.topics is None):
            raise ValueError("give either text or topics")
        return self


class Added(BaseModel):
    id: str = Field(description="Whoever has this can read the upload: pass it as `corpus` or `vectors`.")


def _multipart_schema(**fields: dict[str, Any]) -> dict[str, Any]:
    """Return the OpenAPI content of a multipart body with `files` and these other fields."""
    files = {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}
    schema = {"type": "object", "required": ["files"], "properties": {"files": files, **fields}}
    return {"multipart/form-data": {"schema": schema}}


_ENCODING_SCHEMA = {"type": "string", "description": "Needed unless it is UTF-8, UTF-16 or Windows-1252."}
_CORPUS_BODIES = {"application/json": {"schema": Pasted.model_json_schema()}} | _multipart_schema(
    several={
        "enum": ["topics", "joined"],
        "default": "topics",
        "description": "Whether several files are a topic each, named after the file, or one text.",
    },
    shared={"type": "string", "description": "Words that belong to no one topic, split by spaces."},
    column={
        "type": "string",
        "description": "The column of text in a CSV, TSV, JSON Lines or xlsx file, by heading or number.",
    },
    group_by={"type": "string", "description": "With `column`, a column whose values are the topics."},
    encoding=_ENCODING_SCHEMA,
)
_VECTOR_BODIES = _multipart_schema(
    encoding=_ENCODING_SCHEMA,
    columns={"type": "string", "description": "A table's column of words, by heading or number."},
)


@router.post("/api/corpora", openapi_extra={"requestBody": {"required": True, "content": _CORPUS_BODIES}})
async def add_corpus(request: Request, response: Response) -> Added:
    """Store a text. The same text always has the same id."""
    owner = owner_of(request)
    if is_multipart(request):
        async with receive_upload(request) as form:
            added = await to_thread(add_text_files, owner, form)
    else:
        added = await to_thread(_add_json, owner, await read_body(request))
    set_owner_cookie(request, response, owner)
    return Added(id=added.id)


@router.post("/api/vector-sets", openapi_extra={"requestBody": {"required": True, "content": _VECTOR_BODIES}})
async def add_vectors(request: Request, response: Response) -> Added:
    """Store a GloVe or word2vec file, or a table. vectors.bin and vectors.tsv need their words' files."""
    owner = owner_of(request)
    async with receive_upload(request) as form:
        added = await to_thread(add_vector_files, owner, form)
    set_owner_cookie(request, response, owner)
    return Added(id=added.id)


def add_vector_files(owner: str, form: ParsedForm) -> LibraryItem:
    """Store a form's files as one set of vectors."""
    return vector_uploads.add_vectors(
        owner, form.files, encoding=form.get("encoding").strip(), columns=form.get("columns")
    )


def add_text_files(owner: str, form: ParsedForm, *, choose_column: bool = False) -> LibraryItem:
    """Store a form's files as one corpus: a topic for each file, or joined into one text.

    With `choose_column`, tables whose column the form does not name are read by the one with most words.
    """
    several = form.get("several") or "topics"
    if several not in ("topics", "joined"):
        raise GloveLabError(f"several is “{several[:60]}”. Make it topics or joined.", setting="several")
    columns = chosen_columns(form)
    if not columns and choose_column and are_tables(form.files):
        columns = ColumnChoice("")
    return corpus_uploads.add_files(
        owner,
        form.files,
        as_topics=several == "topics",
        shared=form.all("shared"),
        encoding=form.get("encoding").strip(),
        columns=columns,
    )


def chosen_columns(form: ParsedForm) -> ColumnChoice | None:
    """Return the columns that a form names, or None if its files are to be read as prose."""
    column, group_by = form.get("column").strip(), form.get("group_by").strip()
    if group_by and not column:
        raise GloveLabError("To group a table's rows, name its column of text too.", setting="column")
    return ColumnChoice(column, group_by or None) if column else None


def _add_json(owner: str, body: bytes) -> LibraryItem:
    try:
        pasted = Pasted.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        setting = str(first["loc"][0])[:60] if first["loc"] else None
        problem = first["msg"].removeprefix("Value error, ")
        raise GloveLabError(f"{setting or 'The body'}: {problem}. {_BODY_HINT}", setting=setting) from None
    if pasted.topics is not None:
        return corpus_uploads.add_topics(owner, list(pasted.topics.items()), shared=pasted.shared)
    return corpus_uploads.add_text(owner, pasted.text or "")
