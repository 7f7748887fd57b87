from dataclasses import replace
from typing import get_args

import pytest

from glovelab.contest.experiments import plan
from glovelab.contest.report import ShippedText, shipped_report
from glovelab.evaluate.intervals import Interval
from glovelab.evaluate.scoring import Score
from glovelab.glove.hyperparameters import LONG_TEXT_WORDS
from glovelab.pipeline.contest_runs import SourceSettings
from glovelab.widgets.relatives.claims_widget import evaluate_claims
from glovelab.widgets.relatives.contest_widget import ContestSettings, contest

TEXTS = get_args(ShippedText)


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("experiment", ["contest", "width", "reach", "size"])
def test_the_shipped_results_match_the_current_defaults(text, experiment):
    """Every planned run is in the shipped report.

    If a default has changed, `glovelab contest` on the same file redoes just the runs that it touches.
    The JSON API serves `english`, so that keeps the defaults that `train` has for a shorter text.
    """
    report = shipped_report(text)
    words = LONG_TEXT_WORDS - 1 if text == "english" else report.text.words
    planned_runs = plan(experiment, words, report.runs)
    assert [planned for planned in planned_runs if not planned.find_in(report.runs)] == []


def test_every_family_has_the_same_number_of_trials(api):
    result = api("contest")
    families = [trial["family"] for trial in result["trials"]]
    assert {families.count(entry["family"]) for entry in result["entries"]} == {4}
    assert result["text"]["beforehand"]


def test_the_heading_of_part_9_follows_the_shipped_results(client):
    result = contest(ContestSettings(results="encyclopedia"))
    rivals = [each for each in result.entries if each.family in ("skip-gram", "CBOW")]
    paper = result.entry("glove-paper")
    won = [name for name in result.measures() if all(paper.against(each, name) == "wins" for each in rivals)]
    assert won == ["semantic"]
    heading = f"On {result.text.words / 1e6:.0f} million tokens, the paper’s GloVe wins only on facts"
    assert heading in client.get("/quality").text


def test_a_sweep_varies_one_setting(api):
    points = api("sweep", vary="width")["points"]
    assert [point["value"] for point in points] == [25, 50, 100, 200, 300]
    assert len({str(point["method"] | {"width": 0}) for point in points}) == 1


def verdicts(report):
    """Return each claim's verdict, by the text of the claim."""
    return {each.claim: each.verdict for each in evaluate_claims(SourceSettings(), report)}


@pytest.mark.parametrize(
    ("glove", "verdict"), [(0.9, "holds"), (0.51, "too close to call"), (0.1, "does not hold")]
)
def test_a_verdict_follows_the_scores(glove, verdict):
    def rescored(run):
        value = glove if run.entrant == "glove-tuned" else 0.5
        return replace(run, marks={"analogies": Score(value, Interval(value - 0.03, value + 0.03))})

    report = shipped_report("encyclopedia")
    by_claim = verdicts(report.model_copy(update={"runs": list(map(rescored, report.runs))}))
    assert by_claim["GloVe answers more analogies than skip-gram"] == verdict
    assert by_claim["GloVe’s vectors help to find names"] == "not tested"


@pytest.mark.parametrize("text", TEXTS)
def test_the_shipped_results_test_every_claim(text):
    assert "not tested" not in verdicts(shipped_report(text)).values()


@pytest.mark.parametrize("name", ["contest", "sweep", "claims"])
def test_pages_show_the_larger_text_and_the_api_keeps_the_smaller(client, api, name):
    larger, smaller = api(name, results="encyclopedia")["text"]["words"], api(name)["text"]["words"]
    assert (larger, smaller) == (26_827_801, 10_199_472)
    assert f"{larger:,} tokens" in client.get(f"/embed/{name}").text
    assert f"{smaller:,} tokens" in client.get(f"/embed/{name}?results=english").text


@pytest.mark.parametrize("name", ["contest", "sweep", "claims"])
def test_a_rerun_is_never_started_by_a_get(client, name):
    assert client.get(f"/api/{name}", params={"source": "corpus", "corpus": "wikipedia"}).status_code == 409
