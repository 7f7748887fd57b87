"""The file that stands for each address, when the site is published as a folder."""

import hashlib
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit

from glovelab.render.contents import PARTS

SCOPE_KEY = "glovelab.static_site"
"""The key under which a request's ASGI scope holds its `StaticSite`. A server's requests have none."""


class StaticSite:
    """A site of files. Its pages are all rendered with the same `settings`, and link to each other by file.

    `addresses` grows as they are rendered: for each file that is linked to, it has the address to fetch.
    """

    def __init__(self, settings: Mapping[str, str]) -> None:
        self.settings = settings
        self.addresses: dict[str, str] = {}

    def link(self, address: str) -> str:
        """Return the file for an address, with any anchor, and record that the site needs that file."""
        _, _, path, query, anchor = urlsplit(address)
        file, source = self.locate(path, query)
        self.addresses.setdefault(file, source)
        return f"{file}#{anchor}" if anchor else file

    def locate(self, path: str, query: str) -> tuple[str, str]:
        """Return the file for a path and query, and the address of its content.

        An address that only a server can answer leads to the lab, which says how to run one.
        """
        settings = urlencode(self.settings)
        match path.split("/")[1:]:
            case [""]:
                return "index.html", f"/tour?{settings}"
            case [slug] if slug in PARTS:
                return f"{slug}.html", f"{path}?{settings}"
            case ["embed", widget]:
                return f"embed/{widget}.html", f"{path}?{settings}"
            case ["present"]:
                talk = dict(parse_qsl(query))
                name = talk["slides"].split(",")[int(talk.get("slide", 1)) - 1]
                return f"present/{name}.html", f"{path}?{query}"
            case ["take-home", name]:
                return f"take-home/{name}", f"{path}?{settings}"
            case ["api", widget]:
                return f"{_data_folder(widget, query)}/{widget}.json", f"{path}?{query}"
            case ["download", widget, sheet]:
                return f"{_data_folder(widget, query)}/{widget}-{sheet}", f"{path}?{query}"
        return self.locate("/lab", "")


def _data_folder(widget: str, query: str) -> str:
    """Return the folder for one result's exports. A widget may be shown at several settings."""
    return f"data/{widget}-{hashlib.sha256(query.encode()).hexdigest()[:8]}"
