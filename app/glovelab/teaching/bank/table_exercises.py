"""Part 2: the table."""

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.teaching.exercises import exercise
from glovelab.teaching.material import Line, Material, SeededRandom, cells_of
from glovelab.teaching.numbers import format_number
from glovelab.teaching.questions import DIRECTIONS, ByHand, Prediction, Search, direction, smallest


def _rules(m: Material) -> str:
    adds = "1/d" if m.s.distance == "harmonic" else "1, whatever d is"
    return f"Count this text alone at {m.window}. A neighbour d places away adds {adds}."


def _adds(m: Material, apart: int) -> str:
    return f"1/{apart}" if m.s.distance == "harmonic" and apart > 1 else "1"


def _miscounts(m: Material, lines: list[Line]) -> dict[str, dict[tuple[int, int], float]]:
    """The tables that the usual slips give."""
    if m.s.distance == "harmonic":
        tables = {"You forgot 1/d, and added 1 for every neighbour.": m.count(lines, distance="uniform")}
    else:
        tables = {"You used 1/d. Here every neighbour adds 1.": m.count(lines, distance="harmonic")}
    tables["You let the window cross the end of a line."] = m.count([sum(lines, ())])
    if m.s.side == "both":
        tables["You looked on one side only. This window looks both ways."] = m.count(lines, side="left")
    else:
        tables["You looked on both sides. This window looks only to the left."] = m.count(lines, side="both")
    tables["You looked one place too far."] = m.count(lines, reach=m.s.reach + 1)
    tables["You counted the first line and left out the second."] = m.count(lines[:1])
    return {slip: cells_of(table) for slip, table in tables.items()}


@exercise(2, "mean-logarithm", "Widen the window")
def mean_logarithm(m: Material, dice: SeededRandom) -> Prediction:
    narrow, wide = min(m.s.reach, 17), min(m.s.reach, 17) + 3

    def experiment() -> tuple[int, str]:
        before, after = m.table(reach=narrow), m.table(reach=wide)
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
def cell(m: Material, dice: SeededRandom) -> ByHand:
    lines = m.lines(dice)
    right, wrong = cells_of(m.count(lines)), _miscounts(m, lines)

    def slips_told_apart(at: tuple[int, int]) -> int:
        return len({round(table.get(at, 0), 6) for table in wrong.values()} | {round(right[at], 6)})

    cells = dice.shuffled([(i, j) for i, j in right if i != j])
    i, j = at = dice.choice(sorted(cells, key=slips_told_apart)[-4:])
    distances = [
        abs(here - there)
        for line in lines
        for here in range(len(line))
        for there in range(len(line) if m.s.side == "both" else here)
        if (line[here], line[there]) == at and abs(here - there) <= m.s.reach
    ]
    terms = " + ".join(_adds(m, apart) for apart in distances)
    return ByHand(
        f"{_rules(m)} What is the count in row “{m.words[i]}”, column “{m.words[j]}”?",
        right[at],
        f"The window round “{m.words[i]}” finds “{m.words[j]}” at distance "
        f"{', then '.join(map(str, distances))}. So X = {terms}"
        + ("." if terms == "1" else f" = {format_number(right[at])}."),
        {slip: table[at] for slip, table in wrong.items() if at in table},
        lines=m.spelt(lines),
    )


@exercise(2, "total", "Add up a whole table")
def total(m: Material, dice: SeededRandom) -> ByHand:
    lines = m.lines(dice)
    answer = float(m.count(lines).counts.sum())
    pairs = {d: sum(max(0, len(line) - d) for line in lines) for d in range(1, m.s.reach + 1)}
    terms = " + ".join(f"{number} × {_adds(m, d)}" for d, number in pairs.items() if number)
    both = f"Each pair adds to two cells, so the total is 2 × ({terms})"
    return ByHand(
        f"{_rules(m)} What do all the cells add up to? You need not fill in the table.",
        answer,
        "A line of n words has n − d pairs that stand d apart. "
        f"{both if m.s.side == 'both' else f'The total is {terms}'} = {format_number(answer)}.",
        {slip: sum(table.values()) for slip, table in _miscounts(m, lines).items()},
        lines=m.spelt(lines),
    )


@exercise(2, "first-meeting", "Fill an empty cell")
def first_meeting(m: Material, dice: SeededRandom) -> Search:
    wide, narrow = m.table(reach=6), m.table(reach=2)
    for i in m.telling(dice):
        if far := sorted({*wide.row(i)[0].tolist()} - {*narrow.row(i)[0].tolist(), i}):
            j = dice.choice(far)
            break
    else:
        raise GloveLabError("This question needs longer lines: a wider window finds no new pair here.")

    def trial(reach: int) -> tuple[bool, str]:
        columns, counts = m.table(reach=reach).row(i)
        x = counts[columns == j].sum()
        return x > 0, f"the cell holds {format_number(x)}." if x else "the cell is empty."

    return smallest(
        f"In the table of the whole text, find the smallest reach at which the cell in row “{m.words[i]}”, "
        f"column “{m.words[j]}” is filled.",
        "reach",
        range(1, 21),
        trial,
    )
