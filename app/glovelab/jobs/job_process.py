"""The child process that runs a job, and the handle by which a server worker follows and stops it.

The worker writes the request to the process's input and then keeps that pipe open. The process answers with
one JSON event a line, and exits when the pipe closes, so it cannot outlive a worker that was killed.
"""

import json
import math
import os
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import psutil

from glovelab.errors import GloveLabError
from glovelab.jobs import work
from glovelab.jobs.cache import CacheKey
from glovelab.jobs.job_records import Job, PassLoss, final_state
from glovelab.storage.results import result_name

Task = Callable[[str, dict[str, str]], object]
"""A module-level function that the process imports, and calls with the job's widget name and settings."""

MAX_CURVE_POINTS = 200
PRIORITY_VARIABLE = "GLOVELAB_JOB_PRIORITY"
"""Set to "normal" where other programs keep every core busy, and an idle-priority job would never run."""


class StepProgress:
    """The progress of one `work.heavy` call. `seconds` is its estimated duration."""

    def __init__(self, name: str, what: str, seconds: float, now: float) -> None:
        self.name, self.what, self.seconds = name, what, seconds
        self._started_at = now
        self._first_report: tuple[float, float] | None = None
        self._last_report = (now, 0.0)
        self._losses: list[PassLoss] = []

    def report(self, done: float, loss: float | None, now: float) -> None:
        """Record the fraction that is done, from 0 to 1, and the latest loss if it is finite."""
        self._last_report = (now, min(max(done, 0.0), 1.0))
        self._first_report = self._first_report or self._last_report
        if loss is not None and math.isfinite(loss):
            self._losses.append(PassLoss(number=len(self._losses) + 1, loss=loss))

    def seconds_left(self, now: float) -> float | None:
        """Return the estimated time left, or None if the original estimate has run out with no pace known.

        The pace is measured from the first report, which leaves out any time spent counting co-occurrences.
        Until there is a pace, the original estimate is used.
        """
        reported_at, done = self._last_report
        if self._first_report and done > self._first_report[1]:
            seconds_for_all = (reported_at - self._first_report[0]) / (done - self._first_report[1])
            return max(0.0, seconds_for_all * (1 - done) - (now - reported_at))
        remaining = self.seconds - (now - self._started_at)
        return remaining if remaining > 0 else None

    def fields(self, now: float) -> dict[str, Any]:
        """Return this progress as fields of a `JobRecord`, with a long loss curve thinned."""
        points = self._losses[:]
        return {
            "step": self.name,
            "what": self.what,
            "estimated_seconds": self.seconds,
            "progress": self._last_report[1],
            "seconds_left": self.seconds_left(now),
            "losses": points[: -1 : len(points) // MAX_CURVE_POINTS + 1] + points[-1:],
        }


class JobProcess:
    """A worker's handle on the process of a running job. Creating it starts the process."""

    def __init__(self, job: Job, task: Task) -> None:
        self._step: StepProgress | None = None
        self._final_state = final_state(
            "interrupted", "The job's process was killed, perhaps for want of memory."
        )
        # A new process group shields it from Ctrl-C. A new session would undo the low priority on Linux.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,
        )
        if os.environ.get(PRIORITY_VARIABLE) != "normal":
            _lower_priority(self._process.pid)
        self._listener = threading.Thread(target=self._communicate, args=[job, task], daemon=True)
        self._listener.start()

    def has_ended(self, timeout: float) -> bool:
        """Wait up to `timeout` seconds for the job to end, and return whether it has."""
        self._listener.join(timeout)
        return not self._listener.is_alive()

    def fields(self) -> dict[str, Any]:
        """Return the changes that bring the job's record up to date."""
        ended = self.has_ended(0)
        return (self._step.fields(time.monotonic()) if self._step else {}) | (
            self._final_state if ended else {}
        )

    def stop(self) -> None:
        """Kill the process and its children if it is still running, and close its pipes."""
        if self._process.poll() is None:
            _kill_children(self._process.pid)
            self._process.kill()
        self._listener.join()
        with suppress(OSError), self._process:
            pass

    def _communicate(self, job: Job, task: Task) -> None:
        """Send the request to the process, then read its events until it ends."""
        request, events = self._process.stdin, self._process.stdout
        assert request and events
        with suppress(OSError, json.JSONDecodeError):
            message = [f"{task.__module__}:{task.__name__}", job.widget, job.settings]
            request.write(json.dumps(message).encode() + b"\n")
            request.flush()
            for line in events:
                match json.loads(line):
                    case ["begin", name, what, seconds]:
                        self._step = StepProgress(name, what, seconds, time.monotonic())
                    case ["report", done, loss] if self._step:
                        self._step.report(done, loss, time.monotonic())
                    case ["end", state, message]:
                        self._final_state = final_state(state, message)
                        return


def _lower_priority(pid: int) -> None:
    """Give a process idle priority, so that it uses only the processor time that requests leave."""
    with suppress(psutil.Error, OSError):
        psutil.Process(pid).nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        if sys.platform == "linux":
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


def _kill_children(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


class _EventWriter:
    """A `JobListener` in the child process, which sends each event to the worker as a line of JSON."""

    def __init__(self, pipe: IO[str]) -> None:
        self._pipe = pipe

    def begin(self, key: CacheKey, what: str, seconds: float) -> None:
        self.send("begin", result_name(key), what, float(seconds))

    def report(self, done: float, loss: float | None) -> None:
        self.send("report", float(done), None if loss is None else float(loss))

    def send(self, *event: object) -> None:
        with suppress(BrokenPipeError):
            self._pipe.write(json.dumps(event) + "\n")


def _exit_with_worker() -> None:
    """Block until the worker closes this process's input, then kill this process's children and exit."""
    os.read(sys.stdin.fileno(), 1)
    _kill_children(os.getpid())
    os._exit(1)


def main() -> None:
    """Run the job that is described on standard input. This is the child process's entry point."""
    events = _EventWriter(os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    task, widget, settings = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_exit_with_worker, daemon=True).start()
    try:
        with work.as_job(events):
            pkgutil.resolve_name(task)(widget, settings)
    except GloveLabError as error:
        events.send("end", "failed", str(error))
    except MemoryError:
        events.send("end", "failed", "The server has too little memory for this. Try a higher min_count.")
    except Exception:
        sys.excepthook(*sys.exc_info())
        events.send("end", "failed", "GloveLab itself went wrong. The server's log has the details.")
    else:
        events.send("end", "done", None)
