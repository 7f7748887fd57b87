"""The route for scripts, styles and fonts."""

from fastapi import APIRouter, HTTPException, Request, Response

from glovelab.render.assets import assets, fingerprint

router = APIRouter(include_in_schema=False)


@router.get("/static/{version}/{name:path}")
def static(request: Request, version: str, name: str) -> Response:
    """Serve a static file. It may be cached for a year if `version` is the current fingerprint."""
    if (asset := assets().get(name)) is None:
        raise HTTPException(404)
    cache_control = "public, max-age=31536000, immutable" if version == fingerprint() else "no-cache"
    headers = {"Cache-Control": cache_control, "Vary": "Accept-Encoding"}
    if asset.media_type.startswith("text/") and "gzip" in request.headers.get("accept-encoding", ""):
        return Response(asset.compressed, 200, headers | {"Content-Encoding": "gzip"}, asset.media_type)
    return Response(asset.body, 200, headers, asset.media_type)
