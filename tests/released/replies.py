"""Describe an HTTP reply by what a program or a link can rely on, and not by its wording or layout."""

from email.message import Message
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

from tests.released.compare import all_of
from tests.released.contents import read_file

_ANCHORED = {"section", "article", "details", "figure", "h2", "h3", "h4", "li"}


def describe_reply(reply, look_for=()):
    """`look_for` lists phrases. The description says of each whether a reader of the page sees it."""
    kind = reply.headers.get("content-type", "").partition(";")[0]
    found = {"status": reply.status_code}
    if reply.is_redirect:
        return found | {"location": reply.headers["location"]}
    if disposition := reply.headers.get("content-disposition"):
        header = Message()
        header["content-disposition"] = disposition
        return found | {
            "file": header.get_filename(),
            "holds": read_file(header.get_filename(), reply.content),
        }
    if kind == "application/json" and reply.content:
        return found | {"json": reply.json()}
    if kind == "text/html":
        asked = (reply.history or [reply])[0].url.params
        return found | _describe_page(_Page(reply.text), asked, look_for)
    return found


def _describe_page(page, asked, look_for):
    """A widget's link to its JSON lists its settings, which shows that those in the address took effect."""
    names = {name.rpartition(".")[2] for name in asked}
    found = {
        "anchors": all_of(page.anchors),
        "widgets": {
            anchor: {"link": path, **{name: value for name, value in settings if name in names}}
            for anchor, (path, settings) in page.widgets.items()
        },
    }
    if "controls" in asked:
        found["controls"] = " ".join(sorted(page.controls))
    if look_for:
        text = " ".join("".join(page.text).split())
        found["shows"] = {phrase: phrase in text for phrase in look_for}
    return found


class _Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.anchors, self.controls, self.text, self.widgets = [], set(), [], {}
        self._section = None
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        if tag in _ANCHORED and "id" in named:
            self.anchors.append(named["id"])
            self._section = named["id"] if tag == "section" else self._section
        if tag in ("input", "select", "textarea") and "name" in named and named.get("type") != "hidden":
            self.controls.add(named["name"])
        link = urlsplit(named.get("href", ""))
        if self._section and link.path.startswith("/api/"):
            self.widgets.setdefault(self._section, (link.path, parse_qsl(link.query)))

    def handle_data(self, data):
        self.text.append(data)
