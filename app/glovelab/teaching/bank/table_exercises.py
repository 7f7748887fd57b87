"""Part 2: the table."""

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Line, Material, SeededRandom, cells_of
from glovelab.teaching.numbers import format_number
from glovelab.teaching.questions import DIRECTIONS, ByHand, Prediction, Search, direction, smallest


def _rules(material: Material) -> str:
    adds = "1/d" if material.settings.distance == "harmonic" else "1, whatever d is"
    return f"Count this text alone at {material.window}. A neighbour d places away adds {adds}."


def _adds(material: Material, apart: int) -> str:
    return f"1/{apart}" if material.settings.distance == "harmonic" and apart > 1 else "1"


def _miscounts(material: Material, lines: list[Line]) -> dict[str, dict[tuple[int, int], float]]:
    """The tables that the usual slips give."""
    if material.settings.distance == "harmonic":
        tables = {
            "You forgot 1/d, and added 1 for every neighbour.": material.count(lines, distance="uniform")
        }
    else:
        tables = {"You used 1/d. Here every neighbour adds 1.": material.count(lines, distance="harmonic")}
    tables["You let the window cross the end of a line."] = material.count([sum(lines, ())])
    if material.settings.side == "both":
        tables["You looked on one side only. This window looks both ways."] = material.count(
            lines, side="left"
        )
    else:
        tables["You looked on both sides. This window looks only to the left."] = material.count(
            lines, side="both"
        )
    tables["You looked one place too far."] = material.count(lines, reach=material.settings.reach + 1)
    tables["You counted the first line and left out the second."] = material.count(lines[:1])
    return {slip: cells_of(table) for slip, table in tables.items()}


@exercise(2, "mean-logarithm", "Widen the window")
def mean_logarithm(material: Material, rng: SeededRandom) -> Prediction:
    narrow, wide = min(material.settings.reach, 17), min(material.settings.reach, 17) + 3

    def experiment() -> tuple[int, str]:
        before, after = material.table(reach=narrow), material.table(reach=wide)
        place, change = direction(np.log(before.counts).mean(), np.log(after.counts).mean())
        why = (
            "The new cells hold small counts, and pull the mean down more than the old ones push it up.",
            "The longer window finds nothing that moves it.",
            "The old cells grow, and that outweighs any new cells with small counts.",
        )
        return place, (
            f"It {change}, as the filled cells go from {before.filled:,} to {after.filled:,}. {why[place]}"
        )

    return Prediction(
        f"Raise the reach from {narrow} to {wide}. No count can fall. What happens to the mean of ln X over "
        "the filled cells?",
        DIRECTIONS,
        experiment,
    )


@exercise(2, "cell", "Count a cell")
def cell(material: Material, rng: SeededRandom) -> ByHand:
    lines = material.lines(rng)
    right, wrong = cells_of(material.count(lines)), _miscounts(material, lines)

    def slips_told_apart(at: tuple[int, int]) -> int:
        return len({round(table.get(at, 0), 6) for table in wrong.values()} | {round(right[at], 6)})

    cells = rng.shuffled([(i, j) for i, j in right if i != j])
    i, j = at = rng.choice(sorted(cells, key=slips_told_apart)[-4:])
    distances = [
        abs(here - there)
        for line in lines
        for here in range(len(line))
        for there in range(len(line) if material.settings.side == "both" else here)
        if (line[here], line[there]) == at and abs(here - there) <= material.settings.reach
    ]
    terms = " + ".join(_adds(material, apart) for apart in distances)
    return ByHand(
        f"{_rules(material)} What is the count in row “{material.words[i]}”, column “{material.words[j]}”?",
        right[at],
        f"The window round “{material.words[i]}” finds “{material.words[j]}” at distance "
        f"{', then '.join(map(str, distances))}. So X = {terms}"
        + ("." if terms == "1" else f" = {format_number(right[at])}."),
        {slip: table[at] for slip, table in wrong.items() if at in table},
        lines=material.spelt(lines),
    )


@exercise(2, "total", "Add up a whole table")
def total(material: Material, rng: SeededRandom) -> ByHand:
    lines = material.lines(rng)
    answer = float(material.count(lines).counts.sum())
    pairs = {d: sum(max(0, len(line) - d) for line in lines) for d in range(1, material.settings.reach + 1)}
    terms = " + ".join(f"{number} × {_adds(material, d)}" for d, number in pairs.items() if number)
    both = f"Each pair adds to two cells, so the total is 2 × ({terms})"
    return ByHand(
        f"{_rules(material)} What do all the cells add up to? You need not fill in the table.",
        answer,
        "A line of n words has n − d pairs that stand d apart. "
        f"{both if material.settings.side == 'both' else f'The total is {terms}'} = {format_number(answer)}.",
        {slip: sum(table.values()) for slip, table in _miscounts(material, lines).items()},
        lines=material.spelt(lines),
    )


@exercise(2, "first-meeting", "Fill an empty cell")
def first_meeting(material: Material, rng: SeededRandom) -> Search:
    wide, narrow = material.table(reach=6), material.table(reach=2)
    for i in material.telling(rng):
        if far := sorted({*wide.row(i)[0].tolist()} - {*narrow.row(i)[0].tolist(), i}):
            j = rng.choice(far)
            break
    else:
        raise GloveLabError("This question needs longer lines: a wider window finds no new pair here.")

    def trial(reach: int) -> tuple[bool, str]:
        columns, counts = material.table(reach=reach).row(i)
        x = counts[columns == j].sum()
        return x > 0, f"the cell holds {format_number(x)}." if x else "the cell is empty."

    return smallest(
        f"In the table of the whole text, find the smallest reach at which the cell in row “{material.words[i]}”, "
        f"column “{material.words[j]}” is filled.",
        "reach",
        range(1, 21),
        trial,
    )
