import os
import subprocess
import sys

import pytest

from tests.server import APP

# Each collection lets the watched thread run on, and it soon leaves the frames that are being read.
RACE = """
import gc, sys, time
from glovelab.config import Limits
from glovelab.jobs import budget, watchdog

watchdog.TICK_SECONDS = 1e-4
sys.setswitchinterval(1e-4)
gc.set_threshold(5)
gc.callbacks.append(lambda *_: time.sleep(0))

def deep(n):
    return deep(n - 1) if n else sum(range(300))

def wide(a, b, c, d, n):
    return wide(a, b, c, d, n - 1) if n else 0

def work():
    for _ in range(50):
        deep(30), wide(1, 2, 3, 4, 20)

dog = watchdog.Watchdog()
for _ in range(2000):
    dog.run(budget.Budget(Limits()), work)
"""


@pytest.mark.slow
def test_reading_a_running_threads_frames_survives_garbage_collection():
    ran = subprocess.run(
        [sys.executable, "-c", RACE],
        env=os.environ | {"PYTHONPATH": str(APP)},
        capture_output=True,
        check=False,
    )
    assert (ran.returncode, ran.stderr) == (0, b"")
