"""For each widget that gives a verdict, a check of its sentences against the numbers in its JSON.

Nothing here imports the product, or reads a verdict from the JSON. A check returns the outcomes that it read.
"""

import math
import re
from statistics import fmean, stdev

AHEAD, BEHIND, CLOSE, LITTLE = "ahead", "behind", "close", "little"
CHECKS = {}


def check(function):
    CHECKS[function.__name__.removeprefix("check_")] = function
    return function


def read(text, ahead, behind, close="too close to call", little="too little text"):
    """Return the one outcome whose phrase is in the text."""
    phrases = {AHEAD: ahead, BEHIND: behind, CLOSE: close, LITTLE: little}
    [said] = [outcome for outcome, phrase in phrases.items() if phrase and phrase in text]
    return said


def agrees(said, lead, least, most, enough=True):
    """A winner leads by more than the `least` that the noise can be, and a tie by no more than the `most`."""
    assert (said == LITTLE) == (not enough), (said, enough)
    holds = {AHEAD: lead > least, BEHIND: -lead > least, CLOSE: abs(lead) <= most + 0.001, LITTLE: True}
    assert holds[said], (said, lead, least, most)
    return said


def noise_of_starts(samples, pairs=None):
    """Return bounds on the noise of lists of starts' scores, and of a correlation over this many pairs."""
    deviation = max(stdev(values) for values in samples if len(values) > 1)
    least, most = deviation, deviation * (1.01 if max(map(len, samples)) > 10 else 3.6)
    return (max(least, 1 / math.sqrt(pairs)), most + 2.2 / math.sqrt(pairs - 3)) if pairs else (least, most)


def starts_agree(said, first, second, result, asked):
    noise = noise_of_starts([first, second], asked if result["measure"] == "similarity" else None)
    return agrees(said, fmean(first) - fmean(second), *noise, enough=asked >= 10)


def interval_agrees(said, first, second):
    """For two (value, interval) pairs. The noise lies between the nearest and the furthest end."""
    gaps = [[abs(end - value) for end in interval.values()] for value, interval in (first, second)]
    return agrees(said, first[0] - second[0], max(map(min, gaps)), max(map(max, gaps)))


def exactly(value):
    return value, {"low": value, "high": value}


def words_in(listing):
    return set(re.split(", | and ", listing)) - {"none"}


def leaning(text, first, second):
    found = re.search(
        rf"(?:probes|words), (.+?) leans? towards {first}, and (.+?) leans? towards {second}", text
    )
    return words_in(found[1]), words_in(found[2])


@check
def check_fit(text, result, get):
    if "Random vectors give" not in text:
        return []
    said = read(text, "have come apart", None, "not clearly found", "so few topic words")
    words = get("rows", starts=3)["raw_score"]["asked"]
    chance = 4 / math.sqrt(words * (words - 1) / 2 * result["settings"]["width"])
    return [agrees(said, max(result["separation"], 0), 0.99 * chance, 1.5 * chance, words >= 10)]


@check
def check_rules(text, result, get):
    if not result["scores"]:
        assert "wins" not in text
        return []
    first, second = (get("rows", rule=rule, starts=result["starts"]) for rule in ("accumulating", "released"))
    said = read(text, "textbook rule wins", "released rule wins")
    values = first["scores"]["values"], second["scores"]["values"]
    return [starts_agree(said, *values, result, first["fit_score"]["asked"])]


@check
def check_rows(text, result, get):
    if not result["scores"] or result["raw"][result["measure"]] is None:
        assert "This text has no score" in text
        return []
    score, _, purity = text.partition("On purity")
    asked, raw = result["fit_score"]["asked"], result["raw"]
    rivals = [(score, result["scores"], raw[result["measure"]]), (purity, result["purities"], raw["purity"])]
    return [
        starts_agree(read(words, "the fit wins", "raw rows win"), spread["values"], [value], result, asked)
        for words, spread, value in rivals
        if spread
    ]


@check
def check_sum(text, result, get):
    word, context, both = (result["choices"][name]["scores"] for name in ("word", "context", "sum"))
    if not (word and context and both):
        assert "adding" not in text
        return []
    part, asked = (
        max(word["values"], context["values"], key=fmean),
        result["choices"]["sum"]["score"]["asked"],
    )
    return [starts_agree(read(text, "adding helps", "does harm"), both["values"], part, result, asked)]


@check
def check_reach(text, result, get):
    by_reach = {str(each["reach"]): each for each in result["reaches"]}
    if lowest := re.search(r"objective is lowest at reach (\d+)", text):
        assert lowest[1] == min(by_reach, key=lambda reach: by_reach[reach]["objectives"]["mean"])
    if not all(each["scores"] for each in by_reach.values()):
        assert "wins" not in text
        return []
    asked = get("rows", starts=3)["raw_score"]["asked"]
    if "too little text" in text:
        return [agrees(LITTLE, 0, 0, 0, asked >= 10)]
    named = re.search(r"On [a-z ]+,? reach(?:es)? (.+?) (?:wins|are too close)", text)
    values = {reach: each["scores"]["values"] for reach, each in by_reach.items()}
    best = max(values, key=lambda reach: fmean(values[reach]))
    mean = fmean(values[best])
    if "no reach is clearly above zero" in text:
        assert f"The highest mean, at reach {best}," in text
        return [starts_agree(CLOSE, values[best], [0], result, asked)] if mean > 0 else []
    starts_agree(AHEAD, values[best], [0], result, asked)
    assert best in words_in(named[1])
    return [
        starts_agree(
            CLOSE if reach in words_in(named[1]) else AHEAD, values[best], values[reach], result, asked
        )
        for reach in values.keys() - {best}
    ]


@check
def check_biases(text, result, get):
    if (correlation := result["correlation"]) is None:
        return []
    said, words = read(text, "and yet it does", "the other way", "weakly if at all"), get("table")["words"]
    return [
        agrees(said, correlation, 1.5 / math.sqrt(words), 2.2 / math.sqrt(max(words - 3, 1)), words >= 10)
    ]


@check
def check_update(text, result, get):
    said = AHEAD if "step was too long" in text else CLOSE
    return [agrees(said, max(abs(result["error_after"]) - abs(result["error"]), 0), 0, 0)]


@check
def check_alignment(text, result, get):
    rise = result["before"]["average_objective"] / fmean(result["objectives"]) - 1
    return [agrees(read(text, "Here it is higher", None, "no higher"), max(rise, 0), 0, 0)]


@check
def check_probes(text, result, get):
    if not re.search(r"\bleans?\b|too close", text):  # the tour shows the ratios, and gives no verdict
        return []
    first, second = leaning(text, result["first"], result["second"])
    share, outcomes = result["first_total"] / (result["first_total"] + result["second_total"]), []
    for probe in result["asked"]:
        if meetings := probe["first_count"] + probe["second_count"]:
            said = AHEAD if probe["word"] in first else BEHIND if probe["word"] in second else CLOSE
            deviations = (probe["first_count"] - meetings * share) / math.sqrt(meetings * share * (1 - share))
            outcomes.append(agrees(said, deviations, 1.9, 2.1))
        else:
            assert probe["word"] not in first | second
    return outcomes


@check
def check_leanings(text, result, get):
    if not result["leanings"]:
        return []
    first, second = leaning(text, result["first"], result["second"])
    outcomes = []
    for word, lean in ((each["word"], each["lean"]) for each in result["leanings"]):
        band = max(result["usual_high"] if lean > 0 else -result["usual_low"], 0)
        outcomes.append(
            agrees(AHEAD if word in second else BEHIND if word in first else CLOSE, lean, band, band)
        )
    return outcomes


@check
def check_senses(text, result, get):
    sides = [each["first"] > each["second"] for each in result["neighbours"]]
    if len(sides) < 10 or result["first"] == result["second"]:
        assert "Its neighbours" not in text
        return [LITTLE]
    said = read(text, f"side with {result['first']},", f"side with {result['second']},", "neighbours divide")
    return [agrees(said, (2 * sum(sides) - len(sides)) / math.sqrt(len(sides)), 1.9, 2.1)]


@check
def check_growth(text, result, get):
    if result["sizes"][-1]["words"] < 100 or result["exponent"] is None:
        assert "too little text" in text and "0.80" not in text and "Each doubling" not in text
        return [LITTLE]
    said = (
        CLOSE
        if "not clearly" in text
        else read(text, None, "less than two" * ("Each doubling" in text) or "more slowly")
    )
    return [interval_agrees(said, (min(result["exponent"], 1), result["interval"]), exactly(1))]


@check
def check_zipf(text, result, get):
    if "too short to have a slope" in text:
        assert result["tail_exponent"] is None or get("corpus")["words"] < 100
        return [LITTLE]
    said = read(text, "it is above 1", None, "not clearly above 1")
    return [agrees(said, max(result["tail_exponent"] - 1, 0), 0.01, 0.1)]


def leaders_agree(methods, named):
    """The `named` methods are the highest and those that it does not beat."""
    scores = {name: (each["score"], each["interval"]) for name, each in methods.items() if each["interval"]}
    best = max(scores, key=lambda name: scores[name][0])
    assert best in named
    return [
        interval_agrees(CLOSE if name in named else AHEAD, scores[best], scores[name])
        for name in scores.keys() - {best}
    ]


def is_too_little(method):
    return method["asked"] < 10 or method["interval"] is None


@check
def check_normalisations(text, result, get):
    methods, glove = {each["title"]: each["vectors"] for each in result["methods"].values()}, result["glove"]
    if not (
        winner := re.search(
            r"highest .+? is .+?, with (.+?)\. (?:That beats|It is the same|Against (.+?) that is)", text
        )
    ):
        assert all(map(is_too_little, methods.values()))
        return [LITTLE]
    best = methods[winner[1]]
    assert f"on {best['asked']} of {best['total']} " in text
    level = (
        set(methods)
        if re.search("the other normalisations|whatever is done", text)
        else words_in(winner[2] or "none")
    )
    outcomes = leaders_agree(methods, level | {winner[1]})
    if not is_too_little(glove):
        said = read(text.partition("GloVe, at your")[2], "this fit beats", "SVD beats")
        outcomes.append(interval_agrees(said, *((each["score"], each["interval"]) for each in (glove, best))))
    return outcomes


@check
def check_predictors(text, result, get):
    methods = {name.lower(): each for name, each in result["methods"].items()}
    if not (named := re.search(r"(?:pairs|words), (.+?) (?:comes first|are too close)", text)):
        assert any(map(is_too_little, methods.values()))
        return [LITTLE]
    return leaders_agree(methods, words_in(named[1].lower()))


@check
def check_analogies(text, result, get):
    if not (asked := result["overall"]["asked"]):
        return []
    said = read(text.partition("Taking no step")[2], "step itself is worth", "step does harm")
    lead = result["accuracy_excluding"] - result["accuracy_without_offset"]
    widths = [
        each["high"] - each["low"]
        for each in (result["overall"]["interval"], result["interval_without_offset"])
    ]
    return [agrees(said, lead, 1 / asked, max(*widths, asked**-0.5), asked >= 10)]


@check
def check_similarity(text, result, get):
    if "takes the score from" not in text:
        return []
    [row] = [each for each in result["standings"] if each["pairs"] == result["settings"]["pairs"]]
    before, after, said = row["as_trained"], row["normalised"], read(text, "it helps here", "does harm")
    if said == LITTLE:
        return [agrees(said, 0, 0, 0, before["asked"] >= 10)]
    return [interval_agrees(said, *((each["spearman"], each["interval"]) for each in (after, before)))]


@check
def check_entities(text, result, get):
    score = result["score"]
    if not all(each["found"] and each["named"] for each in list(score["overall"].values())[1:]):
        assert "F1 is undefined" in text or "undefined with the vectors" in text
        assert "nothing to compare" in text
        return [LITTLE]
    said = read(text, "gain holds up", "do harm", "does not show", "too few to say how")
    if said == LITTLE or score["test_documents"] < 10:
        return [agrees(said, 0, 0, 0, score["test_documents"] >= 10)]
    return [interval_agrees(said, (score["gain"], score["gain_interval"]), exactly(0))]


def mark(entry, measure):
    return entry["marks"][measure]["value"], entry["marks"][measure]["interval"]


@check
def check_contest(text, result, get):
    measure, entries = result["measure"], {each["title"]: each for each in result["entries"]}
    best = entries[re.search(r"highest score is .+?, by “(.+?)”", text)[1]]
    assert mark(best, measure)[0] == max(mark(each, measure)[0] for each in entries.values())
    paper = mark(entries["GloVe, the paper’s recipe"], measure)
    outcomes = [interval_agrees(BEHIND if "clearly loses" in text else CLOSE, paper, mark(best, measure))]
    if "old method beats" in text:
        outcomes.append(interval_agrees(AHEAD, mark(entries["SVD, tuned"], measure), paper))
    return outcomes


@check
def check_sweep(text, result, get):
    points = {each["value"]: each for each in result["points"] if each["side"] == "both"}
    if result["vary"] == "reach":
        said = read(text, "syntax does need reach", None, "no clear gain")
        return [interval_agrees(said, mark(points[10], "syntactic"), mark(points[2], "syntactic"))]
    if result["vary"] == "size":
        *_, before, last = (mark(each, "analogies") for each in points.values())
        return [interval_agrees(AHEAD if "still climbing" in text else CLOSE, last, before)]
    return []


@check
def check_claims(text, result, get):
    """Each claim that sets one score against another follows the two figures printed beside it."""
    outcomes, figure = [], r"([\d.]+)% \((\d+)–(\d+)%\)"
    for claim in result["claims"]:
        assert f"{claim['ours']} {claim['verdict'].capitalize()}" in text
        if found := re.match(f"{figure} against {figure}", claim["ours"]):
            a, a_low, a_high, b, b_low, b_high = map(float, found.groups())
            said = {"holds": AHEAD, "does not hold": BEHIND, "too close to call": CLOSE}[claim["verdict"]]
            first, second = (a, {"low": a_low, "high": a_high}), (b, {"low": b_low, "high": b_high})
            outcomes.append(interval_agrees(said, first, second))
    return outcomes
