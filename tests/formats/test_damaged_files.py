"""However a file is damaged, its reader returns a result or raises a GloveLabError."""

from contextlib import suppress

import numpy as np
import pytest

from glovelab.errors import GloveLabError
from glovelab.formats.analogy_questions import read_questions
from glovelab.formats.conll import read_conll
from glovelab.formats.vector_files import read_vectors
from glovelab.formats.word_pairs import read_pairs

PIECES = [bytes([byte]) for byte in b' \t\n\r,;:#"-.e09O'] + [
    b"",
    b"\xc2\x85",
    b"\xc2\xb2",
    b"nan",
    b"9" * 40,
]
BINARY = b"2 2\n" + b"".join(word + np.float32([0.1, -3.7]).tobytes() + b"\n" for word in (b"a ", b"b "))


@pytest.mark.parametrize(
    ("read", "intact"),
    [
        (read_vectors, b"2 2\na 1.5 -2e-3\nb 3 4\n"),
        (read_vectors, b"a 1.5\n"),
        (read_vectors, BINARY),
        (read_pairs, b"x,y,score\na,b,1.5\nc,d,2\n"),
        (read_questions, b"type;a;b;c;d\ns;w;x;y;z\n"),
        (read_conll, b"a O\nb I-X\n\n" * 5),
    ],
    ids=["text", "one row", "binary", "pairs", "questions", "conll"],
)
def test_random_damage_gives_a_result_or_an_error_message(tmp_path, read, intact):
    rng, path, readable = np.random.default_rng(0), tmp_path / "file", 0
    for _ in range(400):
        content = bytearray(intact)
        for position in rng.integers(len(intact), size=rng.integers(1, 5)):
            content[position : position + rng.integers(4)] = PIECES[rng.integers(len(PIECES))]
        path.write_bytes(content)
        with suppress(GloveLabError):
            result = read(path)
            assert read is not read_vectors or np.isfinite(result.matrix).all()
            readable += 1
    assert 0 < readable < 400
