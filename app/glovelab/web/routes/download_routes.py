"""Downloads: vectors, the corpus's text, and any widget's data as CSV."""

from collections.abc import Iterator

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from glovelab.formats import spreadsheet
from glovelab.pipeline import stages
from glovelab.render.sheets import sheets
from glovelab.web.attachments import attachment_header
from glovelab.web.routing import BudgetedRoute
from glovelab.web.widget_routes import widget_called
from glovelab.widgets.explorer import export_widget

router = APIRouter(route_class=BudgetedRoute, prefix="/download", include_in_schema=False)


@router.get("/{file}")
def vectors_or_text(request: Request, file: str) -> Response:
    """Stream the vectors in the format that `file` names, or the corpus's text."""
    files = [*export_widget.FORMATS, export_widget.TEXT_FILE]
    if file not in files:
        raise HTTPException(404, f"There is no download called “{file[:60]}”. There are {', '.join(files)}.")
    settings = stages.with_defaults(export_widget.ExportSettings.parse(request.query_params))
    if file == export_widget.TEXT_FILE:
        return _attachment(file, export_widget.text_chunks(settings))
    return _attachment(file, export_widget.FORMATS[file].chunks(export_widget.vectors_to_export(settings)))


@router.get("/{widget}/{sheet}.csv")
def widget_csv(request: Request, widget: str, sheet: str) -> Response:
    """Stream one sheet of a widget's result as CSV."""
    tables = sheets(widget_called(widget).run(dict(request.query_params)))
    if sheet not in tables:
        raise HTTPException(404, f"This result has no table “{sheet[:60]}”. It has {', '.join(tables)}.")
    name = f"{widget}-{sheet}".replace(".", "-").replace("_", "-")
    return _attachment(f"{name}.csv", spreadsheet.csv_chunks(tables[sheet]), spreadsheet.MEDIA_TYPE)


def _attachment(name: str, chunks: Iterator[bytes], media_type: str = "application/octet-stream") -> Response:
    """Return a streamed download."""
    headers = attachment_header(name) | {"Cache-Control": "private, no-cache"}
    return StreamingResponse(chunks, headers=headers, media_type=media_type)
