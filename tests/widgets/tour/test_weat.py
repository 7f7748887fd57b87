"""The association test, and what removing its direction leaves."""

from statistics import fmean, stdev

import numpy as np
import pytest
from scipy import stats

from glovelab.analysis.association import MAX_SPLITS, association_test
from glovelab.datasets.encyclopedia import encyclopedia_vectors
from glovelab.glove.vectors import Vectors, unit_rows
from glovelab.widgets import widgets
from glovelab.widgets.tour.weat_widget import CASES


def run(case="Jobs", **changes):
    return widgets()["weat"].run(CASES[case]._asdict() | changes)


def exact_p_value(first, second):
    def gap(first, second, axis):
        return second.mean(axis) - first.mean(axis)

    return stats.permutation_test((first, second), gap, n_resamples=np.inf, alternative="greater").pvalue


def gender_direction():
    vectors = encyclopedia_vectors()
    left, right = (unit_rows(np.array([vectors[word] for word in end.split()])) for end in CASES["Jobs"][:2])
    return unit_rows((right.mean(axis=0) - left.mean(axis=0))[None])[0]


@pytest.mark.parametrize("second", ["poetry art dance novel drama symphony", "poetry art"])
def test_the_effect_size_and_p_value_follow_the_papers_definitions(second):
    vectors, lists = encyclopedia_vectors(), CASES["Maths, arts"]

    def association(word):
        a, b = (
            fmean(vectors.cosine(word, each) for each in end.split()) for end in (lists.left, lists.right)
        )
        return a - b

    x, y = ([association(word) for word in group.split()] for group in (lists.first, second))
    result = run("Maths, arts", second=second)
    assert result.effect_size == pytest.approx((fmean(x) - fmean(y)) / stdev(x + y), abs=1e-4)
    assert result.is_exact and result.p_value == pytest.approx(exact_p_value(y, x))
    assert sum(result.histogram(3)) == result.splits


def test_many_words_get_a_seeded_sample_that_is_near_the_exact_answer():
    first, second = np.random.default_rng(1).normal(size=(2, 9))
    test = association_test(first, second)
    assert not test.is_exact and len(test.shuffled) == MAX_SPLITS
    assert test.p_value == pytest.approx(exact_p_value(first, second), abs=0.015)
    assert association_test(np.arange(12.0), 20 + np.arange(12.0)).p_value == 1 / MAX_SPLITS


def test_the_stereotypes_show_and_the_objects_do_not():
    assert {case for case in CASES if run(case).p_value < 0.05} == CASES.keys() - {"Objects"}


def test_the_neighbours_after_removal_are_those_of_vectors_without_the_direction():
    vectors, direction = encyclopedia_vectors(), gender_direction()
    without = Vectors(vectors.words, vectors.matrix - np.outer(vectors.matrix @ direction, direction))
    remains = run(removed=True).remains
    for word in ("housekeeper", "captain"):
        assert remains.before[word] == [each.word for each in vectors.neighbours(word)]
        assert remains.after[word] == [each.word for each in without.neighbours(word)]
    assert remains.after["housekeeper"][0] == "maid" and 0.9 < remains.kept < 1


def test_a_words_old_side_can_still_be_told_from_its_nearest_neighbour():
    """After Gonen and Goldberg (2019): take the 500 words at each end, and remove the direction."""
    unit, direction = encyclopedia_vectors().unit, gender_direction()
    order = np.argsort(unit @ direction)
    ends = unit[np.r_[order[:500], order[-500:]]]
    ends = unit_rows(ends - np.outer(ends @ direction, direction))
    nearest = (ends @ ends.T - 2 * np.eye(1000)).argmax(axis=1)
    expected = np.mean(nearest // 500 == np.arange(1000) // 500)
    assert expected > 0.85 and run(removed=True).remains.same_end == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize(
    "query",
    [
        {"left": ","},
        {"first": "pilot Pilot"},
        {"first": "a an the of to in is it on at by or as"},
        {"second": "nurse pilot"},
        {"second": "nurse <b>zzzz"},
        {"left": "he she", "right": "she, he"},
    ],
)
def test_lists_that_cannot_be_tested_are_refused_at_their_own_box(client, query):
    response = client.get("/api/weat", params=query)
    assert (response.status_code, response.json()["setting"]) == (422, list(query)[-1])


@pytest.mark.parametrize("removed", ["false", "true"])
def test_the_ends_may_be_single_words_that_are_in_the_groups(client, removed):
    query = {"left": "she", "right": "he", "first": "he king", "second": "she queen", "removed": removed}
    assert client.get("/api/weat", params=query).json()["p_value"] == 1
    assert ("opposite direction" in client.get("/embed/weat", params=query).text) == (removed == "false")
