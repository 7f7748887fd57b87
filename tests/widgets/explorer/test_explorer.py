import numpy as np
import pytest

from glovelab.datasets.english import english_vectors
from glovelab.pipeline import quotes

WIDGETS = ("nearby", "why", "map", "axes", "compare", "export")
PETS = "The cat drinks Milk, slowly.\nA dog drinks water.\nThe cat sleeps.\nRain falls on stones."


def error_body(client, name, **query):
    """Return the JSON of a request that must be refused."""
    reply = client.get(f"/api/{name}", params=query)
    assert reply.status_code in (404, 422)
    return reply.json()


def passages(result):
    """Return each passage as one string, with its two words in brackets."""
    return ["{before}[{earlier}]{between}[{later}]{after}".format(**each) for each in result["passages"]]


def test_neighbours_match_gensim(api):
    result = api("nearby", word=" Moon ", count=15)
    words, cosines = zip(*english_vectors().to_gensim().most_similar("moon", topn=15), strict=True)
    assert result["word"] == "moon"
    assert tuple(each["word"] for each in result["neighbours"]) == words
    assert [each["cosine"] for each in result["neighbours"]] == pytest.approx(cosines, abs=1e-5)


@pytest.mark.parametrize(("count", "two_circles"), [(1, False), (2, True)])
def test_the_ring_speaks_of_an_inner_circle_only_if_it_has_one(client, count, two_circles):
    page = client.get("/explorer", params={"only": "nearby", "nearby.count": count}).text
    assert ("on the inner circle" in page, "on the circle." in page) == (two_circles, not two_circles)


def test_a_map_reads_lists_as_people_type_them(api):
    result = api("map", lists="Pets: Cat, dog  qqq\r\n\r\nred blue,cat\r\n")
    listed = [(point["word"], point["list"]) for point in result["points"]]
    assert listed == [("cat", "Pets"), ("dog", "Pets"), ("red", "list 2"), ("blue", "list 2")]
    assert result["missing"] == ["qqq"]


def test_a_list_may_have_a_name_of_several_words(api):
    result = api("map", lists="big cats: lion tiger\nred blue")
    assert [(point["word"], point["list"]) for point in result["points"]][:2] == [
        ("lion", "big cats"),
        ("tiger", "big cats"),
    ]
    assert result["missing"] == []


def test_a_typed_word_may_hold_a_comma_a_colon_or_a_space(api, upload):
    words = ["10:30", "a", "1,000", "new york", "b", ","]
    result = api("map", vectors=upload(words, np.eye(6)), lists="10:30 a 1,000, new york, b,a,")
    assert [point["word"] for point in result["points"]] == words[:5]


def test_a_map_names_the_pair_that_it_wrongly_puts_together(api, upload):
    flat = [[9, 0, 0], [-9, 0.1, 0], [0.2, 5, 0], [0, -5, 0]] * 3 + np.linspace(0, 0.3, 12)[:, None] * [
        1,
        1,
        0,
    ]
    words = [*"abcdefghijkl", "up", "down"]
    result = api("map", vectors=upload(words, [*flat, [0, 0, 1], [0, 0, -1]]), lists=" ".join(words))
    assert {result["worst"]["word"], result["worst"]["seems_nearest"]} == {"up", "down"}
    assert result["worst"]["true_place"] == 13


def test_axes_are_cosines_with_the_offsets(api, upload):
    vectors = upload(
        ["w", "e", "s", "n", "ne", "off"],
        [[-1, 0, 0], [2, 0, 0], [0, -1, 0], [0, 1, 0], [3, 4, 0], [0, 0, 1]],
    )
    result = api("axes", vectors=vectors, left="w", right="e", bottom="s", top="n", words="ne off w")
    positions = [(point["across"], point["up"]) for point in result["points"]]
    assert np.allclose(positions, [(0.6, 0.8), (0, 0), (-1, 0)])
    assert result["furthest"]["right"] == ["ne"]
    averaged = api("axes", vectors=vectors, left="w, s", right="e, n", bottom="s", top="n", words="ne")
    assert averaged["points"][0]["across"] == pytest.approx(1.4 / 2**0.5)
    assert averaged["axes_cosine"] == pytest.approx(1 / 2**0.5)


def test_a_fit_agrees_with_itself_and_less_with_another_seed(api):
    same, other = api("compare", vectors="fit", to=0), api("compare", vectors="fit")
    assert (same["agreement"], same["overlap"]) == pytest.approx((1, 1))
    assert all(each["in_both_lists"] for each in same["neighbours"])
    assert other["settings"]["to"] == 1
    assert other["agreement_unaligned"] + 0.3 < other["agreement"] < 0.99


def test_aligning_maps_a_rotated_copy_onto_the_original(api, upload):
    words, matrix = [f"w{number}" for number in range(40)], np.random.default_rng(0).normal(size=(40, 4))
    both = {"vectors": upload(words, matrix), "other": upload(words, -matrix[:, ::-1])}

    def gap(aligned):
        points = api("compare", aligned=aligned, **both)["points"]
        return np.mean([np.hypot(p["first_x"] - p["second_x"], p["first_y"] - p["second_y"]) for p in points])

    assert gap(True) < 1e-6 < 0.1 < gap(False)


@pytest.mark.parametrize("vary", ["seed", "reach", "width", "passes", "min_count", "cap", "alpha", "rate"])
def test_the_second_fit_is_the_fit_with_that_setting(api, vary):
    result = api("compare", vectors="fit", vary=vary, word="chef")
    assert result["to"] != result["settings"][vary]
    alone = api("nearby", vectors="fit", word="chef", count=10, **{vary: f"{result['to']:g}"})
    second = [each["cosine"] for each in result["neighbours"] if each["side"] == "second"]
    assert second == [each["cosine"] for each in alone["neighbours"]]


def test_why_matches_a_hand_calculation(api):
    result = api("why", vectors="fit", text=PETS, reach=1, first="cat", second="dog")
    # There are 12 adjacent pairs, so the table sums to 24. "drinks" has 4 of that, "cat" 4 and "dog" 2.
    [shared] = result["shared"]
    assert shared == pytest.approx(
        {"context": "drinks", "first_count": 1, "second_count": 1, "first_lift": 1.5, "second_lift": 3}
    )
    assert (result["first_only"], result["second_only"]) == (["sleeps", "the"], ["a"])
    assert passages(result) == ["The [cat] [drinks] Milk, slowly.", "A [dog] [drinks] water."]


def test_passages_keep_the_words_that_min_count_drops(api):
    text = "Alone here\n\nOur cat (a rare one) isn’t <b>thin.\ndog isn't\ncat\ndog"
    result = api("why", vectors="fit", text=text, reach=1, min_count=2, first="cat", second="dog")
    assert passages(result) == ["Our [cat] (a rare one) [isn’t] <b>thin.", "[dog] [isn't]"]


def test_passages_of_a_long_corpus_come_from_its_tokens(api, monkeypatch):
    monkeypatch.setattr(quotes, "MAX_CORPUS_LENGTH", 5)
    result = api("why", vectors="fit", text="x " * 20 + PETS, reach=1, first="cat", second="dog")
    assert passages(result)[0] == "… x x x x x x x x the [cat] [drinks] milk slowly"


def test_passages_are_found_in_the_second_topic_too(api):
    result = api("why", vectors="fit", first="moon", second="comet")
    assert result["passages"]
    for each in result["passages"]:
        assert {each["earlier"].lower(), each["later"].lower()} == {each["word"], result["context"]}


def test_why_says_what_it_cannot_show(api, upload):
    english = api("why", first="sun", second="moon")
    assert "eclipse" in [each["context"] for each in english["shared"]]
    assert "no sentences" in english["reason"]
    assert "“however” is not one of them" in api("why", first="sun", second="however")["reason"]
    assert "neither the counts nor the text" in api("why", vectors=upload("abc", np.eye(3) + 1))["reason"]


@pytest.mark.parametrize(
    ("name", "query", "setting", "says"),
    [
        ("nearby", {"word": "mooon"}, "word", "Did you mean moon"),
        ("map", {"lists": "cat qqq"}, "lists", "lack qqq"),
        ("map", {"lists": "a " * 151}, "lists", "past 150"),
        ("axes", {"left": "man", "right": "Man"}, "right", "same way"),
        ("axes", {"top": "sky, qqq"}, "top", "qqq"),
        ("axes", {"words": "qqq"}, "words", "none of the words"),
        ("compare", {"word": "king"}, "word", "only in the first"),
        ("compare", {"vectors": "fit", "vary": "reach", "to": 2.5}, "to", "reach cannot be"),
        ("compare", {"other": "gone"}, "other", "no vectors"),
        ("compare", {"text": "qqa qqb qqc the"}, "other", "1 of their words in common"),
        ("why", {"first": "sun", "second": "Sun"}, "second", "different word"),
    ],
)
def test_an_error_names_its_setting(client, name, query, setting, says):
    problem = error_body(client, name, **query)
    assert problem["setting"] == setting
    assert says in problem["detail"]


@pytest.mark.parametrize("width", [1, 2, 30])
def test_examples_adapt_to_vectors_without_english(client, upload, width):
    words = ["<img/src=x>", "=1+1", "a,b", "c:d", *(chr(0x4E00 + number) * 2 for number in range(40))]
    vectors = upload(words, np.random.default_rng(width).normal(size=(len(words), width)))
    for name in WIDGETS:
        query = {"vectors": vectors} | ({"other": vectors} if name == "compare" else {})
        reply = client.get(f"/embed/{name}", params=query)
        assert reply.status_code == 200, name
        assert "<img" not in reply.text
        assert "Not in these vectors" not in reply.text


@pytest.mark.parametrize("matrix", [[[1, 2]], [[1, 2], [1, 2]], np.zeros((5, 2)), np.ones((20, 3))])
def test_degenerate_vectors_get_a_result_or_a_message(client, upload, matrix):
    vectors = upload([f"word{number}" for number in range(len(matrix))], np.array(matrix, float))
    reply = client.get(
        "/explorer", params={"vectors": vectors, "compare.vectors": vectors, "compare.other": vectors}
    )
    assert reply.status_code == 200
    assert "nan" not in reply.text.lower().split()


def test_enormous_words_do_not_make_an_enormous_reply(client, upload):
    words = [f"{number}{'x' * 900}" for number in range(80)]
    vectors = upload([*words, "short"], np.random.default_rng(0).normal(size=(81, 5)))
    queries = {
        "nearby": {"count": 60},
        "map": {"lists": f"{words[0]} short"},
        "axes": {"words": f"{words[0]} short"},
        "compare": {"other": vectors},
    }
    for name in WIDGETS:
        page = client.get(f"/embed/{name}", params={"vectors": vectors} | queries.get(name, {}))
        assert (page.status_code, len(page.content) < 1e6) == (200, True), name


def test_completions_follow_the_vocabulary_in_use(client):
    def offered(**query):
        return client.get("/completions", params=query).json()

    assert offered(typed="Moon")[0] == "moon"
    assert "moonlight" in offered(typed="moon")
    assert offered(typed="moon", vectors="fit") == ["moon"]
    assert offered(typed="s", vectors="fit", text="sat set set on", min_count=2) == ["set"]
