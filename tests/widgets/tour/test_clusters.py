"""The opening scene: its neighbours, its frames, and what its map keeps."""

import numpy as np
import pytest

from glovelab.analysis.geometry import cosine_matrix, purity
from glovelab.datasets.word_groups import GROUP_OF, WORDS, counts_by_distance
from glovelab.glove.fit import fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.pipeline import group_fit, group_map

DEFAULTS = FitSettings(passes=group_map.EPOCHS)


def map_purities(places):
    """The purity of the wide map and of the narrow one."""
    sheets = np.array(places).swapaxes(0, 1)
    return [purity(-np.linalg.norm(sheet[:, None] - sheet, axis=2), GROUP_OF) for sheet in sheets]


def test_neighbours_and_purity_come_from_the_trained_vectors(api):
    result = api("clusters", reach=4, cap=20, width=6, passes=3, seed=7)
    table = group_fit.table(4)
    vectors = fit(table, FitSettings(cap=20, width=6, passes=3, seed=7)).parameters.vectors
    unit = {word: vector / np.linalg.norm(vector) for word, vector in zip(WORDS, vectors, strict=True)}
    group = {each["word"]: each["group"] for each in result["words"]}
    alike = 0
    for each in result["words"]:
        nearest = sorted(WORDS, key=lambda other: -unit[other] @ unit[each["word"]])[1:6]
        assert each["neighbours"] == nearest
        alike += sum(group[other] == each["group"] for other in nearest)
    assert result["purity"] == pytest.approx(alike / 360)
    assert result["updates"] == 3 * table.filled


def test_width_and_reach_matter_much_more_than_the_cap(api):
    usual = api("clusters")["purity"]
    assert usual > 0.93
    assert api("clusters", width=2)["purity"] < usual - 0.4
    assert api("clusters", reach=1)["purity"] < usual - 0.12
    assert all(abs(api("clusters", cap=cap)["purity"] - usual) < 0.03 for cap in (1, 10, 1000))


def test_frames_are_states_that_training_passes_through():
    table, early = group_fit.table(10), group_map.early_vectors(10, DEFAULTS)
    for passes in (0, 1, 2):
        trained = fit(table, FitSettings(passes=passes)).parameters.vectors
        assert np.array_equal(early[passes * table.filled], trained)
    assert max(group_map.early_vectors(10, FitSettings(passes=1))) < table.filled


def test_each_frame_is_as_sorted_as_its_vectors():
    early = group_map.early_vectors(10, DEFAULTS)
    frames = group_map.early_frames(10, DEFAULTS)
    for updates, places in frames:
        true = purity(cosine_matrix(early[updates]), GROUP_OF)
        assert map_purities(places) == pytest.approx([true, true], abs=0.12)
    assert max(map_purities(frames[0].places)) < 0.25


@pytest.mark.parametrize(
    ("reach", "width", "seed"), [(10, 8, 0), (1, 8, 0), (10, 2, 0), (5, 4, 1), (10, 32, 2)]
)
def test_the_map_is_as_sorted_as_the_vectors(api, reach, width, seed):
    true = api("clusters", reach=reach, width=width, seed=seed)["purity"]
    places = group_map.final_places(reach, FitSettings(width=width, seed=seed, passes=group_map.EPOCHS))
    assert map_purities(places) == pytest.approx([true, true], abs=0.1)


def test_most_words_stay_still_when_the_clusters_do():
    usual, other = group_map.final_places(10, DEFAULTS), group_map.final_places(7, DEFAULTS)
    assert sum(a[0] == b[0] for a, b in zip(usual, other, strict=True)) > 50


def test_a_guest_joins_its_group_and_moves_no_other_word(api):
    *words, guest = api("clusters", guest=" Violin")["words"]
    assert (guest["word"], guest["group"]) == ("violin", None)
    assert {each["group"] for each in words if each["word"] in guest["neighbours"]} == {"music"}
    *places, (place, _) = group_map.final_places(10, DEFAULTS, "violin", guest["neighbours"][0])
    assert places == group_map.final_places(10, DEFAULTS)
    beside = np.linalg.norm(np.array(places)[:, 0] - place, axis=1).argmin()
    assert words[beside]["group"] == "music"
    assert len(api("clusters", guest="moon")["words"]) == 72


def test_a_guest_without_counts_is_not_said_to_have_neighbours(client):
    lonely = next(
        word for word in reversed(counts_by_distance().vocabulary) if not group_fit.rows((word,), 1).any()
    )
    page = client.get("/embed/clusters", params={"guest": lonely, "reach": 1}).text
    assert "its place means nothing" in page
    assert "Nearest to" not in page


@pytest.mark.parametrize(("setting", "value"), [("guest", "<b>zzz"), ("word", "violin"), ("width", "1")])
def test_a_bad_setting_is_named(client, setting, value):
    assert client.get("/api/clusters", params={setting: value}).json()["setting"] == setting


@pytest.mark.parametrize(
    ("query", "has_frames"), [("", True), ("reach=9", False), ("reach=9&replay=true", True)]
)
def test_frames_come_only_with_the_default_map_or_on_request(client, query, has_frames):
    page = client.get(f"/embed/clusters?{query}").text
    assert "clusters-word" in page
    assert ("data-frames" in page) == has_frames
