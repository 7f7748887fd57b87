"""The C program's vocab.txt and cooccurrence.bin."""

import struct

import numpy as np
import pytest

import glovelab
from glovelab import GloveLabError
from glovelab.formats.vocab_text import read_vocab
from tests.text_samples import zipf_text

TEXT = zipf_text(12_000, 3000)
VOCAB = b"a 2\nb 1\nc 1\n"
CELLS = [(1, 2, 2.0), (1, 3, 1.5), (2, 1, 2.0), (3, 1, 1.5)]


def pack_cells(cells):
    return b"".join(struct.pack("<iid", *cell) for cell in cells)


def write_counted_folder(folder, cells=CELLS, vocab=VOCAB):
    folder.mkdir()
    (folder / "vocab.txt").write_bytes(vocab)
    (folder / "cooccurrence.bin").write_bytes(cells if isinstance(cells, bytes) else pack_cells(cells))
    return folder


def test_the_bytes_of_vocab_and_cooccurrence_files(tmp_path):
    glovelab.count(text="b a b\nc", out=tmp_path, reach=2)
    assert (tmp_path / "vocab.txt").read_bytes() == b"b 2\na 1\nc 1\n"
    assert (tmp_path / "cooccurrence.bin").read_bytes() == pack_cells([(1, 1, 1), (1, 2, 2), (2, 1, 2)])


def test_one_side_is_written_earlier_word_first(tmp_path):
    glovelab.count(text="a b", out=tmp_path, side="left")
    assert (tmp_path / "cooccurrence.bin").read_bytes() == pack_cells([(1, 2, 1)])


@pytest.mark.parametrize("training", [{"plain": True}, {"plain": True, "order": "exact"}, {}])
@pytest.mark.parametrize("side", ["both", "left"])
def test_counting_first_gives_the_same_vectors(tmp_path, side, training):
    counting = {"min_count": 1, "reach": 3, "side": side, "thin": 0 if training else 1e-3}
    training = training | {"width": 4, "passes": 2}
    folder = glovelab.count(text=TEXT, out=tmp_path, **counting)
    direct = glovelab.train(text=TEXT, **counting, **training)
    assert np.array_equal(glovelab.train(folder, out=folder, **training).matrix, direct.matrix)
    assert len(list(folder.iterdir())) == 5
    with pytest.raises(GloveLabError, match="counted with reach 3"):
        glovelab.train(folder, reach=4)


def test_shuffled_split_and_empty_records_change_nothing(tmp_path):
    untidy = [CELLS[3], (0, 0, 0.0), (1, 2, 0.5), CELLS[2], CELLS[1], (1, 2, 1.5)]
    clean, other = (
        glovelab.train(write_counted_folder(tmp_path / name, cells))
        for name, cells in [("a", CELLS), ("b", untidy)]
    )
    assert np.array_equal(clean.matrix, other.matrix)


def test_a_counting_setting_for_someone_elses_table_gets_a_notice(tmp_path):
    with pytest.warns(match="reach has no effect"):
        glovelab.train(write_counted_folder(tmp_path / "a") / "cooccurrence.bin", reach=4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_vocabulary_is_read_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "v").write_bytes("the 30 \r\n\r\ncafé\t2\r\nno\u00a0gap 1".encode(encoding))
    words, counts = read_vocab(tmp_path / "v")
    assert (words, counts.tolist()) == (("the", "café", "no\u00a0gap"), [30, 2, 1])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"cells": pack_cells(CELLS)[:-3]}, "cut short"),
        ({"cells": b""}, "No pair"),
        ({"cells": [(1, 4, 1.0)]}, "word number 4, but vocab.txt lists 3"),
        ({"cells": [(0, 1, 1.0)]}, "word number 0"),
        ({"cells": [(1, 2, float("nan"))]}, "count of nan"),
        ({"cells": [(1, 2, -1.0)]}, "count of -1"),
        ({"vocab": b"a 2\nb\n"}, "line 2: expected a word and its count"),
        ({"vocab": b"a 2\nb 1\na 1\n"}, "line 3: 'a' is listed twice"),
    ],
)
def test_a_damaged_table_is_refused_with_the_cause(tmp_path, files, message):
    with pytest.raises(GloveLabError, match=message):
        glovelab.train(write_counted_folder(tmp_path / "a", **files))


def test_cells_without_their_vocabulary_are_refused(tmp_path):
    (write_counted_folder(tmp_path / "a") / "vocab.txt").unlink()
    with pytest.raises(GloveLabError, match=r"needs the vocab\.txt"):
        glovelab.train(tmp_path / "a")
