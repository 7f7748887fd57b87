"""The lecture that is given from the tour: its slides in order, and what to ask and do on each."""

from typing import NamedTuple

RECAP = "recap"
"""The name of the last slide, which draws the whole pipeline. Every other slide has its widget's name."""


class LectureStep(NamedTuple):
    """One slide of the lecture: the minutes it takes, a question for the room, and what answers it."""

    minutes: int
    ask: str
    do: str


LECTURE = {
    "clusters": LectureStep(
        4,
        "The program sees only which words occur near each other. Can it still find our groups with a "
        "window of one word?",
        "Press Replay. Take the reach to 1 and back to 10: the groups blur, then return. Add a word that "
        "the room suggests.",
    ),
    "cloze": LectureStep(
        3,
        "Which word is missing, and how do you know?",
        "Take a vote, and click the winner. Then read the distances: one-hot vectors are all equally far "
        "apart, and dense vectors are not.",
    ),
    "counts": LectureStep(
        5,
        "When the window moves one word to the right, which row changes?",
        "Drag the window to the end. Show all the text, and ask who sees a pattern. Then sort by group.",
    ),
    "probes": LectureStep(
        4,
        "“Water” is the commonest probe near both words. Does that make it the most useful?",
        "Compare its ratio with those of “solid” and “gas”. Show the rare pairs: their ratios are mostly "
        "luck. A logarithm turns a ratio into a difference, so GloVe fits log counts.",
    ),
    "dot": LectureStep(
        3,
        "If we double b, what happens to the dot product? And to the cosine?",
        "Drag b once around a. Then choose the short b, and double it: the dot product doubles, and the "
        "cosine stays.",
    ),
    "product": LectureStep(
        5,
        "How well can one number for each word copy this matrix?",
        "Point at a cell, and find its terms in the equation. Take the width to 1, then to 16. Show an "
        "empty cell: it has no logarithm, so GloVe skips it.",
    ),
    "descent": LectureStep(
        6,
        "Who can bring the loss below 5?",
        "Let the room tell you which arrow to drag. Show downhill, take one step, and press Play. End with "
        "the learning rate that is too high. Say that this is simplified: two dimensions, one vector for "
        "each word, and no bias terms.",
    ),
    "weights": LectureStep(
        4,
        "Should a pair that was seen once count as much as a pair seen 400 times?",
        "Show equal weights, then weight = count, then the paper’s curve. Watch the middle bar. The "
        "equation is now GloVe’s whole loss.",
    ),
    "directions": LectureStep(
        4,
        "The arrow leads from “japan” to “tokyo”. Where will it lead from “italy”?",
        "Show Italy: the nearest word is “milan”. Try the plurals and the comparatives, and take one "
        "request.",
    ),
    "negatives": LectureStep(
        4,
        "“Moon” and “cheese” hardly ever meet. What keeps their vectors apart?",
        "Press Play: in word2vec, negative samples do. GloVe skips empty cells, so it puts “eclipse” among "
        "the body words. A tiny count in each empty cell corrects that, but not for “potato”.",
    ),
    "weat": LectureStep(
        4,
        "If we remove the direction from “he” to “she”, is the prejudice gone?",
        "Read the effect size and the p-value. Remove the direction: the gap is zero, but most of the "
        "neighbours remain.",
    ),
    "context": LectureStep(
        2,
        "Where should one vector put “bank”?",
        "Slide the layer to 0, and then up to 6. One point becomes two clouds. These "
        "points were made ahead, by a small public transformer.",
    ),
    RECAP: LectureStep(
        2,
        "What are X, f and J for?",
        "Have students explain the five steps to each other. Press Share, so that they leave with the link.",
    ),
}
