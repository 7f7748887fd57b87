"""The numpy code in `glove` gives the same results as the compiled kernels."""

import os
import subprocess
import sys
import unicodedata
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from glovelab import glove
from glovelab.errors import GloveLabError, LimitError
from glovelab.evaluate.analogies import answer_analogies
from glovelab.glove import kernels, tokenize
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text, from_topics
from glovelab.glove.fit import DivergedError, fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.vectors import Vectors
from glovelab.pipeline import stages
from glovelab.pipeline.settings import RecipeSettings
from tests.text_samples import TOY, awkward_texts, two_topics


def without_numba(function, *args, **kwargs):
    with patch.object(kernels, "available", lambda: False):
        return function(*args, **kwargs)


@given(st.lists(awkward_texts, max_size=3), st.sampled_from(["line", "sentence", "paragraph"]))
def test_the_corpus_is_the_same(texts, split):
    topics = {str(number): text for number, text in enumerate(texts)}
    uncompiled, compiled = without_numba(from_topics, topics, split=split), from_topics(topics, split=split)
    assert (uncompiled.words, uncompiled.topics, uncompiled.shared) == (
        compiled.words,
        compiled.topics,
        compiled.shared,
    )
    np.testing.assert_array_equal(uncompiled.tokens, compiled.tokens, strict=True)
    np.testing.assert_array_equal(uncompiled.counts, compiled.counts, strict=True)


@given(
    st.text("abcde   \n", max_size=80),
    st.integers(1, 20),
    st.sampled_from(["harmonic", "uniform"]),
    st.sampled_from(["both", "left"]),
)
def test_the_cooccurrence_matrix_is_the_same_to_the_bit(text, reach, distance, side):
    corpus, window = from_text(text), {"reach": reach, "distance": distance, "side": side}
    uncompiled, compiled = without_numba(count, corpus, **window), count(corpus, **window)
    for name in "starts", "columns", "counts":
        np.testing.assert_array_equal(getattr(uncompiled, name), getattr(compiled, name), strict=True)


@pytest.mark.parametrize("rule", ["accumulating", "released", "stanford"])
@pytest.mark.parametrize("options", [{}, {"biases": False}, {"decay": 0.3, "cap": 2}])
def test_the_fit_takes_the_same_steps(rule, options):
    table, settings = count(two_topics(), reach=2), FitSettings(passes=3, rule=rule, **options)
    uncompiled, compiled = without_numba(fit, table, settings), fit(table, settings)
    for actual, expected in zip(
        [*uncompiled.parameters, *uncompiled.sums], [*compiled.parameters, *compiled.sums], strict=True
    ):
        np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-12)
    assert [*uncompiled.losses, uncompiled.final_loss] == pytest.approx(
        [*compiled.losses, compiled.final_loss], rel=1e-12
    )


def test_the_same_requests_are_refused():
    with pytest.raises(LimitError, match="limit of 2"):
        without_numba(from_text, "a b c", max_words=2)
    with pytest.raises(DivergedError):
        without_numba(fit, count(two_topics(), reach=2), FitSettings(rate=1e308))


def test_the_blocked_order_says_that_it_needs_numba():
    with pytest.raises(GloveLabError, match="needs numba") as raised:
        without_numba(fit, count(two_topics(), reach=2), FitSettings(order="blocked"))
    assert raised.value.setting == "order"


def test_a_long_text_is_trained_in_the_exact_order_and_by_the_papers_recipe():
    settings = RecipeSettings(corpus="wikipedia")
    usual = stages.with_defaults(settings)
    assert usual.order == "blocked"
    assert without_numba(stages.with_defaults, settings) == usual.replace(order="exact")
    with pytest.raises(GloveLabError, match="needs numba") as raised:
        without_numba(stages.is_tuned, settings.replace(recipe="best"))
    assert raised.value.setting == "recipe"


@pytest.mark.parametrize("exclude", [True, False])
def test_analogies_get_the_same_answers(exclude):
    random = np.random.default_rng(0)
    words = ("<unk>", *(f"w{n}" for n in range(1500)), *(f"W{n}" for n in range(600)))
    vectors = Vectors(words, random.normal(size=(len(words), 6)).astype(np.float32))
    questions = random.integers(1, 1500, (300, 4))
    np.testing.assert_array_equal(
        without_numba(answer_analogies, vectors, questions, exclude=exclude),
        answer_analogies(vectors, questions, exclude=exclude),
    )


@pytest.mark.slow
def test_without_regex_every_character_that_python_knows_is_read_alike(monkeypatch):
    monkeypatch.setattr(tokenize, "is_installed", lambda module: False)
    known = [each for each in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(each) != "Cn"]
    text = " ".join(f"a{each}b {each}" for each in known if unicodedata.category(each) != "Co")
    plain = tokenize.compile_pattern.__wrapped__(tokenize.WORD)
    assert not isinstance(plain, regex.Pattern)
    assert plain.findall(text) == regex.findall(tokenize.WORD, text)


def test_glove_imports_numpy_alone_and_trains_where_numba_is_missing(figures):
    folder = Path(glove.__file__).parent
    script = f"""
import sys
import numpy.random
sys.modules["numba"] = None
before = set(sys.modules)
from glovelab.glove import {", ".join(path.stem for path in folder.glob("[!_]*.py"))}
imported = {{name.partition(".")[0] for name in sys.modules.keys() - before}}
print(*imported - sys.stdlib_module_names - {{"numpy"}})
table = cooccurrence.count(corpus.from_text({TOY!r}), reach=2)
print(fit.fit(table, hyperparameters.FitSettings()).final_loss)
"""
    environment = os.environ | {"PYTHONPATH": str(folder.parents[1])}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    packages, loss = printed.splitlines()
    assert packages == "glovelab"
    assert float(loss) == pytest.approx(figures["fit_by_rule"]["accumulating"]["at_rest"], abs=1e-6)
