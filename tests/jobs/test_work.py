import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.typing import NDArray

from glovelab.errors import LimitError
from glovelab.jobs import admission, work
from glovelab.jobs.admission import BusyError, NeedsJobError
from glovelab.jobs.cache import MISSING, MemoryCache, mapped_array, nbytes


@dataclass(frozen=True)
class Answer:
    numbers: NDArray[np.float32]


class Listener:
    def __init__(self):
        self.events = []

    def begin(self, key, what, seconds):
        self.events.append(what)

    def report(self, done, loss):
        self.events.append((done, loss))


@pytest.fixture(autouse=True)
def context(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path))
    with work.using_context(context := work.WorkContext()):
        yield context


def as_job(listener):
    """Compute as a job's process does, with a cache of its own."""
    return work.using_context(work.WorkContext(listener))


def answer():
    return Answer(np.arange(3, dtype=np.float32))


def must_not_run():
    raise AssertionError("this should not have been computed")


def test_many_threads_compute_a_value_once(context):
    calls, arrived = [], threading.Semaphore(0)

    def compute():
        for _ in range(8):
            arrived.acquire()
        calls.append(1)
        return object()

    def ask(_):
        arrived.release()
        with work.using_context(context):
            return work.cached(("once", "toy"), compute)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ask, range(8)))) == 1
    assert calls == [1]


def test_a_failure_is_not_cached():
    with pytest.raises(ZeroDivisionError):
        work.cached(("fails", "toy"), lambda: 1 / 0)
    assert work.cached(("fails", "toy"), lambda: None) is None
    assert work.cached(("fails", "toy"), must_not_run) is None


def test_small_values_stay_in_bounds_and_leave_large_ones_alone():
    memory = MemoryCache(16_000_000)
    memory.get(("large",), lambda: np.zeros(1_000_000))
    for number in range(1000):
        memory.get(("small", number), lambda: np.zeros(1000))
        assert memory.peek(("small", 0)) is not MISSING
    assert memory.bytes <= 9_010_000
    assert memory.peek(("large",)) is not MISSING
    assert memory.peek(("small", 1)) is MISSING
    memory.get(("larger",), lambda: np.zeros(1_500_000))
    assert memory.peek(("large",)) is MISSING


def test_nbytes_counts_the_contents_of_objects_and_collections():
    value = {"answers": [Answer(np.zeros(1000, np.float32)) for _ in range(100)]}
    assert 400_000 < nbytes(value) < 500_000


def test_long_work_needs_a_job_and_is_on_disk_after_one():
    with pytest.raises(NeedsJobError, match="Fitting would take about 3 minutes"):
        work.heavy(("fit", "toy", 100), Answer, must_not_run, seconds=200, what="fitting")
    with as_job(Listener()):
        work.heavy(("fit", "toy", 100), Answer, answer, seconds=200, what="fitting")
    again = work.heavy(("fit", "toy", 100.0), Answer, must_not_run, seconds=200, what="fitting")
    assert again.numbers.tolist() == [0, 1, 2]


def test_work_past_the_job_limit_is_refused_with_the_limits_name():
    with pytest.raises(LimitError, match=r"10 hours.*GLOVELAB_JOB_SECONDS"):
        work.heavy(("fit", "toy"), Answer, must_not_run, seconds=36_000, what="fitting")


def test_only_the_outermost_step_is_checked_and_reported_but_a_long_inner_one_is_stored():
    def inner():
        work.report(0.9, 1.0)
        return answer()

    def outer():
        work.report(0.5, 2.0)
        return work.heavy(("inner", "toy"), Answer, inner, seconds=1e9, what="fitting")

    with as_job(listener := Listener()):
        work.heavy(("outer", "toy"), Answer, outer, seconds=1, what="sweeping")
    assert listener.events == ["sweeping", (0.5, 2.0)]
    assert work.heavy(("inner", "toy"), Answer, must_not_run, seconds=1e9, what="fitting").numbers.size == 3


@pytest.mark.parametrize("waiting", [0, 1])
def test_slow_work_needs_a_free_slot_and_quick_work_does_not(monkeypatch, waiting):
    monkeypatch.setattr(admission, "cpu_count", lambda: 2)
    monkeypatch.setattr(admission, "SLOW_WORK_WAITING", waiting)
    monkeypatch.setattr(admission, "SLOW_WORK_WAIT_SECONDS", 0.01)
    with work.using_context(context := work.WorkContext()):
        with context.admission.slow_work():
            with pytest.raises(BusyError):
                work.heavy(("slow", "toy"), Answer, must_not_run, seconds=1, what="fitting")
            assert (
                work.heavy(("quick", "toy"), Answer, answer, seconds=0.001, what="fitting").numbers.size == 3
            )
        assert work.heavy(("slow", "toy"), Answer, answer, seconds=1, what="fitting").numbers.size == 3


@pytest.mark.parametrize("shape", [(2, 3, 4), (50, 37, 300)])
def test_a_mapped_array_is_written_and_measured_like_any_other(shape):
    array = mapped_array(*shape)
    array[:] = 1.5
    assert np.array_equal(array, np.full(shape, 1.5))
    assert nbytes(array) == nbytes(np.empty(shape))


def test_a_job_stores_an_inner_step_that_is_too_large_for_a_request(monkeypatch):
    monkeypatch.setenv("GLOVELAB_REQUEST_MB", "1")

    def inner(size, compute):
        return work.heavy(("inner", size), Answer, compute, seconds=1, what="counting")

    def outer():
        for size in 100, 200_000:
            inner(size, lambda size=size: Answer(np.zeros(size, np.float32)))
        return answer()

    with as_job(Listener()):
        work.heavy(("outer",), Answer, outer, seconds=9, what="training")
    assert len(inner(200_000, must_not_run).numbers) == 200_000
    assert len(inner(100, answer).numbers) == 3
