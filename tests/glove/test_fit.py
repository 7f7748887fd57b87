import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.stats import ortho_group

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix, count
from glovelab.glove.corpus import from_text
from glovelab.glove.fit import DivergedError, fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels import exact
from glovelab.glove.loss import total_loss, training_examples
from glovelab.glove.model import Parameters
from glovelab.glove.optimizer import make_optimizer
from glovelab.glove.weighting import weights
from glovelab.teaching.take_home import plain, reading
from tests.text_samples import TOY, two_topics, zipf_text

FIGURES = json.loads((Path(__file__).parents[1] / "two-topics-figures.json").read_text())
RULES, ORDERS = ["accumulating", "released", "stanford"], ["exact", "blocked"]

deterministic = settings(derandomize=True, deadline=None, max_examples=30)
fit_settings = st.builds(
    FitSettings,
    cap=st.floats(0.5, 200),
    alpha=st.floats(0, 1),
    width=st.integers(1, 20),
    passes=st.integers(0, 3),
    rate=st.floats(1e-3, 0.1),
    seed=st.integers(0, 2**40),
    rule=st.sampled_from(RULES),
    biases=st.booleans(),
)


def toy_table(reach=2):
    return count(two_topics(), reach=reach)


def flatten(parameters):
    return np.concatenate([array.ravel() for array in parameters])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("key", "reach", "width"), [("fit_by_rule", 2, 8), ("fit_by_rule_reach_5_width_50", 5, 50)]
)
def test_the_two_topics_figures(key, reach, width, rule):
    table = toy_table(reach)
    fitted = fit(table, FitSettings(width=width, rule=rule))
    word, context, word_bias, _ = fitted.parameters
    ours = {
        "first_pass": fitted.losses[0],
        "last_pass": fitted.losses[-1],
        "at_rest": fitted.final_loss,
        "smallest_divisor": np.sqrt(fitted.sums.word.min()),
        "largest_divisor": np.sqrt(fitted.sums.word.max()),
        "mean_word_bias": word_bias.mean(),
        "mean_dot_product": (word[table.rows] * context[table.columns]).sum(axis=1).mean(),
    }
    assert ours == pytest.approx({name: FIGURES[key][rule][name] for name in ours}, abs=1e-6)


def test_the_loss_of_a_pass_that_barely_moves_is_the_final_loss():
    fitted = fit(toy_table(), FitSettings(passes=1, rate=1e-12))
    assert fitted.losses[0] == pytest.approx(FIGURES["one_pass_rate_1e-12"], abs=1e-6)
    assert fitted.losses[0] == pytest.approx(fitted.final_loss, abs=1e-9)


def test_weights():
    assert weights([0, 25, 100, 400], cap=100, alpha=0.5).tolist() == [0, 0.5, 1, 1]
    assert weights([0, 3], cap=1e-300, alpha=0).tolist() == [0, 1]


def test_the_gradients_agree_with_finite_differences():
    table = CooccurrenceMatrix(2, np.array([0, 1, 1]), np.array([1], np.int32), np.array([7.0]))
    # With these settings, the first step is the gradient itself.
    settings = FitSettings(width=3, passes=0, rate=1.0, cap=50, rule="released")
    before = fit(table, settings).parameters
    optimizer = make_optimizer(table, settings, 1)
    optimizer.run_passes(1)
    differences = []
    for array in before:
        for index in np.ndindex(array.shape):
            losses = []
            for delta in 1e-6, -2e-6:
                array[index] += delta
                losses.append(total_loss(optimizer.examples, before))
            array[index] += 1e-6
            differences.append((losses[0] - losses[1]) / 2e-6)
    assert np.count_nonzero(differences) == 8
    assert flatten(before) - flatten(optimizer.parameters) == pytest.approx(differences, abs=1e-8)


@deterministic
@given(fit_settings)
def test_rotation_keeps_the_loss(settings):
    table, settings = toy_table(), replace(settings, width=settings.width + 1)
    fitted = fit(table, settings)
    rotation = ortho_group.rvs(settings.width, random_state=settings.seed % 2**32)
    word, context, *biases = fitted.parameters
    rotated = Parameters(word @ rotation, context @ rotation, *biases)
    assert total_loss(
        training_examples(table.rows, table.columns, table.counts, settings.cap, settings.alpha), rotated
    ) == pytest.approx(fitted.final_loss, rel=1e-10)


@deterministic
@given(fit_settings)
def test_the_kernel_equals_the_plain_version(settings):
    vocabulary, documents = reading.read(TOY)
    cells = plain.count(documents)
    options = {name: value for name, value in asdict(settings).items() if name not in ("order", "decay")}
    parameters, losses = plain.fit(cells, len(vocabulary), **options)
    fitted = fit(toy_table(), settings)
    assert flatten(fitted.parameters) == pytest.approx(flatten(parameters), abs=1e-9)
    assert fitted.losses == pytest.approx(losses)
    assert fitted.final_loss == pytest.approx(
        plain.total_loss(cells, parameters, settings.cap, settings.alpha)
    )


def blocked_cell_orders(optimizer, table, passes):
    """Return the cells' indices in the order in which the blocked optimizer takes them: (passes, filled)."""
    stripe_count, orders = len(optimizer.blocks.stripes), []
    keys = table.rows.astype(np.int64) * table.size + table.columns
    for number in range(passes):
        order = []
        for columns in optimizer.rounds(number):
            for s, t in enumerate(columns):
                i, j = optimizer.blocks.block(s, t).view(np.uint16).reshape(-1, 4).T[:2].astype(np.int64)
                order += np.searchsorted(
                    keys, (i * stripe_count + s) * table.size + j * stripe_count + t
                ).tolist()
        assert sorted(order) == list(range(table.filled))
        orders.append(order)
    return np.array(orders, np.int64).reshape(passes, table.filled)


def assert_close(found, expected, *, relative, absolute):
    """Compare as `pytest.approx` does, which takes seconds for arrays of this size."""
    np.testing.assert_array_less(abs(found - expected), np.maximum(relative * abs(expected), absolute))
    assert np.isfinite(found).all()


def assert_same_steps(table, settings, *, scale=1):
    """Assert that the blocked optimizer takes the steps that the exact kernel takes in the same order.

    Both start from initial vectors multiplied by `scale`.
    """
    blocked, reference = (
        make_optimizer(table, replace(settings, order=order), 1) for order in ("blocked", "exact")
    )
    blocked.state[..., 0, : settings.width] *= scale
    reference.parameters.word[:] *= scale
    reference.parameters.context[:] *= scale
    orders = blocked_cell_orders(blocked, table, settings.passes)
    losses = exact.run_passes(orders, reference.examples, reference.parameters, reference.sums, settings)
    assert blocked.run_passes(settings.passes) == pytest.approx(losses, rel=1e-4)
    assert_close(flatten(blocked.parameters), flatten(reference.parameters), relative=1e-4, absolute=2e-4)
    vectors = slice(2 * reference.sums.word.size)
    assert_close(
        flatten(blocked.sums)[vectors], flatten(reference.sums)[vectors], relative=1e-3, absolute=1e-6
    )
    assert blocked.loss_and_scale() == pytest.approx(reference.loss_and_scale(), rel=1e-4)


@deterministic
@given(fit_settings, st.sampled_from([0.0, 0.3]))
# This example has a gradient near ε.
@example(FitSettings(cap=65, alpha=1, width=10, passes=3, rate=0.03, seed=774, biases=False), 0.0)
def test_the_blocked_order_takes_the_same_steps(settings, decay):
    assert_same_steps(toy_table(), replace(settings, decay=decay))


@pytest.mark.parametrize("width", [14, 15, 50])
def test_the_same_steps_across_many_stripes_and_lanes(width):
    assert_same_steps(
        count(from_text(zipf_text(12_000, 9000)), reach=2),
        FitSettings(width=width, passes=2, rule="released"),
    )


def test_the_same_steps_where_stanford_clips():
    assert_same_steps(toy_table(), FitSettings(cap=1, passes=1, rule="stanford"), scale=200)


@pytest.mark.parametrize("rule", RULES)
def test_threads_change_no_byte(rule):
    table = count(from_text(zipf_text(30_000, 9000)), reach=3)
    fits = [
        fit(table, FitSettings(passes=2, rule=rule, order="blocked"), threads=threads)
        for threads in (1, 2, 4)
    ]
    assert (
        len({(flatten(each.parameters).tobytes(), each.losses.tobytes(), each.final_loss) for each in fits})
        == 1
    )


@pytest.mark.parametrize("order", ORDERS)
def test_on_pass_does_not_change_the_fit(order):
    calls = []
    fitted = fit(
        toy_table(), FitSettings(passes=3, order=order), on_pass=lambda *arguments: calls.append(arguments)
    )
    assert [(number, loss) for number, loss, _ in calls] == list(enumerate(fitted.losses, 1))
    for number, _, parameters in calls:
        assert np.array_equal(
            flatten(parameters), flatten(fit(toy_table(), FitSettings(passes=number, order=order)).parameters)
        )


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("rate", [1e3, 1e30, 1e308])
def test_a_fit_that_diverges_raises_an_error(rate, rule, order):
    with pytest.raises(DivergedError, match="lower rate") as raised:
        fit(toy_table(), FitSettings(rate=rate, rule=rule, order=order))
    assert raised.value.setting == "rate"


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("text", "cap"), [("a b a", 100), ("a b", 100), ("a b a", 1e-320), ("a b a", 1e308)])
def test_the_smallest_texts_and_extreme_caps_give_finite_vectors(text, cap, rule, order):
    fitted = fit(count(from_text(text), reach=2), FitSettings(width=2, cap=cap, rule=rule, order=order))
    assert fitted.parameters.vectors.shape == (2, 2) and np.isfinite(fitted.parameters.vectors).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no words"), ("?! …", "no words"), ("a\nb", "within reach"), ("a a a", "nothing to be compared")],
)
def test_a_text_with_nothing_to_fit_is_refused(text, message):
    with pytest.raises(GloveLabError, match=message):
        fit(count(from_text(text), reach=2), FitSettings())


@pytest.mark.parametrize(
    "wrong", [{"cap": 0}, {"alpha": 2}, {"rate": float("nan")}, {"width": 0}, {"seed": -1}, {"rule": "adam"}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(GloveLabError) as raised:
        FitSettings(**wrong)
    assert raised.value.setting in wrong


def run_in_subprocess(script, **environment):
    """Run a script in a new Python process, and return its output parsed as JSON."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment
    process = subprocess.run(
        [sys.executable, "-W", "error", "-c", script], env=environment, capture_output=True
    )
    assert process.returncode == 0, process.stderr.decode()
    return json.loads(process.stdout)


@pytest.mark.slow
def test_everything_runs_as_plain_python_with_the_same_result():
    script = f"""
from glovelab.glove import cooccurrence, corpus, fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels import exact
assert not hasattr(exact._run_passes, "py_func")
table = cooccurrence.count(corpus.from_text({TOY!r}), reach=2)
cases = [FitSettings(passes=2, rule=rule, order=order) for order in {ORDERS} for rule in {RULES}]
print([fit.fit(table, settings).parameters.vectors.tolist() for settings in cases])
"""
    interpreted = np.array(run_in_subprocess(script, NUMBA_DISABLE_JIT="1"))
    cases = [FitSettings(passes=2, rule=rule, order=order) for order in ORDERS for rule in RULES]
    compiled = np.array([fit(toy_table(), settings).parameters.vectors for settings in cases])
    assert interpreted[:3] == pytest.approx(compiled[:3], abs=1e-12)
    assert interpreted[3:] == pytest.approx(compiled[3:], abs=1e-5)


@pytest.mark.slow
def test_kernels_compile_where_nothing_is_writable():
    script = """
from numba.core import caching
def refuse(self): raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
from glovelab.glove.kernels.exact import RELEASED, _step
assert isinstance(_step._cache, caching.NullCache)
print(list(_step(2.0, 4.0, 1.0, RELEASED, False)))
"""
    assert run_in_subprocess(script) == pytest.approx([1, 8])
