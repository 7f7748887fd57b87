"""Part 4: weighting the evidence."""

import math

import numpy as np

from glovelab.glove.weighting import weights
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.numbers import exactly, format_number, term
from glovelab.teaching.questions import DIRECTIONS, ByHand, Prediction, Search, direction


def _weight_working(x: float, cap: float, alpha: float) -> str:
    if x >= cap:
        return f"{format_number(x)} is at or above the cap, so f = 1."
    return f"f = ({format_number(x)} / {exactly(cap)})^{exactly(alpha)} = {format_number(float(weights(x, cap, alpha)))}."


@exercise(4, "double-cap", "Double the cap")
def double_cap(material: Material, rng: SeededRandom) -> Prediction:
    low = min(material.settings.cap, 1e6)

    def experiment() -> tuple[int, str]:
        counts = material.table().counts
        before, after = (weights(counts, cap, material.settings.alpha) for cap in (low, 2 * low))
        place, change = direction(100 * before.max() / before.sum(), 100 * after.max() / after.sum())
        if place != 1:
            why = "The old cap was holding this pair back, and the new one holds it back less."
        elif counts.max() <= low:
            why = "No count passes the cap, so doubling it multiplies every weight by the same factor."
        else:
            why = "Every pair weighs the same under both caps."
        return place, f"As a percentage, it {change}. {why}"

    return Prediction(
        f"At alpha {exactly(material.settings.alpha)}, raise the cap from {exactly(low)} to {exactly(2 * low)}. What "
        "happens to the commonest pair’s share of all the weight?",
        DIRECTIONS,
        experiment,
    )


@exercise(4, "weight", "Weigh a pair")
def weight(material: Material, rng: SeededRandom) -> ByHand:
    pair, cap, alpha = material.pair(rng), material.settings.cap, material.settings.alpha
    return ByHand(
        f"The cell in {pair} holds X = {format_number(pair.x)}. What is its weight f(X), at cap {exactly(cap)} and "
        f"alpha {exactly(alpha)}?",
        float(weights(pair.x, cap, alpha)),
        _weight_working(pair.x, cap, alpha),
        {
            "From the cap onwards the weight stays at 1.": (pair.x / cap) ** alpha,
            "You left out the power: raise X / cap to alpha.": pair.x / cap,
            "You multiplied by alpha. It is a power.": alpha * pair.x / cap,
            "Divide by the cap first, and then raise to the power.": pair.x**alpha / cap,
            "You did not divide by the cap.": pair.x**alpha,
        },
    )


@exercise(4, "term", "Work out one term of the objective")
def objective_term(material: Material, rng: SeededRandom) -> ByHand:
    pair, alpha = material.pair(rng), material.settings.alpha
    cap = math.ceil(pair.x * rng.choice([0.5, 1.5, 3]))
    prediction = round(math.log(pair.x) + rng.choice([-1.4, -0.8, -0.6, 0.6, 0.8, 1.4]), 1)
    f, e = float(weights(pair.x, cap, alpha)), prediction - math.log(pair.x)
    return ByHand(
        f"The cell in {pair} holds X = {format_number(pair.x)}, and a fit predicts {format_number(prediction)} for its "
        f"logarithm. With the cap at {cap:,} and alpha {exactly(alpha)}, how much does this cell add to the "
        "objective?",
        f * e**2,
        f"{_weight_working(pair.x, cap, alpha)} The error is {format_number(prediction)} − ln {format_number(pair.x)} = "
        f"{format_number(e)}. The term is {format_number(f)} × {term(e)}² = {format_number(f * e**2)}.",
        {
            "You used the logarithm to base 10. GloVe uses the natural one, ln.": (
                f * (prediction - math.log10(pair.x)) ** 2
            ),
            "You did not square the error.": f * e,
            "You left out the weight.": e**2,
            "You squared the weight too. Only the error is squared.": (f * e) ** 2,
            "From the cap onwards the weight stays at 1.": (pair.x / cap) ** alpha * e**2,
            "You compared the prediction with the count. Use its logarithm.": f * (prediction - pair.x) ** 2,
        },
        slack=0.02 * f * e**2,
    )


@exercise(4, "place-cap", "Place the cap")
def place_cap(material: Material, rng: SeededRandom) -> Search:
    counts = material.table().counts
    distinct = np.unique(counts.round(2))[::-1][:8]
    witness = rng.choice((distinct[2:] if len(distinct) > 2 else distinct).tolist())
    caps = [witness, round(witness - 0.005, 3)]
    target = int((counts >= caps[-1]).sum())

    def trial(cap: float) -> tuple[bool, str]:
        capped = int((counts >= cap).sum())
        advice = "" if capped == target else f" {'Raise' if capped > target else 'Lower'} the cap."
        return capped == target, f"the number of capped pairs is {capped:,}.{advice}"

    return Search(
        f"A pair is capped when its count is at or above the cap. Find a cap at which the number of capped "
        f"pairs is exactly {target:,}.",
        "cap",
        trial,
        caps,
    )
