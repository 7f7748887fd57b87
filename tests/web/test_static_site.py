import pytest

from glovelab.web.static_site import SERVER_WIDGETS, StaticSite
from glovelab.widgets import widgets

OWN = {"corpus": "abc"}


@pytest.mark.parametrize(
    ("address", "link", "back"),
    [
        ("/", "index.html", "/tour?corpus=abc"),
        ("/table?corpus=abc&reach=3#pencil", "table.html?reach=3#pencil", "/table?corpus=abc&reach=3"),
        ("/embed/fit?corpus=two-topics&text=", "embed/fit.html?corpus=two-topics&text=", None),
        ("/present?slides=dot,fit&slide=2", "present/fit.html", "/present?corpus=abc&slides=fit&slide=1"),
        (
            "/take-home/glove.py?reach=3",
            "take-home/glove.py?reach=3",
            "/take-home/glove.py?corpus=abc&reach=3",
        ),
        ("/exercises/table", "exercises/table", "/exercises/table?corpus=abc"),
        ("/api/dot?a=1", "api/dot?a=1", None),
        ("/download/dot/all.csv?a=1", "download/dot/all.csv?a=1", None),
        ("/worksheets?reach=3", "lab.html", "/lab?corpus=abc"),
    ],
)
def test_an_address_becomes_a_link_and_the_link_an_address(address, link, back):
    site = StaticSite(OWN, engine=None)
    assert site.link(address) == link
    assert site.address_of(link.partition("#")[0]) == (back or address)


def test_the_widgets_left_to_a_server_exist():
    assert widgets().keys() >= SERVER_WIDGETS
