import secrets

import pytest

from glovelab.storage.evaluation_uploads import add_file
from glovelab.storage.store import Upload


@pytest.fixture
def own_file(tmp_path):
    """Return a function that stores (kind, text) as an evaluation file and returns its id."""

    def store(kind, text):
        (tmp_path / "mine.txt").write_text(text, "utf-8")
        return add_file(secrets.token_hex(16), Upload(name="mine.txt", path=tmp_path / "mine.txt"), kind).id

    return store


@pytest.fixture
def own_vectors(client):
    """Return a function that uploads text as a vector file and returns its id."""
    return lambda text: client.post("/api/vector-sets", files={"files": ("v.txt", text)}).json()["id"]
