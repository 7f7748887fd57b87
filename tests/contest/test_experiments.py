from glovelab.contest.baselines import ENTRANTS, SWEPT
from glovelab.contest.experiments import TUNED_FROM, Ground, Piece, Run, plan
from glovelab.contest.methods import settings_of
from glovelab.datasets.evaluation_sets import standard_questions
from glovelab.evaluate.scoring import Examination, Mark
from glovelab.glove.corpus import from_text


def test_the_trial_with_the_best_choosing_marks_enters_whatever_its_other_marks():
    runs, entered = [], {}
    for piece in plan("contest", TUNED_FROM, runs):
        place = ENTRANTS[piece.entrant].candidates.index(piece.method)
        marks = {"wordsim-353": Mark(0.9 if place == 2 else 0.1), "analogies": Mark(place)}
        runs.append(Run(piece.round, piece.entrant, piece.share, settings_of(piece.method), 0, 1, 0, marks))
        if piece.round == "contest":
            entered[piece.entrant] = place
    assert entered == {name: 2 if name.endswith("tuned") else 0 for name in ENTRANTS}


def test_a_short_text_is_not_tuned_on():
    assert {piece.round for piece in plan("contest", TUNED_FROM - 1, [])} == {"contest"}


def test_a_stretch_with_no_pair_has_a_reason_and_no_marks():
    ground = Ground(
        from_text("a b c d e f g h"),
        1,
        Examination(standard_questions(), {}, {"words": lambda v: Mark(len(v))}),
    )
    first, *_, last = (ground.perform(piece, []) for piece in plan("size", 8, []))
    assert (first.marks, "No pair" in first.reason) == ({}, True)
    assert (last.marks, last.reason, last.words) == ({"words": Mark(8)}, None, 8)


def test_vectors_that_two_sweeps_share_are_made_once():
    earlier = Run("size", "glove", 1.0, settings_of(SWEPT), 8, 1, 123.0, {})
    ground = Ground(from_text("a b"), 1, Examination(standard_questions(), {}))
    again = ground.perform(Piece("width", "glove", SWEPT), [earlier])
    assert (again.round, again.seconds) == ("width", 123.0)


def test_an_entrant_sits_the_slow_tests_even_if_a_sweep_made_its_vectors():
    earlier = Run("size", "glove", 1.0, settings_of(SWEPT), 2, 1, 123.0, {})
    ground = Ground(
        from_text("a b"), 1, Examination(standard_questions(), {}, slow={"slow": lambda _: Mark(1)})
    )
    assert ground.perform(Piece("contest", "glove-tuned", SWEPT), [earlier]).marks == {"slow": Mark(1)}
