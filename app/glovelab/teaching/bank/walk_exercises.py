"""Part 5: the walk."""

import math

from glovelab.glove.adagrad import adagrad_step
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.numbers import exactly, format_number, term, vector
from glovelab.teaching.questions import DIRECTIONS, ByHand, Prediction, Search, direction
from glovelab.widgets.core.settings import Value

RULE_IN_WORDS = {
    "accumulating": "add the slope’s square to the sum first, and then step downhill by rate × slope / √sum",
    "released": "step downhill by rate × slope / √sum first, and then add the slope’s square to the sum",
    "stanford": "step downhill by rate × slope / √sum first, and then add (rate × slope)² to the sum",
}


@exercise(5, "lowest-objective", "Judge a reach by its objective")
def lowest_objective(material: Material, rng: SeededRandom) -> Prediction:
    wide = max(material.settings.reach, 2)

    def experiment() -> tuple[int, str]:
        place, change = direction(material.fit(reach=wide).final_loss, material.fit(reach=1).final_loss)
        return place, (
            f"It {change}, as the filled cells go from {material.table(reach=wide).filled:,} to "
            f"{material.table(reach=1).filled:,}. Each reach has its own table and so its own objective. A lower "
            "one may only mean that there was less to fit, so it cannot choose the reach."
        )

    return Prediction(
        f"Cut the reach from {wide} to 1, so that the table knows less about each word, and fit again. "
        "What happens to the objective at rest?",
        DIRECTIONS,
        experiment,
    )


@exercise(5, "slope", "Find a slope")
def slope(material: Material, rng: SeededRandom) -> ByHand:
    pair, word, context, [e] = material.pair(rng), rng.tenths(2), rng.tenths(2), rng.tenths(1)
    f = rng.choice([0.1, 0.2, 0.25, 0.4, 0.8])
    answer = 2 * f * e * context[0]
    return ByHand(
        f"The walk visits the cell in {pair}. Suppose that its weight is f = {format_number(f)} and its error is "
        f"e = {format_number(e)}, with w = {vector(word)} and w̃ = {vector(context)}. What is the slope of f·e² "
        "along the first number of w?",
        answer,
        "The first number of w enters the error multiplied by the first of w̃. So the slope is "
        f"2·f·e·w̃₁ = 2 × {format_number(f)} × {term(e)} × {term(context[0])} = {format_number(answer)}.",
        {
            "You left out the 2 that comes from the square.": answer / 2,
            "You multiplied by w. The slope along w comes from the other vector, w̃.": 2 * f * e * word[0],
            "That is the slope along a bias. Multiply it by the first number of w̃.": 2 * f * e,
            "You left out the weight.": answer / f,
        },
    )


@exercise(5, "update", "Take one step")
def update(material: Material, rng: SeededRandom) -> ByHand:
    word, [gradient], rate, rule = (
        material.pair(rng).row,
        rng.tenths(1),
        material.settings.rate,
        material.settings.rule,
    )
    total = rng.choice([0.09, 0.16, 0.25, 0.5, 0.64] if rule == "accumulating" else [1.21, 1.44, 1.5, 2.25])
    move, _ = adagrad_step(gradient, total, rate, rule, is_bias=False)
    added = total + gradient**2
    used, other = (added, total) if rule == "accumulating" else (total, added)
    root = (
        f"√({format_number(total)} + {term(gradient)}²)"
        if rule == "accumulating"
        else f"√{format_number(total)}"
    )
    when = "before" if rule == "accumulating" else "only after"
    return ByHand(
        f"One number in the vector of “{word}” has slope {format_number(gradient)}, and its sum of squares so far is "
        f"{format_number(total)}. The rate is {exactly(rate)} and the rule is {rule}: {RULE_IN_WORDS[rule]}. By how "
        "much does the number change? Give the sign too.",
        -move,
        f"The divisor is {root} = {format_number(math.sqrt(used))}. Downhill is against the slope, so the change is "
        f"−{exactly(rate)} × {term(gradient)} / {format_number(math.sqrt(used))} = {format_number(-move)}.",
        {
            "That is uphill. The number moves against its slope.": move,
            f"Under this rule the square joins the sum {when} the step.": -rate * gradient / math.sqrt(other),
            "You divided by the sum. Divide by its square root.": -rate * gradient / used,
            "You left out AdaGrad’s divisor.": -rate * gradient,
            "You left out the rate.": -move / rate,
        },
    )


@exercise(5, "agreeing-totals", "Make two totals agree")
def agreeing_totals(material: Material, rng: SeededRandom) -> Search:
    fixed: dict[str, Value] = {"passes": 1, "rule": "accumulating"}

    def trial(rate: float) -> tuple[bool, str]:
        fit = material.fit(rate=rate, **fixed)
        gap = abs(fit.losses[0] / fit.final_loss - 1) if fit.final_loss else math.inf
        return gap <= 0.001, (
            f"the pass adds up to {format_number(fit.losses[0], 6)} and the objective at rest is "
            f"{format_number(fit.final_loss, 6)}. They differ by {format_number(100 * gap, 2)}%, because the pass is added up "
            "while the numbers are still moving."
        )

    return Search(
        "Take one pass under the accumulating rule. Find a rate at which that pass’s loss is within 0.1% of "
        "the objective at rest.",
        "rate",
        trial,
        [1e-4, 1e-5, 1e-6, 1e-12],
        fixed,
    )
