"""exact.js takes the same steps as the numba kernel, to the bit. Node.js runs it."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from glovelab.glove.adagrad import CLIP, EPSILON
from glovelab.glove.cooccurrence import count
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels import exact
from glovelab.glove.optimizer import ExactOptimizer
from tests.text_samples import two_topics

SCRIPT = """
import { readFileSync } from "node:fs";
import { runPasses } from "./exact.mjs";
const [lists, settings] = JSON.parse(readFileSync(0, "utf8"));
const arrays = lists.map((list, k) => (k >= 1 && k <= 3 ? Int32Array : Float64Array).from(list));
runPasses(arrays, ...settings);
console.log(JSON.stringify(arrays.map((array) => [...array])));
"""


RULES = ["accumulating", "released", "stanford"]
CASES = [(rule, options, 1) for rule in RULES for options in ({}, {"biases": False, "decay": 0.3})]


@pytest.mark.parametrize(("rule", "options", "scale"), [*CASES, ("stanford", {"cap": 1}, 200)])
def test_it_takes_the_same_steps(tmp_path, rule, options, scale):
    settings = FitSettings(rule=rule, **options)
    optimizer = ExactOptimizer(table := count(two_topics(), reach=2), settings)
    optimizer.parameters.context[:] *= scale  # At 200 some gradients are clipped.
    optimizer.parameters.word[:] *= scale
    orders = np.array([np.random.default_rng(seed).permutation(table.filled) for seed in range(3)])
    arrays = [np.zeros(3), orders, *optimizer.examples, *optimizer.state_arrays]
    given = [
        [each.ravel().tolist() for each in arrays],
        [rule, settings.rate, settings.decay, settings.biases, EPSILON, CLIP],
    ]
    shutil.copy(Path(exact.__file__).with_suffix(".js"), tmp_path / "exact.mjs")
    (tmp_path / "run.mjs").write_text(SCRIPT)
    found = json.loads(
        subprocess.check_output(["node", "run.mjs"], input=json.dumps(given).encode(), cwd=tmp_path)
    )

    losses = exact.run_passes(orders, optimizer.examples, optimizer.parameters, optimizer.sums, settings)
    assert found[0] == losses.tolist()
    assert found[6:] == [each.ravel().tolist() for each in optimizer.state_arrays]
