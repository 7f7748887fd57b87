"""Scripts, styles and fonts. Their address holds a hash of them all, so a browser may keep them for ever."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path

from glovelab.resources import STATIC

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


@dataclass(frozen=True)
class Asset:
    body: bytes
    media_type: str

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.body, 6, mtime=0)


@cache
def assets() -> dict[str, Asset]:
    """Everything under static/, Plotly's own script, and all the style sheets as css/all.css."""
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    paths = {path.relative_to(STATIC).as_posix(): path for path in sorted(STATIC.rglob("*"))}
    paths["vendor/plotly.min.js"] = Path(plotly.origin).parent / "package_data" / "plotly.min.js"
    found = {
        name: Asset(path.read_bytes(), _TYPES[path.suffix])
        for name, path in paths.items()
        if path.suffix in _TYPES
    }
    sheets = [asset.body for name, asset in found.items() if name.startswith("css/")]
    return found | {"css/all.css": Asset(b"\n".join(sheets), "text/css")}


@cache
def fingerprint() -> str:
    digest = hashlib.blake2b(digest_size=5)
    for asset in assets().values():
        digest.update(asset.body)
    return digest.hexdigest()


@cache
def features() -> list[str]:
    """The scripts that every page loads beside main.js."""
    return [name for name in assets() if name.startswith("js/features/")]
