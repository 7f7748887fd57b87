"""Every term that a template links has an entry, and the entries keep to their form."""

import re

import pytest

from glovelab.render.contents import PARTS
from glovelab.resources import TEMPLATES

TERM_CALL = re.compile(r"""\b(?:term|define)\(\s*"([^"]+)"(?:,\s*(?:entry=)?"([^"]+)")?\s*\)""")


@pytest.fixture
def entries(client):
    """The HTML of each entry's definition, by its id."""
    found = re.findall(r'<div id="([\w-]+)">\s*<dt>.*?<dd><p>(.*?)</p>', client.get("/glossary").text, re.S)
    assert len(found) == len(dict(found)) > 40
    return dict(found)


def test_every_term_in_a_template_has_an_entry(entries):
    """This reaches the sentences that only some settings show."""
    sources = " ".join(path.read_text(encoding="utf-8") for path in TEMPLATES.rglob("*.html"))
    linked = {(entry or text).lower().replace(" ", "-") for text, entry in TERM_CALL.findall(sources)}
    assert linked and linked <= entries.keys()


@pytest.mark.slow
def test_every_term_on_a_page_has_an_entry(client, entries):
    pages = " ".join(client.get(part.path).text for part in PARTS.values())
    linked = set(re.findall(r'href="/glossary#([^"]*)"', pages))
    assert linked and linked <= entries.keys()


def test_entries_are_in_alphabetical_order_and_at_most_three_sentences_long(entries):
    assert list(entries) == sorted(entries)
    assert not [name for name, text in entries.items() if len(re.findall(r"[.?]”?(?: |$)", text)) > 3]
