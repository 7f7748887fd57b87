"""The part of each download that draws the loss curve and a map of the words, with matplotlib."""

from typing import Any

import numpy as np


def draw_loss(axes: Any, losses: list[float]) -> None:
    """Plot each epoch's running loss."""
    axes.plot(range(1, len(losses) + 1), losses, marker="." if len(losses) <= 50 else "")
    axes.set(title="The loss during training", xlabel="epoch", ylabel="running loss", ylim=(0, None))
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)


def flatten(unit: np.ndarray) -> np.ndarray:
    """PCA: the coordinates (words, 2) of the vectors along the two directions in which they spread most."""
    centred = np.pad(unit - unit.mean(axis=0), ((0, 0), (0, 1)))  # so that even width 1 has two directions
    directions = np.linalg.svd(centred, full_matrices=False)[2][:2]
    signs = [np.sign(max(direction, key=abs)) for direction in directions]  # or the map could be mirrored
    return centred @ directions.T * signs


def draw_map(axes: Any, shown: list[str], unit: np.ndarray, topics: dict[str, set[str]]) -> None:
    """Write the words `shown` where their vectors, the rows of `unit`, lie. Each topic has a colour."""
    palette = ["#b34700", "#0b66b0", "#00735a", "#ab2f78", "#7d6400", "#6f36c9"]
    colours = {name: palette[k % len(palette)] for k, name in enumerate(topics)}
    points = flatten(unit)
    across, up = np.maximum(np.ptp(points, axis=0), 1) * (0.11, 0.035)  # about the size of a written word
    placed: list[tuple[float, float]] = []
    for k in np.argsort(points[:, 1]):  # from the bottom, so that a word can move up to clear the others
        x, y = points[k]
        y = max([y, *(other_y + up for other_x, other_y in placed if abs(other_x - x) < across)])
        placed.append((x, y))
        homes = [name for name in topics if shown[k] in topics[name]]
        colour = colours[homes[0]] if len(homes) == 1 else "dimgrey"
        axes.text(x, y, shown[k][:20], color=colour, ha="center", va="center")
    axes.scatter(*zip(*placed, strict=True), s=0)  # unseen, so that the axes hold every word
    axes.margins(0.1, 0.04)
    title = f"The {len(shown)} commonest words, flattened by PCA and moved to be legible"
    axes.set(title=title, xticks=[], yticks=[])
    if topics:
        key = [axes.scatter([], [], color=colour) for colour in colours.values()]
        names = [name[:30].replace("$", r"\$") for name in topics]  # matplotlib reads $…$ as a formula
        axes.legend(key, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncol=4, frameon=False)


def draw(
    losses: list[float], vocabulary: list[str], unit: np.ndarray, topics: dict[str, set[str]], file: str = ""
) -> None:
    """Draw the loss curve beside the map. Save the figure as `file` or, without one, show it."""
    import matplotlib.pyplot as plt

    columns = {"width_ratios": (2, 3)}
    figure, (left, right) = plt.subplots(1, 2, figsize=(12, 6), gridspec_kw=columns, constrained_layout=True)
    draw_loss(left, losses)
    draw_map(right, vocabulary[:40], unit[:40], topics)
    if file:
        figure.savefig(file, dpi=130)
        print(f"Figure: saved as {file}")
    else:
        plt.show()
