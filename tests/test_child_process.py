import multiprocessing

import psutil
import pytest

from glovelab.child_process import ChildProcess, ProcessKilledError
from glovelab.errors import UnknownWordError
from tests import child_samples
from tests.server import eventually


def test_every_message_arrives_in_order_before_the_result():
    messages = []
    with ChildProcess(child_samples.count_then_return, on_message=messages.append) as child:
        assert (child.result(), messages) == ("done", list(range(2000)))


def test_waiting_times_out_under_a_stream_of_messages_and_leaving_kills_the_child():
    pids = []
    with ChildProcess(child_samples.report_for_ever, on_message=pids.append) as child:
        eventually(lambda: not child.wait(0.05) and pids)
        process = psutil.Process(pids[0])
    assert not process.is_running()


def test_a_child_that_is_killed_as_it_starts_is_reported():
    others = set(multiprocessing.active_children())
    with ChildProcess(child_samples.report_for_ever) as child:
        (process,) = set(multiprocessing.active_children()) - others
        process.kill()
        assert child.wait(60)
        with pytest.raises(ProcessKilledError):
            child.result()


def test_an_error_comes_back_whole():
    with ChildProcess(child_samples.misspell) as child, pytest.raises(UnknownWordError) as raised:
        child.result()
    assert str(raised.value) == "“stean” is not in the vocabulary. Did you mean steam?"
    assert (raised.value.setting, raised.value.suggestions) == ("word", ["steam"])
