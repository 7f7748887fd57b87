import re

import pytest

from glovelab.datasets.word_groups import WORDS, counts_by_distance

COMMON_DENOMINATOR = 2520


@pytest.fixture(scope="module")
def counts():
    """The count of every cell, added up in whole numbers so that none is on the wrong side of an edge."""
    shipped, steps = counts_by_distance(), [COMMON_DENOMINATOR // d for d in range(1, 11)]
    rows = [steps @ shipped.counts[shipped.index[word]].astype(int) for word in WORDS]
    return [int(cell) / COMMON_DENOMINATOR for row in rows for cell in row]


def shares(result, name):
    return [band[name] for band in result["bands"]]


@pytest.mark.parametrize(("cap", "alpha"), [(100, 0.75), (3, 0.4), (1000, 0)])
def test_the_shares_are_those_of_the_papers_function(api, counts, cap, alpha):
    def weight(count):
        return 0 if count == 0 else 1 if count >= cap else (count / cap) ** alpha

    result = api("weights", cap=cap, alpha=alpha)
    assert result["empty"] == counts.count(0)
    assert result["filled"] == sum(shares(result, "cells")) == len(counts) - counts.count(0)
    for band in result["bands"]:
        inside = [count for count in counts if band["low"] <= count < band["high"]]
        example = counts[72 * WORDS.index(band["example_word"]) + WORDS.index(band["example_context"])]
        assert band["cells"] == len(inside) and example in inside
        assert band["share_of_weight"] == pytest.approx(sum(map(weight, inside)) / sum(map(weight, counts)))
        assert band["example_weight"] == pytest.approx(weight(example))


def test_the_two_ends_of_the_curve_are_the_two_bars_beside_it(api):
    flat, proportional = api("weights", cap=0.1), api("weights", cap=1000, alpha=1)
    assert shares(flat, "share_of_weight") == pytest.approx(shares(flat, "share_of_cells"))
    assert shares(proportional, "share_of_weight") == pytest.approx(shares(flat, "share_of_counts"))


def test_the_papers_curve_does_both_jobs(api):
    rare, _, common = api("weights")["bands"]
    assert rare["share_of_counts"] < rare["share_of_weight"] < rare["share_of_cells"] / 5
    assert common["share_of_cells"] < common["share_of_weight"] < common["share_of_counts"] / 2


def test_each_pair_of_words_has_one_dot(client, counts):
    pairs = sum(count > 0 for cell, count in enumerate(counts) if cell // 72 <= cell % 72)
    assert len(re.findall(r"M\d+ \d+h0", client.get("/embed/weights").text)) == pairs


def test_each_example_is_marked_at_its_weight(client, api):
    page = client.get("/embed/weights?cap=30&alpha=0.5").text
    zero, one = (float(re.search(rf'"{end}": ([\d.]+)', page)[1]) for end in ("zero", "one"))
    drawn = [(zero - float(y)) / (zero - one) for y in re.findall(r'class="mark [^>]*cy="([\d.]+)"', page)]
    assert drawn == pytest.approx(shares(api("weights", cap=30, alpha=0.5), "example_weight"), abs=0.001)


@pytest.mark.parametrize("query", [{"cap": 0}, {"cap": 1001}, {"alpha": 2}])
def test_a_curve_that_cannot_be_drawn_is_refused(client, query):
    assert client.get("/api/weights", params=query).status_code == 422
