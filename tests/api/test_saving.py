"""`Vectors.save`: each format opens again, here and in gensim, and no file is lost."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glovelab
from glovelab import GloveLabError, Vectors
from glovelab.formats.vector_writers import WRITERS
from glovelab.training.outputs import EXTRA_FORMATS
from tests.commands import folder_contents
from tests.text_samples import TOY

WORDS = ("the", "Paris", "naïve", "=1+1", '"', "007", "字", "don't")
VECTORS = Vectors(WORDS, np.random.default_rng(0).normal(size=(8, 5)), range(80, 0, -10))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_opens(path, expected=VECTORS):
    opened = glovelab.read_vectors(path)
    assert opened.words in (expected.words, (*expected.words, "<unk>"))
    np.testing.assert_allclose(opened.matrix[: len(expected)], expected.matrix, atol=1e-6)
    return opened


@pytest.mark.filterwarnings("ignore:In .* the words are read from")
@pytest.mark.parametrize("packed", ["", ".gz", ".bz2", ".XZ"])
@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("v.txt", "glove"),
        ("V.TXT", "glove"),
        ("word2vec.txt", "word2vec"),
        ("v.1.vec", "word2vec"),
        ("v.bin", "word2vec-binary"),
        ("v.tsv", "projector"),
    ],
)
def test_the_suffix_chooses_the_format(name, format, packed):
    for folder, keywords in (("chosen", {}), ("named", {"format": format})):
        Path(folder).mkdir()
        VECTORS.save(f"{folder}/{name}{packed}", **keywords)
    assert folder_contents(Path("chosen")) == folder_contents(Path("named"))
    assert assert_opens(f"chosen/{name}{packed}").counts is None


def test_a_compressed_file_holds_the_plain_one():
    VECTORS.save("v.txt")
    VECTORS.save("v.txt.gz")
    assert gzip.decompress(Path("v.txt.gz").read_bytes()) == Path("v.txt").read_bytes()


def test_the_files_are_those_that_train_writes():
    assert EXTRA_FORMATS.keys() < WRITERS.keys()
    vectors = glovelab.train(text=TOY, out="run", also=["word2vec", "word2vec-binary"])
    vectors.save("saved")
    for name in ("word2vec.txt", "word2vec.bin"):
        vectors.save(f"saved/{name}")
    saved = folder_contents(Path("saved"))
    assert len(saved) == 4 and saved.items() < folder_contents(Path("run")).items()

    glovelab.read_vectors("saved").save("again")
    assert Path("again/vocab.txt").read_bytes() == Path("run/vocab.txt").read_bytes()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.txt", {"no_header": True}),
        ("v.vec", {}),
        ("v.bin", {"binary": True}),
        ("v.bin.gz", {"binary": True}),
    ],
)
def test_gensim_opens_them(name, options):
    VECTORS.save(name)
    keyed = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(name, **options)
    np.testing.assert_allclose(keyed[list(WORDS)], VECTORS.matrix, atol=1e-6)


@pytest.mark.parametrize(
    ("path", "format"), [("model", None), ("v1.0", "folder"), ("vectors.bin", "glove-binary")]
)
def test_two_formats_keep_the_counts(path, format):
    VECTORS.save(path, format)
    assert assert_opens(path).counts[:8].tolist() == VECTORS.counts.tolist()
    Path("bare").mkdir()
    Vectors(WORDS, VECTORS.matrix).save(f"bare/{path}", format)
    assert assert_opens(f"bare/{path}").counts is None


def test_the_c_programs_layout_has_half_of_each_vector_and_no_unknown_row():
    VECTORS.save("model")
    glovelab.read_vectors("model").save("vectors.bin", "glove-binary")
    half = np.column_stack([VECTORS.matrix / 2, np.zeros(8)])
    np.testing.assert_allclose(np.fromfile("vectors.bin").reshape(2, 8, 6), [half, half], atol=1e-6)
    assert Path("vocab.txt").read_bytes() == Path("model/vocab.txt").read_bytes()


@pytest.mark.filterwarnings("ignore:In .* the words are read from")
def test_each_projector_file_finds_its_own_labels():
    names = ["vectors.tsv", "sea.tsv", "sky.tsv", "sea_vectors.tsv", "words.tsv", "sea.2.tsv.gz"]
    sets = {name: Vectors([f"{word}{n}" for word in WORDS], VECTORS.matrix) for n, name in enumerate(names)}
    for name, vectors in sets.items():
        vectors.save(name)
    assert {"metadata.tsv", "sea-metadata.tsv"} < {path.name for path in Path().iterdir()}
    for name, vectors in sets.items():
        assert glovelab.read_vectors(name).words == tuple(vectors)


@pytest.mark.filterwarnings("ignore:In .* the words are read from")
@pytest.mark.parametrize("name", ["v.txt", "v.vec", "v.bin", "v.tsv", "folder"])
@given(st.lists(st.text("aé\"',;.#-=0 1\\", min_size=1, max_size=3), min_size=2, max_size=6))
def test_whatever_is_trained_from_tokens_can_be_saved_and_opened(name, tokens):
    words = tuple(dict.fromkeys(["the", *filter(None, ("_".join(token.split()) for token in tokens))]))
    vectors = Vectors(words, VECTORS.matrix[: len(words)], VECTORS.counts[: len(words)])
    vectors.save(name, overwrite=True)
    assert_opens(name, vectors)


@pytest.mark.parametrize(
    ("path", "format", "mine"),
    [
        ("v.txt", None, "v.txt"),
        ("v.tsv", None, "v-metadata.tsv"),
        ("vectors.bin", "glove-binary", "vocab.txt"),
        (".", None, "vocab.txt"),
    ],
)
def test_no_file_is_replaced_unless_asked(path, format, mine):
    Path(mine).write_text("mine")
    before = folder_contents(Path())
    with pytest.raises(GloveLabError, match=f"would replace {mine}.*overwrite=True"):
        VECTORS.save(path, format)
    assert folder_contents(Path()) == before
    VECTORS.save(path, format, overwrite=True)
    assert Path(mine).read_bytes() != b"mine"


def test_an_empty_file_is_no_obstacle():
    Path("v.bin").touch()
    VECTORS.save("v.bin")
    assert_opens("v.bin")


@pytest.mark.parametrize("format", WRITERS)
def test_a_failure_leaves_earlier_files_whole(format):
    VECTORS.save("old", format)
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    for path in ("old", "new"):
        with pytest.raises(GloveLabError, match="not finite"):
            Vectors(["a", "b"], [[1, 2], [3, np.nan]], [2, 1]).save(path, format, overwrite=True)
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


@pytest.mark.parametrize(
    ("vectors", "arguments", "message"),
    [
        (VECTORS, ["model.kv"], "does not say which format.*End it in .txt or .vec"),
        (VECTORS, ["v.gz"], "does not say which format"),
        (VECTORS, ["v.txt", "fasttext"], "format is 'fasttext', but must be glove or word2vec"),
        (VECTORS, ["absent/v.txt"], "cannot be written: No such file"),
        (VECTORS, [".", "glove"], "is a folder"),
        (VECTORS, [""], "path is ''"),
        (VECTORS, ["vocab.txt", "glove-binary"], "Choose another name"),
        (VECTORS.commonest(0), ["v.txt"], "nothing to save"),
        (Vectors(["a\tb"], [[1]]), ["v.txt"], r"The word 'a\\tb' cannot be saved"),
        (Vectors([""], [[1]]), ["v.bin"], "The word '' cannot be saved"),
        (Vectors(["\ud800"], [[1]]), ["v.bin"], "cannot be saved"),
    ],
)
def test_what_cannot_be_saved_is_refused(vectors, arguments, message):
    with pytest.raises(GloveLabError, match=message):
        vectors.save(*arguments)
    assert list(Path().iterdir()) == []
