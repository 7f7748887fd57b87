"""Part 9's drawings, read back from their SVG."""

import re
from html import unescape
from itertools import combinations

import numpy as np
import pytest

from glovelab.datasets.encyclopedia import encyclopedia_vectors


def shapes(html, pattern):
    return np.array(re.findall(pattern, html), float)


def bar_widths(html, id):
    return shapes(html, rf'<rect id="{id}-\d+"[^>]* width="([\d.]+)"')


def test_the_analogy_is_a_parallelogram_drawn_to_scale(client):
    html, vectors = client.get("/embed/analogy").text, encyclopedia_vectors()
    tip, a, b, c, _ = points = shapes(html, r"translate\(([\d.]+)px,([\d.]+)px\)")
    assert tip == pytest.approx(b - a + c, abs=0.3)
    units = [
        np.linalg.norm(p - q) / (2 - 2 * vectors.cosine(first, second)) ** 0.5
        for (first, p), (second, q) in combinations({"man": a, "king": b, "woman": c}.items(), 2)
    ]
    assert units == pytest.approx([units[0]] * 3, rel=0.005)
    assert (points > 0).all() and (points < (360, 250)).all()


@pytest.mark.parametrize(
    "words", ["man king woman", "horse horses ship", "big bigger small", "france paris italy"]
)
def test_the_words_distances_from_the_tip_give_the_cosines_in_the_list(client, words):
    query = dict(zip("abc", words.split(), strict=True))
    html, vectors = client.get("/embed/analogy", params=query).text, encyclopedia_vectors()
    tip, *points = shapes(html, r"translate\(([\d.]+)px,([\d.]+)px\)")
    drawn = re.findall(r'px\)" data-key="(\w+)"', html)
    rows = vectors.unit_at([vectors.find(word) for word in drawn])
    true = np.linalg.norm(rows - (rows[1] - rows[0] + rows[2]), axis=1)
    seen = np.linalg.norm(points - tip, axis=1)
    assert len(seen) == 4 and seen / seen[0] == pytest.approx(true / true[0], abs=0.003)
    assert shapes(html, r'id="analogy-circle"[^>]* r="([\d.]+)"') == pytest.approx([seen[3]], abs=0.2)


def test_a_given_word_that_is_nearest_is_drawn_as_left_out(client):
    def rows(query):
        html = client.get(f"/embed/analogy?{query}").text
        return re.findall(r'<g class="(left-out|chosen)"[^>]* data-key="(\w+)"', html)

    assert rows("") == [("left-out", "king"), ("chosen", "queen")]
    assert rows("exclude=false") == [("chosen", "king")]


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("horse horses ship", "ships"),
        ("big bigger small", "smaller"),
        ("go went take", "took"),
        ("france paris italy", "milan"),
    ],
)
def test_the_examples_work_or_fail_as_the_prose_says(api, words, answer):
    result = api("analogy", vectors="encyclopedia", **dict(zip("abc", words.split(), strict=True)))
    assert result["answers"][0]["word"] == answer


def test_each_section_s_bar_shows_its_right_and_asked_questions(client, api):
    result = api("analogies", vectors="encyclopedia", commonest=3000)
    html = client.get("/embed/analogies?commonest=3000").text
    widths = shapes(html, r'<rect id="analogies-[^"]*-is-\w+"[^>]* width="([\d.]+)"').reshape(-1, 3)
    counts = np.array(
        [[s["total"], s["asked"], s["right"]] for s in (result["overall"], *result["sections"])]
    )
    assert widths / widths[:, :1] == pytest.approx(counts / counts[:, :1], abs=0.001)


@pytest.mark.parametrize("pairs", ["wordsim-353", "simlex-999"])
def test_the_worked_correlation_is_that_of_the_pairs_drawn(client, api, pairs):
    judged = api("similarity", vectors="encyclopedia", pairs=pairs)["judged"]
    by_name = {f"{each['first']}–{each['second']}": (each["score"], each["cosine"]) for each in judged}
    html = client.get(f"/embed/similarity?pairs={pairs}").text
    values = np.array([by_name[name] for name in re.findall(r'<text class="w"[^>]*>([^<]+)', html)])
    ranks = np.argsort(np.argsort(-values, axis=0), axis=0)
    heights = shapes(html, r'<path class="line" d="M\d+ (\d+)L\d+ (\d+)"')
    assert len(ranks) == 6 and (np.argsort(np.argsort(heights, axis=0), axis=0) == ranks).all()
    assert f"ρ = {np.corrcoef(ranks.T)[0, 1]:.2f}.".replace("-", "−") in html


@pytest.mark.parametrize("vectors", ["encyclopedia", "english"])
@pytest.mark.parametrize("normalise", [True, False])
def test_the_pairs_drawn_are_fit_for_a_classroom(client, vectors, normalise):
    """WordSim-353 has a few pairs of sexual words."""
    html = client.get("/embed/similarity", params={"vectors": vectors, "normalise": normalise}).text
    drawn = re.findall(r'<text class="w"[^>]*>([^<]+)', html)
    assert len(drawn) == 6 and "sex" not in " ".join(drawn)


def test_the_methods_bars_are_in_order_of_score_and_to_scale(client, api):
    entries = api("contest", results="encyclopedia")["entries"]
    entries.sort(key=lambda each: -each["marks"]["analogies"]["value"])
    html = client.get("/embed/contest").text
    for id, values in [
        ("contest-score", np.array([each["marks"]["analogies"]["value"] for each in entries])),
        ("contest-time", np.array([each["seconds"] for each in entries])),
    ]:
        widths = bar_widths(html, id)
        assert widths / widths.max() == pytest.approx(values / values.max(), abs=0.002)
    assert "had much more tuning" in html


def test_the_baseline_s_sentence_repeats_the_card_s_numbers(client, api):
    result, html = api("analogies", vectors="encyclopedia"), client.get("/quality?only=analogies").text
    without, with_offset = result["accuracy_without_offset"], result["accuracy_excluding"]
    assert f"It scores {without:.1%}, against {with_offset:.1%} with the offset." in html


def test_the_prose_of_the_contest_follows_either_set_of_results(client):
    text = " ".join(unescape(client.get("/quality?only=contest").text).split())
    assert "With equal tuning, GloVe loses to CBOW and skip-gram." in text
    assert "capitals, GloVe wins: 71.5% against 60.0%" in text
    assert "plurals, GloVe loses: 37.7% against 55.0%" in text
    text = " ".join(unescape(client.get("/quality?only=contest&contest.results=english").text).split())
    assert "capitals, it is too close to call" in text
    assert "With the paper’s settings, GloVe scores 17.6% and clearly loses" in text
    assert "With equal tuning, GloVe loses to skip-gram, CBOW and SVD." in text
    assert "unfair advantage" in text


def test_bat_and_arms_show_two_groups_and_bank_does_not(api):
    def smaller_group(word, first, second):
        nearer = api("senses", vectors="encyclopedia", word=word, first=first, second=second)["nearer_first"]
        return min(nearer, 30 - nearer)

    assert min(smaller_group("bat", "bird", "ball"), smaller_group("arms", "legs", "weapons")) >= 10
    assert smaller_group("bank", "river", "money") <= 2


def test_each_neighbour_is_drawn_at_its_two_cosines(client, api):
    result, html = api("senses", vectors="encyclopedia"), client.get("/embed/senses").text
    words = [result["itself"], *result["neighbours"]]
    cosines = np.array([(each["first"], each["second"]) for each in words])
    marks = re.findall(r'<(circle|rect) c?x="([\d.]+)" c?y="([\d.]+)"', html.partition("when-narrow")[0])
    squares = np.array([shape == "rect" for shape, _, _ in marks])
    points = np.array([mark[1:] for mark in marks], float) + 3 * squares[:, None]
    assert list(squares[1:]) == list(cosines[1:, 0] < cosines[1:, 1])
    assert [np.corrcoef(points[:, n], cosines[:, n])[0, 1] for n in (0, 1)] == pytest.approx(
        [1, -1], abs=1e-5
    )


def test_the_coloured_bars_are_those_that_leave_the_band(client, api):
    leans = np.array([each["lean"] for each in api("leanings", vectors="encyclopedia")["leanings"]])
    html = client.get("/embed/leanings").text.partition("when-narrow")[0]
    bars = re.findall(
        r'<g class="([\w-]+)" transform="translate\(([\d.]+) \d+\)">\s*<path d="M0 -6H(.+?)V', html
    )
    zero, lengths = np.array([bar[1:] for bar in bars], float).T
    [(low, high)] = shapes(html, r'class="band" d="M([\d.]+) \d+V\d+H([\d.]+)')
    assert lengths / lengths.max() == pytest.approx(leans / leans.max(), abs=0.001)
    sides = ["to-first" if end < low else "to-second" if end > high else "usual" for end in zero + lengths]
    assert [bar[0] for bar in bars] == sides and len(set(sides)) == 3


def test_secretary_is_explained_only_for_the_vectors_that_it_is_true_of(client):
    assert [each.word for each in encyclopedia_vectors().neighbours("secretary", 2)] == ["deputy", "minister"]
    assert "deputy" in client.get("/quality?only=leanings").text
    for query in ("vectors=english", "leanings.words=nurse+judge"):
        assert "deputy" not in client.get(f"/quality?only=leanings&{query}").text
