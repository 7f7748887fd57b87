"""Presenting: one widget a screen. The address holds the whole talk, so a link to it is the talk."""

import re
from functools import cache
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from glovelab.errors import GloveLabError, NotFoundError
from glovelab.render.contents import PARTS
from glovelab.resources import TEMPLATES
from glovelab.web.page import render
from glovelab.web.sharing import shared_link
from glovelab.widgets.core.controls import describe
from glovelab.widgets.core.registry import widgets
from glovelab.widgets.core.settings import SHARED, VectorSettings
from glovelab.widgets.core.widget import Widget

router = APIRouter(include_in_schema=False)

USUAL_SLIDES = "table,ratio,weighting,fit,rules,reach,rows"
_PLACED = re.compile(r'\b(?:widget|place)\("([\w-]+)"|\binclude "(parts/[^"]+)"')


@cache
def by_part() -> dict[str, list[Widget]]:
    """Every widget, under the first page after the playground whose template places it."""

    def placed(template: str) -> list[str]:
        path = TEMPLATES / template
        found = _PLACED.findall(path.read_text(encoding="utf-8")) if path.exists() else []
        return [each for name, included in found for each in ([name] if name else placed(included))]

    left, groups = dict(widgets()), {}
    for part in list(PARTS.values())[1:]:
        title = f"{part.number}. {part.short}" if part.number else part.short
        groups[title] = [left.pop(name) for name in placed(f"parts/{part.slug}.html") if name in left]
    return {title: group for title, group in (groups | {"Others": list(left.values())}).items() if group}


def _slides(names: list[str]) -> list[Widget]:
    if unknown := [name for name in names if name not in widgets()]:
        raise NotFoundError(f"There is no widget called “{unknown[0][:60]}”.", setting="slides")
    if not names:
        raise GloveLabError("Tick at least one widget.", setting="slides")
    return [widgets()[name] for name in names]


def _listed(request: Request, name: str) -> list[str]:
    return [each for value in request.query_params.getlist(name) for each in value.split(",") if each]


@router.get("/present")
def present(request: Request) -> Response:
    if not (names := _listed(request, "slides")):
        return choose(request)
    slides, asked = _slides(names), request.query_params.get("slide", "")[:4]
    number = min(max(int(asked), 1), len(slides)) if asked.isdecimal() else 1

    def address(path: str = "", **changes: int) -> str:
        query = {**request.query_params, "slides": ",".join(names), **changes}
        return f"{request.scope.get('root_path', '')}/present{path}?{urlencode(query, safe=',')}"

    return render(request, "teach/slide.html", slides=slides, number=number, address=address)


@router.get("/present/choose")
def choose(request: Request) -> Response:
    """The form. Sent with `start`, it leads to the talk's own address."""
    query = request.query_params
    names, controls, problem = _listed(request, "slides"), _listed(request, "controls"), ""
    kept = {key: value for key, value in query.items() if key in SHARED or "." in key}
    limited = query["limit"] == "ticked" if "limit" in query else "controls" in query
    if "start" in query:
        try:
            own = [name for each in _slides(names) for name in each.controls if name not in SHARED]
            shown = [name for name in controls if name in SHARED] + (own if "own" in controls else [])
            talk = {"slides": ",".join(names), **kept}
            if limited:
                talk["controls"] = ",".join(dict.fromkeys(shown))
            root = request.scope.get("root_path", "")
            return RedirectResponse(f"{root}/present?{urlencode(talk, safe=',')}", 303)
        except GloveLabError as error:
            problem = str(error)
    return render(
        request,
        "teach/choose.html",
        status=422 if problem else 200,
        groups=by_part(),
        ticked=names if names or problem else USUAL_SLIDES.split(","),
        fields=[describe(name, info) for name, info in VectorSettings.model_fields.items()],
        controls=controls,
        own=not limited or any(name not in SHARED for name in controls),
        limited=limited,
        kept=kept,
        problem=problem,
    )


@router.get("/present/share")
def share(request: Request) -> Response:
    _slides(_listed(request, "slides"))
    return render(request, "teach/share.html", link=shared_link(request, "/present", request.query_params))
