from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from glovelab.storage import results, store

SAMPLE = Path(__file__).parents[1] / "stored" / "result-format-1.npz"


class Score(BaseModel):
    by_reach: dict[int, float | None]
    drawing: list[int] = Field(exclude=True)


@dataclass(frozen=True)
class Rows:
    word: NDArray[np.float32]


@dataclass(frozen=True)
class Outcome:
    rows: Rows
    words: tuple[str, ...]
    converged: bool = field(metadata={"alias": "at_rest"})
    score: Score


OUTCOME = Outcome(
    Rows(np.array([[1.5, -2], [0, 4]], np.float32)),
    ("café", "月"),
    np.True_,
    Score(by_reach={1: 0.1, 2: None}, drawing=[7]),
)


def test_a_result_round_trips_and_one_stored_in_format_1_loads(tmp_path):
    results.write_result(tmp_path / "new.npz", OUTCOME)
    for path in (tmp_path / "new.npz", SAMPLE):
        read = results.read_result(path, Outcome)
        np.testing.assert_array_equal(read.rows.word, OUTCOME.rows.word, strict=True)
        assert (read.words, read.converged, read.score) == (OUTCOME.words, True, OUTCOME.score)


@pytest.mark.parametrize("length", [0, 3, 200, -30])
def test_a_file_cut_short_counts_as_absent(tmp_path, length):
    (tmp_path / "cut.npz").write_bytes(SAMPLE.read_bytes()[:length])
    assert results.read_result(tmp_path / "cut.npz", Outcome) is None


def test_another_kind_or_format_counts_as_absent(monkeypatch):
    assert results.read_result(SAMPLE, Score) is None
    monkeypatch.setattr(results, "FORMAT", 2)
    assert results.read_result(SAMPLE, Outcome) is None


def test_results_are_deleted_with_their_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path))
    gone, kept = "a" * 20, "b" * 20
    for corpus in (gone, kept):
        results.save(("fit", corpus), OUTCOME, 1000)
    store.remove(gone)
    assert results.load(("fit", gone), Outcome) is None
    assert results.load(("fit", kept), Outcome).words == OUTCOME.words
