"""The lab's forms. Each is a plain POST that ends in a redirect; the page's script gets the URL as JSON."""

from asyncio import to_thread
from collections.abc import Mapping
from itertools import zip_longest
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from glovelab.config import LimitName
from glovelab.errors import GloveLabError
from glovelab.pipeline import kept_fits
from glovelab.render import contents
from glovelab.storage import corpus_uploads, evaluation_uploads, owners, store
from glovelab.storage.corpora import describe_corpus
from glovelab.storage.owners import LibraryItem
from glovelab.storage.vector_sets import describe_vectors
from glovelab.web import error_responses, query_changes
from glovelab.web.address import CARRIED_PARAMETERS
from glovelab.web.library import owner_of, set_owner_cookie
from glovelab.web.library_names import LibraryNames
from glovelab.web.page import Page, render
from glovelab.web.routes.upload_routes import add_text_files, add_vector_files, chosen_columns
from glovelab.web.routing import BudgetedRoute
from glovelab.web.static_site import SCOPE_KEY
from glovelab.web.uploads import ParsedForm, read_fields, receive_upload
from glovelab.widgets.essay.fit_widget import fit_settings

router = APIRouter(route_class=BudgetedRoute, prefix="/lab", include_in_schema=False)

_RETURN_PATHS = {part.path: part.path for part in contents.PARTS.values()} | {"/": "/playground"}
"""Where a form returns to, by the page that it names. In earlier releases the playground was at the root."""


@router.post("/paste")
async def paste(request: Request) -> Response:
    """Add pasted text or topics as a corpus."""
    form = await read_fields(request)
    return await to_thread(_paste, request, form)


@router.post("/upload/{kind}")
async def upload(request: Request, kind: store.ItemKind) -> Response:
    """Add uploaded files as a corpus, a set of vectors or an evaluation set."""
    owner = owner_of(request)
    limit: LimitName = "upload_mb" if kind in ("corpus", "vectors") else "small_file_mb"
    try:
        async with receive_upload(request, limit) as form:
            added = await to_thread(_add_upload, owner, form, kind)
    except GloveLabError as error:
        if _wants_json(request) or limit == "small_file_mb":
            raise
        return await to_thread(_render_with_error, request, error, failed=kind)
    return _redirect_to_added(request, owner, form, added)


@router.post("/fits")
def keep_fit(
    request: Request,
    settings: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    then: Annotated[Literal["stay", "explore", "export"], Form()] = "stay",
) -> Response:
    """Put the fit with these settings in the library, and stay in the lab or open it in the explorer."""
    owner, query = owner_of(request), dict(request.query_params)
    fit = fit_settings(dict(parse_qsl(settings, keep_blank_values=True)))
    kept = kept_fits.keep(owner, fit, owners.tidy_name(name) or LibraryNames(request).for_new_fit(fit))
    if then == "stay":
        return _redirect(request, owner, "/lab", query, "library")
    query = {key: value for key, value in query.items() if key in CARRIED_PARAMETERS} | {"vectors": kept.id}
    return _redirect(request, owner, "/explorer", query, "export" if then == "export" else "")


@router.get("/library")
def library_list(request: Request) -> Response:
    """Render the library's list alone. The lab asks for it when a job starts or ends."""
    html = Page(request, path="/lab").renderer.include("library/list.html")
    return HTMLResponse(html, headers={"Cache-Control": "no-store"})


@router.post("/items/{item}/{action}")
async def change_item(
    request: Request, item: str, action: Literal["rename", "delete", "keep", "reread", "columns"]
) -> Response:
    """Rename or delete an item, keep one that came from a link, or read a corpus in another way."""
    form = await read_fields(request)
    return await to_thread(_change_item, request, form, item, action)


def _paste(request: Request, form: ParsedForm) -> Response:
    owner = owner_of(request)
    topics = list(zip_longest(form.all("topic"), form.all("topic_text"), fillvalue=""))
    typed = {"text": form.get("text"), "topics": topics, "shared": form.get("shared")}
    if form.get("more"):
        return render(request, "lab", typed=typed | {"topics": [*topics, ("", "")]})
    try:
        if topics:
            non_blank = [(name, text) for name, text in topics if name.strip() or text.strip()]
            added = corpus_uploads.add_topics(owner, non_blank, shared=form.all("shared"))
        else:
            added = corpus_uploads.add_text(owner, form.get("text"))
    except GloveLabError as error:
        if _wants_json(request):
            raise
        return _render_with_error(request, error, failed="topics" if topics else "text", typed=typed)
    return _redirect_to_added(request, owner, form, added)


def _add_upload(owner: str, form: ParsedForm, kind: store.ItemKind) -> LibraryItem:
    if kind == "corpus":
        return add_text_files(owner, form, choose_column=True)
    if kind == "vectors":
        return add_vector_files(owner, form)
    if len(form.files) != 1:
        raise GloveLabError("Choose one file.", setting="files")
    return evaluation_uploads.add_file(owner, form.files[0], kind, columns=form.get("columns"))


def _change_item(request: Request, form: ParsedForm, item: str, action: str) -> Response:
    owner, query = owner_of(request), dict(request.query_params)
    if action == "reread":
        return _redirect_to_added(
            request, owner, form, corpus_uploads.change_encoding(owner, item, form.get("encoding").strip())
        )
    if action == "columns":
        return _redirect_to_added(
            request, owner, form, corpus_uploads.change_columns(owner, item, chosen_columns(form))
        )
    if action == "rename":
        owners.rename(owner, item, form.get("name"))
    elif action == "delete":
        owners.delete(owner, item)
        query = {name: value for name, value in query.items() if value != item}
    else:
        describe = describe_vectors if store.kind_of(item) == "vectors" else describe_corpus
        owners.add(owner, item, describe(item).title)
    return _redirect(request, owner, "/lab", query, "library")


def _redirect_to_added(request: Request, owner: str, form: ParsedForm, added: LibraryItem) -> Response:
    """Redirect to the form's page, with the added item selected."""
    query = dict(request.query_params)
    if added.kind == "corpus":
        # Words that were picked from the last corpus mean nothing in this one.
        query = {
            name: value for name, value in query.items() if name in CARRIED_PARAMETERS and name != "text"
        }
    query = query_changes.changed(query, {form.get("setting") or added.kind: added.id})
    # Words that were picked from the last vectors give way if these lack them.
    if earlier := [key for key in query if "." in key and query[key] != added.id]:
        query[query_changes.EARLIER] = ",".join(earlier)
    path = form.get("page").removeprefix(request.scope.get("root_path", ""))
    return _redirect(request, owner, _RETURN_PATHS.get(path, "/lab"), query, form.get("anchor"))


def _redirect(request: Request, owner: str, path: str, query: Mapping[str, str], anchor: str) -> Response:
    """Return a redirect, or its URL as JSON for the page's script, and set the library's cookie."""
    url = request.scope.get("root_path", "") + path
    url += (f"?{urlencode(query)}" if query else "") + (f"#{quote(anchor)}" if anchor else "")
    if site := request.scope.get(SCOPE_KEY):
        url = site.link(url)
    response = JSONResponse({"location": url}) if _wants_json(request) else RedirectResponse(url, 303)
    set_owner_cookie(request, response, owner)
    return response


def _render_with_error(request: Request, error: GloveLabError, **context: Any) -> Response:
    """Render the lab again, with the error's message beside the form that failed."""
    return render(
        request, "lab", status=error_responses.status_of(error, request), problem=str(error), **context
    )


def _wants_json(request: Request) -> bool:
    return request.headers.get("accept") == "application/json"
