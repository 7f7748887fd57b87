import pytest

from glovelab import cli
from glovelab.storage.vector_sets import open_vectors
from glovelab.web import serving


@pytest.fixture
def served_pages(monkeypatch):
    """The pages that would have been served. No server is started."""
    pages = []
    monkeypatch.setattr(serving, "serve", lambda *_, page, **__: pages.append(page))
    return pages


def test_a_trained_folder_opens_in_the_lab(tmp_path, served_pages, client):
    (tmp_path / "vectors.txt").write_text("ice 1 0.5\nsteam -1 0.25\n<unk> 0 0\n")
    assert cli.run(["open", str(tmp_path)]) == 0
    assert open_vectors(served_pages[0].removeprefix("lab?vectors="))["steam"].tolist() == [-1, 0.25]
    assert "Explore these vectors" in client.get(f"/{served_pages[0]}").text
    assert (tmp_path / "vectors.txt").exists()


def test_a_missing_file_is_one_line_and_starts_no_server(tmp_path, served_pages, capsys):
    assert cli.run(["open", str(tmp_path / "nothing.txt")]) == 1
    assert "nothing.txt" in capsys.readouterr().err
    assert not served_pages
