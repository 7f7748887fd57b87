"""A site that the command wrote from a teacher's two topics, read as files and held to the server."""

import asyncio
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from urllib.parse import urljoin, urlsplit

import pytest

from glovelab.cli import run
from glovelab.render.contents import PARTS
from glovelab.teaching.exercises import exercises
from glovelab.teaching.lecture import LECTURE
from glovelab.web.in_browser import BrowserApp
from glovelab.widgets import widgets
from tests.text_samples import TOPICS

pytestmark = pytest.mark.slow

TEXTS = {
    "fish & 'chips'": TOPICS["cooking"].replace("chef", "fishmonger"),
    "sky": TOPICS["astronomy"] + "<script>alert(1)</script>\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home, line = tmp_path_factory.mktemp("published"), []
    for name, text in TEXTS.items():
        (home / f"{name}.txt").write_text(text, "utf-8")
        line += ["--corpus", str(home / f"{name}.txt")]
    with pytest.MonkeyPatch.context() as patch:
        # A server's settings must not reach the site.
        patch.setenv("GLOVELAB_DATA_DIR", str(home / "data"))
        patch.setenv("GLOVELAB_PREFIX", "/elsewhere")
        patch.setenv("GLOVELAB_REQUEST_SECONDS", "0.001")
        assert run(["publish", str(home / "site"), *line]) == 0
    assert not (home / "data").exists()
    return home / "site"


@pytest.fixture(scope="module")
def pages(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.html")}


def results(html):
    """The words and numbers of each widget's result."""
    found = re.findall(r'<div class="result".*?\'>(.*?)<div class="tools">', html, re.S)
    return [re.sub(r"<[^>]*>", " ", each).split() for each in found]


def test_it_has_every_part_embed_and_slide(pages):
    wanted = {
        "index.html",
        *(f"{slug}.html" for slug in PARTS),
        *(f"embed/{name}.html" for name in widgets()),
    }
    wanted |= {f"present/{name}.html" for name in [*LECTURE, "table", "rows"]}
    assert wanted <= pages.keys()
    assert results(pages["index.html"]) == results(pages["tour.html"]) != []


def test_every_link_is_relative_and_leads_to_a_file_and_its_anchor(folder, pages):
    broken, targets = [], set()
    for name, html in pages.items():
        for attribute, link in re.findall(
            r' (href|src|action|hx-get|data-engine|data-plotly|data-embed)="([^"]*)"', html
        ):
            if attribute == "href" and link.startswith(("https://", "http://")):
                continue
            target = urlsplit(urljoin(f"/under/a/path/{name}", unescape(link)))
            targets.add(file := target.path.removeprefix("/under/a/path/"))
            has_anchor = not target.fragment or f' id="{target.fragment}"' in pages.get(file, "")
            if (
                file.startswith("/")
                or not ((folder / file).is_file() or file == "lab/paste")
                or not has_anchor
            ):
                broken.append((name, link))
    assert not broken
    assert {file.rpartition(".")[2] for file in targets} >= {
        "html",
        "js",
        "css",
        "json",
        "csv",
        "py",
        "ipynb",
    }


def test_every_figure_is_finished_and_no_form_waits_for_a_server(pages):
    signs = ("data-deferred", 'class="job"', 'type="file"', "aria-invalid")
    assert [(name, sign) for name, html in pages.items() for sign in signs if sign in html] == []
    assert sum(html.count('<details class="answer">') for html in pages.values()) == len(exercises())


def test_the_teachers_text_is_built_in_and_stays_text(folder, pages):
    assert "fishmonger" in pages["table.html"] and "fishmonger" in pages["present/table.html"]
    assert "fishmonger" in (folder / "take-home" / "glove.py").read_text("utf-8")
    assert "fish &amp; &#39;chips&#39;, sky" in pages["playground.html"]
    assert "The default" not in pages["playground.html"]
    assert not any("<script>" in html or "'chips'" in html for html in pages.values())


@pytest.mark.parametrize("path", ["table", "ratios", "playground", "embed/weighting", "embed/dot"])
def test_the_figures_are_the_servers(client, pages, path):
    corpus = client.post("/api/corpora", json={"topics": TEXTS}).json()["id"]
    assert results(pages[f"{path}.html"]) == results(client.get(f"/{path}?corpus={corpus}").text) != []


def test_each_placement_exports_its_own_numbers(folder, pages):
    links = re.findall(r'href="([^"]*/table\.json)"', pages["table.html"])
    texts = [json.loads((folder / link).read_bytes())["settings"]["text"] for link in links]
    assert texts == ["the chef stirs the soup", None, None]


def test_the_engine_has_the_teachers_text(folder, pages, tmp_path):
    manifest = json.loads((folder / re.search('data-engine="(.*?)"', pages["index.html"])[1]).read_bytes())
    with zipfile.ZipFile(folder / manifest["app"]) as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.startswith("library/")])
    app = BrowserApp(manifest["settings"], tmp_path / "data", tmp_path / "library")
    app.restore_built_in()

    def answer(link):
        with ThreadPoolExecutor(1) as thread:  # The browser tests may have left an event loop on this one.
            return thread.submit(asyncio.run, app.answer(link, {}, None, False)).result()["body"].decode()

    assert "fishmonger" in answer("embed/table.html?reach=3&only=table")
    assert "fishmonger" not in answer("embed/table.html?corpus=two-topics&only=table")


def test_the_engine_is_under_20_mb_and_has_no_compiled_module_for_another_system(folder):
    engine = [*folder.glob("engine/*-python/*"), *folder.glob("engine/*.zip")]
    assert 10e6 < sum(path.stat().st_size for path in engine) < 20e6
    with zipfile.ZipFile(next(folder.glob("engine/*/packages.zip"))) as packages:
        compiled = [name for name in packages.namelist() if name.endswith((".so", ".pyd"))]
    assert compiled and all("wasm32" in name for name in compiled)


def test_other_peoples_scripts_and_fonts_have_their_licences(folder):
    assert {path.stem for path in folder.rglob("*.LICENSE")} >= {"htmx", "plotly", "source-serif"}
