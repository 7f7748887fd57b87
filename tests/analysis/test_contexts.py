import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.analysis import contexts
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text


@pytest.mark.parametrize("side", ["both", "left"])
@given(st.lists(st.text("abc", min_size=1, max_size=9), min_size=1, max_size=4), st.integers(1, 12))
def test_the_cooccurrences_add_up_to_the_cell(side, lines, reach):
    corpus = from_text("\n".join(map(" ".join, lines)))
    table = count(corpus, reach=reach, side=side).to_scipy().toarray()
    for (word, context), cell in np.ndenumerate(table):
        distances = np.abs(
            np.subtract(*contexts.find_cooccurrences(corpus.tokens, word, context, reach, side))
        )
        assert np.sum(1 / distances) == pytest.approx(cell)
        assert distances.tolist() == sorted(distances)
