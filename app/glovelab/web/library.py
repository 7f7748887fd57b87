"""Whose library a request belongs to, and what the menus on a page should offer from it."""

import secrets

from fastapi import Request, Response

from glovelab.storage import corpora, owners, store, vector_sets
from glovelab.widgets.quality import set_choice

COOKIE = "glovelab_library"
# The longest that browsers keep a cookie. Each addition starts it again.
_KEPT_SECONDS = 400 * 24 * 3600


def owner_of(request: Request) -> str:
    """This browser's secret, or a new one that owns nothing yet."""
    secret = request.cookies.get(COOKIE, "")
    return secret if len(secret) == 32 and secret.isascii() and secret.isalnum() else secrets.token_hex(16)


def remember(request: Request, response: Response, owner: str) -> None:
    response.set_cookie(
        COOKIE,
        owner,
        max_age=_KEPT_SECONDS,
        path=request.scope.get("root_path") or "/",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


def choices(request: Request, kind: store.ItemKind) -> list[tuple[str, str]]:
    """A menu's values and labels: what is built in, this browser's own, and any that the address names.

    A page that shows these differs from one browser to the next, so no shared cache may keep it.
    """
    if kind == "corpus" or kind == "vectors":
        described = corpora.BUILT_IN if kind == "corpus" else vector_sets.BUILT_IN
        offered = {name: description.title for name, description in described.items()}
    else:
        offered = dict(set_choice.BUILT_IN[kind])
    offered |= {each.id: each.name for each in owners.list_items(request.cookies.get(COOKIE), kind)}
    for value in request.query_params.values():
        if value not in offered and store.kind_of(value) == kind:
            offered[value] = f"From a link ({value[:6]})"
    return list(offered.items())
