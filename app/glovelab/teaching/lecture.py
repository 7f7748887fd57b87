"""The lecture that is given from the tour: its slides in order, and what to ask and do on each."""

from dataclasses import dataclass, field

RECAP = "recap"
"""The name of the last slide, which draws the whole pipeline. Every other slide has its widget's name."""


@dataclass(frozen=True)
class LectureStep:
    """One slide of the lecture: the minutes it takes, a question for the room, and what answers it."""

    minutes: int
    ask: str
    do: str
    opens_with: dict[str, float] = field(default_factory=dict)
    """The settings in which the slide differs from its scene, so that it does not give the answer away."""


LECTURE = {
    "clusters": LectureStep(
        4,
        "These words were placed by counting what stands within ten words of each. Would counting only the "
        "adjacent words do as well?",
        "Take the reach to 1: the groups blur. Go back to 10, and press Replay. A few words stray, because "
        "they have few counts or two meanings. Ask for another food or instrument, and add it. A word from "
        "none of the six groups has no right place here.",
    ),
    "cloze": LectureStep(
        3,
        "Which word is missing, and how do you know?",
        "Click the room’s choice. Then read the distances: one-hot vectors are all equally far apart, and "
        "dense vectors are not.",
    ),
    "counts": LectureStep(
        5,
        "When the window moves one word to the right, which row changes?",
        "Drag the window to the end. Press “All the text”, and ask who sees a pattern. Then sort by group.",
    ),
    "probes": LectureStep(
        4,
        "The bars are P(k | ice) and P(k | steam): how much of each word’s context is k. Now think of river "
        "and road. Which probe will have a ratio nearest to 1: water, traffic or along?",
        "Press “River, road”. Then “Rare pairs”: these rest on a handful of counts, so their ratios are "
        "mostly luck. A logarithm turns a ratio into a difference, and that is why GloVe fits log counts.",
    ),
    "dot": LectureStep(
        3,
        "If we double b, what happens to the dot product? And to the cosine?",
        "Press “Twice as long”: the dot product doubles, and the cosine stays. Then drag b once around a.",
        {"b1": 0.5, "b2": 1.5},
    ),
    "product": LectureStep(
        5,
        "Each word has a vector for its row and one for its column, each with a bias term for how common the "
        "word is. Cheese and senate never meet. What should their cell’s prediction be?",
        "Press “An empty cell”: 0 has no logarithm, so GloVe skips it. Point at other cells, and follow the "
        "sum. Take the width to 1 and then to 16, and read how far the predictions miss.",
    ),
    "descent": LectureStep(
        6,
        "Who can bring the loss below 5?",
        "Drag the arrows as the room says. Press “From the start”, show downhill, and take one step. Here a "
        "step is one epoch, a pass through all the pairs. Press Play. The learning rate sets a step’s size: "
        "show it too high. This is simplified, with one vector for each word and no bias terms.",
    ),
    "weights": LectureStep(
        4,
        "Here every pair weighs the same. Should moon and cheese, which hardly ever meet, matter as much as "
        "football and club?",
        "Watch the bar “With this curve”: rare pairs have nearly half of it. Press “Weight = count”, and a "
        "few common pairs take half. The paper’s curve lies between the two. J is now GloVe’s whole loss.",
        {"cap": 0.1},
    ),
    "directions": LectureStep(
        4,
        "We copied the arrow from france to paris onto japan, and found tokyo. Will it work for germany? For "
        "italy?",
        "Click germany: it does. Click italy: the nearest word is milan. Try the plurals and the "
        "comparatives, and take one request.",
    ),
    "negatives": LectureStep(
        4,
        "GloVe skips empty cells, and so puts eclipse among the body words. A tiny count in each empty cell "
        "corrects that. Will it do the same for potato?",
        "Press “potato”: not this time. Then step through word2vec with ›. Its negative samples do the job "
        "of the tiny counts. Both methods end with dot products that match log counts, adjusted for how "
        "common the words are.",
    ),
    "weat": LectureStep(
        4,
        "If we remove the direction from he to she, is the prejudice gone?",
        "Read the effect size and the p-value. Remove the direction: the gap is zero, but words that leaned "
        "the same way are still neighbours.",
    ),
    "context": LectureStep(
        2,
        "A transformer also starts with one vector for bank. Where will these uses be after six layers?",
        "Slide the layer up to 6. One point becomes two clouds. These points were made ahead, by a small "
        "public transformer.",
        {"layer": 0},
    ),
    RECAP: LectureStep(
        2,
        "What are X, f and J for?",
        "Have students explain the five steps to each other. Press Share for the tour’s address.",
    ),
}
