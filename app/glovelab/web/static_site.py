"""The file that stands for each address, when the site is published as a folder."""

import hashlib
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit

from glovelab.render.contents import PARTS

SCOPE_KEY = "glovelab.static_site"
"""The key under which a request's ASGI scope holds its `StaticSite`. A server's requests have none."""

SERVER_WIDGETS = frozenset(
    {"factorise", "normalisations"}  # scipy
    | {"differences"}  # scipy and numba
    | {"claims", "contest", "predictors", "sweep"}  # gensim
    | {"entities"}  # the CRF
    | {"similarity"}  # test sets that may not be published
    | {"export"}  # files of vectors
)
"""The widgets that a published site cannot run, and what they need."""
SERVER_EXERCISES = frozenset(["relatives"])
"""The parts whose exercises need scipy."""

_TALK = ("slides", "slide")


class StaticSite:
    """A site of files. Its pages are written at the same `settings`, and link to each other by file.

    `engine` is the file that tells a browser what to load. It is None in the browser, which writes no files.
    `addresses` grows as pages are rendered: for each file that is linked to, it has the address to fetch.
    """

    def __init__(self, settings: Mapping[str, str], engine: str | None) -> None:
        self.settings, self.engine = settings, engine
        self.addresses: dict[str, str] = {}

    def link(self, address: str) -> str:
        """Return the link for a server's address, and record the file that the site needs for it.

        What has no file is answered by the engine. An address that needs a server leads to the lab.
        """
        _, _, path, query, anchor = urlsplit(address)
        match path.split("/")[1:]:
            case ["exercises", _] | ["lab", "paste"]:
                return address[1:]
            case ["api", _] | ["download", _, _] if self.engine is None:
                return address[1:]
        file, source = self.locate(path, query)
        self.addresses.setdefault(file, source)
        pairs = [] if file.startswith(("data/", "lab.")) else parse_qsl(query, keep_blank_values=True)
        own = [(key, value) for key, value in pairs if key not in _TALK and self.settings.get(key) != value]
        return file + (f"?{urlencode(own)}" if own else "") + (f"#{anchor}" if anchor else "")

    def locate(self, path: str, query: str) -> tuple[str, str]:
        """Return the file for a path and query, and the address of its content."""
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

    def address_of(self, link: str) -> str:
        """Return the server's address for a link, with the site's settings where it gives none."""
        file, _, query = link.partition("?")
        path = f"/{file.removesuffix('.html')}"
        if path.startswith(("/api/", "/download/")):  # These spell out every setting.
            return f"{path}?{query}"
        pairs = {**self.settings, **dict(parse_qsl(query, keep_blank_values=True))}
        if path.startswith("/present/"):
            path, pairs = "/present", pairs | {"slides": path.removeprefix("/present/"), "slide": "1"}
        return f"{'/tour' if path == '/index' else path}?{urlencode(pairs)}"


def _data_folder(widget: str, query: str) -> str:
    """Return the folder for one result's exports. A widget may be shown at several settings."""
    return f"data/{widget}-{hashlib.sha256(query.encode()).hexdigest()[:8]}"
