"""Presentations, with one widget on each slide. The URL holds the whole talk, so a link shares it."""

import re
from functools import cache
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from glovelab.errors import GloveLabError, NotFoundError
from glovelab.pipeline.controls import control_spec
from glovelab.pipeline.settings import SHARED_SETTINGS, VectorSettings
from glovelab.pipeline.stages import OWN_FIT
from glovelab.render.contents import CLOSING_HEADING, PARTS, SCENE_HEADINGS
from glovelab.resources import TEMPLATES
from glovelab.teaching.lecture import LECTURE, RECAP
from glovelab.web.page import render
from glovelab.web.query_changes import EARLIER
from glovelab.web.routing import BudgetedRoute
from glovelab.web.slide_controls import own_settings, slide_controls
from glovelab.widgets import widgets

router = APIRouter(route_class=BudgetedRoute, include_in_schema=False)

_WIDGET_OR_INCLUDE = re.compile(r'\b(?:widget|place)\("([\w-]+)"|\binclude "(parts/[^"]+)"')


@cache
def slides_by_part() -> dict[str, list[str]]:
    """Return the names of the slides, grouped by the title of the first part that places their widget.

    The tour comes first, the playground is skipped, and widgets that no other part places go under "Others".
    """

    def placed_in(template: str) -> list[str]:
        path = TEMPLATES / template
        found = _WIDGET_OR_INCLUDE.findall(path.read_text(encoding="utf-8")) if path.exists() else []
        return [each for name, included in found for each in ([name] if name else placed_in(included))]

    ungrouped = {name: name for name in widgets() if name not in LECTURE}
    groups = {"The tour": list(LECTURE)}
    for part in (part for part in PARTS.values() if part.slug not in ("tour", "playground")):
        title = f"{part.number}. {part.short}" if part.number else part.short
        groups[title] = [
            ungrouped.pop(name) for name in placed_in(f"parts/{part.slug}.html") if name in ungrouped
        ]
    return {title: group for title, group in (groups | {"Others": list(ungrouped.values())}).items() if group}


@cache
def slide_names() -> tuple[str, ...]:
    return (*widgets(), RECAP)


def slide_heading(name: str) -> str:
    """Return a scene's claim, or else the widget's title."""
    return CLOSING_HEADING if name == RECAP else SCENE_HEADINGS.get(name) or widgets()[name].title


def _check_slides(names: list[str]) -> None:
    """Raise an error if a slide is unknown or there are none."""
    if unknown := [name for name in names if name not in slide_names()]:
        raise NotFoundError(f"There is no widget called “{unknown[0][:60]}”.", setting="slides")
    if not names:
        raise GloveLabError("Tick at least one widget.", setting="slides")


def _query_list(request: Request, name: str) -> list[str]:
    """Return the values of a query parameter that may be repeated or comma-separated."""
    return [each for value in request.query_params.getlist(name) for each in value.split(",") if each]


def _slide_number(request: Request, names: list[str]) -> int:
    """Return the number of the slide asked for, or of the nearest that the talk has. The first is 1."""
    requested = request.query_params.get("slide", "")[:4]
    return min(max(int(requested), 1), len(names)) if requested.isdecimal() else 1


def _ordered_slides(request: Request) -> list[str]:
    """Return the ticked widgets in the form's order, new ones last, after a press of `up` or `down`."""
    ticked = _query_list(request, "slides")
    names = [name for name in dict.fromkeys(_query_list(request, "sequence") + ticked) if name in ticked]
    for button, step in ("up", -1), ("down", 1):
        if (moved := request.query_params.get(button)) in names:
            place = names.index(moved)
            names.insert(max(place + step, 0), names.pop(place))
    return names


@router.get("/present")
def present(request: Request) -> Response:
    """Render one slide or, if no slides are named, the form that chooses them."""
    if not (names := _query_list(request, "slides")):
        return choose(request)
    _check_slides(names)
    number = _slide_number(request, names)

    def address(path: str = "", **changes: int) -> str:
        query = {**request.query_params, "slides": ",".join(names), **changes}
        if changes and (own := [key for key in query if "." in key]):
            query[EARLIER] = ",".join(own)  # a word chosen on another slide gives way if it no longer fits
        return f"/present{path}?{urlencode(query, safe=',')}"

    name, query = names[number - 1], request.query_params
    talk: dict[str, Any] = {
        "slides": names,
        "number": number,
        "address": address,
        "heading": slide_heading(name),
    }
    if name == RECAP:
        return render(request, "teach/recap.html", **talk)
    widget, chosen = widgets()[name], _query_list(request, "controls") if "controls" in query else None
    return render(
        request,
        "teach/slide.html",
        controls=" ".join(slide_controls(widget, chosen, query)),
        folded=None if chosen is None else "",
        uses_text=bool(slide_controls(widget, ["text"], query)),
        **talk,
    )


@router.get("/present/choose")
def choose(request: Request) -> Response:
    """Render the form that chooses slides and controls or, given `start`, redirect to the talk."""
    query = request.query_params
    names, controls, problem = _ordered_slides(request), _query_list(request, "controls"), ""
    kept = {key: value for key, value in query.items() if key in SHARED_SETTINGS or "." in key}
    if not kept.get("text", "").strip():
        kept.pop("text", None)
    limited = query["limit"] == "ticked" if "limit" in query else "controls" in query
    if "start" in query:
        try:
            _check_slides(names)
            offered = [setting for name in names if name != RECAP for setting in widgets()[name].offered]
            own = [name for name in offered if name not in SHARED_SETTINGS]
            shown = [name for name in controls if name in SHARED_SETTINGS] + (
                own if "own" in controls else []
            )
            talk = {"slides": ",".join(names), **kept}
            if limited:
                talk["controls"] = ",".join(dict.fromkeys(shown))
            root = request.scope.get("root_path", "")
            return RedirectResponse(f"{root}/present?{urlencode(talk, safe=',')}", 303)
        except GloveLabError as error:
            problem = str(error)
    fitted = kept.get("vectors") == OWN_FIT or "vectors" in controls
    return render(
        request,
        "teach/choose.html",
        status=422 if problem else 200,
        groups=slides_by_part(),
        ticked=[name for name in names if name in slide_names()] if names or problem else list(LECTURE),
        headings={name: slide_heading(name) for name in slide_names()},
        own_settings={name: own_settings(each, fitted=fitted) for name, each in widgets().items()},
        fields=[control_spec(name, info) for name, info in VectorSettings.model_fields.items()],
        controls=controls,
        own=not limited or any(name not in SHARED_SETTINGS for name in controls),
        limited=limited,
        kept=kept,
        problem=problem,
    )


@router.get("/present/share")
def share(request: Request) -> Response:
    """Render a link to the slide and its QR code. From the recap it leads to the tour, to read at home."""
    from glovelab.web.sharing import shared_link  # It needs psutil, which browsers lack.

    _check_slides(names := _query_list(request, "slides"))
    at_recap = names[_slide_number(request, names) - 1] == RECAP
    link = (
        shared_link(request, "/tour", {})
        if at_recap
        else shared_link(request, "/present", request.query_params)
    )
    return render(request, "teach/share.html", link=link)
