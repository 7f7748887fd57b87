"""t-SNE against its definition, and what the two maps of the 72 words keep."""

import re

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.stats import entropy

from glovelab.analysis.tsne import affinities, divergence_gradient, tsne
from glovelab.plotting.clear_labels import clear_labels

POINTS = np.random.default_rng(0).normal(size=(15, 5))


def divergence(joint, places):
    others = ~np.eye(len(places), dtype=bool)
    return entropy(joint[others], 1 / (1 + cdist(places, places, "sqeuclidean")[others]))


def places_of(result, method):
    return np.array([[each[f"{method}_x"], each[f"{method}_y"]] for each in result["words"]])


def test_affinities_are_symmetrised_gaussians_of_the_given_perplexity():
    def row(i):
        def gaussian(sigma):
            weights = np.exp(-np.square(np.delete(POINTS, i, 0) - POINTS[i]).sum(axis=1) / (2 * sigma**2))
            return weights / weights.sum()

        return np.insert(
            gaussian(brentq(lambda sigma: 2 ** entropy(gaussian(sigma), base=2) - 4, 0.1, 50)), i, 0
        )

    conditional = np.array([row(i) for i in range(15)])
    assert affinities(POINTS, 4) == pytest.approx((conditional + conditional.T) / 30, abs=1e-9)


def test_the_gradient_is_that_of_the_divergence():
    joint, places = affinities(POINTS, 4), POINTS[:, :2]
    nudges = 1e-6 * np.eye(30).reshape(30, 15, 2)
    slopes = [(divergence(joint, places + each) - divergence(joint, places - each)) / 2e-6 for each in nudges]
    assert divergence_gradient(joint, places).ravel() == pytest.approx(slopes, abs=1e-7)


def test_tsne_lowers_the_divergence_to_near_a_minimum():
    joint = affinities(POINTS, 4)
    places = tsne(joint, 0)
    assert divergence(joint, places) < divergence(joint, POINTS[:, :2]) / 3
    assert np.abs(divergence_gradient(joint, places)).max() < 2e-3


@pytest.mark.parametrize("perplexity", [2, 4, 10])
def test_a_last_bit_does_not_change_the_map(perplexity):
    joint = affinities(POINTS, perplexity)
    assert np.array_equal(tsne(joint, 0), tsne(np.nextafter(joint, 1), 0))


@pytest.mark.parametrize("perplexity", [40, 50])
def test_the_map_does_not_collapse_at_a_high_perplexity(api, perplexity):
    assert (
        min(api("distortion", perplexity=perplexity, seed=seed)["tsne"]["kept"] for seed in range(4)) > 0.65
    )


def test_the_share_kept_compares_each_map_with_the_tours_neighbours(api):
    result, true = api("distortion"), {each["word"]: each["neighbours"] for each in api("clusters")["words"]}
    words = np.array(list(true))
    assert result["vectors"]["neighbours"] == true[result["word"]]
    for method in ("pca", "tsne"):
        places = places_of(result, method)
        seen = dict(zip(true, words[cdist(places, places).argsort(axis=1)[:, 1:6]].tolist(), strict=True))
        assert result[method]["neighbours"] == seen[result["word"]]
        assert result[method]["kept"] == pytest.approx(sum(len({*seen[w]} & {*true[w]}) for w in true) / 360)
    assert result["pca"]["kept"] + 0.05 < result["tsne"]["kept"] < 1


def test_the_seed_moves_the_clusters_and_nothing_else(api):
    results = [api("distortion", seed=seed) for seed in range(6)]
    assert len({each["tsne"]["nearest_group"] for each in results}) > 1
    assert all(
        (each["pca"], each["vectors"]) == (results[0]["pca"], results[0]["vectors"]) for each in results
    )
    assert min(each["tsne"]["kept"] for each in results) > 0.78


def test_the_chosen_perplexity_spreads_the_clusters_and_a_larger_one_keeps_more(api):
    def cluster_size(result):
        places = places_of(result, "tsne")
        return np.median(np.ptp(places.reshape(6, 12, 2), axis=1)) / np.ptp(places, axis=0).max()

    chosen, larger = api("distortion"), api("distortion", perplexity=10)
    assert cluster_size(chosen) > 0.09 > cluster_size(larger)
    assert larger["tsne"]["kept"] > chosen["tsne"]["kept"]


@pytest.mark.parametrize(("word", "misses"), [("sugar", 4), ("cheese", 0)])
def test_pca_draws_one_example_badly_and_one_well(client, word, misses):
    page = client.get("/embed/distortion", params={"word": word}).text
    assert len(re.findall(r'id="distortion-pca-\d+" class="[^"]*is-false', page)) == misses


def test_a_label_steps_out_of_a_crowd_and_stays_on_the_map():
    crowd = np.random.default_rng(0).uniform(0, 16, (40, 2))
    ((x, y),) = clear_labels(["food"], np.array([[8.0, 8.0]]), crowd, 200)
    assert x >= 12 and y >= 7 and (x - 12 > 16 or y - 7 > 16)
