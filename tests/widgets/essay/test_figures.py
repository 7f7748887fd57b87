"""The API's JSON matches the published figures for the two-topics corpus, each to 1e-6."""

import pytest


def close(expected):
    return pytest.approx(expected, abs=1e-6)


def pick(result, expected):
    """Return the entries of `result` whose keys are in `expected`."""
    return {name: result[name] for name in expected}


def cosines(neighbours):
    return [(each["word"], each["cosine"]) for each in neighbours]


def in_order(expected):
    """Return the expected (word, approximate cosine) pairs as a list, so that their order is compared."""
    return [(word, close(cosine)) for word, cosine in expected.items()]


def test_the_corpus(api, figures):
    result, expected = api("corpus"), figures["corpus"]
    assert (result["words"], result["distinct"]) == (expected["words"], expected["distinct"])
    assert set(result["shared"]) == set(expected["shared"])


def test_the_table_at_each_reach(api, figures):
    for reach, expected in figures["table_by_reach"].items():
        assert pick(api("table", reach=reach), expected) == close(expected)


def test_chef_against_astronomer(api, figures):
    result, expected = api("ratio"), dict(figures["ratio_chef_astronomer"])
    ratios = {probe["word"]: probe["ratio"] for probe in result["probes"] if probe["group"] == "both"}
    assert ratios == close(expected.pop("both"))
    assert pick(result, expected) == expected
    undefined = [probe for probe in result["probes"] if probe["ratio"] is None]
    assert len(undefined) == 33 and all("astronomer" in probe["reason"] for probe in undefined)


def test_the_shares_of_weight(api, figures):
    schemes = api("weighting")["schemes"]
    for name, expected in figures["weight_shares"].items():
        assert pick(schemes["yours" if name == "cap_7.5" else name], expected) == close(expected)
    capped = api("weighting", cap=7.5)
    assert pick(capped, figures["weight_shares"]["cap_7.5"]) == close(figures["weight_shares"]["cap_7.5"])
    assert capped["capped_pairs"][0] == {"row": "the", "column": "and", "count": 9}


@pytest.mark.parametrize(
    ("key", "settings"), [("fit_by_rule", {}), ("fit_by_rule_reach_5_width_50", {"reach": 5, "width": 50})]
)
def test_each_rule(api, figures, key, settings):
    compared = api("rules", stanford=True, **settings)["rules"]
    for rule, expected in figures[key].items():
        assert pick(api("fit", rule=rule, **settings), expected) == close(expected)
        assert pick(compared[rule], expected) == close(expected)


def test_a_pass_at_a_negligible_rate_has_the_final_loss(api, figures):
    result = api("fit", rate=1e-12, passes=1)
    assert result["last_pass"] == close(figures["one_pass_rate_1e-12"])
    assert result["at_rest"] == pytest.approx(result["last_pass"], abs=1e-9)


def test_separation_at_each_reach(api, figures):
    result = api("reach")
    scores = {str(each["reach"]): each["scores"]["values"] for each in result["reaches"]}
    assert result["starts"] == len(scores["2"]) == 50
    for reach, expected in figures["separation_by_reach_seeds_0_1_2"].items():
        assert scores[reach][:3] == close(expected)


def test_the_neighbours(api, figures):
    for word, expected in figures["fit_neighbours"].items():
        assert cosines(api("neighbours", word=word)["neighbours"]) == in_order(expected)


def test_the_raw_rows(api, figures):
    result, expected = api("rows"), dict(figures["raw_rows"])
    assert cosines(result["raw"]["neighbours"]) == in_order(expected.pop("neighbours_of_onion"))
    assert pick(result["raw"], expected) == close(expected)
    assert result["starts_above_raw"] == sum(
        score > expected["separation"] for score in result["scores"]["values"]
    )
