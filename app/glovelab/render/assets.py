"""The static files: scripts, styles, images and fonts.

Their URLs hold a hash of them all, so a browser may cache them for ever. They are served from memory and
compressed once: `benchmarks.static_files` measures what that saves over Starlette's `StaticFiles`.
"""

import gzip
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from glovelab.caching import cached_property
from glovelab.resources import STATIC

STYLE_SHEET = "css/all.css"

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


@dataclass(frozen=True)
class Asset:
    body: bytes
    media_type: str

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.body, 6, mtime=0)


@cache
def assets() -> dict[str, Asset]:
    """Return the static files by name.

    They are the files of known type under static/, and `STYLE_SHEET`, which joins all the style sheets.
    """
    files = {
        path.relative_to(STATIC).as_posix(): Asset(path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in _MEDIA_TYPES
    }
    style_sheets = [asset.body for name, asset in files.items() if name.startswith("css/")]
    return files | {STYLE_SHEET: Asset(b"\n".join(style_sheets), "text/css")}


@cache
def fingerprint() -> str:
    """Return a short hash of the contents of all the static files."""
    digest = hashlib.blake2b(digest_size=5)
    for asset in assets().values():
        digest.update(asset.body)
    return digest.hexdigest()


@cache
def feature_scripts() -> list[str]:
    """Return the names of the scripts that every page loads beside main.js."""
    return [name for name in assets() if name.startswith("js/features/")]


def widget_scripts(widget_names: Iterable[str]) -> list[str]:
    """Return the names of the scripts of those widgets that have one of their own."""
    return [script for name in dict.fromkeys(widget_names) if (script := f"js/widgets/{name}.js") in assets()]
