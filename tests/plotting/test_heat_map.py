"""A heat map's paths cover each cell once, in the shade of its value."""

import re

import numpy as np

from glovelab.plotting.heat_map import LEVELS, heat_map


def painted(shaded):
    cells = np.zeros((shaded.rows, shaded.columns))
    for strength, path in shaded.shades:
        x = y = 0
        for across, down, length in re.findall(r"m(-?\d+) (\d+)h(\d+)", path):
            x, y = x + int(across), y + int(down)
            cells[y, x : x + int(length)] += strength
            x += int(length)
    return cells


def test_the_paths_paint_the_matrix_to_within_half_a_shade():
    values = np.random.default_rng(0).normal(size=(30, 17))
    assert np.abs(painted(heat_map(values, 2)) - np.clip(values / 2, -1, 1)).max() < 0.5 / LEVELS + 0.005


def test_a_vector_is_one_row_and_a_missing_value_is_blank():
    assert painted(heat_map([4, 4, np.nan, -2, 0], 4)).tolist() == [[1, 1, 0, -0.5, 0]]
