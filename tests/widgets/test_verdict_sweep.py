"""At seeded settings on three corpora, every verdict on a page agrees with the numbers behind it."""

import pkgutil
import random
import re
from collections import defaultdict
from functools import cache
from html import unescape
from importlib import import_module

import pytest
from fastapi.testclient import TestClient

from glovelab.config import from_environment
from glovelab.datasets.evaluation_sets import standard_pairs
from glovelab.render.contents import PARTS
from glovelab.web.app import create_app
from glovelab.widgets import widgets
from tests.widgets import verdict_checks
from tests.widgets.verdict_checks import CHECKS

for module in pkgutil.iter_modules(verdict_checks.__path__, f"{verdict_checks.__name__}."):
    import_module(module.name)

SETTINGS_A_CORPUS = 8
VERDICT_WORDS = re.compile(
    r"\b(wins?|winner|beats?|loses?|leads?|leans?|helps|does harm|does best|comes first|too close)\b"
)
NO_VERDICT = r"lets \S+ win|probes that lean furthest"
"""Phrases that have such a word, and compare no scores."""

CHOICES = {
    "reach": [1, 2, 3, 5],
    "width": [2, 4, 8, 20],
    "passes": [1, 5, 25],
    "cap": [1, 7.5, 100],
    "rate": [0.001, 0.05, 0.05, 0.3],
    "rule": ["accumulating", "accumulating", "released", "stanford"],
    "side": ["both", "both", "left"],
    "distance": ["harmonic", "uniform"],
    "min_count": [1, 1, 1, 2, 5],
    "seed": range(1000),
    "starts": [3, 5, 12],
    "vectors": ["fit"],
}
PROBES = ["gas", "engine", "solid", "water", "the", "fashion", "cold", "hot", "cream", "door", "king"]
OWN_CHOICES = {
    "clusters": {"guest": ["", "violin", "potato", "moon"], "word": ["", "star"]},
    "differences": {"split": ["line"], "second": ["", "", "halves"], "word": ["the", "and"], "runs": [2]},
    "negatives": {"guest": ["eclipse", "kidney", "potato", "the"]},
    "product": {"word": ["cheese", "moon"], "context": ["senate", "sun"]},
    "update": {"step_rate": [0.05, 30], "adagrad": [False, True], "after": [0, 1, 5]},
    "opposites": {"vectors": ["english"], "words": ["hot cold", "north south, buy sell"]},
    "probes": {"first": ["ice", "water"], "probes": [" ".join(PROBES[n : n + 4]) for n in range(8)]},
    "leanings": {"vectors": ["english"], "first": ["he", "man", "war"], "second": ["she", "woman", "peace"]},
    "senses": {"vectors": ["english", "fit"]},
    "analogies": {"vectors": ["english"], "commonest": [100, 200, 300, 1000], "exclude": ["true", "false"]},
    "contest": {"measure": ["analogies", "semantic", "syntactic", "wordsim-353", "mc", "rw", "entities"]},
}
ALWAYS_THE_SAME = {"sweep", "similarity"}
"""The widgets whose verdict these settings need not turn."""


@pytest.fixture(scope="module")
def reader(environment):
    return TestClient(create_app(from_environment(request_seconds=600)), base_url="http://localhost")


@pytest.fixture(scope="module")
def corpora(reader):
    """The essay's topics, two topics of very few words, and a text without topics that has rated pairs."""
    rng = random.Random(0)
    pairs = [pair for pair in standard_pairs("wordsim-353")[:40] for _ in range(round(pair.score / 2))]
    rated = "\n".join(f"{first} {rng.choice(['and', 'of', 'the'])} {second}" for first, second, _ in pairs)
    few = {
        "pets": "a cat and a dog\nthe dog and the cat nap\n" * 3,
        "sky": "the sun and the moon\nstar and sun\n" * 3,
    }
    uploads = {"topics": few}, {"text": rated}
    return ["two-topics", *(reader.post("/api/corpora", json=each).json()["id"] for each in uploads)]


@pytest.fixture(scope="module")
def labelled_texts(reader):
    """Files of 8 to 48 documents, whose names are easy to find or cannot be told from other words."""

    def upload(documents, names):
        rng = random.Random(documents)
        text = "".join(
            "-DOCSTART- O\n\n" + "".join(f"see O\n{word} {tag}\n\n" for word, tag in rng.choices(names, k=3))
            for _ in range(documents)
        )
        reply = reader.post(
            "/lab/upload/entities", files={"files": ("names.conll", text)}, follow_redirects=False
        )
        return reply.next_request.url.params["entities"]

    plain = [("Chef", "B-PER"), ("Moon", "B-LOC"), ("soup", "O")]
    return [upload(8, plain), upload(48, plain), upload(44, [("soup", "O")] * 9 + [("soup", "B-PER")])]


@pytest.fixture(scope="module")
def placements(reader):
    """The path and the id of each place where a widget stands, by its name."""
    found = defaultdict(list)
    for part in PARTS.values():
        page = reader.get(part.path, params={"zipf.corpus": "two-topics", "growth.corpus": "two-topics"}).text
        for id, name in re.findall(r'<section[^>]* id="([\w-]+)" data-widget="(\w+)"', page):
            found[name].append((part.path, id))
    return found


def text_of(html):
    html = re.sub(r"data-figure='[^']*'|<details.*?</details>", "", html, flags=re.S)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", re.sub("</t[dh]>", " ", html))).split())


def own_settings(name, seed):
    """Draw the settings of a widget that shares none: from `OWN_CHOICES`, or else from its controls."""
    offered = {
        key: [value for value, _ in field.options] or field.control.stops
        for key, field in widgets()[name].fields.items()
    }
    for key, field in widgets()[name].fields.items():
        if not offered[key] and None not in (field.minimum, field.maximum):
            default = widgets()[name].settings.model_fields[key].default
            offered[key] = [field.minimum, field.maximum, *[default] * (default is not None)]
    choices = offered | OWN_CHOICES.get(name, {})
    return {key: random.Random(f"{seed} {key}").choice(values) for key, values in choices.items() if values}


@pytest.mark.slow
@pytest.mark.parametrize("name", widgets())
def test_each_verdict_agrees_with_the_numbers(reader, corpora, labelled_texts, placements, name):
    choices = CHOICES | OWN_CHOICES.get(name, {}) | {"entities": labelled_texts}
    places, outcomes, shown = placements[name] or [(f"/embed/{name}", name)], set(), 0

    @cache
    def get(other, **query):
        return reader.get(f"/api/{other}", params=query).raise_for_status().json()

    for number, corpus in enumerate(corpora * SETTINGS_A_CORPUS):
        drawn = {key: random.Random(f"{number} {key}").choice(values) for key, values in choices.items()}
        drawn["corpus"] = corpus
        path, id = places[number % len(places)]
        given = drawn if widgets()[name].shares_settings else own_settings(name, number)
        query = {f"{id}.{key}": value for key, value in given.items() if key in widgets()[name].fields}
        page = reader.get(path, params=query | {"only": id})
        assert page.status_code in (200, 422), page.url
        if not (link := re.search(r'href="(/api/[^"]*)"', page.text)):
            continue
        text, shown = text_of(page.text), shown + 1
        if name not in CHECKS:
            assert not VERDICT_WORDS.search(re.sub(NO_VERDICT, "", text)), (
                "It needs a check in verdict_checks/"
            )
            continue
        result = reader.get(unescape(link[1])).json()
        shared = {key: value for key, value in drawn.items() if key in widgets()["corpus"].fields}
        try:
            outcomes.update(
                CHECKS[name](text, result, lambda other, s=shared, **more: get(other, **s | more))
            )
        except (AssertionError, ValueError, TypeError) as error:
            raise AssertionError(f"{page.url}\n{text}") from error
    assert shown >= 2 * SETTINGS_A_CORPUS
    if name in CHECKS:
        assert len(outcomes) >= (1 if name in ALWAYS_THE_SAME else 2), (
            "A check that sees one outcome proves little"
        )


def test_bold_in_the_contest_marks_the_highest_and_whatever_it_does_not_beat(reader):
    result, page = reader.get("/api/contest?results=encyclopedia").json(), reader.get("/embed/contest").text
    rows = re.findall(r"<tr.*?</tr>", page.partition('class="marks"')[2], re.S)[1:]
    bold = ["<b>" in re.findall("<td.*?</td>", row, re.S)[0] for row in rows[: len(result["entries"])]]
    marks = [entry["marks"]["analogies"] for entry in result["entries"]]
    best = max(marks, key=lambda mark: mark["value"])
    level = [
        mark["value"] >= best["interval"]["low"] or mark["interval"]["high"] >= best["value"]
        for mark in marks
    ]
    assert bold == level and 1 < sum(bold) < len(bold)
