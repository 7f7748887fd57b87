"""Using the lab as a browser without scripts does."""

import html
import re
from urllib.parse import parse_qsl, urlencode, urlsplit


def add_text(client, text, name="text.txt"):
    """Upload a text, and return its id."""
    return client.post("/api/corpora", files={"files": (name, text.encode())}).json()["id"]


def keep(client, name="", **settings):
    """Keep the fit with these settings, and return its id."""
    form = {"settings": urlencode(settings), "name": name, "then": "explore"}
    reply = client.post("/lab/fits", data=form, follow_redirects=False)
    assert reply.status_code == 303, reply.text
    return dict(parse_qsl(urlsplit(reply.headers["location"]).query))["vectors"]


def widget_settings(page):
    """The settings with which a page shows its fit."""
    return dict(parse_qsl(html.unescape(re.search(r'href="/api/fit\?(.*?)"', page.text)[1])))


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<.*?>", "", page.text, flags=re.S)).split())


def listed(client, heading):
    """The name and the address of each entry in one of the library's lists: running, fit or upload."""
    found = re.search(f'<ul class="card library" id="{heading}-list">.*?</ul>', client.get("/lab").text, re.S)
    links = re.findall(
        r'<a class="card-title" dir="auto"(?: href="(.*?)")?>(.*?)<', found[0] if found else ""
    )
    return {html.unescape(name): html.unescape(address) for address, name in links}
