import html
import re

import pytest
import segno

from glovelab.web import sharing
from glovelab.web.routes.present_routes import slides_by_part
from glovelab.widgets import widgets


def test_the_form_redirects_to_the_url_of_the_talk(client):
    form = {
        "slides": ["ratio", "weighting"],
        "controls": ["reach", "cap"],
        "corpus": "two-topics",
        "start": "1",
    }
    start = "/present?slides=ratio,weighting&corpus=two-topics"
    for change, address in [
        ({"limit": "usual"}, start),
        ({"limit": "ticked"}, f"{start}&controls=reach,cap"),
        ({"limit": "ticked", "controls": []}, f"{start}&controls="),
        ({"limit": "ticked", "controls": ["cap", "own"]}, f"{start}&controls=cap,first,second,probe"),
    ]:
        response = client.get("/present/choose", params=form | change, follow_redirects=False)
        assert response.headers["location"] == address


def test_every_widget_can_be_chosen_once():
    assert sorted(name for group in slides_by_part().values() for name in group) == sorted(
        [*widgets(), "recap"]
    )
    assert slides_by_part()["4. The weighting function"] == ["weighting"]


@pytest.mark.parametrize(
    ("slide", "shown"), [("2", "weighting"), ("99", "weighting"), ("0", "ratio"), ("x", "ratio")]
)
def test_a_slide_holds_one_widget_and_the_chosen_controls(client, slide, shown):
    page = client.get(f"/present?slides=ratio,weighting&controls=reach&slide={slide}").text
    assert re.findall(r'data-widget="(\w+)"', page) == [shown]
    assert re.findall(r'data-setting="(\w+)"', page) == ["reach"]


def test_an_unknown_widget_or_none_is_refused(client):
    assert client.get("/present?slides=fit,nothing").status_code == 404
    response = client.get("/present/choose?start=1")
    assert response.status_code == 422 and "Tick at least one" in response.text


def test_the_qr_code_holds_an_address_that_the_class_can_reach(client, monkeypatch):
    query = "slides=fit,rows&slide=2&controls=reach&reach=5"
    page = client.get(f"http://localhost:8000/present/share?{query}").text
    assert "works only on this machine" in page
    monkeypatch.setattr(sharing, "open_ports", lambda: {8000})
    monkeypatch.setattr(sharing, "class_addresses", lambda: ["192.0.2.7"])
    page = client.get(f"http://localhost:8000/present/share?{query}").text
    address = f"http://192.0.2.7:8000/present?{query}"
    assert html.escape(address) in page and "works only on this machine" not in page
    [modules] = re.findall(r'stroke="#000" d="[^"]+"', segno.make_qr(address).svg_inline(light="#fff"))
    assert modules in page


def test_a_link_too_long_for_a_qr_code_is_still_given(client):
    page = client.get("/present/share", params={"slides": "fit", "text": "é " * 900}).text
    assert "too long for a QR code" in page and "Copy the link" in page
