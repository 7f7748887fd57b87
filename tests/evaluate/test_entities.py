import numpy as np
import pytest
from seqeval import metrics

from glovelab.evaluate.entities import (
    F1Score,
    extract_entities,
    f1_score,
    gain_interval,
    iob2,
    split_tokens,
    train_test_split,
)


@pytest.mark.parametrize("prefixes", ["BI", "BIES"])
def test_scores_match_seqeval_even_for_ill_formed_tags(prefixes):
    rng = np.random.default_rng(0)
    tags = ["O", "O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in ("PER", "LOC"))]
    truth = rng.choice(tags, (300, 9))
    predictions = np.where(rng.random(truth.shape) < 0.2, rng.choice(tags, truth.shape), truth).tolist()
    truth = truth.tolist()
    report = metrics.classification_report(truth, predictions, output_dict=True)
    for kind, row in [(None, "micro avg"), ("PER", "PER"), ("LOC", "LOC")]:
        ours = f1_score(truth, predictions, kind=kind)
        assert [ours.precision, ours.recall, ours.f1, ours.named] == pytest.approx(list(report[row].values()))


def test_iob1_and_iob2_mark_the_same_entities():
    iob1 = ["I-PER", "I-PER", "B-PER", "O", "I-LOC", "I-ORG"]
    assert iob2(iob1) == ("B-PER", "I-PER", "B-PER", "O", "B-LOC", "B-ORG")
    assert (
        extract_entities(iob1)
        == extract_entities(iob2(iob1))
        == [("PER", 0, 2), ("PER", 2, 3), ("LOC", 4, 5), ("ORG", 5, 6)]
    )


def test_a_partly_tagged_name_scores_zero():
    assert f1_score([["B-PER", "I-PER"]], [["B-PER", "O"]]) == F1Score(0, 1, 1, 0, 0, 0)


def test_no_document_is_on_both_sides_of_the_split():
    assert train_test_split(list("abcdefghi")) == (list("abcefgi"), list("dh"))


def test_typed_text_is_split_as_conll_files_are():
    assert split_tokens("Ada's U.S. tour cost $1,200.50, said O'Neil-Zoë.") == [
        "Ada", "'s", "U.S.", "tour", "cost", "$", "1,200.50", ",", "said", "O'Neil-Zoë", ".",
    ]  # fmt: skip


def test_the_gain_interval_is_paired_by_document():
    before = [F1Score(right, 10, 10, 0, 0, 0) for right in range(9)]
    after = [F1Score(right + 1, 10, 10, 0, 0, 0) for right in range(9)]
    paired, mismatched = gain_interval(before, after), gain_interval(before, after[::-1])
    assert (paired.low, paired.high) == pytest.approx((0.1, 0.1))
    assert mismatched.low < 0 < mismatched.high
