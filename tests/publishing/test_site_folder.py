"""A site replaces only the files that an earlier one wrote."""

import json

import pytest

from glovelab.errors import GloveLabError
from glovelab.publishing import site_folder
from glovelab.publishing.site_folder import RECORD, require_room, write_site

OLD = {"index.html": b"one\n", "same.html": b"same\n", "static/1/a.js": b"a\n", ".nojekyll": b""}
NEW = {"index.html": b"two\n", "same.html": b"same\n", "static/2/a.js": b"b\n", ".nojekyll": b""}


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def without_record(folder):
    return {name: content for name, content in tree(folder).items() if name != RECORD}


@pytest.fixture
def folder(tmp_path):
    write_site(tmp_path / "course" / "site", OLD)
    return tmp_path / "course" / "site"


def test_a_second_site_takes_the_place_of_the_first(folder):
    untouched = (folder / "same.html").stat().st_ino
    write_site(folder, NEW)
    assert without_record(folder) == NEW
    assert not (folder / "static" / "1").exists()
    assert (folder / "same.html").stat().st_ino == untouched


def test_only_an_earlier_site_needs_overwrite(folder, tmp_path):
    with pytest.raises(GloveLabError, match=r"already holds a site.*--overwrite"):
        require_room(folder, overwrite=False)
    with pytest.raises(GloveLabError, match="is a file"):
        require_room(folder / "index.html", overwrite=True)
    require_room(folder, overwrite=True)
    require_room(tmp_path, overwrite=False)


def test_other_files_stay(folder):
    theirs = {"CNAME": b"example.org", "static/1/logo.svg": b"<svg/>", "static/1/a.js": b"edited"}
    for name, content in theirs.items():
        (folder / name).write_bytes(content)
    write_site(folder, NEW)
    assert without_record(folder) == NEW | theirs


@pytest.mark.parametrize("name", ["index.html", "static/2", "static/2/a.js", "static/2/a.js/inside"])
def test_a_file_in_the_way_stops_everything(folder, name):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(b"theirs")
    before = tree(folder)
    with pytest.raises(GloveLabError, match="is in the way"):
        write_site(folder, NEW)
    assert tree(folder) == before


def test_an_equal_file_of_someone_elses_stays_theirs(tmp_path):
    (tmp_path / ".nojekyll").touch()
    write_site(tmp_path, OLD)
    write_site(tmp_path, {"index.html": b"alone"})
    assert without_record(tmp_path) == {"index.html": b"alone", ".nojekyll": b""}


def test_line_ends_that_git_changed_are_no_edit(folder):
    (folder / "index.html").write_bytes(b"one\r\n")
    write_site(folder, NEW)
    assert without_record(folder) == NEW


@pytest.mark.parametrize("content", ["{}", "notes", '{"format": 2, "files": {}}'])
def test_an_unknown_record_is_not_replaced(tmp_path, content):
    (tmp_path / RECORD).write_text(content)
    with pytest.raises(GloveLabError, match="not a record that this version"):
        write_site(tmp_path, NEW)
    assert tree(tmp_path) == {RECORD: content.encode()}


def test_a_record_cannot_claim_a_file_outside_the_folder(folder):
    outside = folder.parent / "notes.txt"
    outside.write_bytes(OLD["index.html"])
    record = json.loads((folder / RECORD).read_text())
    record["files"] |= dict.fromkeys(["../notes.txt", str(outside)], record["files"]["index.html"])
    (folder / RECORD).write_text(json.dumps(record))
    write_site(folder, NEW)
    assert outside.read_bytes() == OLD["index.html"]


@pytest.mark.parametrize("writes", range(3))
@pytest.mark.parametrize("then", [OLD, NEW])
def test_an_interrupted_run_can_be_followed_by_any_other(folder, monkeypatch, writes, then):
    write_chunks, done = site_folder.write_chunks, []

    def write_some(path, chunks):
        if len(done) == writes:
            raise KeyboardInterrupt
        done.append(write_chunks(path, chunks))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(site_folder, "write_chunks", write_some)
        write_site(folder, NEW)
    write_site(folder, then)
    assert without_record(folder) == then
