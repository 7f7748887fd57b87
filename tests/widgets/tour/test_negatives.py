import numpy as np
import pytest

from glovelab.datasets.word_groups import GROUPS, WORDS, counts_by_distance
from glovelab.glove.hyperparameters import FitSettings
from glovelab.pipeline import group_fit
from glovelab.pipeline.guest_words import DECAY, guest_vector
from glovelab.widgets.tour.negatives_widget import PASSAGES, RATE


def places(result, when):
    return {each["word"]: np.array(each[when]) for each in result["contexts"]}


@pytest.mark.parametrize("negatives", [0, 3])
def test_every_move_is_a_step_down_the_numerical_gradient_of_the_loss(api, negatives):
    result = api("negatives", step=2, negatives=negatives)
    before, after = places(result, "before"), places(result, "after")

    def loss(at):
        def chance(word):
            return 1 / (1 + np.exp(-at[word] @ result["centre_vector"]))

        return -np.log(chance(result["context"])) - sum(
            np.log(1 - chance(word)) for word in result["sampled"]
        )

    assert len(result["sampled"]) == negatives
    assert result["loss"] == pytest.approx(loss(before))
    for word, place in before.items():
        gradient = [(loss(before | {word: place + 1e-7 * way}) - loss(before)) / 1e-7 for way in np.eye(2)]
        assert after[word] - place == pytest.approx(-RATE * np.array(gradient), abs=1e-5)


@pytest.mark.parametrize("negatives", range(6))
def test_steps_follow_on_and_stay_in_the_picture_until_the_words_have_changed_sides(api, negatives):
    steps = [api("negatives", step=step + 1, negatives=negatives) for step in range(len(PASSAGES))]
    before, after = (
        np.array([list(places(s, when).values()) for s in steps]) for when in ("before", "after")
    )
    assert before[1:] == pytest.approx(after[:-1])
    assert (np.abs(after) < (2.4, 1.4)).all()
    assert all(step["context"] in step["passage"].lower().split() for step in steps)
    dots = after[-1] @ steps[-1]["centre_vector"]
    assert (dots[:3] > 0).all()
    assert (dots[3:] < 0).all() or negatives < 2


@pytest.mark.parametrize("empties", [False, True])
def test_a_guest_has_the_least_weighted_loss_on_its_cells(empties):
    fitted = group_fit.fit(10, FitSettings()).parameters
    counts = group_fit.rows(("violin",), 10)[0] + 0.15 * empties
    kept = counts > 0
    weights = np.minimum(1, counts[kept] / 100) ** 0.75
    roots, expected = np.sqrt(weights / weights.sum()), np.zeros(8)
    for vectors, biases in ((fitted.context, fitted.context_bias), (fitted.word, fitted.word_bias)):
        cells = np.c_[vectors[kept], np.ones(kept.sum())] * roots[:, None]
        targets = np.r_[(np.log(counts[kept]) - biases[kept]) * roots, np.zeros(8)]
        expected += np.linalg.lstsq(np.r_[cells, DECAY**0.5 * np.eye(8, 9)], targets, rcond=None)[0][:8]
    assert guest_vector("violin", 10, fitted, FitSettings(), empties=empties) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("guest", "plain", "with_empties"),
    [("Eclipse", "body", "sky"), ("kidney", "body", "body"), ("potato", "body", "body")],
)
def test_the_guests_that_the_prose_offers_go_where_it_says(api, guest, plain, with_empties):
    result = api("negatives", guest=guest)
    assert set(result["nearest_plain"][:3]) <= set(GROUPS[plain].split())
    assert set(result["nearest_with_empties"][:3]) <= set(GROUPS[with_empties].split())
    assert result["right_plain"] < result["right_with_empties"] <= result["trial_guests"] == 30


def test_one_of_the_72_is_not_its_own_neighbour_and_a_full_row_has_nothing_to_add(api, client):
    assert "moon" not in api("negatives", guest="moon")["nearest_with_empties"]
    assert tuple(api("negatives", guest="the")["counts"]) == WORDS
    assert "no empty cells" in client.get("/embed/negatives?guest=the").text


def test_a_guest_with_too_few_counts_is_refused(client):
    shipped = counts_by_distance()
    loneliest = shipped.vocabulary[shipped.counts.any(axis=1).sum(axis=1).argmin()]
    for guest, message in ((loneliest, "fewer than two filled cells"), ("qqzz", "not in the vocabulary")):
        problem = client.get("/api/negatives", params={"guest": guest}).json()
        assert problem["setting"] == "guest"
        assert message in problem["detail"]
