import numpy as np
import pytest

from glovelab.datasets.evaluation_sets import gensim_data, standard_questions
from glovelab.evaluate.analogies import Section, half, score_analogies
from glovelab.glove.vectors import Vectors


@pytest.fixture(scope="module")
def planted():
    """Most words of the standard questions, with a noisy offset for each section, among decoys."""
    rng, rows = np.random.default_rng(0), {}
    for section in standard_questions():
        offset = rng.normal(size=24)
        for a, b, _, _ in section.questions:
            start = rows.setdefault(a.lower(), rng.normal(size=24))
            rows.setdefault(b.lower(), start + 0.6 * offset + 0.7 * rng.normal(size=24))
    rows |= {f"decoy{n}": rng.normal(size=24) for n in range(1500)}
    words = tuple(rng.permutation(list(rows))[:-200].tolist())
    return Vectors(words, np.array([rows[word] for word in words], np.float32))


def test_the_standard_set_is_whole():
    sections = standard_questions()
    assert sum(len(section.questions) for section in sections) == 19_544
    assert [section.kind for section in sections] == ["semantic"] * 5 + ["syntactic"] * 9


@pytest.mark.parametrize("commonest", [None, 1200])
def test_scores_are_gensims_even_with_words_in_two_cases(planted, commonest):
    capitals = Vectors(tuple(word.upper() for word in planted.words[:400]), planted.matrix[:400] + 0.1)
    cased = Vectors(planted.words + capitals.words, np.vstack([planted.matrix, capitals.matrix]))
    ours = score_analogies(cased, standard_questions(), commonest=commonest)
    accuracy, sections = cased.to_gensim().evaluate_word_analogies(
        gensim_data("questions-words.txt"), restrict_vocab=commonest or len(cased)
    )
    assert 0.1 < accuracy < 0.9
    assert ours.overall.accuracy == pytest.approx(accuracy, abs=1e-3)
    for tally, theirs in zip(ours.sections, sections[:-1], strict=True):
        assert tally.asked == len(theirs["correct"]) + len(theirs["incorrect"])
        assert tally.right == pytest.approx(len(theirs["correct"]), abs=2)


@pytest.mark.parametrize("exclude", [True, False])
def test_the_count_is_that_of_asking_one_question_at_a_time(planted, exclude):
    section = standard_questions()[4]
    known = [question for question in section.questions if all(word in planted for word in question)]
    right = sum(planted.analogy(a, b, c, 1, exclude)[0].word == d for a, b, c, d in known)
    score = score_analogies(planted, [section], exclude=exclude)
    assert (score.overall.right, score.overall.asked) == (right, len(known))
    assert score.overall.coverage == len(known) / 506
    assert (score.semantic.right, score.syntactic.accuracy) == (right, None)


def test_the_halves_share_no_question_and_miss_none():
    whole = standard_questions()
    for all_, choosing, held_out in zip(whole, half(whole, "choosing"), half(whole, "held-out"), strict=True):
        assert sorted(choosing.questions + held_out.questions) == sorted(all_.questions)
        assert len(choosing.questions) - len(held_out.questions) in (0, 1)


def test_with_no_known_word_there_is_no_score():
    score = score_analogies(Vectors(("x", "y"), np.eye(2)), standard_questions()).overall
    assert (score.asked, score.total, score.accuracy, score.interval) == (0, 19_544, None, None)


def test_a_question_that_leaves_no_candidate_is_wrong():
    score = score_analogies(Vectors(("x", "y"), np.eye(2)), [Section("s", (("x", "y", "x", "y"),))])
    assert (score.overall.right, score.overall.asked) == (0, 1)


def test_the_interval_covers_the_truth_although_questions_share_pairs():
    """Draw a section's 25 pairs afresh many times. Taking its 600 questions as unrelated covers less."""
    rng, tallies = np.random.default_rng(1), []
    words = tuple(f"{side}{n}" for side in "ab" for n in range(25))
    questions = tuple((f"a{i}", f"b{i}", f"a{j}", f"b{j}") for i in range(25) for j in range(25) if i != j)
    for _ in range(150):
        start = rng.normal(size=(25, 10))
        matrix = np.vstack([start, start + 0.7 + 0.7 * rng.normal(size=(25, 10))])
        tallies.append(score_analogies(Vectors(words, matrix), [Section("s", questions)]).overall)
    truth = np.mean([tally.accuracy for tally in tallies])
    assert np.mean([tally.interval.low <= truth <= tally.interval.high for tally in tallies]) > 0.88
    naive = 1.96 * np.sqrt(truth * (1 - truth) / 600)
    assert np.mean([abs(tally.accuracy - truth) <= naive for tally in tallies]) < 0.7
