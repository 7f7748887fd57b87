import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glovelab.errors import GloveLabError
from glovelab.glove.complexity import estimate_cells
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.glove.kernels import counting
from glovelab.teaching.take_home import plain, reading
from tests.text_samples import cells_of, two_topics, zipf_text

FIGURES = json.loads((Path(__file__).parents[1] / "two-topics-figures.json").read_text())

deterministic = settings(derandomize=True, deadline=None, max_examples=60)
lines = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=12), max_size=8)
reaches, distances = st.integers(1, 20), st.sampled_from(["harmonic", "uniform"])


def text_of(lines):
    return "\n".join(map(" ".join, lines))


@pytest.mark.parametrize("reach", FIGURES["table_by_reach"])
def test_the_two_topics_figures(reach):
    counts = count(two_topics(), reach=int(reach)).counts
    assert {
        "filled": len(counts),
        "total": counts.sum(),
        "smallest": counts.min(),
        "largest": counts.max(),
        "below_one": (counts < 1).sum(),
        "mean_logarithm": np.log(counts).mean(),
    } == pytest.approx(FIGURES["table_by_reach"][reach], abs=1e-6)


def test_the_worked_example():
    cells = cells_of("the chef stirs the soup", reach=2)
    assert (cells["the", "chef"], len(cells), sum(cells.values())) == (1.5, 10, 11)


def test_each_neighbour_adds_to_the_centre_words_row():
    assert cells_of("a a", reach=1) == {("a", "a"): 2}
    assert cells_of("a b c", reach=2, side="left") == {("b", "a"): 1, ("c", "b"): 1, ("c", "a"): 0.5}


def test_rare_words_are_dropped_before_distances_are_measured():
    table = count(from_text("a x b\na y b").trimmed(2), reach=1)
    assert table.to_scipy().toarray().tolist() == [[0, 2], [2, 0]]


def test_fractions_add_up_exactly():
    assert cells_of("a x b b y z b", reach=6)["a", "b"] == 1  # 1/2 + 1/3 + 1/6, which in floats falls short


@deterministic
@given(lines, reaches, distances)
def test_a_table_of_both_sides_is_symmetric(lines, reach, distance):
    dense = count(from_text(text_of(lines)), reach=reach, distance=distance).to_scipy().toarray()
    assert (dense == dense.T).all()


@deterministic
@given(lines, reaches, distances, st.sampled_from(["both", "left"]))
def test_the_total_follows_from_the_line_lengths(lines, reach, distance, side):
    one_side = sum(
        max(0, len(line) - d) / (d if distance == "harmonic" else 1)
        for line in lines
        for d in range(1, reach + 1)
    )
    total = count(from_text(text_of(lines)), reach=reach, distance=distance, side=side).counts.sum()
    assert total == pytest.approx(one_side * (2 if side == "both" else 1))


@deterministic
@given(lines, reaches, distances, st.sampled_from(["both", "left"]))
def test_counting_equals_the_plain_version_cell_for_cell(lines, reach, distance, side):
    ours = count(from_text(text_of(lines)), reach=reach, distance=distance, side=side)
    theirs = sorted(plain.count(reading.read(text_of(lines))[1], reach, distance, side).items())
    assert list(zip(ours.rows, ours.columns, strict=True)) == [cell for cell, _ in theirs]
    assert ours.counts == pytest.approx([x for _, x in theirs])


@pytest.mark.parametrize("line", [7, 20_000])
def test_segments_bands_and_threads_change_nothing(monkeypatch, line):
    corpus = from_text(zipf_text(20_000, 3000, line=line))
    whole = count(corpus, reach=6)
    monkeypatch.setattr(counting, "MIN_SEGMENT_TOKENS", 5)
    monkeypatch.setattr(counting, "_TOKENS_PER_SLICE", 5)
    monkeypatch.setattr(counting, "_CELLS_PER_BAND", 9000)
    pieces = count(corpus, reach=6, threads=3)
    for name in "starts", "columns", "counts":
        assert np.array_equal(getattr(whole, name), getattr(pieces, name))
    assert whole.to_scipy().has_canonical_format


@pytest.mark.parametrize("side", ["both", "left"])
def test_the_estimate_is_close_for_words_in_random_order(side):
    corpus = from_text(zipf_text(50_000, 3000))
    assert estimate_cells(corpus, 5, side) == pytest.approx(count(corpus, reach=5, side=side).filled, rel=0.1)


@pytest.mark.parametrize("text", ["", "a", "a\nb"])
def test_a_text_with_no_pairs_gives_an_empty_table(text):
    assert count(from_text(text), reach=2).filled == estimate_cells(from_text(text), 2) == 0


@pytest.mark.parametrize("wrong", [{"reach": 0}, {"distance": "linear"}, {"side": "right"}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(GloveLabError) as raised:
        count(two_topics(), **{"reach": 2} | wrong)
    assert raised.value.setting in wrong
