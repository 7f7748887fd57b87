"""The site's root. It is the tour, but links that give it the playground's settings open the playground."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from glovelab.pipeline.settings import URL_ALIASES
from glovelab.web.address import CARRIED_PARAMETERS
from glovelab.web.page import render
from glovelab.web.routing import BudgetedRoute
from glovelab.widgets import widgets

router = APIRouter(route_class=BudgetedRoute, include_in_schema=False)

_PLAYGROUND_WIDGETS = ("fit", "corpus")


def _means_playground(key: str, value: str) -> bool:
    """Return whether the playground reads a query parameter. A scene's or a tracker's is not one of those."""
    if key == "only":
        return value in _PLAYGROUND_WIDGETS
    return key in (*CARRIED_PARAMETERS, *URL_ALIASES) or any(
        key.startswith(f"{name}.") or key in widgets()[name].fields for name in _PLAYGROUND_WIDGETS
    )


@router.get("/")
def root(request: Request) -> Response:
    if any(_means_playground(*pair) for pair in request.query_params.items()):
        return RedirectResponse(f"{request.scope.get('root_path', '')}/playground?{request.query_params}")
    return render(request, "tour")
