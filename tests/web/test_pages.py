"""Pages and the API: invalid settings, error responses, and what the server sends."""

import re

import pytest

from glovelab.render import typesetting
from glovelab.render.assets import assets


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        ("reach", "0", "greater than or equal to 1"),
        ("reach", "21", "less than or equal to 20"),
        ("reach", "2.5", "integer"),
        ("width", "301", "300"),
        ("cap", "0", "greater than 0"),
        ("cap", "nan", "finite"),
        ("rate", "inf", "finite"),
        ("alpha", "-0.1", "0"),
        ("seed", "-1", "0"),
        ("rule", "adam", "'released'"),
        ("min_count", "999", "Lower min_count"),
    ],
)
def test_an_invalid_setting_is_named_with_its_value_and_advice(client, setting, value, advice):
    response = client.get("/api/fit", params={setting: value})
    assert response.status_code == 422 and response.json()["setting"] == setting
    assert all(part in response.json()["detail"] for part in (setting, value, advice))


def test_a_word_is_found_whatever_its_case_and_spaces(api):
    assert api("neighbours", word=" Moon ")["word"] == "moon"


def test_an_unknown_word_gets_near_spellings(client):
    response = client.get("/api/neighbours?word=mooon")
    assert response.status_code == 422 and response.json()["suggestions"] == ["moon"]
    assert "min_count 3 drops it" in client.get("/api/neighbours?word=oven&min_count=3").json()["detail"]


def test_a_text_without_topics_has_no_separation_and_says_why(api):
    result = api("fit", text="one fish two fish\nred fish blue fish")
    assert result["separation"] is None and "no topics" in result["reason"]
    assert result["word"] in {"one", "two", "red", "blue", "fish"}


def test_an_invalid_url_keeps_the_controls_and_puts_the_message_beside_one(client):
    page = client.get("/weighting?alpha=7")
    assert page.status_code == 422
    assert re.search(r'id="weighting--alpha-problem" role="alert">alpha cannot be “7”', page.text)


def test_a_missing_page_is_html_for_people_and_json_for_programs(client):
    assert "<h1>That did not work" in client.get("/nowhere", headers={"Accept": "text/html"}).text
    assert client.get("/api/nowhere").json()["detail"] == "There is no such page."
    assert (
        client.get("/api/fit?corpus=nothing").status_code == client.get("/embed/nothing").status_code == 404
    )


def test_a_widgets_own_setting_does_not_affect_other_widgets(client):
    page = client.get("/table?pencil.text=up+down").text
    assert "2 <small>of 4, 50.0% empty" in page and "Of 1,369 cells" in page


def test_a_page_points_out_a_misspelt_setting_and_ignores_a_tracker(client):
    page = client.get("/weighting?raech=3&epoch=2&utm_source=mail").text
    assert sorted(re.findall(r"no setting called “(\w+)”.*?Did you mean (\w+)", page)) == [
        ("epoch", "epochs"),
        ("raech", "reach"),
    ]
    assert "no setting called" not in client.get("/embed/descent?epoch=2").raise_for_status().text


@pytest.mark.parametrize(
    ("path", "query", "sentence"),
    [
        ("/walk", "only=rules&reach=20", "still more than half of every"),
        ("/walk", "only=reach&distance=uniform", "No target is negative"),
        ("/cost", "only=repetition&width=300", "the vectors are at least as large"),
        ("/relatives", "only=normalisations&width=1", "whatever is done to the counts"),
    ],
)
def test_a_sentence_for_one_end_of_a_slider_shows_only_there(client, path, query, sentence):
    assert sentence in client.get(f"{path}?{query}").text
    assert sentence not in client.get(f"{path}?{query.partition('&')[0]}").raise_for_status().text


def test_the_pencil_example_keeps_its_words_whatever_the_min_count(client):
    assert "<dt>Total</dt><dd>11</dd>" in client.get("/table?only=pencil&min_count=10").text


def test_a_teacher_chooses_the_controls(client):
    page = client.get("/embed/fit?controls=cap").text
    assert re.findall(r'data-setting="(\w+)"', page) == ["cap"]


def test_plotly_is_served_compressed_and_immutable(client):
    response = client.get(re.search(r'data-plotly="([^"]+)"', client.get("/playground").text)[1])
    assert response.headers["content-encoding"] == "gzip" and "immutable" in response.headers["cache-control"]


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (0.30808, "0.308"),
        (-1234.5, "−1,234"),
        (100, "100"),
        (0, "0"),
        (5.24e-7, "5.24\u00a0×\u00a010⁻⁷"),
        (None, "undefined"),
    ],
)
def test_numbers_are_printed_as_the_essay_prints_them(value, printed):
    assert typesetting.num(value) == printed


def test_every_tilde_in_an_equation_is_an_accent(client):
    html = client.get("/tour").text
    assert '<mover accent="true"><mi>w</mi><mo stretchy="false">&#x2DC;' in html
    assert "&#x0007E;" not in html


def test_no_style_asks_with_has_about_what_encloses_a_drawing():
    """Chromium would restyle much of the page at every reply."""
    slow = re.compile(
        r"(?:html|body|\.column|\.scene|\.widget|\.view|\.result)(?::not\()?:has\([^)]*\)+ [^{]"
    )
    assert slow.search("body:not(:has(> noscript)) .apply {")
    assert slow.findall(assets()["css/all.css"].body.decode()) == []
