"""A part's exercises alone, for the script. Without it, the same query goes to the part's own page."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from glovelab.errors import GloveLabError
from glovelab.render.contents import PARTS, Part
from glovelab.teaching.exercises import attempts, exercises
from glovelab.teaching.material import Material
from glovelab.web.page import Page, environment

router = APIRouter(include_in_schema=False)


def exercises_of(page: Page, part: Part) -> dict[str, object]:
    try:
        material = Material(page.query)
    except GloveLabError as error:
        return {"problem": str(error), "attempts": [], "material": None}
    return {"problem": "", "attempts": attempts(part.number or 0, material, page.query), "material": material}


environment().globals |= {"exercises_of": exercises_of, "all_exercises": exercises}


@router.get("/exercises/{slug}")
def of_one_part(request: Request, slug: str) -> Response:
    part = PARTS.get(slug)
    if not part or not part.number:
        raise HTTPException(404, f"There are no exercises for “{slug[:60]}”.")
    html = Page(request, path=part.path).include("teach/exercises.html", part=part)
    return HTMLResponse(html, headers={"Cache-Control": "no-cache"})
