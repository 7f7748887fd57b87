from dataclasses import replace

from glovelab.contest.baselines import BASELINES, SWEEP_BASE
from glovelab.contest.experiments import MIN_WORDS_TO_TUNE, ExperimentRunner, PlannedRun, Run, plan
from glovelab.contest.methods import settings_of
from glovelab.datasets.evaluation_sets import standard_questions
from glovelab.evaluate.scoring import EvaluationSuite, Score
from glovelab.glove.corpus import from_text
from glovelab.training.recipe import TUNED


def test_the_trial_with_the_best_validation_score_is_chosen_whatever_its_other_scores():
    runs, chosen = [], {}
    for planned in plan("contest", MIN_WORDS_TO_TUNE, runs):
        index = BASELINES[planned.entrant].candidates.index(planned.method)
        scores = {"wordsim-353": Score(0.9 if index == 2 else 0.1), "analogies": Score(index)}
        runs.append(
            Run(planned.round, planned.entrant, planned.share, settings_of(planned.method), 0, 1, 0, scores)
        )
        if planned.round == "contest":
            chosen[planned.entrant] = index
    assert chosen == {name: 2 if name.endswith("tuned") else 0 for name in BASELINES}


def test_a_short_text_is_not_tuned_on():
    assert {planned.round for planned in plan("contest", MIN_WORDS_TO_TUNE - 1, [])} == {"contest"}


def test_a_prefix_with_no_pair_has_a_reason_and_no_scores():
    runner = ExperimentRunner(
        from_text("a b c d e f g h"),
        1,
        EvaluationSuite(standard_questions(), {}, {"words": lambda vectors: Score(len(vectors))}),
    )
    first, *_, last = (runner.execute(planned, []) for planned in plan("size", 8, []))
    assert (first.marks, "No pair" in first.reason) == ({}, True)
    assert (last.marks, last.reason, last.words) == ({"words": Score(8)}, None, 8)


def test_a_run_stored_before_an_extension_existed_is_found_while_that_is_off():
    settings = settings_of(TUNED)
    del settings["whiten"]
    stored = Run("contest", "glove-train", 1.0, settings, 8, 1, 123.0, {})
    off, on = (PlannedRun("contest", "glove-train", replace(TUNED, whiten=value)) for value in (0, 0.4))
    assert (off.find_in([stored]), on.find_in([stored])) == (stored, None)


def test_vectors_that_two_sweeps_share_are_made_once():
    earlier = Run("size", "glove", 1.0, settings_of(SWEEP_BASE), 8, 1, 123.0, {})
    runner = ExperimentRunner(from_text("a b"), 1, EvaluationSuite(standard_questions(), {}))
    reused = runner.execute(PlannedRun("width", "glove", SWEEP_BASE), [earlier])
    assert (reused.round, reused.seconds) == ("width", 123.0)


def test_a_baseline_gets_the_slow_tests_even_if_a_sweep_made_its_vectors():
    earlier = Run("size", "glove", 1.0, settings_of(SWEEP_BASE), 2, 1, 123.0, {})
    runner = ExperimentRunner(
        from_text("a b"), 1, EvaluationSuite(standard_questions(), {}, slow={"slow": lambda _: Score(1)})
    )
    assert runner.execute(PlannedRun("contest", "glove-tuned", SWEEP_BASE), [earlier]).marks == {
        "slow": Score(1)
    }
