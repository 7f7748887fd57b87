"""Tests of the exercises. Each `ByHand` answer is computed again from only what the student is shown."""

import html
import math
import re

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import spearmanr

from glovelab.analysis.normalisations import normalise
from glovelab.errors import GloveLabError
from glovelab.render.contents import ESSAY
from glovelab.teaching.exercises import attempts, by_hand_exercises, exercises
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.questions import ByHand, Prediction, Search
from glovelab.teaching.take_home import plain, reading

SETTINGS = [
    {},
    {"reach": 4, "distance": "uniform", "side": "left", "cap": 3, "alpha": 1, "rule": "released"},
    {"reach": 1, "min_count": 3, "cap": 0.7, "alpha": 0.5, "rule": "stanford", "rate": 0.2, "width": 2},
    {"corpus": "wikipedia"},
]
PARTS = [part for part in ESSAY if part.number]
SEARCHES = [name for name, each in exercises().items() if each.kind is Search]


def make_question(name, variant=0, **settings):
    return exercises()[name].make_question(Material(settings), SeededRandom("page", name, variant))


def numbers_in(text):
    """Return the numbers in a text, except those inside quotation marks."""
    text = re.sub("“.*?”", "", text).replace("−", "-")
    return [float(each.replace(",", "")) for each in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text)]


def table_values(question):
    """Return the numbers in a question's table as a 2-D array, without its headings or row labels."""
    return np.array([[value for cell in row[1:] for value in numbers_in(cell)] for row in question.rows[1:]])


def count_lines(question, settings, distance=None):
    """Count a question's lines with the plain GloVe, and return {(word, context word): count}."""
    vocabulary, documents = reading.read("\n".join(question.lines))
    table = plain.count(documents, settings.reach, distance or settings.distance, settings.side)
    return {(vocabulary[i], vocabulary[j]): x for (i, j), x in table.items()}


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def solve(name, question, settings):
    """Return the answer to a `ByHand` question, computed independently of the exercise's code."""
    given = numbers_in(question.prompt)
    match name:
        case "readings":
            return sum(count_lines(question, settings, "uniform").values())
        case "error":
            return given[1] * given[3] + given[2] * given[4] + given[5] + given[6] - math.log(given[0])
        case "cell":
            return count_lines(question, settings)[tuple(re.findall("“(.*?)”", question.prompt))]
        case "total":
            return sum(count_lines(question, settings).values())
        case "ratio" | "difference":
            first, second = table_values(question)[:, 0] / table_values(question)[:, 1]
            return first / second if name == "ratio" else math.log(first) - math.log(second)
        case "weight":
            return plain.weight(*given)
        case "term":
            return plain.weight(given[0], given[2], given[3]) * (given[1] - math.log(given[0])) ** 2
        case "slope":
            f, e, _, _, context, _ = given
            return (f * (e + 1e-6 * context) ** 2 - f * (e - 1e-6 * context) ** 2) / 2e-6
        case "update":
            values, gradient = (
                np.zeros((1, 1)),
                np.array([given[0] * (2 if settings.rule == "stanford" else 1)]),
            )
            plain.update(values, np.array([[given[1]]]), 0, gradient, given[2], settings.rule)
            return values[0, 0]
        case "repeated-target":
            return math.log(math.exp(given[0]) * given[1])
        case "raw-cosine":
            return cosine(*table_values(question))
        case "averaged-fits":
            return (given[0] * given[2] + given[1] * given[3]) / 2
        case "unknowns":
            return sum(array.size for array in plain.fit({}, int(given[0]), width=int(given[1]), passes=0)[0])
        case "ppmi":
            x, row, column, total = given
            table = csr_array([[x, row - x], [column - x, total - row - column + x]])
            return normalise(table, "ppmi")[0, 0]
        case "softmax":
            return np.logaddexp.reduce(table_values(question)[0]) - table_values(question)[0, 0]
        case "analogy":
            a, b, c, d = table_values(question).reshape(4, 2)
            return cosine(b - a + c, d)
        case "spearman":
            return spearmanr(*table_values(question)).statistic


def test_every_part_has_all_three_kinds():
    for part in PARTS:
        assert {each.kind for each in exercises().values() if each.part == part.number} == {
            ByHand,
            Prediction,
            Search,
        }


@pytest.mark.parametrize("name", by_hand_exercises())
def test_a_by_hand_question_can_be_answered_from_its_text_alone(name):
    for settings in SETTINGS:
        for variant in range(6):
            question = make_question(name, variant, **settings)
            answer = solve(name, question, Material(settings).settings)
            assert question.answer == pytest.approx(answer, abs=1e-8)
            assert question.check(f"{answer:.0f}" if question.integer else f"{answer:.3g}").right
            assert not question.check(repr(float(answer + max(1, abs(answer))))).right
            for feedback, value in question.mistakes.items():
                if abs(value - answer) > 0.04 * abs(answer) + 0.01:
                    verdict = question.check(repr(float(value)))
                    assert not verdict.right and feedback in verdict.message


def test_common_mistakes_get_their_own_feedback():
    text = "the chef stirs the soup\nchef the cook tastes"
    total = make_question("total", text=text)
    assert total.answer == 19
    assert "forgot 1/d" in total.check("24").message
    assert "cross the end of a line" in total.check("23").message
    error = make_question("error")
    x = numbers_in(error.prompt)[0]
    assert "base 10" in error.check(f"{error.answer + math.log(x) - math.log10(x):.3f}").message


@pytest.mark.parametrize(
    ("typed", "right", "expected_text"),
    [
        ("0.0316", True, "working"),
        ("0,032", True, "working"),
        ("3.16%", True, "working"),
        ("0.03", False, "close"),
        ("−0.0316", False, "sign"),
        ("0.01", False, "no power"),
        ("7", False, "again"),
    ],
)
def test_rounding_is_allowed_for_and_no_more(typed, right, expected_text):
    verdict = ByHand("", 0.01**0.75, "working", {"no power": 0.01}).check(typed)
    assert verdict.right == right and expected_text in verdict.message


@pytest.mark.parametrize(
    ("name", "settings", "choice", "expected_text"),
    [
        ("backwards", {}, "No cell changes", "281"),
        ("backwards", {"side": "left"}, "Some cells change", "exchanged"),
        ("mean-logarithm", {}, "It falls", "from 0.347 to −0.0798"),
        ("mean-logarithm", {"distance": "uniform"}, "It rises", "from 281 to 472"),
        ("double-cap", {}, "It stays the same", "1.188"),
        ("double-cap", {"cap": 7.5}, "It rises", "from 1.04 to 1.19"),
        ("lowest-objective", {}, "It falls", "from 0.239"),
        ("repeated-cells", {}, "No more", "552 to 2,208"),
        ("usable-probes", {}, "Under a quarter", "of the 37"),
        ("usable-probes", {"text": "a b c a b c", "reach": 3}, "More than half", "of the 3"),
        ("empty-cells", {}, "On the empty cells", "no term"),
        ("first-term", {}, "The raw counts", "PPMI"),
    ],
)
def test_a_prediction_is_settled_by_the_experiment(name, settings, choice, expected_text):
    question = make_question(name, **settings)
    assert [each for each in question.choices if question.check(each).right] == [choice]
    assert expected_text in question.reveal().message


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("settings", SETTINGS)
def test_a_search_has_a_solution_and_its_prompt_does_not_depend_on_the_setting(name, settings):
    question = make_question(name, **settings)
    solution = question.reveal()
    assert solution.right
    if solution.settings:
        assert question.check(str(solution.settings[question.setting])).right
        for changes in solution.settings, {question.setting: 1}:
            assert make_question(name, **settings | changes).prompt == question.prompt


def test_a_search_takes_every_value_that_works_and_no_other():
    cap = make_question("place-cap")
    [target] = numbers_in(cap.prompt)
    counts = Material({}).table().counts
    for value in np.arange(0.25, 10, 0.25):
        assert cap.check(str(value)).right == ((counts >= value).sum() == target)
    width = make_question("too-wide")  # 2 × 37 × (3 + 1) is the first above 281
    assert [width.check(typed).right for typed in "234"] == [False, True, False]
    assert "a smaller value" in width.check("4").message
    rate = make_question("agreeing-totals")
    assert rate.check("1e-12").right and not rate.check("0,05").right
    for typed in "0", "2.5", "301":
        with pytest.raises(GloveLabError, match="width cannot be"):
            width.check(typed)


@pytest.mark.parametrize(
    "settings",
    [{"text": text} for text in ("a b", "a a a", "a\nb", "a b a", "a a\nb", "a b\nc d", "我们 学习 词 向量")]
    + [
        {"text": "a b c", "side": "left"},
        {"text": "a b\nc\nd", "side": "left", "vectors": "fit"},
        {"cap": 1e-300, "rate": 1e12, "reach": 20},
        {"cap": 1e12, "alpha": 0, "rate": 1e-300, "width": 1, "min_count": 9, "vectors": "fit"},
        {"width": 300, "passes": 1000, "seed": 2**32, "vectors": "fit"},
    ],
    ids=str,
)
def test_any_text_and_settings_give_a_question_or_a_reason(settings):
    material = Material(settings)
    for name, each in exercises().items():
        shown = attempts(each.part, material, {"exercise.show": name})
        [attempt] = [attempt for attempt in shown if attempt.exercise is each]
        message = attempt.problem or f"{attempt.question.prompt} {attempt.verdict.message}"
        assert message and not re.search(r"\b(nan|inf)\b", message), name


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.slug)
def test_each_page_holds_its_exercises_before_any_script_runs(client, part):
    page = html.unescape(client.get(part.path, params={"reach": 3}).text)
    for attempt in attempts(part.number, Material({"reach": 3}), {}):
        assert attempt.question.prompt in page


def test_checking_works_read_only_and_needs_no_job_on_a_large_corpus(client, configure):
    configure(read_only=True)
    query = {"corpus": "wikipedia", "exercise.check": "lowest-objective", "exercise.answer": "It falls"}
    page = client.get("/exercises/walk", params=query).text
    assert "a passage of" in page and "<strong>Right.</strong>" in page


def test_a_request_for_one_widget_omits_the_exercises(client):
    assert "exercise" not in client.get("/weighting", params={"only": "weighting", "cap": 5}).text


def test_bad_input_gets_a_message_and_is_escaped(client):
    query = {"exercise.check": "weight", "exercise.answer": "<b>1</b>", "exercise.weight": "²"}
    page = client.get("/exercises/weighting", params=query).text
    assert "“&lt;b&gt;1&lt;/b&gt;” is not one number" in page and "<b>1" not in page
    assert "reach cannot be" in client.get("/exercises/table?reach=0").text
    assert client.get("/exercises/lab").status_code == 404
