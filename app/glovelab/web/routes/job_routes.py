"""Starting, following and cancelling jobs: JSON for programs, and forms for the panel in a page."""

from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Form, HTTPException, Path, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, ConfigDict, Field

from glovelab.errors import GloveLabError, LimitError
from glovelab.jobs import queue
from glovelab.jobs.admission import NeedsJobError
from glovelab.jobs.job_records import ID_PATTERN, Job
from glovelab.pipeline import kept_fits
from glovelab.pipeline.settings import Value
from glovelab.storage import owners
from glovelab.web.address import to_query_value
from glovelab.web.error_responses import Problem
from glovelab.web.job_starters import names_of, starters_of
from glovelab.web.library import owner_of
from glovelab.web.library_names import LibraryNames
from glovelab.web.page import Page
from glovelab.web.routing import BudgetedRoute
from glovelab.widgets import run_widget, widgets
from glovelab.widgets.essay.fit_widget import fit_settings, train_and_deliver

router = APIRouter(route_class=BudgetedRoute, tags=["Jobs"])

_NO_STORE = {"Cache-Control": "no-store"}
_ERROR_DESCRIPTIONS = {
    400: "The body is not JSON.",
    403: "The server is read-only, the request came from another site, or the job is someone else's.",
    404: "No job, corpus or vectors has this name.",
    413: "The request is too long.",
    422: "The request is impossible, or past a limit.",
    503: "The queue is full, or the server is busy. Retry-After says when to try again.",
}

JobId = Annotated[
    str, Path(description="From POST /api/jobs.", json_schema_extra={"pattern": f"^{ID_PATTERN}$"})
]


class JobRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    widget: str = Field(description="The name after /api/.", json_schema_extra={"enum": [*widgets()]})
    settings: dict[str, Value] = Field({}, description="The settings of the GET that answered 409.")


def _error_responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _ERROR_DESCRIPTIONS[status]} for status in statuses}


@router.post(
    "/api/jobs",
    summary="Start a job",
    status_code=202,
    response_model=Job,
    response_description="The job, which may already be under way or done.",
    responses=_error_responses(400, 403, 404, 413, 422, 503),
)
def start_job(asked: JobRequest, request: Request, response: Response) -> Job:
    """Compute a widget that is too long for a request. When the job is done, repeat the GET."""
    job = _start(asked.widget, asked.settings, request, response)
    response.headers["Location"] = Page(request).url(f"/api/jobs/{job.id}")
    return job


@router.get(
    "/api/jobs/{id}", summary="Follow a job", response_model=Job, responses=_error_responses(404, 422, 503)
)
def read_job(id: JobId, response: Response) -> Job:
    response.headers.update(_NO_STORE)
    return queue.status(id)


@router.delete(
    "/api/jobs/{id}",
    summary="Cancel a job",
    response_model=Job,
    responses=_error_responses(403, 404, 422, 503),
)
def cancel_job(id: JobId, request: Request) -> Job:
    """Only whoever started a job may cancel it. A job that has already ended stays as it is."""
    return _cancel(id, request)


@router.post("/jobs", include_in_schema=False)
def start_or_cancel(
    request: Request,
    widget: Annotated[str, Form()],
    settings: Annotated[str, Form()] = "",
    anchor: Annotated[str, Form()] = "",
    cancel: Annotated[str, Form()] = "",
    keep: Annotated[bool, Form()] = False,
) -> Response:
    """Start or cancel a job from the panel's form. A browser without scripts is sent back to the widget.

    With `keep`, a fit goes into this browser's library.
    """
    try:
        referrer = urlsplit(request.headers["referer"])
        return_url = "/" + referrer.path.lstrip("/\\") + (f"?{referrer.query}" if referrer.query else "")
    except (KeyError, ValueError):
        return_url = Page(request).url(f"/embed/{widget}?{settings}")
    wants_page = "text/html" in request.headers.get("accept", "")
    response = RedirectResponse(f"{return_url}#{anchor}", 303) if wants_page else Response(status_code=204)
    if cancel:
        _cancel(cancel, request)
    else:
        _start(widget, dict(parse_qsl(settings, keep_blank_values=True)), request, response, keep=keep)
    return response


@router.get("/jobs/{id}", include_in_schema=False)
def show_progress(request: Request, id: str) -> Response:
    """Render the changing part of a job's panel, or answer 204 once the job is over."""
    job = queue.status(id)
    if not job.active:
        return Response(status_code=204, headers=_NO_STORE)
    return HTMLResponse(Page(request).renderer.include("jobs/progress.html", job=job), headers=_NO_STORE)


def _cancel(job: str, request: Request) -> Job:
    """Cancel a job, and take any fit that it was to bring out of this browser's library."""
    try:
        record, owner = queue.cancel(job, names_of(request)), owner_of(request)
    except queue.NotStarterError as error:
        raise HTTPException(403, str(error)) from None
    for entry in owners.list_items(owner):
        if entry.awaited and entry.awaited.job == job and entry.is_missing and record.state == "cancelled":
            owners.delete(owner, entry.id)
    return record


def _start(
    name: str, raw: Mapping[str, Value], request: Request, response: Response, *, keep: bool = False
) -> Job:
    """Run the widget to learn whether it needs a job, then queue one or record it as done.

    `response` is given the cookie by which the starter is known later. With `keep`, a fit goes into the
    starter's library.
    """
    if name not in widgets():
        raise GloveLabError(f"There is no widget called “{name[:60]}”. /docs lists them.", setting="widget")
    widget, need = widgets()[name], None
    given = {key: to_query_value(value) for key, value in raw.items() if value is not None}
    try:
        widget.run(given)
    except NeedsJobError as error:
        need = error
    except LimitError as error:
        # As with the GET, it is the settings that are too large, and not the request's body.
        raise GloveLabError(str(error), setting=error.setting) from None
    settings = {
        key: to_query_value(value)
        for key, value in widget.resolved_values(given).items()
        if value is not None
    }
    owner, task = owner_of(request), train_and_deliver if name == "fit" else run_widget
    kept = fit_settings(settings) if keep and name == "fit" else None
    if kept:
        owners.require_room(owner, kept_fits.fit_id(kept))
    job = queue.start(name, settings, need, task, starters_of(request, response, owner))
    if kept and need:
        kept_fits.keep_when_trained(owner, kept, LibraryNames(request).for_new_fit(kept), job.id)
    elif kept:
        kept_fits.keep(owner, kept, LibraryNames(request).for_new_fit(kept))
    return job
