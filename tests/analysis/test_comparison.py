import numpy as np
import pytest

from glovelab.analysis import comparison
from glovelab.glove.vectors import Vectors


def random_vectors(words, width, seed):
    matrix = np.random.default_rng(seed).normal(size=(words, width))
    return Vectors(tuple(f"w{number}" for number in range(words)), matrix)


def compare_on_common_words(first, second):
    return comparison.compare(first, second, comparison.common_words(first, second))


def test_a_rotated_copy_agrees_whatever_its_width_order_case_and_vocabulary():
    first = random_vectors(300, 6, seed=0)
    rotation_into_9d = np.linalg.qr(np.random.default_rng(1).normal(size=(9, 9))).Q[:6]
    words = tuple(word.upper() for word in first.words[:49:-1])
    second = Vectors(("other", *words), np.vstack([np.ones(9), 3 * first.matrix[:49:-1] @ rotation_into_9d]))
    for result in compare_on_common_words(first, second), compare_on_common_words(second, first):
        assert len(result.anchors) == 250
        assert result.agreement == pytest.approx(1)
        assert result.overlaps.mean() == pytest.approx(1)
        assert abs(result.unaligned) < 0.5


def test_unrelated_sets_do_not_agree_even_when_a_rotation_could_match_every_word():
    result = compare_on_common_words(random_vectors(80, 200, seed=0), random_vectors(80, 200, seed=1))
    assert abs(result.agreement) < 0.1
    assert result.overlaps.mean() == pytest.approx(result.nearest / 79, abs=0.05)
