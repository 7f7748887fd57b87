import re

import pytest

from glovelab.render.api_reference import describe_type


def test_the_page_lists_every_route_loads_nothing_external_and_has_no_dead_anchor(client):
    page, schema = client.get("/docs").text, client.get("/openapi.json").json()
    for path, methods in schema["paths"].items():
        for method in methods:
            assert f"<code>{method.upper()} {path}</code>" in page
    assert not re.findall(r'(?:src|<link [^>]*href)="(?:https?:)?//', page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))
    assert 1 <= page.count("How many numbers make a vector.") < 5


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"type": "integer", "minimum": 1, "maximum": 1000}, "integer, at least 1, at most 1,000"),
        ({"enum": ["both", "left"]}, '"both" or "left"'),
        (
            {"anyOf": [{"items": {"$ref": "#/components/schemas/Job"}}, {"type": "null"}]},
            "list of Job or null",
        ),
    ],
)
def test_a_schema_type_is_described_in_words(schema, words):
    assert describe_type(schema).words == words
