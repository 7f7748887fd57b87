"""The cookie that identifies a browser's library of uploads, and the menus that list that library."""

import secrets
from collections.abc import Mapping
from contextlib import suppress

from fastapi import Request, Response

from glovelab.errors import GloveLabError
from glovelab.pipeline import set_choice
from glovelab.storage import corpora, owners, store, vector_sets

COOKIE = "glovelab_library"
# The longest that browsers keep a cookie. Each change to the library renews it.
_COOKIE_MAX_AGE = 400 * 24 * 3600


def owner_of(request: Request) -> str:
    """Return the secret in this browser's cookie, or a new one that owns nothing yet."""
    secret = request.cookies.get(COOKIE, "")
    return secret if len(secret) == 32 and secret.isascii() and secret.isalnum() else secrets.token_hex(16)


def set_owner_cookie(request: Request, response: Response, owner: str) -> None:
    """Set or renew the cookie that holds the owner's secret."""
    response.set_cookie(
        COOKIE,
        owner,
        max_age=_COOKIE_MAX_AGE,
        path=request.scope.get("root_path") or "/",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


def linked_name(item: str) -> str:
    """Return what to call an upload that is not in this browser's library."""
    return f"From a link ({item[:6]})"


def choices(request: Request, kind: store.ItemKind) -> list[tuple[str, str]]:
    """Return a menu's (value, label) pairs: the built-in items, this browser's, and any that the URL names.

    A page that shows these differs from one browser to the next, so no shared cache may keep it.
    """
    if kind == "corpus" or kind == "vectors":
        built_in = corpora.BUILT_IN if kind == "corpus" else vector_sets.BUILT_IN
        labels = {name: description.title for name, description in built_in.items()}
    else:
        labels = dict(set_choice.BUILT_IN[kind])
    own = owners.list_items(request.cookies.get(COOKIE), kind)
    labels |= {each.id: each.name for each in own if not each.is_missing}
    for value in request.query_params.values():
        if value not in labels and store.kind_of(value) == kind:
            labels[value] = linked_name(value)
    return list(labels.items())


def side_choices(request: Request, values: Mapping[str, str], *, is_second: bool) -> list[tuple[str, str]]:
    """Return the (value, label) pairs of each corpus and of its topics. `values` may name more corpora."""
    from glovelab.pipeline import compared_sides  # It needs scipy, which browsers lack.

    names = dict(choices(request, "corpus"))
    for name in ("first", "second"):
        if store.kind_of(corpus := values.get(name, "").partition("/")[0]) == "corpus":
            names.setdefault(corpus, linked_name(corpus))
    labels = dict(compared_sides.WITHOUT_A_SECOND) if is_second else {}
    for corpus, name in names.items():
        with suppress(GloveLabError):
            topics = compared_sides.topics_of(corpus)
            labels[corpus] = name
            labels |= {f"{corpus}/{topic}": f"{topic} ({name})" for topic in topics}
    return list(labels.items())
