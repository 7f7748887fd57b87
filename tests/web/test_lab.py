"""The lab's forms as a browser without scripts sends them."""

import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from fastapi.testclient import TestClient

from glovelab.storage.corpora import open_corpus
from glovelab.storage.evaluation_uploads import uploaded_file_path

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(autouse=True)
def isolated_data_dir(tmp_path, configure):
    configure(data_dir=tmp_path)
    return tmp_path


@pytest.fixture
def other_client(client):
    """A second browser, with its own cookies."""
    return TestClient(client.app, base_url="http://localhost")


def post(client, path, files=None, **fields):
    return client.post(path, data=fields, files=files and {"files": files}, follow_redirects=False)


def redirected_setting(response, name):
    """Return a setting's value in the URL to which `response` redirects."""
    assert response.status_code == 303, response.text
    return parse_qs(urlsplit(response.headers["location"]).query)[name][0]


def library_names(client):
    """Return the names in this client's library, as the lab lists them."""
    return [
        html.unescape(name)
        for name in re.findall(r'<a class="card-title".*?>(.*?)<', client.get("/lab").text)
    ]


def test_a_paste_returns_to_its_page_with_the_settings_and_without_the_old_corpuss_words(client):
    response = post(
        client, "/lab/paste?reach=5&rows.word=chef&text=a+b", text="ice is cold", page="/", anchor="x"
    )
    assert (
        response.headers["location"]
        == f"/playground?reach=5&corpus={redirected_setting(response, 'corpus')}#x"
    )
    assert "httponly" in response.headers["set-cookie"].lower()
    assert library_names(client) == ["ice is cold"]


@pytest.mark.parametrize("page", ["//example.org", "https://example.org/", "/nowhere"])
def test_a_form_returns_only_to_a_page_of_ours(client, page):
    assert post(client, "/lab/paste", text="a b", page=page).headers["location"].startswith("/lab?")


def test_a_refused_paste_comes_back_with_all_that_was_typed(client):
    response = post(
        client, "/lab/paste", topic=["sea", MARKUP], topic_text=["a </textarea> wave", "?"], shared="of"
    )
    assert response.status_code == 422
    assert "There are no words in the topic" in response.text
    assert "a &lt;/textarea&gt; wave</textarea>" in response.text
    assert 'value="sea"' in response.text and 'value="of"' in response.text and MARKUP not in response.text
    assert "?!</textarea>" in post(client, "/lab/paste", text="?!").text


def test_a_topic_is_added_without_a_script_and_a_blank_one_is_ignored(client):
    typed = {"topic": ["sea", "sky"], "topic_text": ["a wave", "a star"]}
    more = post(client, "/lab/paste", **typed, more="1").text
    assert more.count('name="topic_text"') == 3 and "a star</textarea>" in more
    item = redirected_setting(
        post(client, "/lab/paste", **{name: [*boxes, ""] for name, boxes in typed.items()}), "corpus"
    )
    assert [topic.name for topic in open_corpus(item).topics] == ["sea", "sky"]


def test_an_upload_shows_its_encoding_and_can_be_read_in_another(client):
    content = ("A long opening. " * 30 + "Gżegżółka śpiewa").encode("cp1250")
    first = post(client, "/lab/upload/corpus", ("bird.txt", content), encoding="cp1252")
    page = client.get(first.headers["location"]).text
    assert "Windows-1252 (Western European)</b>" in page and "G¿eg¿ó³ka" in page
    again = post(client, f"/lab/items/{redirected_setting(first, 'corpus')}/reread", encoding="windows-1250")
    assert "Gżegżółka śpiewa</blockquote>" in client.get(again.headers["location"]).text
    assert library_names(client) == ["bird.txt"]


def test_a_refused_upload_is_explained_in_the_lab(client):
    response = post(client, "/lab/upload/corpus", ("paper.pdf", b"%PDF-1.7"))
    assert response.status_code == 422 and 'role="alert">paper.pdf is a PDF' in response.text


def test_vectors_are_previewed_with_their_notices(client):
    response = post(client, "/lab/upload/vectors", ("v.txt", b"<b> 1 0.5\nice 2 2\nice 3 3\n"))
    page = client.get(response.headers["location"]).text
    assert "2 words, each with 2 numbers" in page and "“ice” twice" in page and "&lt;b&gt;" in page


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("pairs", b"ice;steam;7\r\nice;star;1\r\nsea;wave;8\r\n"),
        ("questions", b": capitals\nparis france rome italy\n"),
        ("entities", b"Ada B-PER\nwrote O\n\nRome B-LOC\nfell O\n\n" * 10),
    ],
)
def test_an_evaluation_file_is_checked_stored_and_put_in_the_url(client, kind, content):
    form = {"page": "/quality", "setting": f"mine.{kind}"}
    response = post(client, f"/lab/upload/{kind}?other.word=ice", ("mine.txt", content), **form)
    assert response.headers["location"].startswith("/quality?other.word=ice&")
    assert uploaded_file_path(redirected_setting(response, f"mine.{kind}"), kind).read_bytes() == content
    assert (
        post(client, f"/lab/upload/{kind}", ("bad.txt", content + b"stray\n" * 9), **form).status_code == 422
    )
    assert library_names(client) == ["mine.txt"]


def test_another_browser_may_read_by_link_but_not_list_rename_or_delete(client, other_client):
    item = redirected_setting(post(client, "/lab/paste", text="a private text"), "corpus")
    assert post(client, f"/lab/items/{item}/rename", name=MARKUP).status_code == 303
    assert library_names(client) == [MARKUP] and MARKUP not in client.get("/lab").text

    assert item not in other_client.get("/lab").text
    shared = other_client.get("/lab", params={"corpus": item})
    assert shared.status_code == 200 and "onerror" not in shared.text
    assert post(other_client, f"/lab/items/{item}/rename", name="mine").status_code == 404
    assert post(other_client, f"/lab/items/{item}/delete").status_code == 404
    assert post(other_client, f"/lab/items/{item}/reread", encoding="cp1252").status_code == 404
    assert library_names(client) == [MARKUP]


def test_an_item_from_a_link_can_be_kept_and_is_deleted_with_its_last_owner(client, other_client):
    item = redirected_setting(post(client, "/lab/paste", text="a b c"), "corpus")
    post(other_client, f"/lab/items/{item}/keep")
    deleted = post(client, f"/lab/items/{item}/delete?corpus={item}&reach=3")
    assert deleted.headers["location"] == "/lab?reach=3#library"
    assert (library_names(client), library_names(other_client)) == ([], ["Pasted text"])
    assert client.get("/api/weighting", params={"corpus": item}).status_code == 200
    post(other_client, f"/lab/items/{item}/delete")
    assert client.get("/api/weighting", params={"corpus": item}).status_code == 404
    assert client.get("/lab", params={"corpus": item}).status_code == 404


def test_the_corpus_menu_lists_built_in_corpora_and_then_uploads(client):
    item = redirected_setting(post(client, "/lab/paste", text="ice is cold"), "corpus")
    menu = re.search(r'<select [^>]*name="corpus".*?</select>', client.get("/lab").text, re.DOTALL)[0]
    assert re.findall(r'value="(.*?)"', menu) == ["two-topics", "wikipedia", item]


def test_forms_redirects_and_the_cookie_keep_to_a_path_prefix(client, configure):
    configure(prefix="/glove")
    assert 'action="/glove/lab/paste"' in client.get("/glove/lab").text
    response = post(client, "/glove/lab/paste", text="a b", page="/glove/table")
    assert response.headers["location"].startswith("/glove/table?corpus=")
    assert "Path=/glove;" in response.headers["set-cookie"]


def test_a_read_only_page_says_so_and_offers_no_form(client, configure):
    item = redirected_setting(post(client, "/lab/upload/corpus", ("a.txt", b"a b c")), "corpus")
    configure(read_only=True)
    page = client.get("/lab", params={"corpus": item})
    assert page.status_code == 200
    assert "This server is read-only" in page.text and 'method="post"' not in page.text
