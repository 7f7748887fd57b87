"""The widgets show what the essay says that they show."""

import math

import numpy as np
import pytest

from glovelab.pipeline import playback, stages
from glovelab.pipeline.settings import Settings
from glovelab.teaching.take_home import plain

SOUP = "the chef stirs the soup"


def test_counts_match_those_worked_by_hand(api):
    one = api("table", text=SOUP, first="the", second="chef")
    assert (one["count"], one["filled"], one["total"]) == (1.5, 10, 11)
    assert [(each["distance"], each["adds"]) for each in one["occurrences"]] == [(1, 1), (2, 0.5)]
    both = f"{SOUP}\nthe chef stirs the broth"
    assert api("table", text=both, first="the", second="chef")["count"] == 3
    assert api("table", text=both, first="soup", second="stirs")["count"] == 0.5
    assert api("table", text="a a")["counts"] == [[2]]


@pytest.mark.parametrize(
    "settings", [{}, {"side": "left", "reach": 4}, {"distance": "uniform", "min_count": 3}]
)
def test_a_cell_is_the_sum_of_its_occurrences(api, settings):
    result = api("table", first="the", second="chef", **settings)
    assert 0 < result["occurrence_count"] == len(result["occurrences"])
    assert sum(each["adds"] for each in result["occurrences"]) == pytest.approx(result["count"])
    for each in result["occurrences"]:
        assert (each["words"][each["centre"]], each["words"][each["neighbour"]]) == ("the", "chef")


def test_the_window_fills_the_table(client):
    page = client.get("/embed/table", params={"text": SOUP, "position": 2}).text
    assert "11 <small>4 counted so far" in page


def test_ordering_by_topic_shows_two_blocks(api):
    result = api("table", arrange="topic")
    counts = np.array(result["counts"])
    assert result["shown"][-7:] == api("corpus")["shared"]
    assert not counts[:15, 15:30].any() and counts[:15, :15].any() and counts[15:30, 15:30].any()


def test_ice_and_steam(api):
    ratios = {probe["word"]: probe["ratio"] for probe in api("probes")["asked"]}
    assert ratios == {
        "solid": pytest.approx(13, abs=0.1),
        "gas": pytest.approx(0.03, abs=0.005),
        "water": pytest.approx(0.77, abs=0.005),
        "fashion": None,
    }


def test_a_close_fit_gives_back_the_counted_ratio(api):
    result = api("derivation", width=50, passes=500)
    assert result["fitted_ratio"] == pytest.approx(result["counted_ratio"], rel=1e-3)


@pytest.mark.parametrize("rule", ["accumulating", "released", "stanford"])
def test_the_update_widget_matches_the_plain_implementation(api, rule):
    result = api("update", rule=rule, after=2, coordinate=3, first="chef", second="stirs")
    settings = Settings(rule=rule, passes=2)
    fit, (i, j) = (
        stages.fit(settings),
        (stages.corpus(settings).index[word] for word in ("chef", "stirs")),
    )
    values, sums = list(fit.parameters.copy()), list(fit.sums.copy())
    gradients = plain.gradients(values, i, j, plain.weight(5), plain.error(values, i, j, 5))
    for k, row in enumerate([i, j, i, j]):
        plain.update(values[k], sums[k], row, gradients[k], 0.05, rule)
    expected = [values[0][i, 2], values[1][j, 2], values[2][i], values[3][j]]
    assert [move["after"] for move in result["moves"].values()] == pytest.approx(expected)
    assert result["error_after"] == pytest.approx(plain.error(values, i, j, 5))
    word = result["moves"]["word"]
    assert word["step"] == pytest.approx(0.05 * word["slope"] / word["divisor"])


def test_the_verdict_on_the_rules_follows_the_cap(client):
    assert "the textbook variant wins here" in client.get("/walk?only=rules").text
    assert "the released variant wins here" in client.get("/walk?only=rules&cap=7.5").text


def test_the_verdict_on_raw_rows_follows_the_reach(client):
    assert "the trained vectors win here" in client.get("/cost?only=rows").text
    assert "the raw rows win here" in client.get("/cost?only=rows&reach=1").text


@pytest.mark.parametrize("remedy", [{}, {"distance": "uniform"}, {"passes": 200}])
def test_reach_5_scores_below_reach_2_despite_each_remedy(api, remedy):
    reaches = {each["reach"]: each for each in api("reach", starts=10, **remedy)["reaches"]}
    assert reaches[5]["scores"]["mean"] < reaches[2]["scores"]["mean"]
    assert min(reaches, key=lambda reach: reaches[reach]["at_rest"]) == 1


def test_biases_follow_frequency_and_lower_the_loss(api):
    result = api("biases")
    assert result["correlation"] > 0.3
    assert result["without_biases"]["mean_word_bias"] == 0
    assert result["without_biases"]["at_rest"] > result["with_biases"]["at_rest"]


def test_the_sum_is_what_the_fit_reports(api):
    summed = api("sum", word="moon")["choices"]
    assert summed["sum"]["neighbours"] == api("fit")["neighbours"] != summed["word"]["neighbours"]
    assert summed["sum"]["scores"]["values"][0] == pytest.approx(api("fit")["separation"])


def test_width_shrinks_the_errors(api):
    narrow, wide = api("residuals", width=2), api("residuals", width=50)
    assert wide["typical_error"] < narrow["typical_error"] and wide["explained"] > narrow["explained"]
    assert narrow["example"]["logarithm"] == pytest.approx(math.log(5))


def test_repetition_adds_cooccurrences_and_no_filled_cells(api):
    result = api("repetition")
    assert [(each["readings"], each["pairs"]) for each in result["repeats"]] == [
        (720 * n, 281) for n in (1, 2, 4, 8)
    ]
    assert (result["square"], result["vector_numbers"]) == (1369, 296)


def test_seeds_agree_less_on_an_empty_cell(api):
    result = api("unseen", passes=200)
    assert result["chosen"]["logarithm"] is None
    assert result["chosen"]["predictions"]["deviation"] > 2 * result["filled"]["predictions"]["deviation"]


def test_a_rotation_changes_coordinates_and_nothing_else(api):
    result = api("rotation", angle=90)
    assert result["after"] == pytest.approx([-result["before"][1], result["before"][0]])
    assert result["objective_after"] == pytest.approx(api("fit")["at_rest"], abs=1e-12)
    assert result["largest_cosine_change"] < 1e-12


def test_the_average_of_two_fits_is_poor_until_they_are_aligned(api):
    result = api("alignment")
    assert result["before"]["average_objective"] > 5 * max(result["objectives"])
    assert result["after"]["average_objective"] < result["before"]["average_objective"]
    assert result["after"]["agreement"] > result["before"]["agreement"]


@pytest.mark.parametrize(
    ("case", "finding"),
    [
        ("unseen", "chef–telescope is empty"),
        ("below-one", "56 of 281"),
        ("one-word", "nothing to be compared with"),
        ("no-pair", "No pair of words is within reach"),
        ("seen-once", "“thicken”, has a count of 2"),
        ("unknown-word", "Did you mean moon"),
        ("coordinate", "largest first coordinate"),
        ("two-fits", "after alignment"),
        ("unknowns", "666 parameters, against 281"),
        ("cap", "0 of 281"),
        ("width", "8 dimensions: loss 0.2386, separation 0.308"),
        ("sum", "their sum, separation 0.308"),
        ("word-order", "changes 0 cells"),
        ("two-senses", "“onion” and “comet”"),
    ],
)
def test_each_edge_case_runs(api, case, finding):
    assert finding in api("edges", case=case)["finding"]


def test_word_order_matters_when_only_the_left_is_counted(api):
    assert "changes 0 cells" not in api("edges", case="word-order", side="left")["finding"]


@pytest.mark.parametrize("change", [{"passes": 30}, {"rate": 0.07}, {"alpha": 0.7}, {"cap": 7.5}])
def test_the_map_moves_and_does_not_flip(change):
    before, after = playback.frames(Settings())[-1], playback.frames(Settings(**change))[-1]
    assert all(np.corrcoef(before[:, axis], after[:, axis])[0, 1] > 0.8 for axis in (0, 1))


def test_on_real_text_the_cap_limits_the_weight_of_common_pairs(api):
    result = api("weighting", corpus="wikipedia")
    assert result["settings"]["reach"] == 10 and result["capped"] > 100
    assert result["ten_commonest"] < result["ten_commonest_uncapped"] / 3
