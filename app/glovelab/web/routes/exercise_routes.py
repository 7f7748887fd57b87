"""A part's exercises as a fragment, for the page's script.

Without the script, the same query goes to the part's own page.
"""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from glovelab.errors import GloveLabError
from glovelab.render.contents import PARTS, Part
from glovelab.teaching.exercises import attempts, exercises
from glovelab.teaching.material import Material
from glovelab.web.page import Page, environment

router = APIRouter(include_in_schema=False)


def exercises_of(page: Page, part: Part) -> dict[str, object]:
    """Return what the exercises' template needs: a part's attempts and material, or an error message."""
    try:
        material = Material(page.query)
    except GloveLabError as error:
        return {"problem": str(error), "attempts": [], "material": None}
    return {"problem": "", "attempts": attempts(part.number or 0, material, page.query), "material": material}


environment().globals |= {"exercises_of": exercises_of, "all_exercises": exercises}


@router.get("/exercises/{slug}")
def part_exercises(request: Request, slug: str) -> Response:
    part = PARTS.get(slug)
    if not part or not part.number:
        raise HTTPException(404, f"There are no exercises for “{slug[:60]}”.")
    html = Page(request, path=part.path).include("teach/exercises.html", part=part)
    return HTMLResponse(html, headers={"Cache-Control": "no-cache"})
