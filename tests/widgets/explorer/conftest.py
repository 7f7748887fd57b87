import numpy as np
import pytest


@pytest.fixture
def upload(client):
    """Return a function that uploads (words, matrix) as a vector file and returns its id."""

    def add(words, matrix):
        lines = (
            f"{word} {' '.join(map(str, row))}" for word, row in zip(words, np.asarray(matrix), strict=True)
        )
        reply = client.post("/api/vector-sets", files={"file": ("vectors.txt", "\n".join(lines))})
        assert reply.is_success, reply.text
        return reply.json()["id"]

    return add
