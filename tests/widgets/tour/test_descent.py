import math
import re
from itertools import combinations, pairwise

import numpy as np
import pytest

from glovelab.datasets.word_groups import WORDS, counts_by_distance


def result(client, **settings):
    return client.get("/api/descent", params=settings).json()


def advice(client, **settings):
    page = client.get("/embed/descent", params=settings).text
    return re.sub("<.*?>", "", re.search(r"descent-advice[^>]*>(.*?)</p>", page, re.S)[1]).strip()


def loss_of(vectors):
    """The loss, straight from the counts by distance."""
    shipped, total = counts_by_distance(), 0
    for first, second in combinations(vectors, 2):
        by_distance = shipped.counts[shipped.index[first], :, WORDS.index(second)]
        count = sum(int(each) / distance for distance, each in enumerate(by_distance, 1))
        total += (np.dot(vectors[first], vectors[second]) - math.log(count)) ** 2
    return total


def test_the_loss_is_the_sum_of_squared_errors_against_real_log_counts(client):
    found = result(client, epoch=2)
    assert found["loss"] == found["losses"][2] == pytest.approx(loss_of(found["vectors"]))
    assert found["loss"] == pytest.approx(sum(pair["error"] ** 2 for pair in found["pairs"]))


def test_the_gradient_agrees_with_finite_differences(client):
    found = result(client, epoch=1)
    vectors = found["vectors"]
    for word, vector in vectors.items():
        slopes = [
            (loss_of(vectors | {word: vector + nudge}) - loss_of(vectors | {word: vector - nudge})) / 2e-6
            for nudge in 1e-6 * np.eye(2)
        ]
        assert found["gradient"][word] == pytest.approx(slopes, abs=1e-5)


def test_a_step_is_the_rate_times_the_gradient_downhill(client):
    before, after = result(client, rate=0.01), result(client, rate=0.01, epoch=1)
    for word, vector in before["vectors"].items():
        assert after["vectors"][word] == pytest.approx(vector - 0.01 * np.array(before["gradient"][word]))


def test_a_run_always_descends_and_leaves_star_between_the_groups(client):
    found = result(client, epoch=30)
    assert all(later < earlier for earlier, later in pairwise(found["losses"])) and found["loss"] < 0.1
    order = sorted(found["vectors"], key=lambda word: math.atan2(*found["vectors"][word]))
    assert order == ["football", "player", "star", "sun", "planet"]
    assert "it lies between" in advice(client, epoch=30)


def test_two_rough_drags_as_advised_meet_the_challenge(client):
    assert advice(client).startswith("Turn star towards football")
    star = {"star_x": 0.5, "star_y": 2}
    assert advice(client, **star).startswith("Turn player towards football")
    assert result(client, **star, player_x=-1.5, player_y=2)["loss"] < 5


def test_the_example_of_too_high_a_rate_overshoots_and_says_so(client):
    found = result(client, rate=0.06, epoch=9)
    assert found["loss"] > 10 * min(found["losses"][:9])
    assert "went too far" in advice(client, rate=0.06, epoch=9)


def test_the_highest_rate_keeps_every_arrow_in_the_picture(client):
    vectors = result(client, rate=1, epoch=30)["vectors"]
    assert all(abs(x) <= 3 and -1 <= y <= 3 for x, y in vectors.values())
    assert client.get("/embed/descent?rate=1&epoch=30&downhill=true").status_code == 200


def test_arrows_of_no_length_have_no_gradient_and_can_be_drawn(client):
    zeros = {f"{word}_{axis}": 0 for word in result(client)["vectors"] for axis in "xy"}
    assert len(set(result(client, **zeros)["losses"])) == 1
    assert "lengthen it" in advice(client, **zeros)


@pytest.mark.parametrize(("name", "value"), [("epoch", 31), ("rate", 0), ("sun_y", -2), ("sun_x", "inf")])
def test_a_setting_out_of_range_is_refused(client, name, value):
    assert result(client, **{name: value})["setting"] == name
