import numpy as np
import pytest
from seqeval.metrics import f1_score

from glovelab.evaluate.entities import Sentence, TaggedCorpus, train_test_split
from glovelab.evaluate.taggers import entity_f1, score_taggers, tag, train_taggers
from glovelab.glove.vectors import Vectors


def test_vectors_tell_the_kind_of_a_name_that_training_never_saw():
    """Each name occurs once, in the same sentence, so only its vector's negative entry gives its kind."""
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abcdefghij"), 9)) for _ in range(200)]
    kinds = rng.choice(["PER", "LOC"], 200)
    vectors = Vectors(tuple(names), np.array([[-1.0, 0] if kind == "PER" else [0, -1.0] for kind in kinds]))
    sentences = [
        Sentence(("See", name.title(), "."), ("O", f"B-{kind}", "O"))
        for name, kind in zip(names, kinds, strict=True)
    ]
    tagged_corpus = TaggedCorpus(
        tuple(tuple(sentences[start : start + 10]) for start in range(0, 200, 10)), has_documents=True
    )

    progress = []
    taggers = train_taggers(tagged_corpus, vectors, progress.append)
    score = score_taggers(taggers, tagged_corpus, vectors)

    assert score.overall.plain.f1 < 0.7
    assert score.overall.with_vectors.f1 == entity_f1(tagged_corpus, vectors) == 1
    assert (score.training_documents, score.test_documents, score.coverage) == (15, 5, 1)
    assert score.gain_interval.low > 0
    assert progress and progress == sorted(progress) and progress[-1] <= 1
    test = [sentence for document in train_test_split(tagged_corpus.documents)[1] for sentence in document]
    predictions = tag(taggers.plain, [sentence.words for sentence in test])
    assert score.overall.plain.f1 == pytest.approx(f1_score([list(each.tags) for each in test], predictions))
